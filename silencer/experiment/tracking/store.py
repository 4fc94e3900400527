"""Opening the MLflow store: the local one, or the one that MLFLOW_TRACKING_URI names."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import requests
from filelock import FileLock
from mlflow import MlflowClient
from mlflow.entities import Run
from mlflow.exceptions import MlflowException

from silencer.core.errors import SilencerError

FOLDER = Path("mlruns")
DATABASE = FOLDER / "mlflow.db"
# A bare `mlflow ui` reads this name, so it is made a link to the database.
_LINK = Path("mlflow.db")
_SERVER_TIMEOUT = 4
_PAGE = 1000


def lock(name: str) -> FileLock:
    return FileLock(FOLDER / "locks" / f"{name}.lock")


def tracking_uri() -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or f"sqlite:///{DATABASE.absolute()}"


def _server() -> str | None:
    """The tracking server's address, without any password in it."""
    url = urlsplit(tracking_uri())
    if url.scheme not in ("http", "https"):
        return None
    return url._replace(netloc=url.netloc.rpartition("@")[2]).geturl().rstrip("/")


def open_store() -> MlflowClient:
    try:
        return _open(tracking_uri())
    except (MlflowException, OSError, sqlite3.Error) as error:
        raise SilencerError(f"cannot open the MLflow store: {error}") from error


@cache
def _open(uri: str) -> MlflowClient:
    if server := _server():
        try:  # MLflow's own retries would wait for minutes
            requests.head(f"{server}/health", timeout=_SERVER_TIMEOUT)
        except requests.exceptions.SSLError:
            pass  # it answers, and MLflow has its own settings for certificates
        except requests.RequestException as error:
            raise SilencerError(f"cannot reach the MLflow server at {server}") from error
        return MlflowClient(uri)
    with lock("store"):
        if not os.environ.get("MLFLOW_TRACKING_URI"):
            if not DATABASE.exists():
                _create()
            _follow_move()
            with suppress(OSError):  # the name is taken, or the file system has no links
                _LINK.symlink_to(DATABASE)
        return MlflowClient(uri)


def _create() -> None:
    """Build the database under another name, so that a kill cannot leave half of one."""
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    with TemporaryDirectory(dir=FOLDER) as folder:
        draft = Path(folder, DATABASE.name).absolute()
        SqlAlchemyStore(f"sqlite:///{draft}", str(FOLDER.absolute())).engine.dispose()
        draft.rename(DATABASE)


def _follow_move() -> None:
    """Point the artifacts' absolute paths at this folder, in case the project has moved."""
    with closing(sqlite3.connect(DATABASE, timeout=60)) as database, database:
        query = "SELECT experiment_id, artifact_location FROM experiments"
        for number, old in database.execute(query).fetchall():
            new = str((FOLDER / str(number)).absolute())
            if old != new and Path(old).parts[-2:] == (FOLDER.name, str(number)):
                database.execute(
                    "UPDATE experiments SET artifact_location = ? WHERE experiment_id = ?",
                    (new, number),
                )
                database.execute(
                    "UPDATE runs SET artifact_uri = ? || substr(artifact_uri, ?) "
                    "WHERE experiment_id = ?",
                    (new, len(old) + 1, number),
                )


def experiment_id(name: str) -> str:
    """The id of the experiment, which is created if it is new."""
    client = open_store()
    experiment = client.get_experiment_by_name(name)
    if experiment is None:
        try:
            return client.create_experiment(name)
        except MlflowException:  # another job may have been first
            if (experiment := client.get_experiment_by_name(name)) is None:
                raise
    if experiment.lifecycle_stage != "active":
        raise SilencerError(
            f"the MLflow experiment {name!r} was deleted: restore it, or set tracking.experiment"
        )
    return experiment.experiment_id


def find_runs(experiment: str, status: str | None = None, **tags: str) -> Iterator[Run]:
    """The runs with these ``silencer.*`` tags, newest first."""
    conditions = [f"tags.`silencer.{name}` = '{value}'" for name, value in tags.items()]
    query = " AND ".join(conditions + [f"attributes.status = '{status}'"] * bool(status))
    token = None
    while True:
        page = open_store().search_runs([experiment], query, max_results=_PAGE, page_token=token)
        yield from page
        if not (token := page.token):
            return


def how_to_open(experiment: str) -> str:
    """The link to the experiment's table of runs, and the command that serves it."""
    page = f"/#/experiments/{experiment}/runs?workflowType=machine_learning"
    if server := _server():
        return server + page
    if os.environ.get("MLFLOW_TRACKING_URI"):
        command = 'mlflow ui --backend-store-uri "$MLFLOW_TRACKING_URI"'
    elif _LINK.resolve() == DATABASE.resolve():
        command = "mlflow ui"
    else:
        command = f"mlflow ui --backend-store-uri sqlite:///{DATABASE.as_posix()}"
    return f"http://127.0.0.1:5000{page} (start it with: {command})"

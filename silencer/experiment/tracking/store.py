"""Opening the MLflow store: the local one, or the one that MLFLOW_TRACKING_URI names."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import requests
from filelock import FileLock

from silencer.core.errors import SilencerError, require
from silencer.experiment.credentials import MASK, redact
from silencer.experiment.tracking.databases import check_database, sqlite_url
from silencer.experiment.tracking.library import MlflowClient, MlflowException, Run
from silencer.experiment.tracking.relocation import SPELT_OUT, follow_move, is_plain, location

FOLDER = Path("mlruns")
DATABASE = FOLDER / "mlflow.db"
#: A bare `mlflow ui` reads this name, so it is made a link to the database.
LINK = Path("mlflow.db")
_SERVER_TIMEOUT = 4
_PAGE = 1000


def lock(name: str) -> FileLock:
    return FileLock(FOLDER / "locks" / f"{name}.lock")


def is_local() -> bool:
    return not os.environ.get("MLFLOW_TRACKING_URI")


def server() -> str | None:
    """The tracking server's address, without any credential in it."""
    uri = os.environ.get("MLFLOW_TRACKING_URI", "")
    if not uri.startswith(("http://", "https://")):
        return None
    return urlsplit(redact(uri).replace(f"{MASK}@", ""))._replace(query="").geturl().rstrip("/")


def check_server() -> None:
    """Refuse a server that does not answer, sooner than MLflow's own retries would."""
    if address := server():
        try:
            requests.head(f"{address}/health", timeout=_SERVER_TIMEOUT)
        except requests.exceptions.SSLError:
            pass  # it answers, and MLflow has its own settings for certificates
        except requests.RequestException as error:
            raise SilencerError(f"cannot reach the MLflow server at {address}") from error


def open_store() -> MlflowClient:
    try:
        return _open(os.environ.get("MLFLOW_TRACKING_URI") or sqlite_url(DATABASE))
    except (MlflowException, OSError, sqlite3.Error) as error:
        cause = " ".join(redact(str(error)).split())
        raise SilencerError(f"cannot open the MLflow store: {cause}") from error


def open_existing() -> MlflowClient:
    """The store, for a reader, who should not be the one to create it."""
    require(DATABASE.exists() or not is_local(), f"no runs here: {DATABASE} does not exist")
    return open_store()


@cache
def _open(uri: str) -> MlflowClient:
    check_server()
    if uri.startswith(("postgresql", "mysql", "mssql")):
        check_database("MLFLOW_TRACKING_URI", uri)
    if server() or (FOLDER.exists() and not os.access(FOLDER, os.W_OK)):
        return MlflowClient(uri)
    with lock("store"):
        if is_local():
            if not DATABASE.exists():
                _create()
            follow_move(DATABASE)
            with suppress(OSError):  # the name is taken, or the file system has no links
                LINK.symlink_to(DATABASE)
        return MlflowClient(uri)


def _create() -> None:
    """Build the database under another name, so that a kill cannot leave half of one."""
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    with TemporaryDirectory(dir=FOLDER) as folder:
        draft = Path(folder, DATABASE.name)
        SqlAlchemyStore(sqlite_url(draft), location(FOLDER)).engine.dispose()
        draft.rename(DATABASE)


def experiment_id(name: str) -> str:
    """The id of the experiment, which is created if it is new."""
    client = open_store()
    experiment = client.get_experiment_by_name(name)
    if experiment is None:
        artifacts = None if server() or is_plain(FOLDER) else location(FOLDER / SPELT_OUT)
        try:
            return client.create_experiment(name, artifacts)
        except MlflowException:  # another job may have been first
            if (experiment := client.get_experiment_by_name(name)) is None:
                raise
    if experiment.lifecycle_stage != "active":
        raise SilencerError(
            f"the MLflow experiment {name!r} was deleted: restore it, or set tracking.experiment"
        )
    return experiment.experiment_id


@contextmanager
def downloaded(run_id: str, name: str) -> Iterator[Path | None]:
    """A temporary copy of a file or folder at the top of a run's artifacts, if it is there."""
    client = open_store()
    found = any(item.path == name for item in client.list_artifacts(run_id))
    with TemporaryDirectory() as folder:
        yield Path(client.download_artifacts(run_id, name, folder)) if found else None


def read_artifact(run_id: str, name: str) -> bytes | None:
    with downloaded(run_id, name) as path:
        return path.read_bytes() if path else None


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

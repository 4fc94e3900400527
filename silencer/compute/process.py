"""The set-up of a process that a command owns. The library never calls `as_command`."""

import atexit
import gc
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from silencer.compute.worker import owning_process

#: What keeps MLflow from contacting anything but the store, and from printing hints.
QUIET_MLFLOW = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_DISABLE_AGENT_HINT": "1",
    "MLFLOW_MODEL_CATALOG_URI": "",
}
_COMMAND = QUIET_MLFLOW | {
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_LOGGING_LEVEL": "CRITICAL",  # it logs each error, with a traceback, before raising it
    # MLflow would otherwise wait four minutes for a dead server, and longer for a frozen one.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "3",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "60",
    "MPLBACKEND": "agg",
    "HYDRA_FULL_ERROR": "1",  # makes Hydra raise what it would print at length
}


@contextmanager
def default_variables(values: Mapping[str, str]) -> Iterator[None]:
    """Set environment variables for a while. A value that the user has set stands."""
    missing = {name: value for name, value in values.items() if name not in os.environ}
    os.environ.update(missing)
    try:
        yield
    finally:
        for name in missing:
            os.environ.pop(name, None)


@contextmanager
def as_command() -> Iterator[None]:
    """Show Silencer's messages on standard error, quieten the libraries and rest the collector.

    Scanning the libraries' objects for cycles, as they load and again at exit, would take a
    quarter of a small job's time. A job enters this too, since it may run in a worker's process.
    """
    log, handler = logging.getLogger("silencer"), logging.StreamHandler()
    level, threshold = log.level, gc.get_threshold()
    if not log.handlers:
        log.addHandler(handler)
    log.setLevel(logging.INFO)
    gc.set_threshold(200_000)
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)
    try:
        with default_variables(_COMMAND), owning_process():
            yield
    finally:
        gc.set_threshold(*threshold)
        log.setLevel(level)
        log.removeHandler(handler)

"""The environment variables through which MLflow, Hydra and matplotlib take their settings."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

#: What keeps MLflow from contacting anything but the store, and from printing hints.
QUIET_MLFLOW = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_DISABLE_AGENT_HINT": "1",
    "MLFLOW_MODEL_CATALOG_URI": "",
}
#: What a command adds to that. The library leaves these to its caller.
COMMAND = QUIET_MLFLOW | {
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

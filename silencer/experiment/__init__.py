"""The experiment framework: the only part that knows Hydra, MLflow and Optuna."""

import gc
import os

# Importing MLflow and composing configs make millions of objects. At the usual threshold the
# collector walks them again and again, which is a fifth of a short job, in workers too.
gc.set_threshold(200_000)

# MLflow reads these when it is imported. A value that the user has set stands.
for _name, _value in {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_DISABLE_AGENT_HINT": "1",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_LOGGING_LEVEL": "WARNING",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "3",
}.items():
    os.environ.setdefault(_name, _value)

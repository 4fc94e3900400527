"""The one place that imports MLflow, which decides as it loads whether to send telemetry."""

from silencer.experiment.environment import QUIET_MLFLOW, default_variables

with default_variables(QUIET_MLFLOW):
    from mlflow import MlflowClient
    from mlflow.entities import Metric, Param, Run, RunTag
    from mlflow.exceptions import MlflowException

__all__ = ["Metric", "MlflowClient", "MlflowException", "Param", "Run", "RunTag"]

"""The saved view of an experiment in MLflow's UI, and the link that opens it."""

import json
import time
from contextlib import suppress
from typing import Any

from silencer.experiment.tracking import store
from silencer.experiment.tracking.library import MlflowException

_NAME = "silencer"
# The columns and their widths. The first six fit on a small screen; unused ones take no room.
_COLUMNS = {
    "metrics.`nmi`": 70,
    "params.`method`": 100,
    "params.`dataset`": 80,
    "params.`noise`": 75,
    "params.`noise.share`": 95,
    "params.`noise.p`": 75,
    "params.`seed`": 65,
    **{f"metrics.`{key}`": 95 for key in ("ari", "ami", "modularity", "clean_nmi", "edge_auc")},
    "params.`model.lam`": 95,
    "metrics.`fit_seconds`": 100,
}
_CHARTS = {
    "Scores": ("BAR", ("nmi", "ari", "modularity")),
    "Loss curves": ("LINE", ("loss", "loss_decoder", "loss_encoder")),
}


def _chart(section: str, kind: str, metric: str) -> dict[str, Any]:
    chart = {"uuid": metric, "type": kind, "metricSectionId": section, "metricKey": metric}
    chart |= {"displayName": metric}
    if kind == "LINE":
        chart |= {"xAxisKey": "step", "scaleType": "linear", "xAxisScaleType": "linear"}
    return {**chart, "isGenerated": False, "deleted": False, "lineSmoothness": 0}


def _state() -> dict[str, Any]:
    return {
        "searchFilter": "tags.`silencer.role` != 'trial'",
        "orderByKey": "attributes.start_time",
        "orderByAsc": False,
        "startTime": "ALL",
        "lifecycleFilter": "Active",
        "datasetsFilter": [],
        "modelVersionFilter": "All Runs",
        "selectedColumns": list(_COLUMNS),
        "columnOrder": list(_COLUMNS),
        "columnWidths": _COLUMNS,
        "runsHiddenMode": "FIRST_20_RUNS",
        "isAccordionReordered": True,
        "compareRunSections": [
            {"uuid": name, "name": name, "display": True, "isReordered": True} for name in _CHARTS
        ],
        "compareRunCharts": [
            _chart(section, kind, metric)
            for section, (kind, metrics) in _CHARTS.items()
            for metric in metrics
        ],
    }


def how_to_open(experiment: str) -> str:
    """Save the view if the experiment lacks it. Returns its link, and the command to serve it."""
    client, tag = store.open_store(), f"mlflow.sharedViewState.{_NAME}"
    # The Views menu lists only views in this envelope, which releases up to 0.2.0 left out.
    if "createdAt" not in client.get_experiment(experiment).tags.get(tag, ""):
        now = int(time.time() * 1000)
        view = {"name": "Scores", "createdAt": now, "updatedAt": now, "state": json.dumps(_state())}
        with suppress(MlflowException):  # another job may have been first
            client.set_experiment_tag(experiment, tag, json.dumps(view))
    page = f"/#/experiments/{experiment}/runs?workflowType=machine_learning"
    page += f"&viewStateShareKey={_NAME}"
    if address := store.server():
        return address + page
    command = "MLFLOW_DISABLE_TELEMETRY=true mlflow ui"
    if not store.is_local():
        command += ' --backend-store-uri "$MLFLOW_TRACKING_URI"'
    elif store.LINK.resolve() != store.DATABASE.resolve():
        command += f" --backend-store-uri sqlite:///{store.DATABASE.as_posix()}"
    return f"http://127.0.0.1:5000{page} (start it with: {command})"

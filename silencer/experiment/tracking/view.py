"""The saved view of an experiment in MLflow's UI, and the link that opens it."""

import json
from contextlib import suppress
from typing import Any

from silencer.experiment.tracking import store
from silencer.experiment.tracking.library import MlflowException

_NAME = "silencer"
# The columns and their widths, in an order that shows a score and the settings on a small screen.
_COLUMNS = {
    "metrics.`nmi`": 80,
    "params.`method`": 115,
    "params.`dataset`": 85,
    "params.`noise`": 80,
    "params.`seed`": 65,
    **{f"metrics.`{key}`": 95 for key in ("ari", "ami", "modularity", "clean_nmi", "edge_auc")},
    **{f"params.`{key}`": 100 for key in ("noise.p", "noise.share")},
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
    if tag not in client.get_experiment(experiment).tags:
        with suppress(MlflowException):  # another job may have been first
            client.set_experiment_tag(experiment, tag, json.dumps(_state()))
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

"""Optuna's own plots of a study, as artifacts of its parent run."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import matplotlib.pyplot as plt
import optuna
from optuna.visualization.matplotlib import plot_optimization_history, plot_param_importances

from silencer.compute.quiet import ignoring
from silencer.experiment.tracking.store import open_store


def log_study_plots(run_id: str, study: optuna.Study, objective: str) -> None:
    plots: dict[str, Callable[..., Any]] = {
        "history.png": plot_optimization_history,
        "importance.png": plot_param_importances,
    }
    for name, plot in plots.items():
        # Importances are undefined for one trial, or for trials that all score the same.
        with ignoring(), plt.rc_context(), suppress(ValueError, RuntimeError):
            figure = plot(study, target_name=objective).figure
            open_store().log_figure(run_id, figure, name, save_kwargs={"bbox_inches": "tight"})
            plt.close(figure)

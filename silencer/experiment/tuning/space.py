"""A method's search space, from the ``space`` node of its config."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from optuna import Trial

from silencer.core.errors import require
from silencer.experiment.config.build import construct
from silencer.experiment.config.job import Job
from silencer.experiment.config.schema import Range

Space = dict[str, Range]


def _ranges(node: Any, path: str) -> Iterator[tuple[str, Range]]:
    require(isinstance(node, dict), f"method.space.{path} must have low and high, or a grid")
    if node.keys() & {"low", "high", "grid"}:
        yield path, construct(Range, node, f"method.space.{path}.")
    else:
        for key, child in node.items():
            yield from _ranges(child, f"{path}.{key}".lstrip("."))


def search_space(job: Job) -> Space:
    """The ranges by dotted key, without those of shared settings that this job does not use."""
    space = dict(_ranges(job.config.method.get("space", {}), ""))
    for key in space.keys() - job.params.keys():
        group, _, name = key.partition(".")
        shared = group in ("model", "scheduler") and name in job.raw[group]
        require(shared, f"method.space names {key}, which is no setting of the method")
    return {key: values for key, values in space.items() if key in job.params}


def suggest(trial: Trial, key: str, values: Range) -> Any:
    if values.low is None or values.high is None:
        return trial.suggest_categorical(key, values.grid or [])
    if isinstance(values.low, int) and isinstance(values.high, int):
        return trial.suggest_int(key, values.low, values.high, log=values.log)
    return trial.suggest_float(key, values.low, values.high, log=values.log)


def grid(space: Space) -> list[dict[str, Any]]:
    for key, values in space.items():
        require(values.grid, f"tuning=grid needs a grid in method.space.{key}")
    points = product(*(values.grid or [] for values in space.values()))
    return [dict(zip(space, point, strict=True)) for point in points]

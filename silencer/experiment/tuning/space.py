"""A job's search space, from the ``space`` nodes of its parts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from optuna import Trial

from silencer.compute.quiet import ignoring
from silencer.core.errors import require
from silencer.experiment.config.build import construct
from silencer.experiment.config.defaults import SHARED
from silencer.experiment.config.job import Job
from silencer.experiment.config.schema import Range, Tuning

Space = dict[str, Range]
# A range in a later group replaces one for the same key in an earlier group.
_GROUPS = ("method", "model", "scheduler", "measurer", "noise", "dataset")


def _ranges(node: Any, origin: str, key: str = "") -> Iterator[tuple[str, Range]]:
    require(isinstance(node, dict), f"{origin}.{key} must have low and high, a grid or choices")
    if any(not isinstance(node.get(name, {}), dict) for name in ("low", "high", "grid", "choices")):
        yield key, construct(Range, node, f"{origin}.{key}.")
    else:
        for name, child in node.items():
            yield from _ranges(child, origin, f"{key}.{name}".lstrip("."))


def search_space(job: Job) -> Space:
    """The ranges by dotted key, without those of shared settings that this job does not use."""
    space = {}
    for group in _GROUPS:
        for key, values in _ranges(job.raw[group].get("space") or {}, f"{group}.space"):
            owner, _, name = key.partition(".")
            if key in job.params:
                space[key] = _typed(values, job.params[key])
            else:
                shared = owner in SHARED and name in job.raw[owner]
                require(shared, f"{group}.space names {key}, which is no setting of this job")
    return space


def _typed(values: Range, current: Any) -> Range:
    """Whole bounds mean whole numbers, unless the setting or the grid holds a fraction."""
    fractional = any(isinstance(value, float) for value in [current, *(values.grid or [])])
    if fractional and values.low is not None and values.high is not None:
        return replace(values, low=float(values.low), high=float(values.high))
    return values


def searched(job: Job, tuning: Tuning) -> Space:
    """The part of the space that this tuning searches, as its sampler reads it."""
    for key in tuning.fixed:
        owner, _, name = key.partition(".")
        known = key in job.params or (owner in SHARED and name in job.raw[owner])
        # A sweep's other methods may be the ones that have this setting.
        require(known or owner in ("method", "measurer"), f"tuning.fixed: {key} is no setting")
    space = {key: values for key, values in search_space(job).items() if key not in tuning.fixed}
    for key, values in space.items():
        if tuning.sampler == "grid":
            require(
                values.grid or values.choices, f"tuning=grid needs a grid in the space of {key}"
            )
        elif values.log and values.low is not None:
            require(values.low > 0, f"the space of {key} has a log scale, so low must be above 0")
    if tuning.sampler == "grid":  # its values are tried as they are written, whatever the bounds
        return {key: Range(grid=values.grid) for key, values in space.items() if values.grid}
    return space


def holds(values: Range, value: Any) -> bool:
    if values.low is None or values.high is None:
        return value in (values.choices or values.grid or [])
    return isinstance(value, int | float) and values.low <= value <= values.high


def suggest(trial: Trial, key: str, values: Range) -> Any:
    if values.low is None or values.high is None:
        with ignoring(UserWarning):  # Optuna warns of a list among them, but stores it well
            return trial.suggest_categorical(key, values.choices or values.grid or [])
    if isinstance(values.low, int) and isinstance(values.high, int):
        return trial.suggest_int(key, values.low, values.high, log=values.log)
    return trial.suggest_float(key, values.low, values.high, log=values.log)


def grid(space: Space) -> list[dict[str, Any]]:
    points = product(*(values.grid or [] for values in space.values()))
    return [dict(zip(space, point, strict=True)) for point in points]

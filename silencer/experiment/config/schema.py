"""The schema of a config.

A node with a ``_target_`` is checked against that target's signature, which also holds its
defaults. The rest of the config is described here.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

from silencer.core.errors import InputError, require

#: Studies run on the seeds from here up, which no reported score may use.
FIRST_RESERVED_SEED = 1_000_000_000


@dataclass(frozen=True)
class Config:
    dataset: dict[str, Any]
    noise: dict[str, Any]
    measurer: dict[str, Any]
    model: dict[str, Any]
    scheduler: dict[str, Any]
    method: dict[str, Any]
    tuning: dict[str, Any]
    tracking: dict[str, Any]
    plan: dict[str, Any]
    seed: int
    k: int | Literal["classes"] | None
    export_graph: bool
    attributes: bool = False

    def __post_init__(self) -> None:
        require(
            0 <= self.seed < FIRST_RESERVED_SEED,
            f"seed must be from 0 to {FIRST_RESERVED_SEED - 1}, not {self.seed}",
        )


@dataclass(frozen=True)
class Tracking:
    experiment: str = "silencer"


@dataclass(frozen=True)
class Tuning:
    sampler: Literal["optuna", "grid"] = "optuna"
    #: The grid has as many trials as it has points.
    n_trials: int = 20
    #: The reserved seeds that a trial is averaged over.
    n_seeds: int = 3
    #: Left out, NMI where there is truth and modularity elsewhere.
    objective: Literal["nmi", "ami", "ari", "f1", "modularity"] | None = None
    #: Optuna's storage URL. Left out, a SQLite file beside the local MLflow store.
    storage: str | None = None
    #: Noise settings during the study, which let one study serve several noise levels.
    noise: dict[str, Any] = field(default_factory=dict)
    #: Keys that are taken out of the search space, and keep their configured values.
    fixed: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        require(min(self.n_trials, self.n_seeds) >= 1, "tuning needs a trial and a seed at least")


@dataclass(frozen=True)
class Range:
    """The values of one setting that a study may try."""

    low: int | float | None = None
    high: int | float | None = None
    log: bool = False
    grid: list[Any] | None = None
    #: Values that Optuna draws from, and that a grid leaves alone.
    choices: list[Any] | None = None

    def __post_init__(self) -> None:
        bounded = self.low is not None and self.high is not None and self.low <= self.high
        require(
            bounded or self.grid or self.choices, "a range needs low <= high, a grid or choices"
        )


@cache
def locate(target: str) -> Callable[..., Any]:
    try:
        return resolve_name(target)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot import {target}: {error}") from error


@cache
def parameters(target: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """The named parameters of `target`, with their annotations evaluated."""
    hints = get_type_hints(target.__init__ if inspect.isclass(target) else target)
    return {
        name: parameter.replace(annotation=hints.get(name, Any))
        for name, parameter in inspect.signature(target).parameters.items()
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    }


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    config = ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True)
    return TypeAdapter(tuple[annotation], config=config)


def checked(key: str, value: Any, annotation: Any) -> Any:
    """`value` as the type `annotation`."""
    try:
        result = _adapter(annotation).validate_python((value,))[0]
    except ValidationError as error:
        raise InputError(f"{key}={value}: {error.errors()[0]['msg'].lower()}") from error
    # YAML reads 2024.10 as 2024.1, and what was written cannot be told from that.
    require(
        not (isinstance(value, float) and isinstance(result, str)),
        f"{key} is text, but was read as the number {value}: put it in quotes",
    )
    return result


def takes(annotation: Any, value: Any) -> bool:
    """Whether `value` has the type `annotation`, without a change from number to text or back."""
    try:
        return isinstance(checked("", value, annotation), str | Path) == isinstance(value, str)
    except InputError:
        return False

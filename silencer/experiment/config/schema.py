"""The schema of a config.

A node with a ``_target_`` is checked against that target's signature, which also holds its
defaults: ``${default:}`` in YAML looks them up. The rest of the config is described here.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pkgutil import resolve_name
from typing import Any, Literal, get_type_hints

from omegaconf import DictConfig, Node, OmegaConf
from pydantic import ConfigDict, TypeAdapter, ValidationError

from silencer.core.errors import InputError, require

#: Studies run on the seeds from here up, which no reported score may use.
FIRST_RESERVED_SEED = 1_000_000_000


@dataclass(frozen=True)
class Config:
    dataset: dict[str, Any]
    noise: dict[str, Any]
    model: dict[str, Any]
    scheduler: dict[str, Any]
    method: dict[str, Any]
    tuning: dict[str, Any]
    tracking: dict[str, Any]
    plan: dict[str, Any]
    seed: int
    k: int | Literal["classes"] | None
    export_graph: bool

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

    def __post_init__(self) -> None:
        require(min(self.n_trials, self.n_seeds) >= 1, "tuning needs a trial and a seed at least")


@dataclass(frozen=True)
class Range:
    """The values of one setting that a study may try."""

    low: int | float | None = None
    high: int | float | None = None
    log: bool = False
    grid: list[Any] | None = None

    def __post_init__(self) -> None:
        bounded = self.low is not None and self.high is not None and self.low <= self.high
        require(bounded or self.grid, "a range to tune needs low <= high, or a grid")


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
        return _adapter(annotation).validate_python((value,))[0]
    except ValidationError as error:
        raise InputError(f"{key}={value}: {error.errors()[0]['msg'].lower()}") from error


def _default(part: str = "", *, _node_: Node, _parent_: DictConfig, _root_: DictConfig) -> Any:
    """The data set's value for a model key, if it carries one; else the target's default.

    ``${default:part}`` asks the target of the node `part` beside the key.
    """
    key = str(_node_._key())
    if _parent_._key() == "model" and key in (carried := _root_.dataset.get("model", {})):
        return carried[key]
    parameter = parameters(locate((_parent_[part] if part else _parent_)._target_)).get(key)
    return parameter and parameter.default


OmegaConf.register_new_resolver("default", _default, replace=True)

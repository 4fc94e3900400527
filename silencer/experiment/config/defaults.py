"""``${default:}`` in YAML: the default in the signature of the node's ``_target_``."""

import dataclasses
from collections.abc import Callable
from functools import cache
from typing import Any

from omegaconf import DictConfig, Node, OmegaConf

from silencer.experiment.config.schema import locate, parameters

#: The nodes that methods share, with the classes whose settings are always among their keys.
SHARED = {
    "model": "silencer.paper.models.DeepNMF",
    "scheduler": "silencer.paper.schedulers.Scheduler",
}


def register_resolver() -> None:
    OmegaConf.register_new_resolver("default", _default, replace=True)


@cache
def defaults(target: Callable[..., Any]) -> dict[str, Any]:
    """The value of each setting that `target` does not need to be given."""
    found = {key: p.default for key, p in parameters(target).items() if p.default is not p.empty}
    for field in dataclasses.fields(target) if dataclasses.is_dataclass(target) else ():
        if field.name in found and field.default_factory is not dataclasses.MISSING:
            found[field.name] = field.default_factory()
    return found


def _default(part: str = "", *, _node_: Node, _parent_: DictConfig, _root_: DictConfig) -> Any:
    """The data set's value for a model key, if it carries one; else the target's default.

    ``${default:part}`` asks the target of the node `part` beside the key.
    """
    key = str(_node_._key())
    if _parent_ is _root_.model and key in (carried := _root_.dataset.get("model", {})):
        return carried[key]
    targets = [(_parent_[part] if part else _parent_)["_target_"]]
    targets += [target for group, target in SHARED.items() if _parent_ is _root_[group]]
    return next((known[key] for known in map(defaults, map(locate, targets)) if key in known), None)

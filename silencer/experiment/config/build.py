"""From a resolved config to objects, and to the list of the settings that they really use."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from silencer.core.errors import require
from silencer.experiment.config.defaults import SHARED, defaults
from silencer.experiment.config.schema import checked, locate, parameters
from silencer.paper.models import Training

# Keys that describe a node, and need not be arguments of its target.
_DESCRIPTIVE = {"_target_", "name", "label", "space"}
_PLAIN = (str, int, float, tuple, type(None))
# The method through which a job uses each kind of part.
_USED_BY = {
    "noise": "apply",
    "measurer": "measure",
    "model": "start",
    "scheduler": "weights",
    "method": "detect",
}


def arguments_for(
    target: Callable[..., Any], node: dict[str, Any], path: str, spare: Collection[str] = ()
) -> dict[str, Any]:
    """The entries of `node` that `target` takes, with the types that it asks for."""
    wanted = parameters(target)
    for key in node:
        require(key in wanted or key in _DESCRIPTIVE or key in spare, f"unknown key {path}{key}")
    for key in wanted:
        require(key in node or key in defaults(target), f"{path}{key} is missing")
    return {
        key: value if _is_part(value) else checked(path + key, value, wanted[key].annotation)
        for key, value in node.items()
        if key in wanted
    }


def construct(
    target: Callable[..., Any], node: dict[str, Any], path: str, spare: Collection[str] = ()
) -> Any:
    return target(**arguments_for(target, node, path, spare))


def target_of(node: dict[str, Any], path: str) -> Callable[..., Any]:
    require("_target_" in node, f"{path} needs a _target_, the class to build")
    return locate(node["_target_"])


def label_of(node: dict[str, Any]) -> str:
    return str(node.get("label") or node.get("name") or node["_target_"])


def check_shared(node: dict[str, Any], group: str) -> None:
    """Check the `model` or `scheduler` node, also where the method does not use all of it."""
    usual, chosen = locate(SHARED[group]), target_of(node, group)
    own = parameters(chosen)
    construct(chosen, node, f"{group}.", spare=parameters(usual))
    construct(usual, {key: value for key, value in node.items() if key not in own}, f"{group}.")


def _is_part(value: Any) -> bool:
    return isinstance(value, dict) and "_target_" in value


@dataclass
class Builder:
    """Builds nodes, and notes each setting that an object takes."""

    params: dict[str, Any] = field(default_factory=dict)
    modules: set[str] = field(default_factory=set)
    parts: list[Any] = field(default_factory=list)

    def bind(
        self, target: Callable[..., Any], node: dict[str, Any], path: str, spare: Collection[str]
    ) -> partial[Any]:
        self.modules.add(target.__module__)
        arguments = arguments_for(target, node, f"{path}.", spare)
        for key in parameters(target):
            value = arguments[key] if key in arguments else defaults(target)[key]
            # A name that is the node's label is logged already, under the node's own key.
            is_label = key == "name" and value == self.params.get(path)
            if _is_part(value):
                arguments[key] = self._part(value, key, path, parameters(target)[key].annotation)
            elif not is_label and (key in arguments or isinstance(value, _PLAIN)):
                self.params[f"{path}.{key}"] = value
        return partial(target, **arguments)

    def build(self, node: dict[str, Any], path: str, spare: Collection[str] = ()) -> Any:
        target = target_of(node, path)
        self.params[path] = label_of(node)
        if node.get("name") == "none" and path == "scheduler":
            return None
        part = self.bind(target, node, path, spare)()
        if needed := _USED_BY.get(path):
            require(hasattr(part, needed), f"{node['_target_']} is no {path}: it lacks {needed}()")
        self.parts.append(part)
        return part

    def _part(self, node: dict[str, Any], key: str, parent: str, annotation: Any) -> Any:
        if key not in SHARED:
            return self.build(node, f"{parent}.{key}")
        # All methods share the nodes `model` and `scheduler`, and take the keys that they use.
        # A method whose signature names a class of model gets that class, whatever `model` is.
        if isinstance(annotation, type) and issubclass(annotation, Training):
            self.parts.append(self.bind(annotation, node, key, spare=node)())
            return self.parts[-1]
        return self.build(node, key, spare=node)

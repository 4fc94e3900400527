"""From a resolved config to objects, and to the list of the settings that they really use."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from silencer.core.errors import require
from silencer.experiment.config.schema import checked, locate, parameters
from silencer.paper.models import Training

# Keys that describe a node and are no argument of its target.
_DESCRIPTIVE = {"_target_", "name", "label", "space"}
_PLAIN = (str, int, float, tuple, type(None))


def arguments_for(
    target: Callable[..., Any], node: dict[str, Any], path: str, spare: Collection[str] = ()
) -> dict[str, Any]:
    """The entries of `node` that `target` takes, with the types that it asks for."""
    wanted = parameters(target)
    for key in node:
        require(key in wanted or key in _DESCRIPTIVE or key in spare, f"unknown key {path}{key}")
    for key, parameter in wanted.items():
        require(key in node or parameter.default is not parameter.empty, f"{path}{key} is missing")
    return {
        key: value if _is_part(value) else checked(path + key, value, wanted[key].annotation)
        for key, value in node.items()
        if key in wanted
    }


def construct(target: Callable[..., Any], node: dict[str, Any], path: str) -> Any:
    return target(**arguments_for(target, node, path))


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
        for key, parameter in parameters(target).items():
            value = arguments.get(key, parameter.default)
            if _is_part(value):
                arguments[key] = self._part(value, key, path, parameter.annotation)
            elif key not in ("name", "seed") and (key in arguments or isinstance(value, _PLAIN)):
                self.params[f"{path}.{key}"] = value
        return partial(target, **arguments)

    def build(self, node: dict[str, Any], path: str, spare: Collection[str] = ()) -> Any:
        self.params[path] = node.get("label") or node.get("name") or node["_target_"]
        if node.get("name") == "none" and path == "scheduler":
            return None
        self.parts.append(self.bind(locate(node["_target_"]), node, path, spare)())
        return self.parts[-1]

    def _part(self, node: dict[str, Any], key: str, parent: str, annotation: Any) -> Any:
        if key not in ("model", "scheduler"):
            return self.build(node, f"{parent}.{key}")
        # Methods share these two nodes. Each takes the keys that it uses, under the same names,
        # and one that is tied to a kind of model ignores the choice of `model`.
        if isinstance(annotation, type) and issubclass(annotation, Training):
            self.parts.append(self.bind(annotation, node, key, spare=node)())
            return self.parts[-1]
        return self.build(node, key, spare=node)

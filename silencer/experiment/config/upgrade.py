"""The config that a run stored, in the terms of today's code."""

from typing import Any

# Where the classes that release 0.1.0 named are now.
_MOVED = {
    "silencer.experiment.schema": "silencer.experiment.config.schema",
    "silencer.models": "silencer.paper.models",
    "silencer.schedulers": "silencer.paper.schedulers",
    "silencer.silencing": "silencer.paper.loop",
}
# The settings that its classes lacked, with the values that do what they did.
_ADDED = {"silencer.baselines.edmot.EdMot": {"modules": "louvain"}}


def upgraded(config: dict[str, Any]) -> dict[str, Any]:
    if "measurer" in config:  # which only that release's configs lack
        return config
    return {"measurer": {"name": "loss"}} | _upgraded_node(config)


def _upgraded_node(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    node = {key: _upgraded_node(value) for key, value in node.items()}
    target = node.get("_target_", "")
    module, _, name = target.rpartition(".")
    if module in _MOVED:
        node["_target_"] = f"{_MOVED[module]}.{name}"
    return _ADDED.get(target, {}) | node

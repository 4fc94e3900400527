"""The config that a run stored, in the terms of today's code."""

from typing import Any

# Where the classes that release 0.1.0 named are now.
_MOVED = {
    "silencer.experiment.schema": "silencer.experiment.config.schema",
    "silencer.models": "silencer.paper.models",
    "silencer.schedulers": "silencer.paper.schedulers",
    "silencer.silencing": "silencer.paper.loop",
}


def upgraded(config: dict[str, Any]) -> dict[str, Any]:
    return {"measurer": {"name": "loss"}} | _follow_moves(config)


def _follow_moves(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    node = {key: _follow_moves(value) for key, value in node.items()}
    module, _, name = node.get("_target_", "").rpartition(".")
    return node | {"_target_": f"{_MOVED[module]}.{name}"} if module in _MOVED else node

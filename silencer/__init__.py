"""Community detection for networks whose edges cannot be trusted."""

from importlib import import_module
from typing import Any

# Each name loads on first use, because scikit-learn, pandas and numba take seconds to import.
_HOMES = {
    "FitError": "silencer.errors",
    "Graph": "silencer.graph",
    "InputError": "silencer.errors",
    "Progress": "silencer.method",
    "Result": "silencer.result",
    "Silencer": "silencer.estimator",
    "detect": "silencer.api",
    "load_dataset": "silencer.datasets",
    "read_graph": "silencer.io",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'silencer' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__

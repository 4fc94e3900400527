"""Community detection for networks whose edges cannot be trusted."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from silencer.api import detect as detect
    from silencer.core.errors import FitError as FitError
    from silencer.core.errors import InputError as InputError
    from silencer.core.graph import Graph as Graph
    from silencer.core.protocol import Progress as Progress
    from silencer.core.result import Result as Result
    from silencer.datasets import load_dataset as load_dataset
    from silencer.io import read_graph as read_graph
    from silencer.paper.estimator import Silencer as Silencer

# Each name loads on first use, because scikit-learn, pandas and numba take seconds to import.
_HOMES = {
    "FitError": "silencer.core.errors",
    "Graph": "silencer.core.graph",
    "InputError": "silencer.core.errors",
    "Progress": "silencer.core.protocol",
    "Result": "silencer.core.result",
    "Silencer": "silencer.paper.estimator",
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

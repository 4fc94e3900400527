"""Community detection for networks whose edges cannot be trusted."""

from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

# Libraries that are loaded later need these two, which a thread cannot import once the main
# thread has ended.
with suppress(RuntimeError):
    import_module("concurrent.futures.process")
    import_module("concurrent.futures.thread")

__all__ = [
    "AutoClustering",
    "FitError",
    "Graph",
    "InputError",
    "Progress",
    "Result",
    "Silencer",
    "detect",
    "load_dataset",
    "load_runs",
    "read_graph",
]

# Type checkers and the code hash read the imports. At run time each name loads on first use,
# because scikit-learn, pandas and numba take seconds to import.
if TYPE_CHECKING:
    from silencer.api import detect
    from silencer.clustering import AutoClustering
    from silencer.core.errors import FitError, InputError
    from silencer.core.graph import Graph
    from silencer.core.progress import Progress
    from silencer.datasets import load_dataset
    from silencer.experiment.results import load_runs
    from silencer.io import read_graph
    from silencer.paper.estimator import Silencer
    from silencer.results.result import Result
else:
    _HOMES = {
        "AutoClustering": "silencer.clustering",
        "FitError": "silencer.core.errors",
        "Graph": "silencer.core.graph",
        "InputError": "silencer.core.errors",
        "Progress": "silencer.core.progress",
        "Result": "silencer.results.result",
        "Silencer": "silencer.paper.estimator",
        "detect": "silencer.api",
        "load_dataset": "silencer.datasets",
        "load_runs": "silencer.experiment.results",
        "read_graph": "silencer.io",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'silencer' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__

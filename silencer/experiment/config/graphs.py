"""The graphs that a data set gives, ours or a user's."""

from collections.abc import Callable
from functools import partial
from inspect import isclass
from typing import Any

from silencer.compute.hashing import digest
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.experiment.config.schema import parameters
from silencer.io.convert import as_graph

_KEPT = 4
_LOADED: dict[tuple[Callable[..., Any], str], Graph] = {}


class Source:
    """A data set: a function of its settings, or a class of them with a `load` method."""

    def __init__(self, bound: partial[Any]) -> None:
        self._bound = bound
        self._load: Callable[..., Any] = bound
        if isclass(bound.func):
            require(hasattr(bound.func, "load"), f"the data set {bound.func.__name__} lacks load()")
            self._load = bound().load
        #: Whether each run's seed draws a graph of its own. A seed among the settings fixes one.
        self.generated = (
            "seed" in parameters(self._load)
            if isclass(bound.func)
            else "seed" in parameters(bound.func).keys() - bound.keywords.keys()
        )

    def load(self, seed: int) -> Graph:
        """The graph, which the jobs of one process share."""
        drawn = {"seed": seed} if self.generated else {}
        key = self._bound.func, digest(self._bound.keywords, drawn)
        if key not in _LOADED:
            if len(_LOADED) == _KEPT:
                del _LOADED[next(iter(_LOADED))]
            _LOADED[key] = as_graph(self._load(**drawn))
        return _LOADED[key]

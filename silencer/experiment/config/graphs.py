"""The graphs that a data set and a noise give, ours or a user's."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from inspect import isclass
from typing import Any

import numpy as np

from silencer.compute.hashing import digest
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.experiment.config.schema import parameters
from silencer.io.convert import as_graph
from silencer.noise.changes import Noise, Noisy, edge_codes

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


def apply_noise(noise: Noise, clean: Graph, seed: int) -> Noisy:
    """A noise may return just the noisy adjacency or Graph. Its changes are then found here."""
    changed: Any = noise.apply(clean, seed)
    if isinstance(changed, Noisy):
        return changed
    A, n = as_graph(changed).adjacency, clean.n_nodes
    require(A.shape[0] == n, f"the noise must keep all {n} nodes, in their order")
    noisy = replace(clean, adjacency=A)
    before, after = edge_codes(clean), edge_codes(noisy)
    added, removed = np.setdiff1d(after, before), np.setdiff1d(before, after)
    return Noisy(noisy, *(np.column_stack(np.divmod(codes, n)) for codes in (added, removed)))

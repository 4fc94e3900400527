"""The protocol that every method meets, ours or a rival's, and running one on a graph."""

from dataclasses import replace
from numbers import Integral
from typing import Protocol

import numpy as np

from silencer.core.adjacency import degrees
from silencer.core.errors import FitError, InputError, require
from silencer.core.graph import Graph
from silencer.core.progress import Callback, ignore
from silencer.results.result import Result


class Method(Protocol):
    """A community detector. Its constructor's arguments are its settings."""

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        """Find the communities of a graph. `run_method` calls this with checks.

        Parameters
        ----------
        graph : Graph
            The graph, without its truth.
        k : int or None
            The number of communities, or None for the method to choose it.
        seed : int
            The only source of randomness.
        callback : callable
            Takes a `Progress` after each step.

        Returns
        -------
        Result
            A label for each node, and whatever else the method can say.
        """


def check_task(graph: Graph, k: int | None) -> None:
    """Refuse a graph and a number of communities that no method can serve."""
    require(degrees(graph.adjacency).any(), "the graph has no edges")
    require(
        k is None or (isinstance(k, Integral) and 1 <= k <= graph.n_nodes),
        f"k must be a whole number from 1 to the {graph.n_nodes} nodes of the graph, not {k}",
    )


def need_k(k: int | None, user: str) -> int:
    if k is None:
        raise InputError(f"{user} needs k, the number of communities; auto and leiden choose it")
    return k


def run_method(
    method: Method,
    graph: Graph,
    k: int | None,
    seed: int,
    callback: Callback = ignore,
    attributes: bool = False,
) -> Result:
    """Run `method` without showing it the truth, and check what it returns.

    The method and the result get the graph's attributes only if `attributes` is true.
    """
    check_task(graph, k)
    require(not attributes or graph.attributes is not None, "the graph has no node attributes")
    if not attributes:
        graph = replace(graph, attributes=None, attribute_names=None)
    shown = replace(graph, truth=None, false_edges=None, summary="", node_data={}, edge_data=None)
    result = method.detect(shown, k, seed, callback)
    labels = np.asarray(result.labels)
    if labels.shape != (graph.n_nodes,) or labels.dtype.kind not in "iu":
        raise FitError(f"{type(method).__name__} did not give one whole-number label per node")
    if result.confidence is not None and not np.isfinite(result.confidence).all():
        raise FitError(f"{type(method).__name__} gave confidences that are not finite")
    return replace(result, graph=graph)

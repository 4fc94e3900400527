"""Running igraph's detectors on our graphs, under a seed."""

import random
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from scipy.sparse import csr_array, find

from silencer.compute.worker import call_in_worker
from silencer.core.adjacency import Array
from silencer.core.graph import edge_list
from silencer.core.progress import Callback
from silencer.core.seeds import stream

if TYPE_CHECKING:
    import igraph

Value = TypeVar("Value")


def to_igraph(A: csr_array, directed: bool = False) -> tuple["igraph.Graph", list[float] | None]:
    """The graph, and its weights if they differ. Undirected edges have `edge_list`'s order."""
    import igraph

    sources, targets, weights = find(A) if directed else edge_list(A)
    network = igraph.Graph(A.shape[0], np.column_stack([sources, targets]), directed)
    return network, weights.tolist() if np.ptp(weights) else None


def run_seeded(
    seed: int, function: Callable[..., Value], *arguments: Any, callback: Callback | None = None
) -> Value:
    """Call `function` as `call_in_worker` does, with igraph's generator seeded by `seed`.

    The generator that the user gave igraph, or else the `random` module, is left alone.
    """
    state = int(stream(seed, "igraph").integers(2**63))
    return call_in_worker(_seeded, state, function, *arguments, callback=callback)


def _seeded(state: int, function: Callable[..., Value], *arguments: Any) -> Value:
    import igraph

    igraph.set_random_number_generator(random.Random(state))
    try:
        return function(*arguments)
    finally:
        igraph.set_random_number_generator(random)


def louvain(A: csr_array, seed: int) -> Array:
    return run_seeded(seed, _louvain, A)


def _louvain(A: csr_array) -> Array:
    network, weights = to_igraph(A)
    return np.array(network.community_multilevel(weights).membership)

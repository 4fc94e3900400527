"""Running igraph's detectors on our graphs, under a seed."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.core.graph import edge_list
from silencer.core.seeds import stream

if TYPE_CHECKING:
    import igraph


def to_igraph(A: csr_array) -> tuple["igraph.Graph", list[float] | None]:
    """The graph, with its edges in the order of `edge_list`, and their weights if they differ."""
    import igraph

    sources, targets, weights = edge_list(A)
    network = igraph.Graph(A.shape[0], np.column_stack([sources, targets]))
    return network, weights.tolist() if np.ptp(weights) else None


@contextmanager
def seeded_igraph(seed: int) -> Iterator[random.Random]:
    """Give igraph a private generator, and afterwards its default, the `random` module."""
    import igraph

    generator = random.Random(int(stream(seed, "igraph").integers(2**63)))
    igraph.set_random_number_generator(generator)
    try:
        yield generator
    finally:
        igraph.set_random_number_generator(random)


def louvain(A: csr_array, seed: int) -> Array:
    network, weights = to_igraph(A)
    with seeded_igraph(seed):
        return np.array(network.community_multilevel(weights).membership)

"""Are the communities stronger than those of a random graph with the same degrees?"""

import numpy as np
from scipy.sparse import csr_array

from silencer.auto.louvain import Network, louvain, merge
from silencer.auto.resolution import saving
from silencer.compute.kernels import kernel
from silencer.compute.threads import in_threads
from silencer.core.adjacency import Array
from silencer.core.graph import edge_list, from_edges

_SWAPS_PER_EDGE = 4


def has_structure(A: csr_array, labels: Array, copies: int, rng: np.random.Generator) -> bool:
    """Whether `labels` compress the graph, or else its modularity beats shuffled `copies`'."""
    network, labels = Network.of(A.sign()), (labels + 1).astype(np.uint32)
    # The chance that a random graph can be compressed by s nats is about e^-s at most.
    if saving(network, labels, merge(network, labels)) > 5:
        return True

    def best_modularity(copy: int, rng: np.random.Generator) -> float:
        network = Network.of(shuffled(A, rng) if copy else A)
        return merge(network, louvain(network, 1, rng)).modularity()

    found, *chance = in_threads(best_modularity, range(copies + 1), rng.spawn(copies + 1))
    # Large graphs get too few copies to measure their spread, which is then far below the floor.
    return bool(found > np.mean(chance) + max(3 * np.std(chance), 0.01))


def shuffled(A: csr_array, rng: np.random.Generator) -> csr_array:
    """A random simple graph with the degrees of `A`, and its weights dealt out anew."""
    sources, targets, weights = edge_list(A)
    ends = np.column_stack([sources, targets]).ravel().astype(np.int64)
    slots = np.zeros(1 << max(len(ends).bit_length() + 2, 16), np.uint8)
    _swap(
        ends,
        rng.integers(len(ends), size=(_SWAPS_PER_EDGE * len(sources), 2), dtype=np.uint32),
        slots,
    )
    return from_edges(A.shape[0], ends[::2], ends[1::2], rng.permutation(weights))


@kernel
def _swap(ends: Array, proposals: Array, slots: Array) -> None:
    """Turn edges a-b and c-d into a-d and c-b. `slots` counts edges by hash, so a swap that would
    repeat an edge is always refused, and a few others are too."""
    for x in range(0, len(ends), 2):
        slots[_slot(ends[x], ends[x + 1], len(slots))] += 1
    for proposal in range(len(proposals)):
        x, y = proposals[proposal, 0], proposals[proposal, 1]
        a, b, c, d = ends[x ^ 1], ends[x], ends[y ^ 1], ends[y]
        ad, cb = _slot(a, d, len(slots)), _slot(c, b, len(slots))
        if a != d and c != b and slots[ad] == 0 and slots[cb] == 0:
            slots[_slot(a, b, len(slots))] -= 1
            slots[_slot(c, d, len(slots))] -= 1
            slots[ad] += 1
            slots[cb] += 1
            ends[x], ends[y] = d, b


@kernel
def _slot(a: int, b: int, size: int) -> int:
    return ((min(a, b) * 0x3C6EF372FE94F82B + max(a, b)) * 0x2545F4914F6CDD1D >> 30) & (size - 1)

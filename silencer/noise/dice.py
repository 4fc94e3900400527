"""DICE, after Waniek et al. (2018): disconnect internally, connect externally."""

import numpy as np

from silencer.compute.igraph_bridge import louvain
from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.noise.changes import draw_pairs, random_ends
from silencer.noise.random import ShareOfEdges


class Dice(ShareOfEdges):
    """Half the changes remove an edge inside a community, and half add one between two.

    The communities are Louvain's, so the attack needs no truth and tells a method nothing of it.

    Parameters
    ----------
    share : float, default=0.25
        The number of changes, as a share of the edges.

    Examples
    --------
    >>> import silencer
    >>> karate = silencer.load_dataset("karate")
    >>> noisy = Dice(share=0.1).apply(karate, seed=0)
    >>> len(noisy.added), len(noisy.removed)
    (4, 4)
    """

    def changes(self, graph: Graph, edges: Array, count: int, rng: np.random.Generator) -> Array:
        n = graph.n_nodes
        labels = louvain(graph.sparse("dice"), int(rng.integers(2**63)))
        require(labels.any() or not count, "dice needs two communities, and Louvain finds one")
        inside = edges[labels[edges // n] == labels[edges % n]]
        removed = rng.choice(inside, min(count // 2, len(inside)), replace=False)
        uniform = random_ends(graph, np.arange(n), rng)

        def between(size: int) -> Array:
            ends = uniform(size)
            return ends[:, labels[ends[0]] != labels[ends[1]]]

        return np.concatenate([removed, draw_pairs(n, count - len(removed), edges, between, rng)])

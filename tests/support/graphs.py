"""Graphs whose communities are known."""

import numpy as np

from silencer.core.graph import Graph, from_edges


def graph_of(network, truth=None, weight="weight"):
    """From a networkx graph on the nodes 0, 1, ... With `weight=None` every edge counts 1."""
    edges = np.array([e for e in network.edges(data=weight, default=1.0) if e[0] != e[1]])
    return Graph(np.arange(len(network)), from_edges(len(network), *edges.T), truth)


def planted(sizes, inside, between, seed=0, bipartite=False):
    """A block model with shuffled nodes. `inside` is one density, or one for each block."""
    rng, truth = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)

    def pairs(n, density):
        count, before = n * (n - 1) // 2, np.arange(n) * (np.arange(n) - 1) // 2
        ranks = rng.choice(count, rng.binomial(count, density), replace=False, shuffle=False)
        larger = np.searchsorted(before, ranks, side="right") - 1
        return np.column_stack([ranks - before[larger], larger])

    crossing = pairs(len(truth), between)
    parts = [crossing[truth[crossing[:, 0]] != truth[crossing[:, 1]]]]
    for block, density in enumerate(np.broadcast_to(inside, len(sizes))):
        parts.append(pairs(sizes[block], density) + sum(sizes[:block]))
    edges, place = np.vstack(parts), rng.permutation(len(truth))
    if bipartite:
        edges = edges[edges.sum(axis=1) % 2 == 1]
    adjacency = from_edges(len(truth), *place[edges].T)
    return Graph(np.arange(len(truth)), adjacency, truth[np.argsort(place)])


def equal_blocks(count, size, degree, share_inside, seed=0, bipartite=False):
    density = degree * (1 + bipartite) / size
    inside, between = density * share_inside, density * (1 - share_inside) / (count - 1)
    return planted([size] * count, inside, between, seed, bipartite)


def random_adjacency(seed, n=30, m=90):
    """A weighted random graph in float32, and the generator that drew it."""
    rng = np.random.default_rng(seed)
    pairs = np.array(np.triu_indices(n, 1))[:, rng.choice(n * (n - 1) // 2, m, replace=False)]
    return from_edges(n, *pairs, rng.uniform(1, 3, m)).astype(np.float32), rng

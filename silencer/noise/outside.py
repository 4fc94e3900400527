"""What a noise did, for one that returns just a graph. Nodes are matched by name."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph, edge_list
from silencer.core.pairs import contains, pair_codes
from silencer.io.convert import as_graph
from silencer.noise.changes import Noise, Noisy, edge_codes


def apply_noise(noise: Noise, clean: Graph, seed: int) -> Noisy:
    """Apply a noise that returns a `Noisy`, a graph of any kind, or an adjacency matrix."""
    # Jobs share the clean graph, and a user's noise may change the one it is given in place.
    ours = type(noise).__module__.startswith("silencer.")
    returned: Any = noise.apply(clean if ours else deepcopy(clean), seed)
    if isinstance(returned, Noisy):
        return returned
    graph, n = as_graph(returned), clean.n_nodes
    require(
        graph.n_nodes == n or not (issparse(returned) or isinstance(returned, np.ndarray)),
        "a noise that adds or removes nodes must return a Graph, since a matrix names none",
    )
    if np.array_equal(graph.nodes, np.arange(n)):  # row numbers, as a matrix has
        graph = replace(graph, nodes=clean.nodes)
    # A Graph checks an adjacency only if it is a new object.
    graph = _completed(replace(graph, adjacency=graph.sparse("noise").copy()), clean)
    return Noisy(graph, _edges_only_in(graph, clean), _edges_only_in(clean, graph))


def positions_in(other: Graph, graph: Graph) -> Array:
    """For each node of `graph`, its position in `other`, or -1 if `other` lacks it."""
    if graph.nodes is other.nodes:
        return np.arange(graph.n_nodes)
    exact = {name: i for i, name in enumerate(other.nodes.tolist())}
    # NumPy turns numbers into text when a name such as "spam" is appended to them.
    as_text = {str(name): i for name, i in exact.items()}
    return np.array([exact.get(name, as_text.get(str(name), -1)) for name in graph.nodes.tolist()])


def _completed(graph: Graph, clean: Graph) -> Graph:
    """`graph`, with the clean graph's attributes, sides and arcs where it gives none."""
    origin = positions_in(clean, graph)
    real = origin >= 0
    require(real.any(), "the noisy graph has none of the clean graph's nodes, by name")
    # Takes the row of each real node, and a row of zeros for each new one.
    take = csr_array(
        (np.ones(real.sum()), (np.flatnonzero(real), origin[real])), (len(real), clean.n_nodes)
    )
    if graph.attributes is None and clean.attributes is not None:
        attributes = take @ clean.attributes
        graph = replace(graph, attributes=attributes, attribute_names=clean.attribute_names)
    if graph.sides is None and clean.sides is not None:
        require(real.all(), "a noise that adds nodes to a two-mode graph must give their sides")
        graph = replace(graph, sides=clean.sides[origin])
    if graph.arcs is None and clean.arcs is not None:
        # A Graph's arcs follow when its adjacency is replaced.
        before = Graph(
            graph.nodes, take @ clean.sparse("noise") @ take.T, arcs=take @ clean.arcs @ take.T
        )
        graph = replace(graph, arcs=replace(before, adjacency=graph.adjacency).arcs)
    return graph


def _edges_only_in(graph: Graph, other: Graph) -> Array:
    """The edges of `graph` that `other` lacks, as pairs of positions in `graph`."""
    pairs = np.column_stack(edge_list(graph.sparse("noise"))[:2]).astype(np.int64)
    # A node that `other` lacks gives a negative code, which no edge has.
    codes = pair_codes(other.n_nodes, *positions_in(other, graph)[pairs].T)
    return pairs[~contains(edge_codes(other), codes)]

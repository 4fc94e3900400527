"""Graphs with several kinds of node: the two sides, and the names that keep the kinds apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from silencer.core.adjacency import Array
from silencer.io.edge_list import EdgeList, objects
from silencer.io.options import Options

# Sides that a file's attribute suggests are taken if at most this share of edges is inside one.
_STRAY_SHARE = 0.1


def by_kind(
    edges: EdgeList,
    kinds: Sequence[str],
    of_ends: Sequence[Array | int] = (0, 1),
    declared: Sequence[Array] = (),
) -> EdgeList:
    """A node for each kind that an id occurs as. If any id has two, names become "kind id".

    `of_ends` holds the kinds of the sources and of the targets, as positions in `kinds`.
    `declared` holds, for each kind, the ids that are nodes even without an edge.
    """
    exists = np.zeros((len(kinds), len(edges.nodes)), bool)
    ends = (of_ends[0], edges.sources), (of_ends[1], edges.targets)
    for kind_and_id in (*ends, *enumerate(declared)):
        exists[kind_and_id] = True
    places = exists.cumsum(dtype=np.int32).reshape(exists.shape) - 1
    kind, ids = np.nonzero(exists)
    nodes, prefixes = edges.nodes[ids], tuple(kinds) if exists.sum(axis=0).max() > 1 else ()
    if prefixes:
        pairs = zip(kind.tolist(), nodes.tolist(), strict=True)
        nodes = objects(f"{kinds[k]} {name}" for k, name in pairs)
    sources, targets = places[ends[0]], places[ends[1]]
    edges = replace(edges, nodes=nodes, sources=sources, targets=targets, kinds=prefixes)
    return with_sides(edges, kind) if len(kinds) == 2 else edges


def with_sides(edges: EdgeList, sides: Array) -> EdgeList:
    """`edges` as a two-mode graph, if nearly all of them join the two `sides`."""
    sides = sides.astype(np.int8)
    inside = np.count_nonzero(sides[edges.sources] == sides[edges.targets])
    return replace(edges, sides=sides) if inside <= _STRAY_SHARE * len(edges.sources) else edges


def with_evident_sides(edges: EdgeList, options: Options) -> EdgeList:
    """A list is two-mode if no node is both a source and a target, and some node recurs."""
    if options.two_mode is not None or edges.kinds or edges.sides is not None:
        return edges
    sides = np.zeros(len(edges.nodes), np.int8)
    sides[edges.targets] = 1
    evident = len(sides) < 2 * len(edges.sources) and not sides[edges.sources].any()
    return replace(edges, sides=sides) if evident else edges

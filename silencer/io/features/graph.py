"""The graph that joins each row of a matrix to its nearest neighbours."""

from typing import Any

import numpy as np
from scipy.sparse import coo_array, triu

from silencer.compute.nearest import nearest_rows
from silencer.core.adjacency import Array
from silencer.core.seeds import stream
from silencer.core.wording import counted
from silencer.io.edge_list import EdgeList
from silencer.io.features.points import as_points

_NEIGHBOURS = 15


def neighbour_graph(matrix: Any, first: int = 0) -> EdgeList:
    """Rows are numbered from `first`. One table always gives one graph, as any other input does."""
    rng = stream(0, "features")
    points, rows, notes = as_points(matrix, rng)
    # Copies of a row would be each other's only neighbours, so the search is among distinct ones.
    points, originals, point = np.unique(points, return_index=True, return_inverse=True, axis=0)
    count = _count(len(points)) or int(len(points) == len(rows))
    near = nearest_rows(points, count, rng) if count else np.empty((len(points), 0), int)
    # A copy is joined to its original, and to the original's neighbours.
    targets = rows[originals[np.column_stack([point, near[point]])]]
    n, columns = np.shape(matrix)
    sources, targets = _pairs(n, rows.repeat(count + 1), targets.ravel())
    joined = f"joined each row to its {count} nearest by {counted(columns, 'feature')}"
    if copies := len(rows) - len(points):
        notes.append(f"{counted(copies, 'row')} equal to an earlier one")
    nodes = np.arange(first, first + n)
    return EdgeList(
        nodes, sources, targets, notes=[joined, *notes], direction="none", geometric=True
    )


def _count(points: int) -> int:
    """How many neighbours each point gets. Among few, 15 would reach into every cluster."""
    return min(_NEIGHBOURS, int(1.25 * points**0.5), points // 3)


def _pairs(n: int, sources: Array, targets: Array) -> tuple[Array, Array]:
    """Each pair once, without loops."""
    chosen = coo_array((np.ones(len(sources), bool), (sources, targets)), (n, n)).tocsr()
    return triu(chosen + chosen.T, 1).coords

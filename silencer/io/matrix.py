"""Edges from a matrix of numbers, dense or sparse."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import coo_array, issparse

from silencer.core.errors import require
from silencer.core.standard_form import real_numbers
from silencer.io import limits
from silencer.io.edge_list import EdgeList
from silencer.io.features import question
from silencer.io.options import Options
from silencer.io.two_mode import by_kind


def from_matrix(matrix: Any, options: Options, first: int = 0) -> EdgeList:
    """Rows are numbered from `first`. A matrix that is not square joins two kinds of node."""
    if options.layout == "features":
        from silencer.io.features.graph import neighbour_graph

        return neighbour_graph(matrix, first)
    if not issparse(matrix):
        matrix = real_numbers(matrix, "an adjacency matrix")
    require(matrix.ndim == 2, f"an adjacency matrix has 2 dimensions, not {matrix.ndim}")
    rows, columns = matrix.shape
    limits.check_matrix(rows, columns)
    question.check_matrix(matrix, options)
    size = f"a {rows:,} x {columns:,} matrix"
    if rows != columns and not options.two_mode:
        require(options.two_mode is None, f"{size} is not square, so it is bipartite")
        require(
            issparse(matrix) or min(rows, columns) > 3 or options.layout == "matrix",
            f"{size} could be bipartite, or a list of edges; pass "
            f"{options.spelt({'two_mode': True})}, or give a table with one edge in each row",
        )
    entries = coo_array(matrix)
    weights = real_numbers(entries.data, "an adjacency matrix")
    ids = np.arange(first, first + max(rows, columns))
    edges = EdgeList(ids, entries.row, entries.col, weights)
    if rows == columns and not options.two_mode:
        return replace(edges, direction="matrix")
    declared = np.arange(rows), np.arange(columns)
    return by_kind(edges.noting(f"from {size}"), ["row", "column"], declared=declared)

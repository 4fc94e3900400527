"""The checks that bring each part of a `Graph` into the form that it describes."""

from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array, issparse

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require


def real_numbers(values: Any, what: str) -> Array:
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "cmM":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must hold real numbers: {error}") from error
    raise InputError(f"{what} must hold real numbers, not {array.dtype}")


def as_nodes(given: Any) -> Array:
    nodes = given if isinstance(given, np.ndarray) else np.fromiter(given, dtype=object)
    distinct = nodes.ndim == 1 and len(set(nodes.tolist())) == len(nodes)
    require(distinct, "a Graph's nodes must be distinct")
    return nodes


def as_truth(given: Any) -> Array:
    truth = np.asarray(given)
    return truth if truth.dtype.kind in "iu" else np.unique(truth, return_inverse=True)[1]


def as_cover(given: Any) -> csr_array:
    return (csr_array(given) != 0).astype(np.float64)


def as_sides(given: Any) -> Array:
    sides = np.asarray(given)
    require(np.isin(sides, (0, 1)).all(), "a Graph's sides must be 0 or 1")
    return sides.astype(np.int8, copy=False)


def as_attributes(given: Any) -> csr_array | Array:
    what = "a Graph's attributes"
    X: Any = csr_array(given) if issparse(given) else real_numbers(given, what)
    require(
        np.isfinite(X.data if issparse(X) else X).all(),
        f"{what} must be finite; pass a matrix with gaps to detect as attributes=",
    )
    return X.astype(np.float64, copy=False)


def as_weights(matrix: Any, what: str) -> csr_array:
    """A square matrix as float64 CSR with sorted int32 indices, and without zeros or loops."""
    if _holds_weights(matrix):
        return matrix
    entries = coo_array(matrix if issparse(matrix) else real_numbers(matrix, what))
    weights = real_numbers(entries.data, what)
    require(
        np.all(np.isfinite(weights) & (weights >= 0)),
        f"the weights in {what} must be finite and not negative",
    )
    kept = (weights > 0) & (entries.row != entries.col)
    ends = entries.row[kept].astype(np.int32), entries.col[kept].astype(np.int32)
    return csr_array((weights[kept], ends), entries.shape)


def _holds_weights(A: object) -> bool:
    if not (isinstance(A, csr_array) and A.dtype == np.float64 and A.indices.dtype == np.int32):
        return False
    positive = A.data.min(initial=1) > 0 and np.isfinite(A.data.max(initial=0))
    return positive and A.has_canonical_format and not A.diagonal().any()


def is_symmetric(A: csr_array, tolerance: float = 1e-12) -> bool:
    """A matrix and its transpose agree on a random vector only if they are equal."""
    probe = np.random.default_rng(0).random(A.shape[0])
    return np.allclose(A @ probe, A.T @ probe, rtol=tolerance, atol=0)


def is_directed(A: csr_array) -> bool:
    """Whether a matrix differs from its transpose by more than the rounding of float32."""
    return not is_symmetric(A, 1e-6)


def following(arcs: csr_array, before: csr_array, after: csr_array) -> csr_array:
    """The arcs of the adjacency `before`, for the adjacency `after`, which may have more nodes.

    An arc's weight changes in proportion to its edge's. A new edge gets one arc. Its direction
    depends on the parity of its ends, so that new arcs cannot be told by pointing one way.
    """
    arcs, before = (grown(M, after.shape[0]) for M in (arcs, before))
    new = coo_array(_pattern(after) > _pattern(before))
    forward = (new.row < new.col) == ((new.row + new.col) % 2 == 0)
    added = csr_array((forward, new.coords), after.shape)
    kept = _pattern(arcs) * _pattern(after)
    result = after * kept
    result.data /= (before * kept).data
    result.data *= (arcs * kept).data
    return as_weights(result + after * added if new.nnz else result, "a Graph's arcs")


def grown(A: csr_array, n: int) -> csr_array:
    """A square matrix with empty rows and columns up to `n`. It shares the entries of `A`."""
    return csr_array((A.data, A.indices, np.pad(A.indptr, (0, n - A.shape[0]), "edge")), (n, n))


def _pattern(A: csr_array) -> csr_array:
    return csr_array((np.ones(A.nnz, bool), A.indices, A.indptr), A.shape)

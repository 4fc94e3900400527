"""Finding the large entries of A - U Hᵀ without forming that matrix."""

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import allocating_kernel
from silencer.compute.limits import require_memory
from silencer.compute.products import arrays, entries
from silencer.compute.threads import over_rows
from silencer.core.adjacency import Adjacency, Array, SparseLowRank, parts

# A silenced pixel takes memory in the residuals, W, W ⊙ A and the temporary arrays of a sweep.
_BYTES_PER_PIXEL = 40


def large_residuals(A: Adjacency, U: Array, H: Array, threshold: float) -> csr_array:
    """The entries of ``A - U Hᵀ`` whose size reaches `threshold`.

    The matrix is S + P Qᵀ with S sparse. Off S's entries, ‖p‖ ‖q‖ bounds an entry, so a row need
    only be compared with the longest rows of Q.
    """
    P, Q = -U, H
    if isinstance(A, SparseLowRank):
        # A's low-rank part and U Hᵀ mostly cancel; the SVD of their difference shows by how much.
        left, left_factor = np.linalg.qr(np.hstack([A.left.toarray(), P]).astype(np.float64))
        right, right_factor = np.linalg.qr(np.hstack([A.right.toarray(), Q]).astype(np.float64))
        u, sigma, vt = np.linalg.svd(left_factor @ right_factor.T)
        P, Q = (left @ u * sigma**0.5).astype(U.dtype), (right @ vt.T * sigma**0.5).astype(U.dtype)
    lengths = np.linalg.norm(Q, axis=1)
    order = np.argsort(-lengths, kind="stable")
    with np.errstate(divide="ignore", over="ignore"):
        reach = np.searchsorted(-lengths[order], -0.999 * threshold / np.linalg.norm(P, axis=1))

    S, n = parts(A)[0], len(U)
    work = (S.nnz + reach.sum()) * (P.shape[1] + 4)
    search = (arrays(S), P, Q, np.ascontiguousarray(Q[order].T), order, reach, threshold)
    indptr = np.zeros(n + 1, dtype=np.int64)
    over_rows(_search, n, work, *search, indptr, np.empty(0, np.int32), np.empty(0, np.float32))
    indptr = indptr.cumsum()
    require_memory(indptr[-1] * _BYTES_PER_PIXEL, "shallow Silencer's W")
    indices, data = np.empty(indptr[-1], np.int32), np.empty(indptr[-1], np.float32)
    if len(data):
        over_rows(_search, n, work, *search, indptr, indices, data)
    return csr_array((data, indices, indptr.astype(np.int32)), (n, n))


@allocating_kernel
def _search(
    start: int,
    stop: int,
    S: tuple,
    P: Array,
    Q: Array,
    longest: Array,
    order: Array,
    reach: Array,
    threshold: float,
    indptr: Array,
    indices: Array,
    data: Array,
) -> None:
    """Count each row's finds into `indptr` if `data` is empty, else store them."""
    s_indptr, s_indices, s_data = S
    seen = np.zeros(len(Q), dtype=np.int64)
    row = np.empty(len(Q), dtype=np.float32)
    for i in range(start, stop):
        found = 0
        for e in entries(s_indptr, i):
            j, value = s_indices[e], s_data[e]
            seen[j] = i + 1
            for c in range(P.shape[1]):
                value += P[i, c] * Q[j, c]
            if abs(value) >= threshold:
                if len(data):
                    indices[indptr[i] + found], data[indptr[i] + found] = j, value
                found += 1
        for t in range(reach[i]):
            row[t] = 0
        for c in range(P.shape[1]):
            p = P[i, c]
            for t in range(reach[i]):
                row[t] += p * longest[c, t]
        for t in range(reach[i]):
            if abs(row[t]) >= threshold and seen[order[t]] != i + 1:
                if len(data):
                    indices[indptr[i] + found], data[indptr[i] + found] = order[t], row[t]
                found += 1
        if not len(data):
            indptr[i + 1] = found

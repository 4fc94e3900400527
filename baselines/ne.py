"""Network enhancement (Wang et al. 2018), then a detector.

    H = (1 - α) T (I - αT²)⁻¹

diffuses each node over T, a doubly stochastic walk along its strongest edges.
"""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from silencer.compute.hashing import fingerprint
from silencer.compute.limits import require_memory
from silencer.compute.reuse import remember
from silencer.core.adjacency import Array, degrees
from silencer.core.errors import require
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.core.progress import Callback
from silencer.results.result import Result

from .matrix_function import scan
from .wrapping import Wrapper

_BYTES_PER_ENTRY = 120


def _row_normalised(S: csr_array) -> csr_array:
    return diags_array(1 / degrees(S)) @ S


def _strongest(W: csr_array, count: int) -> csr_array:
    """Each row's `count` largest entries. The lower column wins a tie."""
    rows, columns = W.tocoo().coords
    order = np.lexsort((columns, -W.data, rows))
    kept = order[np.arange(W.nnz) - W.indptr[rows] < count]
    return csr_array((W.data[kept], (rows[kept], columns[kept])), W.shape)


def _transition_factor(A: csr_array, neighbours: int) -> csr_array:
    """The F of T = FFᵀ, for a graph without isolated nodes."""
    P = _row_normalised(A)
    P = (P + P.T) / 2
    if np.ptp(P.data):
        P = _strongest(P, neighbours)
        P = (P + P.T) / 2
    P = _row_normalised(P + diags_array(1 + degrees(P)))
    return P @ diags_array(P.sum(axis=0) ** -0.5)


def enhance(A: csr_array, alpha: float, neighbours: int, keep: int) -> csr_array:
    """The enhanced graph, of which each node contributes its `keep` largest entries."""
    n, linked = A.shape[0], np.flatnonzero(degrees(A))
    A = A[linked][:, linked]
    F, degree = _transition_factor(A, min(neighbours, ceil(n / 10))), degrees(A)

    def largest(first: int, H: Array) -> csr_array:
        H, rows = np.ascontiguousarray(H), np.arange(len(H))
        scale = degree[first + rows] / (1 - H[rows, first + rows])
        H[rows, first + rows] = 0
        top = np.argpartition(H, -min(keep, len(linked)))[:, -keep:]
        values = np.maximum(np.take_along_axis(H, top, 1), 0) * scale[:, None]
        return csr_array(
            (values.ravel(), top.ravel(), np.arange(len(H) + 1) * top.shape[1]), H.shape
        )

    blocks = scan(
        lambda x: (1 - alpha) * x / (1 - alpha * x**2), [F, F.T.tocsr()], (0, 1), largest, "ne"
    )
    Z = vstack(blocks, "csr")
    sources, targets, weights = edge_list((Z + Z.T) / 2)
    return from_edges(n, linked[sources], linked[targets], weights)


@dataclass(frozen=True)
class NE(Wrapper):
    """Reweight the pairs of nodes by a diffusion, then run a detector.

    Parameters
    ----------
    detector : Method, default=DANMF()
        The method that runs on the enhanced graph.
    alpha : float, default=0.9
        The weight of long walks, from 0 to 0.999.
    neighbours : int, default=20
        The walk follows this many edges of each node, or a tenth of the nodes if that is fewer.
    keep : int, default=100
        The enhanced graph is dense, so each node keeps only this many of its largest entries.

    Examples
    --------
    >>> from silencer import load_dataset
    >>> from silencer.method import run_method
    >>> run_method(NE(), load_dataset("karate"), k=2, seed=0).n_communities
    2
    """

    alpha: float = 0.9
    neighbours: int = 20
    keep: int = 100

    def __post_init__(self) -> None:
        require(0 <= self.alpha <= 0.999, f"alpha must be between 0 and 0.999, not {self.alpha}")
        require(self.neighbours >= 1, f"neighbours must be 1 or more, not {self.neighbours}")
        require(self.keep >= 1, f"keep must be 1 or more, not {self.keep}")

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        """Return the `Result` for `graph`, as `Method.detect` describes."""
        A, settings = graph.sparse("ne"), (self.alpha, self.neighbours, self.keep)
        require_memory(graph.n_nodes * min(self.keep, graph.n_nodes) * _BYTES_PER_ENTRY, "ne")
        enhanced = remember(("ne", fingerprint(A), settings), lambda: enhance(A, *settings))
        notes = {}
        if self.keep < graph.n_nodes - 1:
            notes["approximation"] = f"each node keeps its {self.keep} largest enhanced weights"
        return self.detect_on(graph, enhanced, k, seed, callback, notes)

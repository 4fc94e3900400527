"""Network deconvolution (Feizi, Marbach, Médard and Kellis 2013), then a detector.

    S = B(s + B)⁻¹

takes the indirect paths out of the scaled adjacency B. As in the authors' defaults, only the
edges take their weight from S.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import eigsh

from silencer.compute.hashing import fingerprint
from silencer.compute.reuse import remember
from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.progress import Callback
from silencer.results.result import Result

from .matrix_function import scan
from .wrapping import Wrapper


def deconvolve(A: csr_array, beta: float) -> csr_array:
    B = A / A.data.max()
    # A fixed start, since the eigenvalues do not depend on it.
    (low,), (high,) = (
        eigsh(B, 1, which=end, tol=1e-7, return_eigenvectors=False, rng=0) for end in ("SA", "LA")
    )
    s = max(high * (1 - beta) / beta, -low * (1 + beta) / beta)

    def edges_and_minimum(first: int, rows: Array) -> tuple[Array, float]:
        return rows[B[first : first + len(rows)].tocoo().coords], rows.min()

    blocks = scan(lambda x: x / (s + x), [B], (low, high), edges_and_minimum, "nd")
    weights = np.concatenate([edges for edges, _ in blocks]).astype(np.float64)
    weights -= min(0, *(least for _, least in blocks))
    S = csr_array((weights, B.indices, B.indptr), B.shape)
    S = S + S.T
    return S / S.data.max()


@dataclass(frozen=True)
class ND(Wrapper):
    """Reweight the edges to take out the effect of indirect paths, then run a detector.

    Parameters
    ----------
    detector : Method, default=DANMF()
        The method that runs on the enhanced graph.
    beta : float, default=0.9
        The largest eigenvalue of S, in absolute value.

    Examples
    --------
    >>> from silencer import load_dataset
    >>> from silencer.method import run_method
    >>> run_method(ND(), load_dataset("karate"), k=2, seed=0).n_communities
    2
    """

    beta: float = 0.9

    def __post_init__(self) -> None:
        require(0 < self.beta <= 0.999, f"beta must be above 0 and at most 0.999, not {self.beta}")

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        """Return the `Result` for `graph`, as `Method.detect` describes."""
        A = graph.sparse("nd")
        enhanced = remember(("nd", fingerprint(A), self.beta), lambda: deconvolve(A, self.beta))
        return self.detect_on(graph, enhanced, k, seed, callback, {})

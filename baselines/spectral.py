"""Regularised spectral clustering (Qin and Rohe 2013).

k-means on the normalised rows of the top k eigenvectors of (D + τ)^-½ A (D + τ)^-½.
"""

from dataclasses import dataclass
from math import inf

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from silencer.compute.limits import require_memory
from silencer.core.adjacency import Adjacency, Array, degrees
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.progress import Callback
from silencer.core.seeds import stream
from silencer.method import Abilities
from silencer.results.result import Result

from .labels import k_means

# A shorter row belongs to a component that the eigenvectors miss, and holds only solver error.
_SHORTEST_ROW = 1e-10


def embed(A: Adjacency, k: int, regularisation: float, rng: np.random.Generator) -> Array:
    degree, n = degrees(A), A.shape[0]
    scale = (degree + regularisation * degree.mean()) ** -0.5
    if n <= 4 * k + 100:
        vectors = np.linalg.eigh(scale[:, None] * A.toarray() * scale)[1][:, -k:]
    else:
        operator = LinearOperator(A.shape, lambda x: scale * (A @ (scale * x)), dtype=np.float64)
        vectors = eigsh(operator, k, which="LA", tol=1e-10, rng=rng)[1]
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), _SHORTEST_ROW)


@dataclass(frozen=True)
class Spectral:
    """Cluster the nodes by the leading eigenvectors of the regularised adjacency.

    Parameters
    ----------
    regularisation : float, default=1.0
        τ, in units of the mean degree.
    restarts : int, default=10
        The starts of k-means, of which the best is kept.

    Examples
    --------
    >>> from silencer import load_dataset
    >>> from silencer.method import run_method
    >>> run_method(Spectral(), load_dataset("karate"), k=2, seed=0).n_communities
    2
    """

    regularisation: float = 1.0
    restarts: int = 10
    abilities = Abilities(needs_k=True, takes_mixed_noise=True)

    def __post_init__(self) -> None:
        require(
            0 < self.regularisation < inf,
            f"regularisation must be above 0, not {self.regularisation}",
        )
        require(self.restarts >= 1, f"restarts must be 1 or more, not {self.restarts}")

    def detect(self, graph: Graph, k: int, seed: int, callback: Callback) -> Result:
        A, rng = graph.adjacency, stream(seed, "spectral")
        require_memory(8 * graph.n_nodes * (5 * k + 20), "spectral")
        rows = embed(A, k, self.regularisation, rng)
        return Result(graph.nodes, k_means(rows, degrees(A) > 0, k, self.restarts, rng))

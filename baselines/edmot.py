"""EdMot (Li, Huang, Wang and Lai 2019), then a detector.

The largest components of the triangle graph A² ⊙ A are split into modules, and each module
becomes a clique. With Z the modules' indicator, A + ZZᵀ - diag(Z1) is never multiplied out.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components

from silencer.compute.hashing import fingerprint
from silencer.compute.igraph_bridge import louvain
from silencer.compute.limits import require_memory
from silencer.compute.reuse import remember
from silencer.core.adjacency import Adjacency, Array, SparseLowRank, degrees
from silencer.core.errors import require, require_choice
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.core.progress import Callback, ignore
from silencer.results.result import Result

from .danmf import DANMF
from .spectral import Spectral
from .triangles import common_neighbours
from .wrapping import Wrapper

_BYTES_PER_ENTRY = 40


def _split(motifs: csr_array, k: int | None, seed: int) -> Array:
    if k is None:
        return louvain(motifs, seed)
    n = motifs.shape[0]
    return Spectral().detect(Graph(np.arange(n), motifs), min(k, n), seed, ignore).labels


def add_cliques(A: csr_array, components: int, seed: int, k: int | None = None) -> Adjacency:
    """`A` with a clique for each of `k` spectral modules or, without k, for each of Louvain's."""
    sources, targets, _ = edge_list(A)
    motifs = from_edges(A.shape[0], sources, targets, common_neighbours(A, sources, targets))
    if not motifs.nnz:
        return A
    component = connected_components(motifs, directed=False)[1]
    largest = np.argsort(-np.bincount(component), kind="stable")[:components]
    members = np.flatnonzero(np.isin(component, largest) & (degrees(motifs) > 0)).astype(np.int32)
    modules = _split(motifs[members][:, members], k, seed).astype(np.int32)
    Z = csr_array((np.ones(len(members)), (members, modules)), (A.shape[0], modules.max() + 1))
    # A clique's edge weighs as much as the mean edge, whatever the unit of the weights.
    return SparseLowRank(A / A.data.mean() - diags_array(degrees(Z)), Z, Z)


@dataclass(frozen=True)
class EdMot(Wrapper):
    """Join the nodes of each module of triangles, then run a detector.

    Parameters
    ----------
    detector : Method, default=DANMF()
        The method that runs on the enhanced graph.
    components : int, default=1
        How many of the triangle graph's largest components are split into modules.
    modules : {"spectral", "louvain"}, default="spectral"
        What finds the modules. Spectral clustering needs k, and without it Louvain is used.

    Examples
    --------
    >>> from silencer import load_dataset
    >>> from silencer.method import run_method
    >>> run_method(EdMot(), load_dataset("karate"), k=2, seed=0).n_communities
    2
    """

    components: int = 1
    modules: str = "spectral"

    def __post_init__(self) -> None:
        require(self.components >= 1, f"components must be 1 or more, not {self.components}")
        require_choice("modules", self.modules, ("spectral", "louvain"))

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        """Return the `Result` for `graph`, as `Method.detect` describes."""
        A = graph.sparse("edmot")
        settings = (self.components, seed, k if self.modules == "spectral" else None)
        enhanced = remember(("edmot", fingerprint(A), settings), lambda: add_cliques(A, *settings))
        if isinstance(enhanced, SparseLowRank) and not isinstance(self.detector, DANMF):
            Z = enhanced.left
            require_memory(np.square(Z.sum(axis=0)).sum() * _BYTES_PER_ENTRY, "edmot's cliques")
            enhanced = (enhanced.sparse + Z @ Z.T).sorted_indices()
        return self.detect_on(graph, enhanced, k, seed, callback, {})

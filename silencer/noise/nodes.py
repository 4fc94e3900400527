"""Noise that adds false nodes, or takes real ones away."""

from dataclasses import dataclass
from itertools import count, islice
from math import ceil, inf
from typing import Literal

import numpy as np
from scipy.sparse import block_diag, csr_array

from silencer.compute.limits import require_memory
from silencer.core.adjacency import Array
from silencer.core.errors import require, require_choice
from silencer.core.graph import Graph, edge_list
from silencer.core.pairs import pair_codes
from silencer.core.seeds import stream
from silencer.noise.changes import Noisy, flip
from silencer.noise.random import BYTES_PER_NEW_EDGE


@dataclass(frozen=True)
class Spam:
    """Add nodes with degrees like the real ones, and random real nodes as partners.

    Each takes the degree, the side and the attributes of a random real node, so that only its
    partners give it away.

    Parameters
    ----------
    share : float, default=0.1
        How many, as a share of the nodes.
    targets : {"uniform", "degree"}, default="uniform"
        Whether the partners are drawn uniformly, or in proportion to their degrees.

    Examples
    --------
    >>> import silencer
    >>> noisy = Spam().apply(silencer.load_dataset("karate"), seed=0)
    >>> noisy.graph.nodes[34:].tolist()
    ['spam 0', 'spam 1', 'spam 2']
    """

    share: float = 0.1
    targets: Literal["uniform", "degree"] = "uniform"

    def __post_init__(self) -> None:
        _check_share(self.share)
        require_choice("noise.targets", self.targets, ("uniform", "degree"))

    def degrees(self, graph: Graph, models: Array) -> Array:
        """The degrees of the new nodes, which resemble the real nodes `models`."""
        return np.diff(graph.sparse("noise").indptr)[models]

    def count(self, graph: Graph) -> int:
        """The number of new nodes."""
        return max(round(self.share * graph.n_nodes), int(self.share > 0))

    def among_themselves(self, grown: Graph, first: int, rng: np.random.Generator) -> Array:
        """The codes of the edges between the new nodes, which start at position `first`."""
        return np.empty(0, np.int64)

    def apply(self, graph: Graph, seed: int) -> Noisy:
        """Return the `Noisy` copy of `graph` that `seed` gives."""
        rng, n, A = stream(seed, "noise"), graph.n_nodes, graph.sparse("noise")
        require(A.nnz, "false nodes need a graph with edges")
        models = rng.choice(np.flatnonzero(np.diff(A.indptr)), self.count(graph))
        degrees = self.degrees(graph, models)
        require_memory(int(degrees.sum()) * BYTES_PER_NEW_EDGE, f"noise.share={self.share:g}")
        grown = _with_copies(graph, models, type(self).__name__.lower())
        sides = np.zeros(n, np.int8) if graph.sides is None else graph.sides
        # Each pool lists a node once, or once for each of its edges.
        ends = A.indices if self.targets == "degree" else np.arange(n)
        pools = [ends] if graph.sides is None else [ends[sides[ends] != s] for s in (0, 1)]
        sizes = [len(np.unique(pool)) for pool in pools]
        codes = [self.among_themselves(grown, n, rng)]
        for node, side, degree in zip(count(n), sides[models], degrees):
            partners = _distinct(pools[side], min(degree, sizes[side]), rng)
            codes.append(pair_codes(grown.n_nodes, partners, np.array(node)))
        return flip(grown, np.concatenate(codes), rng)


@dataclass(frozen=True)
class Sticky(Spam):
    """Add a few nodes with very many random partners, as sticky proteins have.

    If one would need more than half of its possible partners, there are more of them instead.

    Parameters
    ----------
    share : float, default=0.01
        How many, as a share of the nodes.
    targets : {"uniform", "degree"}, default="uniform"
        Whether the partners are drawn uniformly, or in proportion to their degrees.
    edges : float, default=0.25
        The edges that they bring together, as a share of the real ones.

    Examples
    --------
    >>> import silencer
    >>> noisy = Sticky().apply(silencer.load_dataset("karate"), seed=0)
    >>> noisy.graph.n_nodes, len(noisy.added)
    (36, 20)
    """

    share: float = 0.01
    edges: float = 0.25

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 < self.edges < inf, f"noise.edges must be above 0, not {self.edges}")

    def count(self, graph: Graph) -> int:
        possible = graph.n_nodes if graph.sides is None else max(np.bincount(graph.sides).min(), 1)
        fewest = ceil(2 * self._total(graph) / possible)
        return max(super().count(graph), fewest) if self.share else 0

    def degrees(self, graph: Graph, models: Array) -> Array:
        return np.diff(np.linspace(0, self._total(graph), len(models) + 1).round().astype(int))

    def _total(self, graph: Graph) -> int:
        return round(self.edges * (graph.sparse("noise").nnz // 2))


@dataclass(frozen=True)
class Farm(Spam):
    """Add spam nodes that also link to each other, in groups.

    Parameters
    ----------
    share : float, default=0.1
        How many, as a share of the nodes.
    targets : {"uniform", "degree"}, default="uniform"
        Whether the real partners are drawn uniformly, or in proportion to their degrees.
    size : int, default=20
        The nodes in a group.
    density : float, default=0.5
        The chance that two nodes of a group are linked.

    Examples
    --------
    >>> import silencer
    >>> noisy = Farm(density=1).apply(silencer.load_dataset("karate"), seed=0)
    >>> noisy.added[noisy.added[:, 0] >= 34].tolist()
    [[34, 35], [34, 36], [35, 36]]
    """

    size: int = 20
    density: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.size >= 2, f"noise.size must be 2 or more, not {self.size}")
        require(0 <= self.density <= 1, f"noise.density must be from 0 to 1, not {self.density}")

    def among_themselves(self, grown: Graph, first: int, rng: np.random.Generator) -> Array:
        n = grown.n_nodes
        in_group = np.array(np.triu_indices(min(self.size, n - first), 1))
        i, j = (in_group[:, :, None] + np.arange(first, n, self.size)).reshape(2, -1)
        linked = (j < n) & (rng.random(len(j)) < self.density)
        i, j = i[linked], j[linked]
        codes = pair_codes(n, i, j)
        return codes if grown.sides is None else codes[grown.sides[i] != grown.sides[j]]


@dataclass(frozen=True)
class DropNodes:
    """Remove uniformly drawn nodes, with their edges.

    Parameters
    ----------
    share : float, default=0.1
        The share of the nodes that go.

    Examples
    --------
    >>> import silencer
    >>> DropNodes().apply(silencer.load_dataset("karate"), seed=0).graph.n_nodes
    31
    """

    share: float = 0.1

    def __post_init__(self) -> None:
        _check_share(self.share)

    def apply(self, graph: Graph, seed: int) -> Noisy:
        """Return the `Noisy` copy of `graph` that `seed` gives."""
        n = graph.n_nodes
        stays = stream(seed, "noise").permutation(n) >= round(self.share * n)
        edges = np.column_stack(edge_list(graph.sparse("noise"))[:2]).astype(np.int64)
        lost = ~stays[edges].all(axis=1)
        require(not lost.all(), f"noise.share={self.share:g} leaves no edge")
        return Noisy(graph.subgraph(stays), edges[:0], edges[lost])


def _check_share(share: float) -> None:
    require(0 <= share <= 1, f"noise.share must be between 0 and 1, not {share}")


def _distinct(pool: Array, size: int, rng: np.random.Generator) -> Array:
    """The first `size` distinct nodes that random draws from `pool` give."""
    found: dict[int, None] = {}
    while len(found) < size:
        found |= dict.fromkeys(rng.choice(pool, size).tolist())
    return np.array(list(found)[:size], np.int64)


def _with_copies(graph: Graph, models: Array, word: str) -> Graph:
    """`graph` with a new node for each of `models`, with its side and attributes and no edges."""
    taken, new = set(map(str, graph.nodes)), len(models)
    names = (name for number in count() if (name := f"{word} {number}") not in taken)
    rows, empty = np.append(np.arange(graph.n_nodes), models), csr_array((new, new))
    return Graph(
        np.append(graph.nodes.astype(object), np.array(list(islice(names, new)), object)),
        block_diag([graph.adjacency, empty], "csr"),
        None if graph.truth is None else np.append(graph.truth, np.full(new, -1)),
        attributes=None if graph.attributes is None else graph.attributes[rows],
        attribute_names=graph.attribute_names,
        sides=None if graph.sides is None else graph.sides[rows],
        arcs=None if graph.arcs is None else block_diag([graph.arcs, empty], "csr"),
        false_edges=graph.false_edges,
    )

"""Places for nodes and communities, as complex numbers. Linked ones lie near each other."""

from typing import NamedTuple

import networkx
import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.core.graph import edge_list
from silencer.results.communities import Communities

#: How much wider than high a picture is.
ASPECT = 1.6
#: A force-directed layout takes quadratic time, so it is used for at most this many nodes or discs.
MOST_NODES = 500
_MOST_DISCS = 120

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_SQUEEZES = 120
_RELEASES = 60


class Layout(NamedTuple):
    """Neighbouring nodes are about two units apart."""

    places: Array
    #: The disc of each community, by rank, and then one for any nodes without a community.
    centres: Array
    radii: Array


def lay_out(A: csr_array, communities: Communities) -> Layout:
    """Each community as a disc that holds its members."""
    ranks = communities.ranks
    sizes = np.bincount(ranks)
    radii = 1.15 * np.sqrt(sizes) + 0.4
    room, packed = 1.08 * radii + 0.8, min(len(sizes), _MOST_DISCS)
    links = edges_between(ranks, packed, *edge_list(A)[:2])
    centres = pack(spring(links), room[:packed], ASPECT)
    centres = np.append(centres, _rings(room[packed:], (abs(centres) + room[:packed]).max()))
    if len(ranks) <= MOST_NODES:
        offsets = _by_forces((A > 0).toarray().astype(float), ranks, centres, radii)
    else:
        offsets = _spirals(communities.places())
    return Layout(centres[ranks] + offsets, centres, radii)


def edges_between(ranks: Array, count: int, sources: Array, targets: Array) -> Array:
    """The number of these edges between each two of the first `count` communities."""
    ranks = np.minimum(ranks, count)
    cells = ranks[sources] * (count + 1) + ranks[targets]
    counts = np.bincount(cells, minlength=(count + 1) ** 2).reshape(count + 1, -1)[:-1, :-1]
    np.fill_diagonal(counts, 0)
    return counts + counts.T


def _rings(radii: Array, inner: float) -> Array:
    """Discs side by side on rings around a circle of radius `inner`."""
    centres, first = np.empty(len(radii), complex), 0
    while first < len(radii):
        widest = radii[first:].max()
        arcs = 2 * np.arcsin(radii[first:] / (inner + widest))
        ends = np.cumsum(arcs)
        fit = np.searchsorted(ends, 2 * np.pi)
        centres[first : first + fit] = (inner + widest) * np.exp(1j * (ends - arcs / 2)[:fit])
        first, inner = first + int(fit), inner + 2 * widest
    return centres


def _by_forces(linked: Array, ranks: Array, centres: Array, radii: Array) -> Array:
    """Each node's offset from its community's centre."""
    # A node starts on the side of its community that faces its other neighbours.
    outward = np.sign(centres[ranks] - centres[ranks, None])
    lean = (linked * outward).sum(axis=1) / np.maximum(linked.sum(axis=1), 1)
    offsets = np.zeros(len(ranks), complex)
    for rank, radius in enumerate(radii):
        group = ranks == rank
        start = spring(linked[np.ix_(group, group)]) + 2 * lean[group]
        packed = pack(start, np.ones(len(start)))
        offsets[group] = packed * (radius - 0.9) / max(np.abs(packed).max(), 1)
    return offsets


def _spirals(places: Array) -> Array:
    """Offsets like the seeds of a sunflower, with the most central member in the middle."""
    return 1.1 * np.sqrt(places + 0.5) * np.exp(1j * _GOLDEN_ANGLE * places)


def spring(weights: Array) -> Array:
    """Positions within ±1, as complex numbers, for a dense matrix of link weights."""
    if len(weights) < 2:
        return np.zeros(len(weights), complex)
    network = networkx.from_numpy_array(weights / (weights.max() or 1))
    layout = networkx.spring_layout(network, seed=0, iterations=100, method="force")
    return np.array(list(layout.values())) @ [1, 1j]


def pack(start: Array, radii: Array, aspect: float = 1) -> Array:
    """Draw the discs together from `start`, into a heap about `aspect` times as wide as high."""
    reach = radii[:, None] + radii
    # Of two overlapping discs, the smaller moves more.
    give = radii**2 / (radii[:, None] ** 2 + radii**2)
    centres = 1.5 * np.linalg.norm(radii) * (start + 1e-3 * np.exp(2.4j * np.arange(len(radii))))
    for step in range(_SQUEEZES + _RELEASES):
        centres -= np.average(centres, weights=radii**2)
        if step < _SQUEEZES:
            pull = 0.06 * (1 - step / _SQUEEZES)
            centres -= pull * (centres.real / aspect**2 + 1j * centres.imag)
        offsets = centres[:, None] - centres
        distances = np.abs(offsets) + 1e-9
        centres += 0.8 * (give * np.maximum(reach - distances, 0) * offsets / distances).sum(axis=1)
    return centres

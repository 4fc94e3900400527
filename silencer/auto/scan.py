"""Partitions at every scale, from several runs that each hide a different tenth of the edges."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from silencer.auto.agreement import agreement
from silencer.auto.coarsening import FINE, coarsen
from silencer.auto.holdout import FOLDS, Hidden
from silencer.auto.louvain import MassGraph, is_large
from silencer.compute.threads import in_threads
from silencer.core.adjacency import Array

# The edges that all runs together may visit. On large graphs chance averages out, and two runs do.
_EDGE_BUDGET = 1_200_000
# The resolutions fall to 2 to this power.
_LOWEST = -4.5


@dataclass(frozen=True, eq=False)
class Scale:
    """What the runs found at one resolution. The figures are means over the runs."""

    resolution: float
    runs: list[Array]
    #: The agreement between one run and the next.
    stability: float
    #: Modularity on the hidden edges: their share inside communities, less what chance gives.
    prediction: float
    #: The chance that two nodes share a community.
    concentration: float
    #: The number of communities, and of equal ones whose shares of the degree have their entropy.
    count: float
    effective: float


def resolutions(network: MassGraph, k: int | None) -> Array:
    """From communities of a few nodes down to the whole graph, in half octaves.

    At the fine end the steps are whole octaves. A large network leaves out the resolutions at which
    a typical node would stay alone, since each of those costs a pass over all its edges.
    """
    smallest = max(8, np.median(np.diff(network.indptr))) if is_large(network) else 8
    highest = max(len(network.mass) / smallest, k or 0, 4)
    exponents = np.arange(np.ceil(np.log2(highest)), _LOWEST - 0.1, -0.5)
    return 2 ** exponents[(2**exponents < FINE) | (exponents % 1 == 0)]


def scan(
    network: MassGraph, folds: Array, k: int | None, rng: np.random.Generator
) -> tuple[list[Scale], list[Hidden]]:
    """The scales from fine to coarse, and what each run hid: run r, the entries of fold r."""
    steps = resolutions(network, k)
    count = int(np.clip(_EDGE_BUDGET // len(folds) * 2, 2, FOLDS))

    def run(fold: int, rng: np.random.Generator) -> tuple[Hidden, list[Array], Array]:
        in_fold = np.flatnonzero(folds == fold)
        hidden, seen = Hidden.of(network, in_fold), network.hiding(in_fold)
        partitions = coarsen(seen, hidden, steps, rng)
        found, rows = zip(*((each.labels, each.figures) for each in partitions), strict=True)
        return hidden, list(found), np.array(rows)

    def scale(resolution: float, runs: tuple[Array, ...], means: Array) -> Scale:
        stability = np.mean([agreement(*pair) for pair in pairwise(runs)])
        return Scale(float(resolution), list(runs), float(stability), *means)

    hidden, found, figures = zip(*in_threads(run, range(count), rng.spawn(count)), strict=True)
    return in_threads(scale, steps, zip(*found, strict=True), np.mean(figures, 0)), list(hidden)

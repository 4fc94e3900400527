"""Whether to believe a level's labels, judged by the runs that each hid some edges."""

from collections.abc import Sequence

import numpy as np

from silencer.auto.agreement import agreement, best_match
from silencer.auto.choice import best_scale
from silencer.auto.holdout import FOLDS, Lift
from silencer.auto.scan import Scan
from silencer.auto.settling import Labelling
from silencer.compute.grouping import community_totals
from silencer.core.adjacency import Array
from silencer.core.wording import counted
from silencer.results.level import Doubt, Level

# The hidden edges of the average node must fall inside its community more often than by chance, by
# this share of the most that is possible.
_LEAST_LIFT = 0.05
#: The least stability, and the least lift in standard errors, of a tentative verdict.
TENTATIVE = 0.45, 2
#: Those of a positive one. Small groups are fairly stable even in a graph made from noise, so a
#: modest stability needs a far clearer lift.
POSITIVE = (0.67, 3.5), (0.54, 10)
# A community with more than this share of the nodes must hold together by this lift of its own.
NEARLY_ALL, _COHESIVE = 0.9, 0.25
# k is ill-chosen if its level has less than this share of the stability of the graph's own.
_CLEARLY_LESS = 0.9


def judge(found: Labelling, scan: Scan, support: float) -> Level:
    labels, confidence, scale = found
    runs = scale.runs[:FOLDS]
    placed = slice(None) if labels.min() >= 0 else labels >= 0
    own = labels[placed].astype(np.uint32)
    # A consensus agrees with its runs even when they disagree, so the lower of the two counts.
    with_runs = np.mean([agreement(own, run[placed]) for run in runs])
    stability = float(np.clip(with_runs, 0, max(scale.stability, 0)))
    errors = significance(runs, scan)
    doubt = None
    if errors < TENTATIVE[1]:
        doubt = Doubt.CHANCE
    elif _is_undivided(labels, runs, scan):
        doubt = Doubt.UNDIVIDED
    elif stability < TENTATIVE[0]:
        doubt = Doubt.UNSTABLE
    elif not any(stability >= least and errors >= fewest for least, fewest in POSITIVE):
        doubt = Doubt.TENTATIVE
    each = np.mean([best_match(own, run[placed]) for run in runs], axis=0)
    return Level(labels, confidence, scale.resolution, stability, each, doubt, support)


def significance(runs: Sequence[Array], scan: Scan) -> float:
    """By how many standard errors the runs predict their hidden edges better than the degrees do.

    In a random graph they cannot, however sparse it is and however stable its partitions are. A
    lift that is too small to matter gives 0.
    """
    # A leaf's edge is never among the hidden ones, so chance must not draw it either.
    mass = scan.silenced.mass * (np.diff(scan.silenced.indptr) > 1)
    lift = _lift(runs, scan, mass / (mass.sum() or 1), np.zeros(len(mass), int))
    return float(lift.excess[0] / (lift.error[0] + 1e-12)) * bool(lift.exceeds(_LEAST_LIFT, 0)[0])


def _is_undivided(labels: Array, runs: Sequence[Array], scan: Scan) -> bool:
    """Whether nearly all nodes lie in one community that is only what the others leave over.

    The members of such a remainder are linked to outsiders as readily as to each other.
    """
    sizes = np.bincount(labels[labels >= 0])
    if len(sizes) == 1 or sizes[0] <= NEARLY_ALL * sizes.sum():
        return len(sizes) == 1
    lift = _lift(runs, scan, np.full(len(labels), 1 / len(labels)), labels != 0)
    return not lift.exceeds(_COHESIVE, TENTATIVE[1])[0]


def _lift(runs: Sequence[Array], scan: Scan, mass: Array, regions: Array) -> Lift:
    """For the edges from `regions` of nodes, against targets that are drawn by their `mass`."""
    chances = (community_totals(run, mass) for run in runs)
    return Lift.of(regions, zip(scan.hidden, runs[:FOLDS], chances, strict=False))


def misfit(level: Level, k: int, scan: Scan) -> str:
    """A sentence if k does not suit the graph."""
    best = scan.scales[best_scale(scan.scales)]
    unplaced, *sizes = np.bincount(level.labels[scan.edges.linked] + 1).tolist()
    faults = []
    if unplaced:
        faults.append(f"no community reaches {counted(unplaced, 'node')} in other components")
    if 1 in sizes:
        faults.append(f"it leaves {counted(sizes.count(1), 'node')} alone")
    natural = round(best.count)
    if natural != k and (
        level.has_structure is False or level.stability < _CLEARLY_LESS * best.stability
    ):
        faults.append(f"left to choose, auto finds about {natural:,}")
    return f"k = {k} does not suit the graph: {'; '.join(faults)}." if faults else ""

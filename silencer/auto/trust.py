"""Whether to believe a level's labels, judged by the runs that each hid some edges."""

from collections.abc import Sequence

import numpy as np

from silencer.auto.agreement import agreement, best_match
from silencer.auto.choice import best_scale
from silencer.auto.holdout import FOLDS, Lift
from silencer.auto.scan import Scan
from silencer.auto.settling import Labelling
from silencer.core.adjacency import Array
from silencer.core.wording import counted
from silencer.results.level import Doubt, Level

# Each pair of bounds is that of a tentative verdict, and that of a positive one.
#: The stability.
STABILITY = 0.45, 0.58
# The hidden edges of the average node must fall inside its community more often than by chance: by
# this share of the most that is possible, and by these many standard errors.
_LEAST_LIFT, _ERRORS = 0.05, (2, 3.5)
# A community with more than this share of the nodes must hold together by this lift of its own.
_NEARLY_ALL, _COHESIVE = 0.9, 0.25
# k is ill-chosen if its level has less than this share of the stability of the graph's own.
_CLEARLY_LESS = 0.9


def judge(found: Labelling, scan: Scan, support: float) -> Level:
    labels, confidence, scale = found
    placed, runs = labels >= 0, scale.runs[:FOLDS]
    own = labels[placed]
    # A consensus agrees with its runs even when they disagree, so the lower of the two counts.
    with_runs = np.mean([agreement(own, run[placed]) for run in runs])
    stability = float(np.clip(with_runs, 0, max(scale.stability, 0)))
    predicted = predicts(runs, scan)
    doubt = None
    if not predicted:
        doubt = Doubt.CHANCE
    elif _is_undivided(labels, runs, scan):
        doubt = Doubt.UNDIVIDED
    elif stability < STABILITY[0]:
        doubt = Doubt.UNSTABLE
    elif stability < STABILITY[1] or predicted < len(_ERRORS):
        doubt = Doubt.TENTATIVE
    each = np.mean([best_match(own, run[placed]) for run in runs], axis=0)
    return Level(labels, confidence, scale.resolution, stability, each, doubt, support)


def predicts(runs: Sequence[Array], scan: Scan) -> int:
    """Whether the runs predict their hidden edges better than the degrees: 0 no, 1 just, 2 clearly.

    In a random graph they cannot, however sparse it is and however stable its partitions are.
    """
    lift = _lift(runs, scan, scan.silenced.mass, np.zeros(len(runs[0]), int))
    return sum(bool(lift.exceeds(_LEAST_LIFT, errors)[0]) for errors in _ERRORS)


def _is_undivided(labels: Array, runs: Sequence[Array], scan: Scan) -> bool:
    """Whether nearly all nodes lie in one community that is only what the others leave over.

    The members of such a remainder are linked to outsiders as readily as to each other.
    """
    sizes = np.bincount(labels[labels >= 0])
    if len(sizes) == 1 or sizes[0] <= _NEARLY_ALL * sizes.sum():
        return len(sizes) == 1
    lift = _lift(runs, scan, np.full(len(labels), 1 / len(labels)), (labels != 0).astype(int))
    return not lift.exceeds(_COHESIVE, _ERRORS[0])[0]


def _lift(runs: Sequence[Array], scan: Scan, mass: Array, regions: Array) -> Lift:
    """For the edges from two `regions` of nodes, against targets that are drawn by their `mass`."""
    columns = [
        (regions[i], weights, run[i] == run[j], np.bincount(run, mass)[run[i]])
        for run, (i, j, weights) in zip(runs[:FOLDS], scan.hidden, strict=False)
    ]
    return Lift.of(columns, 2)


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

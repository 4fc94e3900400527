"""Whether to believe a level's labels, judged by the runs that each hid some edges."""

from collections.abc import Sequence

import numpy as np

from silencer.auto.agreement import agreement, best_match
from silencer.auto.holdout import Hidden
from silencer.auto.scan import Scale
from silencer.core.adjacency import Array
from silencer.core.wording import counted
from silencer.results.level import Doubt, Level

# A community with more than this share of the nodes leaves the graph undivided.
_NEARLY_ALL = 0.9
LEAST_STABILITY = 0.55
# The hidden edges of the average node must fall inside its community this much more often than by
# chance, as a share of the most that is possible, and by this many standard errors.
_LEAST_LIFT, _SIGNIFICANT = 0.05, 3
# k is ill-chosen if its level has less than this share of the stability of the graph's own.
_CLEARLY_LESS = 0.9


def judge(
    labels: Array, confidence: Array, scale: Scale, hidden: Sequence[Hidden], mass: Array
) -> Level:
    """The level of these `labels`. `mass` is each node's share of the degree."""
    placed, runs = labels >= 0, scale.runs
    own = labels[placed]
    # A consensus agrees with its runs even when they disagree, so the lower of the two counts.
    with_runs = np.mean([agreement(own, run[placed]) for run in runs])
    stability = float(np.clip(with_runs, 0, max(scale.stability, 0)))
    doubt = None
    if not predicts(runs, hidden, mass):
        doubt = Doubt.CHANCE
    elif np.bincount(own).max() > _NEARLY_ALL * len(own):
        doubt = Doubt.UNDIVIDED
    elif stability < LEAST_STABILITY:
        doubt = Doubt.UNSTABLE
    each = np.mean([best_match(own, run[placed]) for run in runs], axis=0)
    return Level(labels, confidence, scale.resolution, stability, each, doubt)


def predicts(runs: Sequence[Array], hidden: Sequence[Hidden], mass: Array) -> bool:
    """Whether the runs predict their hidden edges better than the degrees alone do.

    In a random graph they cannot, however sparse it is and however stable its partitions are.
    Every node counts the same, so that one dense group cannot vouch for the rest.
    """
    lift = room = variance = 0.0
    for labels, edges in zip(runs, hidden, strict=True):
        volumes, say = np.bincount(labels, mass), edges.weights / mass[edges.sources]
        chance = volumes[labels[edges.sources]]
        lift += edges._replace(weights=say).lift(labels, volumes)
        room += float(say @ (1 - chance))
        # The two directions of an edge are one observation.
        variance += 2 * float(say**2 @ (chance * (1 - chance)))
    return bool(lift > max(_LEAST_LIFT * room, _SIGNIFICANT * max(variance, 0) ** 0.5))


def misfit(level: Level, k: int, best: Scale) -> str:
    """A sentence if k does not suit the graph, whose `best` scale is the one it has without k."""
    unplaced, *sizes = np.bincount(level.labels + 1).tolist()
    faults = []
    if unplaced:
        faults.append(f"no community reaches {counted(unplaced, 'node')} in other components")
    if 1 in sizes:
        faults.append(f"it leaves {counted(sizes.count(1), 'node')} alone")
    natural = round(best.count)
    if natural != k and (level.doubt or level.stability < _CLEARLY_LESS * best.stability):
        faults.append(f"left to choose, auto finds about {natural:,}")
    return f"k = {k} does not suit the graph: {'; '.join(faults)}." if faults else ""

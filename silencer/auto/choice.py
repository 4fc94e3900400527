"""Choosing among the scales: the default level, and others that differ from it."""

from collections.abc import Sequence

import numpy as np

from silencer.auto.agreement import agreement
from silencer.auto.scan import Scale
from silencer.core.adjacency import Array

# The power of the prediction in a merit: among many small communities, and added for one lump.
_ROOT, _LUMP = 1 / 6, 2
# The weights of a scale and its neighbours in the mean of their merits.
_NEARBY = [1, 4, 6, 4, 1]
# Merits that differ by less than this many edges' share of the graph are taken as equal.
_DOUBTFUL_EDGES = 40
# Above this concentration, one community holds three quarters of the nodes or so.
_LOPSIDED = 0.6
# The stability at which the runs agree all but perfectly.
_FIRM = 0.99
# The consensus can join communities and cannot split them, so it starts from more than k.
_SPARE = 1.25
_MOST_LEVELS = 5
# A further level needs this share of the best merit.
_LEAST_MERIT = 0.7
# Two scales whose partitions agree this much make one level.
_ALIKE = 0.6


def merits(scales: Sequence[Scale]) -> Array:
    """stability · (prediction / best prediction) ^ (1/6 + 2 concentration²), averaged nearby.

    The prediction matters little among many small communities, which cannot hold most edges. It
    matters much where one community holds most nodes: such a lump is stable, and is right only if
    dividing it predicts nothing more.
    """
    figures = [(scale.stability, scale.prediction, scale.concentration) for scale in scales]
    stability, prediction, concentration = np.maximum(figures, 0).T
    relative = prediction / max(prediction.max(), 1e-9)
    merit = stability * relative ** (_ROOT + _LUMP * concentration**2)
    # The best scale often lies just before all communities merge, which must not count against it.
    divides = (merit > 0) & (concentration < 0.99)
    total, count = (np.convolve(x, _NEARBY, "same") for x in (merit * divides, divides))
    return divides * total / np.maximum(count, 1)


def best_scale(scales: Sequence[Scale], n_edges: int) -> int:
    """The coarsest scale whose merit is as good as any, or else a finer one that is firm.

    Merit hardly notices when small communities are joined, and alone would let that pass.
    """
    merit = merits(scales)
    near = merit >= merit.max() * max(1 - _DOUBTFUL_EDGES / n_edges, 0.5)
    even = np.array([scale.concentration < _LOPSIDED for scale in scales])
    step = int(np.flatnonzero(near & even | (merit == merit.max()))[-1])
    firm = {
        # Runs agree on joining two small communities, so each one that is kept counts a little.
        finer: scale.stability * scale.count**0.1
        for finer, scale in enumerate(scales[: step + 1])
        if scale.stability > _FIRM and scale.prediction > max(scales[step].prediction / 2, 0)
    }
    return max(firm, key=firm.__getitem__, default=step)


def scale_for(scales: Sequence[Scale], k: int) -> int:
    """The scale of most merit among those with about k communities, in effect or by count."""
    ratio = np.array([(scale.effective / _SPARE, scale.count) for scale in scales]) / k
    nearness = np.minimum(ratio, 1 / ratio).max(axis=1)
    # A little is added so that k still decides where no scale near it has any merit.
    return int(np.argmax((merits(scales) + 0.05) * nearness**4))


def level_scales(scales: Sequence[Scale], default: int) -> list[int]:
    """The default and, in the order of their merit, scales unlike all those taken before.

    They must not leave a quarter of the nodes alone.
    """
    merit, taken = merits(scales), [default]
    for step in np.argsort(-merit, kind="stable").tolist():
        if len(taken) == _MOST_LEVELS or merit[step] <= _LEAST_MERIT * merit.max():
            break
        run = scales[step].runs[0]
        grouped = 4 * np.count_nonzero(np.bincount(run) == 1) < len(run)
        unlike = all(step != t and agreement(run, scales[t].runs[0]) < _ALIKE for t in taken)
        if grouped and unlike:
            taken.append(step)
    return sorted(taken)

"""Choosing among the scales: the default level, and others that differ from it."""

from collections.abc import Sequence

import numpy as np

from silencer.auto.agreement import agreement
from silencer.auto.scale import Scale
from silencer.core.adjacency import Array

# The weights of a scale and its neighbours in the mean of their merits.
_NEARBY = [1, 4, 6, 4, 1]
# The most that its neighbours can take from a merit. A small graph may have one good scale only.
_LUCK = 0.15
# A scale is at the peak if its prediction is this share of the best.
_PEAK = 0.97
# The runs agree all but perfectly at this stability, which counts from this share of the peak.
_FIRM, _NEAR_PEAK = 0.99, 0.9
# The power of the number of communities in a merit, at two stabilities of the peak.
_TILT = [0.72, 0.82], [-0.3, 0.15]
# The share of its stability that a scale finer than the peak competes with.
_HANDICAP = 0.9
# A scale that predicts less than this share of the best is never chosen.
_CONTENDER = 0.3
# The consensus can join communities and cannot split them, so it starts from more than k.
_SPARE = 1.25
_MOST_LEVELS = 5
# A further level needs this share of the best merit, and to agree less than this with any other.
_LEAST_MERIT, _ALIKE = 0.6, 0.6


def merits(scales: Sequence[Scale]) -> Array:
    """How well the graph supports each scale. The best has 1.

    Communities are expected near the peak, where the hidden edges are predicted best. There the
    merit is stability · relative prediction ^ (1/2 + 3 concentration²) · communities ^ tilt.
    The prediction counts the more the larger the communities are, because one that holds most
    nodes is stable even if it is only a remainder. Where the runs agree at the peak, the tilt
    favours a finer scale on which they also agree, since it says more. Where they do not, it
    favours the coarser one, which risks less.

    A network of many small groups has its peak where the runs join those groups arbitrarily. So a
    finer scale wins if it is clearly more stable than the peak, whatever it leaves unpredicted.
    """
    stability, relative, concentration = _figures(scales)
    from_peak = np.logical_or.accumulate(relative >= _PEAK)
    merit = stability * relative ** (1 / 2 + 3 * concentration**2)
    at_peak = merit[from_peak].max()
    tilt = np.minimum(np.interp(at_peak, *_TILT), np.interp(stability, *_TILT).clip(0))
    near_peak = _smoothed(merit / concentration**tilt)
    finer = _plain_merits(scales) * (np.arange(len(scales)) < relative.argmax())
    return _scaled(np.maximum(at_peak * _scaled(near_peak), _HANDICAP * finer))


def _plain_merits(scales: Sequence[Scale]) -> Array:
    stability, relative, concentration = _figures(scales)
    return _smoothed(stability * relative ** (1 / 6 + 2 * concentration**2))


def _figures(scales: Sequence[Scale]) -> tuple[Array, Array, Array]:
    figures = [(s.stability, s.prediction, s.concentration, s.count) for s in scales]
    stability, prediction, concentration, count = np.maximum(figures, 0).T
    # A scale at which some runs leave the graph whole has no merit.
    stability *= count >= 2
    # A little is added so that stability still decides where no scale predicts anything.
    return stability, _scaled(prediction + 0.03), concentration


def _smoothed(merit: Array) -> Array:
    """No more than the mean over nearby scales, so that luck at one of them does not decide.

    Scales without merit are left out: the best often lies just before all communities merge.
    """
    total, count = (np.convolve(x, _NEARBY)[2:-2] for x in (merit, merit > 0))
    return np.clip(total / np.maximum(count, 1), (1 - _LUCK) * merit, merit)


def _scaled(values: Array) -> Array:
    return values / max(values.max(), 1e-9)


def best_scale(scales: Sequence[Scale]) -> int:
    """The scale of most merit, or a finer one near the peak on which the runs agree perfectly.

    Merit hardly notices when two small communities are joined. If no scale has any, the coarsest.
    """
    stability, relative, _ = _figures(scales)
    best = len(scales) - 1 - int(merits(scales)[::-1].argmax())
    return int(np.append(np.flatnonzero((stability > _FIRM) & (relative > _NEAR_PEAK)), best).min())


def scale_for(scales: Sequence[Scale], k: int) -> int:
    """The scale of most merit among those with about k communities, in effect or by count."""
    ratio = np.array([(scale.effective / _SPARE, scale.count) for scale in scales]) / k
    nearness = np.minimum(ratio, 1 / ratio).max(axis=1)
    # A little is added so that k still decides where no scale near it has any merit.
    return int(np.argmax((_plain_merits(scales) + 0.05) * nearness**4))


def default_scale(scales: Sequence[Scale], k: int | None) -> int:
    return scale_for(scales, k) if k else best_scale(scales)


def first_contender(scales: Sequence[Scale], k: int | None) -> int:
    """One step finer than the first scale that predicts well enough to be chosen, or is near k."""
    near_k = np.array([scale.effective <= 4 * (k or 0) for scale in scales])
    return max(int(np.argmax((_figures(scales)[1] >= _CONTENDER) | near_k)) - 1, 0)


def level_scales(scales: Sequence[Scale], default: int) -> list[int]:
    """The default and, in the order of their merit, scales unlike all those taken before.

    They must not leave a quarter of the nodes alone.
    """
    merit, taken = merits(scales), [default]
    for step in np.argsort(-merit, kind="stable").tolist():
        if len(taken) == _MOST_LEVELS or merit[step] <= _LEAST_MERIT:
            break
        run = scales[step].runs[0]
        grouped = 4 * np.count_nonzero(np.bincount(run) == 1) < len(run)
        unlike = all(step != t and agreement(run, scales[t].runs[0]) < _ALIKE for t in taken)
        if grouped and unlike:
            taken.append(step)
    return sorted(taken)

"""From a scan to levels: partitions that nest, each with its verdict."""

from dataclasses import replace

import numpy as np

from silencer.auto.choice import best_scale, level_scales, merits
from silencer.auto.gaps import across_gaps
from silencer.auto.holdout import FOLDS
from silencer.auto.labels import by_size, nest_above, nest_below
from silencer.auto.local import mended, split
from silencer.auto.scale import Scale, stability
from silencer.auto.scan import Scan
from silencer.auto.settling import Labelling, Weighted, settle
from silencer.auto.trust import judge
from silencer.compute.grouping import compact
from silencer.compute.threads import in_threads
from silencer.core.adjacency import Array
from silencer.results.level import Level


def levels_of(
    scan: Scan, rows: Array | None, rng: np.random.Generator, geometric: bool = False
) -> tuple[list[Level], int]:
    """The levels, coarsest first, and the default's place.

    `rows` are the nodes' attributes, where those count. `geometric` is as in `Graph`.
    """
    graph = Weighted(scan.edges.matrix(scan.edges.weights), scan.silenced.matrix(), rows)
    default, support = scan.default, merits(scan.scales)
    steps = level_scales(scan.scales, default)

    def at(step: int, rng: np.random.Generator) -> Labelling:
        if step == default:
            found = _default(graph, scan, rng)
            return across_gaps(graph.given, found, rng) if geometric and not scan.k else found
        return settle(graph, scan.scales[step], _beside(scan, step), None, rng, thorough=False)

    # The default level takes the longest, so it is begun first.
    steps.sort(key=lambda step: step != default)
    settled = dict(zip(steps, in_threads(at, steps, rng.spawn(len(steps))), strict=True))
    found = _nested(graph, settled, default)
    levels = in_threads(lambda step: judge(found[step], scan, float(support[step])), found)
    return list(map(scan.edges.with_isolated, levels)), list(found).index(default)


def _beside(scan: Scan, step: int) -> list[Scale]:
    return scan.scales[max(step - 1, 0) : step] + scan.scales[step + 1 : step + 2]


def _default(graph: Weighted, scan: Scan, rng: np.random.Generator) -> Labelling:
    """The best scale with its local faults put right, unless k asks for another number."""
    step = best_scale(scan.scales)
    scale = mended(scan, step)
    beside = _beside(scan, step) if scale is scan.scales[step] else []
    found = _split(graph, settle(graph, scale, beside, None, rng), rng)
    if scan.k is None or scan.k == found.labels.max() + 1:
        return found
    step, k = scan.default, min(scan.k, len(scan.edges.linked))
    return settle(graph, scan.scales[step], _beside(scan, step), k, rng)


def _split(graph: Weighted, found: Labelling, rng: np.random.Generator) -> Labelling:
    """Parts that are firm have passed a stricter test than the verdict's, so the runs get them."""
    labels, confidence, scale = found
    parts = split(graph.silenced, labels, min(len(scale.runs), FOLDS), rng)
    if np.array_equal(parts, labels):
        return found
    runs = [compact(np.where(parts == labels, run, len(run) + parts)) for run in scale.runs]
    return Labelling(
        by_size(parts), confidence, replace(scale, runs=runs, stability=stability(runs))
    )


def _nested(graph: Weighted, settled: dict[int, Labelling], default: int) -> dict[int, Labelling]:
    """The labellings by their steps, changed so that they nest, and coarsest first.

    The default stays as it is, and the others give way to it. One that then equals its neighbour,
    or divides nothing, is dropped.
    """
    levels, steps = {default: settled[default]}, sorted(settled)
    middle = steps.index(default)
    for outwards, nest in (steps[middle + 1 :], nest_above), (steps[:middle][::-1], nest_below):
        last = settled[default].labels
        for step in outwards:
            free, confidence, scale = settled[step]
            labels = by_size(nest(graph.given, last, free))
            if labels.max() not in (0, last.max()):
                levels[step], last = Labelling(labels, confidence * (labels >= 0), scale), labels
    return dict(sorted(levels.items(), reverse=True))

"""Partitions at every scale, from several runs that each hide a different tenth of the edges."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from silencer.auto.choice import best_scale, default_scale, first_contender
from silencer.auto.coarsening import FINE, coarsen
from silencer.auto.edges import LinkedGraph
from silencer.auto.holdout import FOLDS, Hidden, deal
from silencer.auto.massgraph import MassGraph
from silencer.auto.scale import Figures, Scale
from silencer.compute.threads import in_threads, side_by_side
from silencer.core.adjacency import Array

# The first two runs are followed by batches that each hide every edge once, as many as this.
_MOST_RUNS = 3 * FOLDS
# The edges that further runs may visit, over all their resolutions. On large graphs chance averages
# out, and two runs do.
_EDGE_BUDGET = 8_000_000
# The choice is clear when the runs agree this well, and have hidden this many edges or every one.
_CLEAR, _ENOUGH_HIDDEN = 0.99, 2000
# The resolutions fall to 2 to this power.
_LOWEST = -4.5

#: What a run hid, and the labels and figures of its partition at each resolution.
Run = tuple[Hidden, list[tuple[Array, Figures]]]


@dataclass(frozen=True, eq=False)
class Scan:
    edges: LinkedGraph
    #: The share of its weight that each edge keeps, and the graph of those weights.
    W: Array
    silenced: MassGraph
    #: Each edge's fold. Of the first ten runs, run r hid fold r.
    folds: Array
    hidden: list[Hidden]
    #: From fine to coarse.
    scales: list[Scale]
    k: int | None

    @property
    def default(self) -> int:
        """The place among the scales of the one that the default level comes from."""
        return default_scale(self.scales, self.k)

    def runs_for_scoring(self) -> Array:
        """A row of labels for each fold that was hidden, at the scale most like the default level.

        Where the best scale has about k communities, that level usually comes from it.
        """
        best = self.scales[best_scale(self.scales)]
        scale = best if round(best.effective) == self.k else self.scales[self.default]
        return np.array(scale.runs[:FOLDS])


def resolutions(edges: LinkedGraph, k: int | None) -> Array:
    """From where a node of median degree first joins another, down to the whole graph.

    The steps are half octaves, and whole ones at the fine end.
    """
    highest = max(len(edges.linked) / max(8, np.median(np.diff(edges.A.indptr))), k or 0, 4)
    exponents = np.arange(np.ceil(np.log2(highest)), _LOWEST - 0.1, -0.5)
    return 2 ** exponents[(2**exponents < FINE) | (exponents % 1 == 0)]


def scan(
    edges: LinkedGraph, W: Array, k: int | None, rng: np.random.Generator, whole: bool = False
) -> Scan:
    """Scan the graph in which each edge keeps the share `W` of its weight.

    With `whole` the only resolution is 0, at which each component is one community.
    """
    m = len(W)
    steps = np.zeros(1) if whole else resolutions(edges, k)
    silenced, folds = side_by_side(
        lambda: MassGraph.of(edges.matrix(edges.weights * W)), lambda: deal(m, rng)
    )
    runs = in_threads(partial(_run, silenced, edges.by_entry(folds), steps), range(2), rng.spawn(2))
    # The finest scales cost the most, so further runs leave out those that cannot be chosen.
    first = first_contender(scales := _scales(steps, runs), k)
    steps, scales = steps[first:], scales[first:]
    runs = [(hidden, partitions[first:]) for hidden, partitions in runs]
    most = min(2 + _EDGE_BUDGET // (m * len(steps)) // 2 * 2, _MOST_RUNS)
    while len(runs) < most and not _is_clear(scales, k, m):
        done = len(runs) % FOLDS
        run = partial(_run, silenced, edges.by_entry(folds if done else deal(m, rng)), steps)
        batch = range(done, min(FOLDS, done + most - len(runs)))
        runs += in_threads(run, batch, rng.spawn(len(batch)))
        scales = _scales(steps, runs)
    return Scan(edges, W, silenced, folds, [hidden for hidden, _ in runs], scales, k)


def _run(graph: MassGraph, folds: Array, steps: Array, fold: int, rng: np.random.Generator) -> Run:
    entries = np.flatnonzero(folds == fold)
    hidden = Hidden.of(graph, entries)
    partitions = coarsen(graph.hiding(entries), hidden, steps, rng)
    return hidden, [(each.labels, each.figures) for each in partitions]


def _scales(steps: Array, runs: list[Run]) -> list[Scale]:
    return in_threads(Scale.of, steps, zip(*(partitions for _, partitions in runs), strict=True))


def _is_clear(scales: list[Scale], k: int | None, edges: int) -> bool:
    """Whether further runs would change nothing: these agree, or none finds any division."""
    scale = scales[default_scale(scales, k)]
    is_tested = len(scale.runs) >= FOLDS or len(scale.runs) * edges >= FOLDS * _ENOUGH_HIDDEN
    return is_tested and not 0 < scale.stability <= _CLEAR

"""Partitions at every scale, from several runs that each hide a different tenth of the edges."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from silencer.auto.choice import best_scale, default_scale, first_contender
from silencer.auto.coarsening import FINE, Run, coarsen
from silencer.auto.edges import LinkedGraph
from silencer.auto.holdout import FOLDS, Hidden, deal
from silencer.auto.massgraph import MassGraph
from silencer.auto.scale import Scale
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
    run = partial(_run, silenced, edges.by_entry(folds), steps, True)
    runs = in_threads(run, range(2), rng.spawn(2))
    # Further runs leave out what costs the most, where these two had no use for it: the scales that
    # are too fine to be chosen, and the spectral cells.
    first = first_contender(scales := _scales(steps, runs), k)
    steps, scales, with_cells = steps[first:], scales[first:], any(run.cells_won for run in runs)
    runs = [run._replace(partitions=run.partitions[first:]) for run in runs]
    most = min(2 + _EDGE_BUDGET // (m * len(steps)) // 2 * 2, _MOST_RUNS)
    while len(runs) < most and not _is_clear(scales, k, m):
        done = len(runs) % FOLDS
        dealt = edges.by_entry(folds if done else deal(m, rng))
        run = partial(_run, silenced, dealt, steps, with_cells)
        batch = range(done, min(FOLDS, done + most - len(runs)))
        runs += in_threads(run, batch, rng.spawn(len(batch)))
        scales = _scales(steps, runs)
    return Scan(edges, W, silenced, folds, [run.hidden for run in runs], scales, k)


def _run(
    graph: MassGraph,
    folds: Array,
    steps: Array,
    with_cells: bool,
    fold: int,
    rng: np.random.Generator,
) -> Run:
    entries = np.flatnonzero(folds == fold)
    return coarsen(graph.hiding(entries), Hidden.of(graph, entries), steps, with_cells, rng)


def _scales(steps: Array, runs: list[Run]) -> list[Scale]:
    return in_threads(Scale.of, steps, zip(*(run.partitions for run in runs), strict=True))


def _is_clear(scales: list[Scale], k: int | None, edges: int) -> bool:
    """Whether further runs would change nothing: these agree, or none finds any division."""
    scale = scales[default_scale(scales, k)]
    is_tested = len(scale.runs) >= FOLDS or len(scale.runs) * edges >= FOLDS * _ENOUGH_HIDDEN
    return is_tested and not 0 < scale.stability <= _CLEAR

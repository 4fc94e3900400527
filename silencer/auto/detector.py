"""Measure the noise, silence it, detect, and measure again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array

from silencer.adjacency import Array
from silencer.auto.consensus import Votes, affinity, consensus, decide
from silencer.auto.decoys import Lineup
from silencer.auto.louvain import Network, louvain
from silencer.auto.resolution import ladder, nearest, shortest
from silencer.auto.verdict import has_structure
from silencer.compiled import in_threads, serial_blas
from silencer.graph import Graph, edge_list, from_edges
from silencer.method import Callback, Progress
from silencer.result import Result
from silencer.seeds import stream

# An edge that is surely noise keeps a little weight: it may be all that its node has.
_MOST_SILENCE = 0.8
_FOLDS = 5
_MOST_ROUNDS = 8
# Small graphs are cheap and their runs disagree most, so they get more rounds of runs.
_EDGE_BUDGET = 600_000
_SPREAD = 0.3


@dataclass(frozen=True)
class Auto:
    """`silence=False` keeps every edge at full weight, to show what silencing adds."""

    silence: bool = True

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        with serial_blas():
            return self._detect(graph, k, stream(seed, "auto"), callback)

    def _detect(
        self, graph: Graph, k: int | None, rng: np.random.Generator, callback: Callback
    ) -> Result:
        A = graph.sparse("auto")
        sources, targets, weights = edge_list(A)
        weights = np.maximum(weights / weights.max(), 1e-12).astype(np.float32)
        matrix = _matrices(graph.n_nodes, sources, targets)
        rounds = int(np.clip(_EDGE_BUDGET // len(weights), 1, _MOST_ROUNDS))
        total = rounds + 3

        lineup = Lineup.of(A, rng)
        noise = lineup.noise()
        muted = _MOST_SILENCE * self.silence * noise
        kept = weights * (1 - muted)
        figures = {"noise_estimate": noise.mean()}
        callback(Progress("silencing", 1, total, figures, lambda: matrix(muted)))

        silenced = matrix(kept)
        rungs = ladder(Network.of(silenced), k, 2 ** (1 / min(rounds, 4)), rng)
        rung = shortest(rungs) if k is None else nearest(rungs, k)
        callback(Progress("resolution", 2, total))

        runs: list[Votes] = []
        held_out = np.zeros(len(lineup.pairs.i))
        for done in range(rounds):
            fold = rng.permutation(len(held_out)) % _FOLDS
            parts = [matrix(kept * (fold[: len(kept)] != f)) for f in range(_FOLDS)]
            resolutions = rung.resolution * np.exp(np.linspace(-_SPREAD, _SPREAD, _FOLDS))
            found = in_threads(louvain, map(Network.of, parts), resolutions, rng.spawn(_FOLDS))
            for f, (part, labels) in enumerate(zip(parts, found, strict=True)):
                hidden = np.flatnonzero(fold == f)
                held_out[hidden] += affinity(
                    part, labels, lineup.pairs.i[hidden], lineup.pairs.j[hidden]
                )
                runs.append(Votes.of(labels, np.diff(part.indptr) > 0))
            callback(Progress("detecting", 3 + done, total))

        starts = [rung.labels] + [run.labels[:, 0] for run in runs[2::_FOLDS][1:] if k]
        votes = consensus(silenced, runs, starts, k)
        labels, confidence = decide(votes, rung.labels, np.diff(A.indptr) > 0, k)
        noise = lineup.noise(np.log1p(held_out / rounds))
        structure = has_structure(matrix(weights), np.maximum(labels, 0), 3 * rounds - 2, rng)
        callback(Progress("judging", total, total, {"noise_estimate": noise.mean()}))
        return Result(
            graph.nodes,
            labels,
            confidence=confidence,
            edge_noise=coo_array((noise, (sources, targets)), A.shape),
            noise_share=float(noise.mean()),
            has_structure=structure,
            measures={"resolution": rung.resolution},
        )


def _matrices(n: int, sources: Array, targets: Array) -> Callable[[Array], csr_array]:
    """A quick way from one value per edge to a symmetric float32 matrix without its zeros."""
    pattern = from_edges(n, sources, targets, np.arange(1, len(sources) + 1))
    edge, indices, indptr = pattern.data.astype(np.int32) - 1, pattern.indices, pattern.indptr

    def matrix(values: Array) -> csr_array:
        M = csr_array((values.astype(np.float32)[edge], indices.copy(), indptr.copy()), (n, n))
        M.eliminate_zeros()
        return M

    return matrix

"""Measure the noise, silence it, detect, and measure again with what the communities add."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array

from silencer.auto.consensus import Votes, affinity, consensus
from silencer.auto.labels import elect, finish
from silencer.auto.louvain import Network, louvain, move
from silencer.auto.resolution import ladder, likeliest, nearest, shortest
from silencer.auto.verdict import has_structure
from silencer.compute.threads import in_threads, serial_blas
from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.core.protocol import Callback, Progress
from silencer.core.result import Result
from silencer.core.seeds import stream
from silencer.measurer.decoys import Lineup
from silencer.measurer.paths import Pairs

# An edge that is surely noise keeps a little weight: it may be all that its node has.
_MOST_SILENCE = 0.9
# Below this noise share, silencing fades out. In a clean graph the suspects are true bridges.
_FULL_SHARE = 0.2
# It also fades where paths say nothing, and an edge would be judged by its degrees alone.
_FULL_EVIDENCE = 0.08
# A round has one run at each of these multiples of the chosen resolution. They lean to the fine
# side because the consensus can join communities and cannot split them.
_RESOLUTIONS = np.geomspace(0.95, 1.7, 5)
# Small graphs are cheap and their runs disagree most, so they get more rounds.
_MOST_ROUNDS = 8
_EDGE_BUDGET = 600_000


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
        edges, linked = _Edges(A), np.diff(A.indptr) > 0
        rounds = int(np.clip(_EDGE_BUDGET // len(edges.weights), 1, _MOST_ROUNDS))
        steps = rounds + 3

        lineup = Lineup.of(A, rng)
        noise = lineup.noise()
        grounds = min(noise.mean() / _FULL_SHARE, lineup.path_evidence() / _FULL_EVIDENCE)
        muted = self.silence * _MOST_SILENCE * np.clip(grounds, 0, 1) * noise
        figures = {"noise_estimate": noise.mean(), "mean_weight": 1 - muted.mean()}
        callback(Progress("auto", 1, steps, figures, lambda: edges.matrix(muted)))

        silenced = edges.weighted(1 - muted)
        rungs = ladder(Network.of(silenced), k, 2 ** (1 / min(rounds, 4)), rng)
        rung = shortest(rungs) if k is None else nearest(rungs, k)
        callback(Progress("auto", 2, steps))

        runs: list[Votes] = []
        held_out = np.zeros(len(lineup.pairs.i))
        for done in range(rounds):
            runs += _round(edges, 1 - muted, rung.resolution, lineup.pairs, held_out, rng)
            callback(Progress("auto", 3 + done, steps))

        # Without k, the fit would favour whichever start has the most communities.
        others = runs[len(_RESOLUTIONS) :: len(_RESOLUTIONS)] if k else []
        votes = consensus(silenced, runs, [rung.labels, *(run.labels[:, 0] for run in others)], k)
        labels = elect(votes, rung.labels, linked, k)
        fit = rung.saving / linked.sum()
        if rounds < _MOST_ROUNDS or (fit > 1 and rung.effective > 5):
            # A node's own edges say more than a few runs' votes, or than any where many communities
            # fit well. The better they fit, the more silencing only repeats what they say.
            network = Network.of(edges.weighted((1 - muted) ** (2 / max(fit, 2))))
            labels = move(network, labels, min(rung.resolution, likeliest(network, labels)), rng)
        labels, confidence = finish(labels, votes, linked, k)

        noise = lineup.noise(np.log1p(held_out / rounds))
        verdict = has_structure(edges.matrix(edges.weights), labels, 3 * rounds - 2, rng)
        callback(Progress("auto", steps, steps, {"noise_estimate": noise.mean()}))
        return Result(
            graph.nodes,
            labels,
            confidence=confidence,
            edge_noise=coo_array((noise, (edges.sources, edges.targets)), A.shape),
            noise_share=float(noise.mean()),
            has_structure=verdict,
            measures={"resolution": float(rung.resolution)},
        )


class _Edges:
    """A graph's edges, and a quick way from one value per edge to a symmetric matrix."""

    def __init__(self, A: csr_array) -> None:
        self.sources, self.targets, weights = edge_list(A)
        # Single precision also rounds away what a change of unit does to the weights.
        self.weights = np.maximum(weights / weights.max(), 1e-12).astype(np.float32)
        numbers = np.arange(1, len(weights) + 1)
        self._numbers = from_edges(A.shape[0], self.sources, self.targets, numbers).astype(np.int32)

    def matrix(self, values: Array) -> csr_array:
        """Edges whose value is 0 are left out."""
        M = self._numbers.copy()
        M.data = values.astype(np.float32)[M.data - 1]
        M.eliminate_zeros()
        return M

    def weighted(self, W: Array) -> csr_array:
        return self.matrix(self.weights * W)


def _round(
    edges: _Edges,
    W: Array,
    resolution: float,
    pairs: Pairs,
    held_out: Array,
    rng: np.random.Generator,
) -> list[Votes]:
    """Runs that each hide one fold of the pairs, and add those pairs' affinity to `held_out`."""

    def run(hidden: Array, multiple: float, rng: np.random.Generator) -> Votes:
        A = edges.weighted(W * ~hidden[: len(W)])
        labels = louvain(Network.of(A), multiple * resolution, rng)
        # W knows of the hidden edges, through the paths they close, so the affinity goes without.
        held_out[hidden] += affinity(
            edges.weighted(~hidden[: len(W)]), labels, pairs.i[hidden], pairs.j[hidden]
        )
        return Votes.of(labels, np.diff(A.indptr) > 0)

    count = len(_RESOLUTIONS)
    folds = rng.permutation(len(held_out)) % count == np.arange(count)[:, None]
    return in_threads(run, folds, _RESOLUTIONS, rng.spawn(count))

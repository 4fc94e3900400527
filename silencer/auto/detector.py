"""The stages of `auto`, in their order. ``docs/auto.md`` explains each."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
from scipy.sparse import coo_array

from silencer.auto.choice import best_scale, level_scales, scale_for
from silencer.auto.edges import Edges
from silencer.auto.holdout import FOLDS, with_communities
from silencer.auto.levels import Weighted, nested
from silencer.auto.louvain import Network
from silencer.auto.scan import scan
from silencer.auto.trust import judge, misfit
from silencer.compute.threads import in_threads, serial_blas
from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.level import Level
from silencer.core.protocol import Callback, Progress
from silencer.core.result import Result
from silencer.core.seeds import stream
from silencer.core.words import counted
from silencer.measurer.decoys import noise_probability
from silencer.measurer.evidence import Evidence
from silencer.measurer.silenced import kept_weight

_STEPS = 4


@dataclass(frozen=True)
class Auto:
    """The detector that needs no tuning.

    Parameters
    ----------
    silence : bool
        False keeps every edge at full weight, to show what silencing adds.
    level : int, "coarse" or "fine", optional
        The level whose labels are returned, counted from 0 for the coarsest. Without it, the one
        that the graph supports best, or the one with k communities.

    Examples
    --------
    >>> import silencer
    >>> from silencer.auto import Auto
    >>> from silencer.method import run_method
    >>> run_method(Auto(), silencer.load_dataset("karate"), k=None, seed=0).n_communities
    2
    """

    silence: bool = True
    level: int | str | None = None

    def __post_init__(self) -> None:
        is_number = isinstance(self.level, Integral) and int(self.level) >= 0
        require(
            is_number or self.level in (None, "coarse", "fine"),
            f"level must be coarse, fine or a number from 0 up, not {self.level!r}",
        )

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        edges = Edges(graph.sparse("auto"))
        with serial_blas():
            levels, default, noise, notes = self._stages(edges, k, stream(seed, "auto"), callback)
        if k is not None and k > len(edges.linked):
            # Every other node is alone already, so only those without edges can make up k.
            levels, default = [edges.with_isolated(levels[default], k - len(edges.linked))], 0
        else:
            levels = [edges.with_isolated(level) for level in levels]
        chosen = default if self.level is None else _number(self.level, len(levels))
        level = levels[chosen]
        figures = {"resolution": level.resolution, "stability": level.stability}
        return Result(
            graph.nodes,
            level.labels,
            confidence=level.confidence,
            edge_noise=coo_array((noise, edges.ends), (graph.n_nodes,) * 2),
            noise_share=float(noise.mean()),
            has_structure=level.doubt is None,
            measures=figures | {"n_levels": len(levels)},
            notes=notes,
            hierarchy=levels,
            level=chosen,
        )

    def _stages(
        self, edges: Edges, k: int | None, rng: np.random.Generator, callback: Callback
    ) -> tuple[list[Level], int, Array, dict[str, str]]:
        """The levels, the default's place among them, each edge's noise, and a note on k."""
        asked, k = k, k and min(k, len(edges.linked))

        # Measure and silence.
        given = edges.matrix(edges.weights)
        evidence = Evidence.of(given, rng)
        noise = noise_probability(evidence, for_silencing=True)
        W = kept_weight(noise * self.silence)
        graph = Weighted(given, edges.matrix(edges.weights * W))
        figures = {"noise_estimate": noise.mean(), "mean_weight": W.mean()}
        callback(Progress("auto", 1, _STEPS, figures, lambda: edges.on_all_nodes(1 - W)))

        # Scan.
        network = Network.of(graph.silenced)
        folds = (rng.permutation(len(W)) % FOLDS).astype(np.uint8)
        scales, hidden = scan(network, edges.by_entry(folds), k, rng)
        callback(Progress("auto", 2, _STEPS))

        # Choose, settle and judge.
        best = best_scale(scales, len(W))
        default = scale_for(scales, k) if k else best
        found = nested(graph, scales, level_scales(scales, default), default, k, rng)

        def judged(step: int) -> Level:
            # The k communities were joined from more, so the next scale may be more like them.
            witnesses = scales[step : step + (2 if k and step == default else 1)]
            verdicts = (judge(*found[step], scale, hidden, network.mass) for scale in witnesses)
            return max(verdicts, key=lambda level: level.stability)

        levels, place = in_threads(judged, found), list(found).index(default)
        callback(Progress("auto", 3, _STEPS))

        # Measure again, with what the communities add.
        noise = noise_probability(with_communities(evidence, scales[default].runs, folds))
        callback(Progress("auto", 4, _STEPS, {"noise_estimate": noise.mean()}))
        fault = asked and misfit(levels[place], asked, scales[best])
        return levels, place, noise, {"k": fault} if fault else {}


def _number(level: int | str, count: int) -> int:
    number = {"coarse": 0, "fine": count - 1}[level] if isinstance(level, str) else int(level)
    require(
        number < count,
        f"there is no level {number}: this graph has {counted(count, 'level')}, counted from 0",
    )
    return number

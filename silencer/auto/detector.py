"""The stages of `auto`, in their order. ``docs/auto.md`` explains each."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from silencer.auto.attribute_ties import AttributeTies
from silencer.auto.components import (
    Part,
    joined_levels,
    joined_nodes,
    joined_noise,
    joined_silencing,
    parts_of,
)
from silencer.auto.edges import LinkedGraph
from silencer.auto.levels import levels_of
from silencer.auto.measuring import Measured
from silencer.auto.scan import Scan, scan
from silencer.auto.suspects import Removal
from silencer.auto.trust import misfit
from silencer.compute.threads import serial_blas, side_by_side
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.progress import Callback, Progress
from silencer.core.seeds import stream
from silencer.core.wording import counted
from silencer.method import Abilities
from silencer.results.level import Level
from silencer.results.result import Result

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
    abilities = Abilities(takes_attributes=True, scores_edges=True, has_levels=True)

    def __post_init__(self) -> None:
        is_number = isinstance(self.level, Integral) and int(self.level) >= 0
        require(
            is_number or self.level in (None, "coarse", "fine"),
            f"level must be coarse, fine or a number from 0 up, not {self.level!r}",
        )

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        with serial_blas():
            return self._detect(graph, k, seed, callback)

    def _detect(
        self, graph: Graph, k: int | None, seed: int, callback: Callback, judge_nodes: bool = True
    ) -> Result:
        # A stream of their own, so that attributes that earn no weight change nothing at all.
        ties = AttributeTies.of(graph, stream(seed, "attributes"))
        # k is shared out among the components, ties join them, and between points they are gaps.
        # Otherwise each stands alone.
        parts = [Part.whole(graph)] if k or ties or graph.geometric else parts_of(graph)
        rngs = [stream(seed, "auto") for _ in parts]

        measured = [
            Measured.of(
                part.graph,
                LinkedGraph(part.graph.sparse("auto")),
                ties and ties.rows,
                self.silence,
                rng,
                judge_nodes,
            )
            for part, rng in zip(parts, rngs, strict=True)
        ]
        nodes = joined_nodes(graph, parts, measured)
        if self.silence and (removal := Removal.of(graph, nodes["node_noise"])):
            del measured, parts
            rest = self._detect(
                removal.rest, k, seed, lambda step: callback(removal.progress(step)), False
            )
            likeness = ties and ties.likeness(*removal.ends)
            return replace(removal.put_back(rest), edge_likeness=likeness, **nodes)
        callback(Progress("auto", 1, _STEPS, *joined_silencing(graph, parts, measured)))

        scans = [
            scan(each.edges, each.first_pass.W, k, rng, whole=part.is_pool)
            for part, each, rng in zip(parts, measured, rngs, strict=True)
        ]
        callback(Progress("auto", 2, _STEPS))

        def second_pass(each: Measured, s: Scan) -> dict[str, Any]:
            return each.second_pass(s.runs_for_scoring(), s.folds, ties.strength if ties else 0)

        def find_levels(s: Scan, rng: np.random.Generator) -> tuple[list[Level], int]:
            return ties.levels(s, rng) if ties else levels_of(s, None, rng, graph.geometric)

        found, scores = side_by_side(
            lambda: list(map(find_levels, scans, rngs)),
            lambda: list(map(second_pass, measured, scans)),
        )
        noise = joined_noise(graph, parts, scores)
        callback(Progress("auto", 3, _STEPS, {"noise_estimate": noise["noise_share"]}))

        levels, default = joined_levels(graph, parts, found)
        fault = k and misfit(levels[default], k, scans[0])
        if k and k > levels[default].n_communities:
            levels, default = [_filled(levels[default], k)], 0
        callback(Progress("auto", 4, _STEPS))

        chosen = default if self.level is None else _number(self.level, len(levels))
        level = levels[chosen]
        measures = {
            "resolution": level.resolution,
            "stability": level.stability,
            "n_levels": len(levels),
        }
        if graph.attributes is not None:
            measures["attribute_weight"] = ties.weight(scans[0]) if ties else 0.0
        return Result(
            graph.nodes,
            level.labels,
            confidence=level.confidence,
            edge_likeness=ties and ties.likeness(*noise["edge_noise"].coords),
            has_structure=level.has_structure,
            measures=measures,
            notes={"k": fault} if fault else {},
            hierarchy=levels,
            level=chosen,
            **noise,
            **nodes,
        )


def _filled(level: Level, k: int) -> Level:
    """Where k exceeds the nodes that have edges, the first of the others get a community each."""
    labels, lacking = level.labels.copy(), k - level.n_communities
    labels[np.flatnonzero(labels < 0)[:lacking]] = np.arange(level.n_communities, k)
    return replace(
        level, labels=labels, community_stability=np.pad(level.community_stability, (0, lacking))
    )


def _number(level: int | str, count: int) -> int:
    number = {"coarse": 0, "fine": count - 1}[level] if isinstance(level, str) else int(level)
    require(
        number < count,
        f"there is no level {number}: this graph has {counted(count, 'level')}, counted from 0",
    )
    return number

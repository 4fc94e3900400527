"""The stages of `auto`, in their order. ``docs/auto.md`` explains each."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from silencer.auto.attribute_ties import AttributeTies
from silencer.auto.edges import LinkedGraph
from silencer.auto.measuring import Measured
from silencer.auto.scanned import Scanned
from silencer.auto.trust import misfit
from silencer.compute.threads import serial_blas
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.progress import Callback, Progress
from silencer.core.seeds import stream
from silencer.core.wording import counted
from silencer.method import Abilities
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

    def _detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        edges, rng = LinkedGraph(graph.sparse("auto")), stream(seed, "auto")
        # A stream of their own, so that attributes that earn no weight change nothing at all.
        kinship = AttributeTies.of(graph, edges, stream(seed, "attributes"))

        measured = Measured.of(graph, edges, kinship.rows if kinship else None, self.silence, rng)
        W = measured.W
        callback(Progress("auto", 1, _STEPS, measured.figures, lambda: edges.on_all_nodes(1 - W)))

        survey = Scanned.of(edges, W, k, rng)
        callback(Progress("auto", 2, _STEPS))

        runs = np.array(survey.scales[survey.default].runs)
        noise = measured.second_pass(runs, survey.folds, kinship.strength if kinship else 0)
        del measured  # its memory serves the levels
        callback(Progress("auto", 3, _STEPS, {"noise_estimate": noise["noise_share"]}))

        measures = {} if graph.attributes is None else {"attribute_weight": 0.0}
        if kinship:
            weight = kinship.weight(survey)
            both, kept, rows = kinship.added_to(edges, W, weight, rng)
            survey = Scanned.of(both, kept, k, rng, rows)
            measures["attribute_weight"] = weight
        levels, default = survey.levels(rng)
        fault = k and misfit(levels[default], k, survey.scales[survey.best])
        # If k exceeds the nodes with edges, those are all alone, and others must make it up.
        if lacking := (k or 0) - (survey.k or 0):
            levels, default = [levels[default]], 0
        levels = [survey.edges.with_isolated(level, lacking) for level in levels]
        callback(Progress("auto", 4, _STEPS))

        chosen = default if self.level is None else _number(self.level, len(levels))
        level = levels[chosen]
        measures |= {"resolution": level.resolution, "stability": level.stability}
        return Result(
            graph.nodes,
            level.labels,
            confidence=level.confidence,
            edge_likeness=kinship.likeness(*edges.ends) if kinship else None,
            has_structure=level.doubt is None,
            measures=measures | {"n_levels": len(levels)},
            notes={"k": fault} if fault else {},
            hierarchy=levels,
            level=chosen,
            **noise,
        )


def _number(level: int | str, count: int) -> int:
    number = {"coarse": 0, "fine": count - 1}[level] if isinstance(level, str) else int(level)
    require(
        number < count,
        f"there is no level {number}: this graph has {counted(count, 'level')}, counted from 0",
    )
    return number

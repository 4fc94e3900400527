"""The stages of `auto`, in their order. ``docs/auto.md`` explains each."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
from scipy.sparse import coo_array

from silencer.auto.attribute_ties import AttributeTies
from silencer.auto.edges import Edges
from silencer.auto.scanned import Scanned
from silencer.auto.trust import misfit
from silencer.compute.threads import serial_blas
from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.progress import Callback, Progress
from silencer.core.seeds import stream
from silencer.core.wording import counted
from silencer.measurer.decoys import EdgeScores, measure_noise
from silencer.measurer.evidence import Evidence
from silencer.measurer.silencing import kept_weight, silencing_figures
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

    def __post_init__(self) -> None:
        is_number = isinstance(self.level, Integral) and int(self.level) >= 0
        require(
            is_number or self.level in (None, "coarse", "fine"),
            f"level must be coarse, fine or a number from 0 up, not {self.level!r}",
        )

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        with serial_blas():
            return self._detect(graph, k, seed, callback)

    def _silence(self, noise: EdgeScores) -> tuple[Array, dict[str, float]]:
        """W for each edge, and the figures that a run logs of it."""
        # Noise at hubs is hard to tell from true ties between communities, so it is silenced less.
        power = (1 - noise.at_hubs / 2) * self.silence
        W = kept_weight(noise.probability.astype(np.float32)) ** power
        return W, silencing_figures(noise.probability, W)

    def _detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        edges, rng = Edges(graph.sparse("auto")), stream(seed, "auto")
        # A stream of their own, so that attributes that earn no weight change nothing at all.
        kinship = AttributeTies.of(graph, edges, stream(seed, "attributes"))

        evidence = Evidence.of(edges.A, edges.listed, rng)
        if kinship:
            evidence = evidence.with_attributes(kinship.rows[edges.linked])
        W, figures = self._silence(measure_noise(evidence))
        callback(Progress("auto", 1, _STEPS, figures, lambda: edges.on_all_nodes(1 - W)))

        survey = Scanned.of(edges, W, k, rng)
        callback(Progress("auto", 2, _STEPS))

        overlap = 1 - (kinship.strength if kinship else 0)
        noise = measure_noise(survey.informing(evidence), overlap, explain=True)
        del evidence  # its memory serves the levels
        callback(Progress("auto", 3, _STEPS, {"noise_estimate": noise.probability.mean()}))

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
            edge_noise=coo_array((noise.probability, edges.ends), (graph.n_nodes,) * 2),
            edge_drivers=noise.drivers,
            edge_likeness=kinship.likeness(*edges.ends) if kinship else None,
            noise_share=float(noise.probability.mean()),
            has_structure=level.doubt is None,
            measures=measures | {"n_levels": len(levels)},
            notes={"k": fault} if fault else {},
            hierarchy=levels,
            level=chosen,
        )


def _number(level: int | str, count: int) -> int:
    number = {"coarse": 0, "fine": count - 1}[level] if isinstance(level, str) else int(level)
    require(
        number < count,
        f"there is no level {number}: this graph has {counted(count, 'level')}, counted from 0",
    )
    return number

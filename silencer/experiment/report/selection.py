"""What a report is about: its reference, its metrics and its test."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from silencer.core.errors import require, require_choice
from silencer.experiment.named_runs import metric, own_metrics
from silencer.experiment.report.statistics import TESTS
from silencer.experiment.tracking.runs import as_key


class Metric(NamedTuple):
    title: str
    #: 1 where more is better, -1 where less is, and 0 where neither is.
    sense: int = 1
    digits: int = 3


METRICS = {
    "nmi": Metric("NMI"),
    "ami": Metric("AMI"),
    "ari": Metric("ARI"),
    "f1": Metric("Pairwise F1"),
    "modularity": Metric("Modularity"),
    "clean_nmi": Metric("NMI with the clean graph's partition"),
    "n_communities": Metric("Communities found", 0, 1),
    "fit_seconds": Metric("Seconds per fit", -1, 2),
    "decoder_error": Metric("Decoder error", -1, 4),
    "encoder_error": Metric("Encoder error", -1, 4),
    "edge_auc": Metric("AUC of the edge probabilities for false edges"),
    "node_ap": Metric("Average precision for false nodes"),
    "node_auc": Metric("AUC for false nodes"),
    "missing_precision": Metric("Removed edges among as many suggestions"),
    "missing_auc": Metric("AUC of the suggestions' scores for removed edges"),
    "cover_f1": Metric("Best-match F1 with overlapping groups"),
    "onmi": Metric("Overlapping NMI"),
    "noise_share": Metric("Estimated noise share", 0),
    "weight_auc": Metric("AUC of a node's lowest weight for touching a changed edge", 0),
    "degree_auc": Metric("AUC of a node's degree for touching a changed edge", 0),
}
_ON_REQUEST = {
    "modularity_clean": Metric("Modularity on the clean graph"),
    "partition_cover_f1": Metric("Best-match F1 of the partition alone"),
    "nodes_flagged": Metric("Share of the nodes that is suspect", 0),
    "node_edges_flagged": Metric("Share of the false nodes' edges that is suspect", 0),
    "node_edges_share": Metric("Share of the edges that false nodes have", 0),
    "clean_ami": Metric("AMI with the clean graph's partition"),
    "clean_ari": Metric("ARI with the clean graph's partition"),
    "clean_f1": Metric("Pairwise F1 with the clean graph's partition"),
}
_COMPARED: tuple[str, ...] = ("nmi", "ami", "ari", "modularity", "clean_nmi", "edge_auc")
_COMPARED += ("missing_precision", "missing_auc", "cover_f1", "onmi", "node_ap", "node_auc")
_SENSES = {"max": 1, "min": -1}
_PAPER_TABLES = re.compile(r"table[2-7](_paper)?")


@dataclass(frozen=True)
class Selection:
    #: The method, or the variant of one, that the others are compared with.
    reference: str
    #: The metrics that get a table. The first is the one that figures show.
    metrics: dict[str, Metric]
    #: Those that are also compared over data sets, and those that are drawn against noise.
    compared: list[str]
    drawn: list[str]
    test: str

    @property
    def main(self) -> str:
        return next(iter(self.metrics))

    def is_reference(self, runs: pd.DataFrame) -> pd.Series:
        """Marks the variant of that name or, where there is none, all of that method."""
        named = self.reference in runs.variant.cat.categories
        return (runs.variant if named else runs.method) == self.reference


def select(
    runs: pd.DataFrame,
    experiment: str,
    reference: str = "silencer",
    metrics: Sequence[str] = (),
    test: str | None = None,
) -> Selection:
    test = test or ("rank-sum" if _PAPER_TABLES.fullmatch(experiment) else "paired")
    require_choice("the test", test, TESTS)
    if names := metrics or own_metrics(runs, experiment):
        chosen = dict(_metric(runs, name) for name in names)
        compared = [name for name in chosen if chosen[name].sense]
        drawn = list(chosen) if metrics else compared
    else:
        chosen = {name: kind for name, kind in METRICS.items() if metric(runs, name).notna().any()}
        chosen = chosen or {"nmi": METRICS["nmi"]}  # a table in which to count the failures
        compared = [name for name in chosen if name in _COMPARED]
        wanted = ("nmi", "ari") if "nmi" in chosen else ("modularity", "clean_nmi")
        drawn = [name for name in wanted if name in chosen]
    return Selection(_reference(runs, reference), chosen, compared, drawn, test)


def _metric(runs: pd.DataFrame, request: str) -> tuple[str, Metric]:
    """Any logged metric. ``:max`` or ``:min`` after its name says which way is better."""
    name, _, way = request.rpartition(":")
    name = name if way in _SENSES else request
    logged = sorted({key for each in runs.metrics for key in each})
    key = name if name in logged else as_key(name)
    require(key in logged, f"no run has the metric {name!r}; the runs have {', '.join(logged)}")
    kind = (METRICS | _ON_REQUEST).get(key, Metric(name, 0))
    return key, kind._replace(sense=_SENSES[way]) if name != request else kind


def _reference(runs: pd.DataFrame, wanted: str) -> str:
    """Where Silencer is not among the runs, the first method takes its place."""
    variants = list(runs.variant.cat.categories)
    names = [*variants, *runs.method.unique()]
    if wanted == "silencer" and wanted not in names:
        return "silencer_nmf" if "silencer_nmf" in names else variants[0]
    known = ", ".join(variants)
    require(wanted in names, f"no run has the method {wanted!r}; the experiment has {known}")
    return wanted

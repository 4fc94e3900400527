"""A result as it is at each of its levels. All that depends on the level is worked out here."""

from dataclasses import dataclass, replace

import numpy as np

from silencer.core.adjacency import Array
from silencer.results.columns import Columns, EdgeTable, suspects_reasons
from silencer.results.communities import Communities, rank_communities
from silencer.results.findings import Findings
from silencer.results.memberships import membership_columns
from silencer.results.node_attributes import describing
from silencer.results.suggestions import Suggestions
from silencer.results.traits import distinctive, in_words

#: How many of the likeliest missing edges a page holds.
SUGGESTIONS = 500


@dataclass(frozen=True, eq=False)
class View:
    result: Findings
    communities: Communities
    #: By rank. A method that does not measure it has None.
    stability: Array | None
    #: By rank: the attributes that set it apart, in words, if the nodes have any.
    traits: list[str] | None
    #: The memberships of nodes in communities other than their own.
    further: Columns
    #: The reason for each suspect edge, the most suspect first.
    reasons: list[str]
    #: The likeliest missing edges. Only their reasons differ between levels.
    missing: EdgeTable | None


def views(result: Findings, suggestions: Suggestions | None) -> list[View]:
    """One for each level, the coarsest first."""
    graph = result.given_graph()
    attributes = describing(graph)
    result = replace(result, link_predictor=suggestions.predictor if suggestions else None)

    def view(result: Findings, reasons: list[str]) -> View:
        labels, stability, traits = np.asarray(result.labels), None, None
        communities = rank_communities(graph.sparse("the page"), labels)
        if result.hierarchy:
            stability = result.hierarchy[result.level].community_stability[communities.labels]
        if attributes:
            found = distinctive(*attributes, labels)
            traits = [in_words(found[label]) for label in communities.labels.tolist()]
        memberships = membership_columns(result)
        further = {name: values[~memberships["primary"]] for name, values in memberships.items()}
        missing = Suggestions(result).likeliest(SUGGESTIONS) if suggestions else None
        return View(result, communities, stability, traits, further, reasons, missing)

    levels = _at_each_level(result)
    reasons = suspects_reasons(result, [np.asarray(level.labels) for level in levels])
    return list(map(view, levels, reasons))


def _at_each_level(result: Findings) -> list[Findings]:
    return [
        replace(
            result,
            labels=level.labels,
            confidence=level.confidence,
            has_structure=level.has_structure,
            level=number,
            cover=result.cover if number == result.level else None,
        )
        for number, level in enumerate(result.hierarchy)
    ] or [result]

"""A result as it is at each of its levels. All that depends on the level is worked out here."""

from dataclasses import dataclass, replace

import numpy as np

from silencer.core.adjacency import Array
from silencer.results.columns import Columns, EdgeTable, suspects_reasons
from silencer.results.communities import Communities, rank_communities
from silencer.results.findings import Findings
from silencer.results.memberships import memberships_at
from silencer.results.node_attributes import describing
from silencer.results.suggestions import Suggestions
from silencer.results.traits import distinctive, in_words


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
    #: The reasons for the suspect edges, the most suspect first: positions in a list of sentences.
    edge_reasons: tuple[Array, list[str]]
    missing_reasons: list[str]


def views(
    result: Findings, edges: EdgeTable, suggestions: Suggestions, missing: EdgeTable
) -> list[View]:
    """One for each level, the coarsest first."""
    graph = result.given_graph()
    attributes = describing(graph)

    def view(at: Findings, further: Columns, reasons: tuple[Array, list[str]]) -> View:
        labels, stability, traits = np.asarray(at.labels), None, None
        communities = rank_communities(graph.sparse("the page"), labels)
        if at.hierarchy:
            stability = at.hierarchy[at.level].community_stability[communities.labels]
        if attributes:
            found = distinctive(*attributes, labels)
            traits = [in_words(found[label]) for label in communities.labels.tolist()]
        for_missing = suggestions.reasons(missing.sources, missing.targets, labels)
        return View(at, communities, stability, traits, further, reasons, for_missing)

    levels = _at_each_level(result)
    reasons = suspects_reasons(result, edges, [np.asarray(level.labels) for level in levels])
    return list(map(view, levels, memberships_at(levels, with_primary=False), reasons))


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

"""What a result says, in words."""

import reprlib

import numpy as np

from silencer.core.adjacency import Array
from silencer.core.graph import Graph
from silencer.core.metrics import agreement, modularity
from silencer.core.wording import and_more, counted, quoted
from silencer.results.findings import SUSPECT, Findings
from silencer.results.level import Doubt, Level
from silencer.results.memberships import cover_scores

_FOUND = "The structure is stronger than a random graph's with the same degrees."
_VERDICTS = {
    None: "The structure is stable ({stability:.2f}), and stronger than a random graph's with the "
    "same degrees.",
    Doubt.UNDIVIDED: "One community holds nearly every node, so the graph is not really divided.",
    Doubt.CHANCE: "The structure is no stronger than a random graph's with the same degrees, "
    "so do not rely on it.",
    Doubt.UNSTABLE: "The structure is unstable ({stability:.2f}): it changes when a tenth of the "
    "edges is hidden, so do not rely on it.",
    Doubt.ATTRIBUTES: "The groups come from the attributes alone: the edges have no more structure "
    "than a random graph's with the same degrees.",
    Doubt.TENTATIVE: "The structure is tentative (stability {stability:.2f}): the evidence is near "
    "the threshold, so check it before you rely on it.",
}
# Another level is about as well supported as the one shown if it has this share of its support.
_AS_GOOD = 0.95
_NAMED = 3


def suspects(result: Findings) -> tuple[Array, Array]:
    """The two ends of each suspect edge."""
    noise = result.edge_noise
    if noise is None:
        return np.empty(0, int), np.empty(0, int)
    chosen = noise.data > SUSPECT
    return noise.row[chosen], noise.col[chosen]


def lines(result: Findings) -> list[str]:
    """All that the command says of a result."""
    graph = result.graph
    said = [" ".join(verdict(graph, result)), *levels(result)]
    said += _unused_attributes(graph)
    if graph is not None and graph.truth is not None:
        said.append(f"Agreement with the truth: {scores(graph.truth, result)}")
    if graph is not None and graph.cover is not None:
        found = cover_scores(graph.cover, result)
        said.append(
            "Agreement with the overlapping truth: cover F1 {cover_f1:.3f}, "
            "overlapping NMI {onmi:.3f}".format_map(found)
        )
    return said


def verdict(graph: Graph | None, result: Findings) -> list[str]:
    """Sentences on the communities, whether to believe them, and the noise."""
    found = _communities(result.n_communities)
    if graph is not None:
        found += f" (modularity {modularity(graph.adjacency, result.labels):z.2f})"
    sentences = [f"Found {found}."]
    if result.hierarchy:
        level = result.hierarchy[result.level]
        sentences.append(_VERDICTS[level.doubt].format(stability=level.stability))
        sentences += _rival_level(result)
    elif result.has_structure is not None:
        sentences.append(_FOUND if result.has_structure else _VERDICTS[Doubt.CHANCE])
    if "k" in result.notes:
        sentences.append(result.notes["k"])
    if (weight := result.measures.get("attribute_weight")) is not None:
        sentences.append(
            f"The attributes have weight {weight:.2f}, where 1 is as much as the edges. They get "
            "little where the edges need no help."
            if weight
            else "The attributes have weight 0: they do not go with the edges."
        )
    if graph is not None and graph.arcs is not None:
        pairs = graph.sparse("a summary").nnz // 2
        both = graph.arcs.nnz - pairs
        sentences.append(f"Linked both ways: {both:,} of {counted(pairs, 'pair')}.")
    if result.noise_share is not None:
        suspect = counted(len(suspects(result)[0]), "suspect edge")
        sentences.append(f"Estimated noise: {result.noise_share:.0%} of the edges; {suspect}.")
    return sentences + _suspect_nodes(graph, result)


def _suspect_nodes(graph: Graph | None, result: Findings) -> list[str]:
    """A sentence that names the suspect nodes with the most edges, if there are any."""
    if graph is None or result.node_noise is None:
        return []
    found = np.flatnonzero(result.node_noise > SUSPECT)
    if not len(found):
        return []
    degree = np.diff(graph.sparse("a summary").indptr)[found]
    busiest = result.nodes[found[np.argsort(-degree, kind="stable")]]
    names = and_more(list(map(reprlib.repr, busiest.tolist())), _NAMED)
    count = counted(len(found), "suspect node")
    return [f"{count}, whose partners are as unrelated as random nodes: {names}."]


def _unused_attributes(graph: Graph | None) -> list[str]:
    if graph is None or graph.attributes is not None or not graph.node_data:
        return []
    from silencer.results.node_attributes import evidence_names  # pyarrow is slow to import

    names = [quoted(name) for name in evidence_names(graph)]
    hint = (
        f"The nodes have attributes ({and_more(names, _NAMED)}), which describe the communities "
        "but did not shape them. --attributes uses them as evidence too."
    )
    return [hint] if names else []


def _rival_level(result: Findings) -> list[str]:
    """A sentence on the best other level, if the choice between the two is close."""
    shown = result.hierarchy[result.level]
    others = [
        (level.support, n, level) for n, level in enumerate(result.hierarchy) if level is not shown
    ]
    support, number, level = max(others, default=(0, 0, shown))
    if (
        not _AS_GOOD * shown.support < support < shown.support / _AS_GOOD
        or level.has_structure is False
    ):
        return []
    return [
        f"Level {number}, with {_communities(level.n_communities)}, is about as well supported."
    ]


def levels(result: Findings) -> list[str]:
    """A heading and a line for each level, if there are several."""
    if len(result.hierarchy) < 2:
        return []
    said = ["Levels, coarsest first (--level chooses one):"]
    for number, level in enumerate(result.hierarchy):
        remarks = [level.doubt.value] if level.doubt else []
        remarks += ["shown"] * (number == result.level)
        said.append(f"  {number}: {described(level)}" + f" ({', '.join(remarks)})" * bool(remarks))
    return said


def described(level: Level) -> str:
    sizes = np.bincount(level.labels[level.labels >= 0])
    return (
        f"{_communities(len(sizes))}, the largest of {counted(sizes.max(), 'node')}, "
        f"stability {level.stability:.2f}"
    )


def _communities(count: int) -> str:
    return "1 community" if count == 1 else f"{count:,} communities"


def scores(truth: Array, result: Findings) -> str:
    values = agreement(truth, result.labels)
    return ", ".join(f"{name.upper()} {value:z.3f}" for name, value in values.items())

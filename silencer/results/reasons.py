"""One sentence for each suspect edge and each suspect node on why it may be noise.

The drivers choose the kinds of evidence that the sentence names, and the edge's plain columns
supply the facts. A kind whose columns show nothing against the edge is left out. "They" are the
edge's two nodes. What is not suspect has the empty sentence.
"""

from collections.abc import Callable, Mapping

import numpy as np

from silencer.core.adjacency import Array
from silencer.results.findings import SUSPECT

# A driver is named if it adds this much to the log odds, and this share of what the largest adds.
_LEAST = 0.3
_LEAST_SHARE = 0.25
_MOST_CLAUSES = 3
# The driver of a fact that explains an edge by itself.
_DECISIVE = np.float32(20)

_DIFFUSE = "No one fact stands out, but on the whole they look like a random pair."
_NODE_DRIVERS = {"attributes": "attributes", "weight": "edges' weights", "direction": "directions"}

Facts = Mapping[str, Array]
#: A number for each edge, which is 0 if there is nothing to say, and the words for a number.
Clause = tuple[Array, Callable[[int], str]]


def reasons(facts: Facts, drivers: Mapping[str, Array]) -> tuple[Array, list[str]]:
    """Each edge's position in a list of the distinct sentences, and that list.

    In a two-mode graph the facts include "same_side".
    """
    suspect, kinds = facts["noise_probability"] > SUSPECT, _KINDS
    # Without drivers, a suspect edge's reason speaks of the paths between its ends.
    drivers = dict(drivers or {"paths": suspect.astype(np.float32)})
    if "suspect_end" in facts:
        drivers["nodes"] = _DECISIVE * facts["suspect_end"]
    if "same_side" in facts:
        kinds = kinds | {"paths": _paths_between_sides}
        drivers["sides"] = _DECISIVE * facts["same_side"]
    clauses: list[str] = []
    numbers = np.zeros((len(drivers), suspect.sum()), np.int32)
    strength = np.zeros(numbers.shape, np.float32)
    for row, (kind, driver) in enumerate(drivers.items()):
        codes, words = kinds[kind](facts) if kind in kinds else _other(kind, facts)
        codes, driver = codes[suspect], driver[suspect]
        said = (codes > 0) & (driver >= _LEAST)
        distinct, places = np.unique(codes[said], return_inverse=True)
        numbers[row, said], strength[row, said] = len(clauses) + 1 + places, driver[said]
        clauses += map(words, distinct.tolist())

    # A sentence's key has a digit for each of its clauses, the strongest first.
    keys, base = np.zeros(suspect.sum(), np.int64), len(clauses) + 1
    edges, floor = np.arange(len(keys)), _LEAST_SHARE * strength.max(axis=0)
    for _ in range(min(_MOST_CLAUSES, len(drivers))):
        best = strength.argmax(axis=0)
        keys = np.where(strength[best, edges] > floor, keys * base + numbers[best, edges], keys)
        strength[best, edges] = 0
    distinct, places = np.unique(keys, return_inverse=True)
    positions = np.zeros(len(suspect), np.int32)
    positions[suspect] = 1 + places
    return positions, ["", *(_sentence(key, clauses) for key in distinct.tolist())]


def node_reasons(
    probability: Array, degree: Array, drivers: Mapping[str, Array]
) -> tuple[Array, list[str]]:
    """As `reasons`, for the nodes."""
    suspects, positions = np.flatnonzero(probability > SUSPECT), np.zeros(len(degree), np.int32)
    sentences = {"": 0}
    for node in suspects.tolist():
        further = [_NODE_DRIVERS.get(kind, kind) for kind, x in drivers.items() if x[node] > _LEAST]
        text = f"Its {degree[node]:,} partners are as unrelated as random nodes"
        text = text if degree[node] > 1 else "It looks like a node with random partners"
        text += f", and its {_listed(further)} speak against it too." if further else "."
        positions[node] = sentences.setdefault(text, len(sentences))
    return positions, list(sentences)


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _sentence(key: int, clauses: list[str]) -> str:
    if not key:
        return _DIFFUSE
    parts: list[str] = []
    while key:
        key, number = divmod(key, len(clauses) + 1)
        parts.insert(0, clauses[number - 1])
    text = _listed(parts)
    return f"{text[0].upper()}{text[1:]}."


def _paths(facts: Facts) -> Clause:
    shared = facts["shared_neighbours"].astype(np.int64)
    ends = facts["source_degree"], facts["target_degree"]
    low = np.minimum(*ends)
    overlap = shared / np.sqrt(ends[0].astype(np.float32) * ends[1])
    base = int(low.max()) + 1

    def words(code: int) -> str:
        count, degree = divmod(code, base)
        if not count:
            return "they have no neighbour in common"
        return f"they have few neighbours in common ({count:,} of a possible {degree - 1:,})"

    few = (shared == 0) | ((overlap < np.median(overlap)) & (shared < low - 1))
    return np.where(few, shared * base + np.where(shared, low, 1), 0), words


def _paths_between_sides(facts: Facts) -> Clause:
    """Nodes of different sides never share a neighbour: their shortest detours have three steps."""
    return (~facts["same_side"]).astype(np.int8), lambda _: "few paths of three steps join them"


def _sides(facts: Facts) -> Clause:
    return _if(facts, "same_side"), lambda _: "they are on the same side"


def _nodes(facts: Facts) -> Clause:
    return _if(facts, "suspect_end"), lambda _: "one of them is a suspect node"


def _if(facts: Facts, name: str) -> Array:
    return facts.get(name, np.zeros(len(facts["weight"]))).astype(np.int8)


def _degrees(facts: Facts) -> Clause:
    """Random pairs mostly join nodes with few edges, and noise at hubs those with many."""
    ends = facts["source_degree"], facts["target_degree"]
    low, high = np.minimum(*ends), np.maximum(*ends)

    def words(code: int) -> str:
        degree, many = divmod(code, 2)
        if many:
            return f"one of them has as many as {degree:,} edges"
        return f"one of them has {'no other edge' if degree == 1 else f'only {degree:,} edges'}"

    few, many = (low == 1) | (low < np.median(low)), high > np.median(high)
    return np.select([few, many], [2 * low, 2 * high + 1]), words


def _communities(facts: Facts) -> Clause:
    return _if(facts, "between_communities"), lambda _: "they are in different communities"


def _weight(facts: Facts) -> Clause:
    weight = facts["weight"]
    ordered, middle = np.sort(weight), len(weight) // 2
    codes = np.select([weight < ordered[middle], weight > ordered[-middle - 1]], [1, 2])
    words = {
        1: "the edge's weight is low",
        2: "the edge's weight is high, like that of other doubtful edges",
    }
    return codes, words.__getitem__


def _direction(facts: Facts) -> Clause:
    one_way = ~facts.get("both_ways", np.ones(len(facts["weight"]), bool))
    return one_way.astype(np.int8), lambda _: "the edge goes one way only"


def _attributes(facts: Facts) -> Clause:
    likeness = facts.get("likeness", np.full(len(facts["weight"]), np.nan))
    known = likeness[~np.isnan(likeness)]
    unlike = (likeness <= 0) | (likeness < (np.median(known) if len(known) else 0))
    return unlike.astype(np.int8), lambda _: "their attributes are unlike"


def _ring(facts: Facts) -> Clause:
    words = "they lie in a dense group whose members are no more alike than random nodes"
    return np.ones(len(facts["weight"]), np.int8), lambda _: words


def _other(kind: str, facts: Facts) -> Clause:
    """A kind of evidence that an outside method has named."""
    return np.ones(len(facts["weight"]), np.int8), lambda _: f"the edge is unusual in {kind}"


_KINDS: dict[str, Callable[[Facts], Clause]] = {
    "paths": _paths,
    "degrees": _degrees,
    "communities": _communities,
    "weight": _weight,
    "direction": _direction,
    "attributes": _attributes,
    "ring": _ring,
    "sides": _sides,
    "nodes": _nodes,
}

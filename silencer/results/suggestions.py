"""Pairs of nodes that may lack an edge, with their scores and the reasons for them."""

from numbers import Integral
from typing import Any

import numpy as np

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.graph import edge_list, from_edges
from silencer.core.links import LinkPredictor
from silencer.core.pairs import contains
from silencer.core.wording import and_more, counted, quoted
from silencer.measurer.features import is_edge
from silencer.measurer.missing import MissingEdges
from silencer.results.columns import EdgeTable
from silencer.results.findings import Findings
from silencer.results.matching import NodeFinder

_NAMED_NEIGHBOURS = 3
# The cosine from which two nodes' attributes are called alike.
_ALIKE = 0.3
_GUESS = "This is a guess: no better than chance in a check."


class Suggestions:
    """The pairs of a result's graph, as its method's predictor scores them, or else ours."""

    def __init__(self, result: Findings) -> None:
        self._result, self._graph = result, result.given_graph()
        self._A = self._graph.sparse("suggesting edges")
        self._noise, noise = None, None
        if (scored := result.edge_noise) is not None:
            self._noise = from_edges(self._graph.n_nodes, scored.row, scored.col, scored.data)
            noise = self._noise[edge_list(self._A)[:2]]
        self.predictor: LinkPredictor = result.link_predictor or MissingEdges(
            self._graph, noise, result.seed
        )
        self._ours = self.predictor if isinstance(self.predictor, MissingEdges) else None
        self._sides = self._ours.sides if self._ours else self._graph.sides

    def likeliest(self, count: int, node: Any = None) -> EdgeTable:
        """The `count` likeliest pairs, or those with `node`, which is then their source."""
        require(
            isinstance(count, Integral) and count >= 0,
            f"n must be a whole number from 0 up, not {count!r}",
        )
        if node is None:
            return self._table(*self.predictor.likeliest(int(count)))
        (i,), others = self._positions([node]), np.arange(self._graph.n_nodes)
        free = (others != i) & (self._A[[i]].toarray()[0] == 0)
        others = others[free if self._sides is None else free & (self._sides != self._sides[i])]
        ends = np.full(len(others), i)
        best = np.argsort(-self.predictor.score(ends, others), kind="stable")[:count]
        return self._table(ends[best], others[best])

    def of_pairs(self, pairs: Any) -> EdgeTable:
        """These pairs of names, in their order."""
        wanted = "pairs must be a list of pairs of nodes, or a table that starts with two columns"
        if hasattr(pairs, "columns"):
            ends = ["source", "target"] if {"source", "target"} <= {*pairs} else pairs.columns[:2]
            pairs = pairs[ends].itertuples(index=False)
        try:
            rows = [() if isinstance(pair, str) else tuple(pair) for pair in pairs]
        except TypeError as error:
            raise InputError(wanted) from error
        require(all(len(row) == 2 for row in rows), wanted)
        return self._table(
            *self._positions([name for row in rows for name in row]).reshape(-1, 2).T
        )

    def reasons(self, i: Array, j: Array, labels: Array) -> list[str]:
        """What speaks for each pair, with the communities of these `labels`."""
        pairs = zip(is_edge(self._A, i, j).tolist(), i.tolist(), j.tolist(), strict=True)
        return [
            "They are linked already." if linked else self._reason(one, other, labels)
            for linked, one, other in pairs
        ]

    def verdict(self) -> list[str]:
        """What the check on hidden edges found, if the predictor is ours."""
        if self._ours is None:
            return []
        check = self._ours.check
        said = (
            f"Missing edges: with a tenth of the edges hidden, {check.found:.0f} of the first "
            f"{check.suggested} suggestions were hidden edges, against {check.by_chance:.2g} by "
            "chance."
        )
        doubt = " That may be luck: nothing predicts edges here, so do not rely on the suggestions."
        return [said + doubt * (not check.predicts)]

    def _positions(self, names: list[Any]) -> Array:
        places = NodeFinder(self._graph.nodes).nodes(names)
        if (places < 0).any():
            raise InputError(f"{quoted(names[places.argmin()])} is no node of the graph")
        return places

    def _table(self, i: Array, j: Array) -> EdgeTable:
        """A pair that is an edge already scores its probability of being true."""
        linked, score = is_edge(self._A, i, j), np.zeros(len(i))
        free = ~linked & (i != j)
        score[free] = self.predictor.score(i[free], j[free])
        if linked.any():
            score[linked] = 1 if self._noise is None else 1 - self._noise[i[linked], j[linked]]
        reasons = self.reasons(i, j, self._result.labels)
        return EdgeTable(i, j, {"score": score, "reason": np.arange(len(i))}, reasons)

    def _reason(self, i: int, j: int, labels: Array) -> str:
        if i == j:
            return "They are the same node."
        if self._sides is not None and self._sides[i] == self._sides[j]:
            return "They are on the same side of a two-mode graph."
        facts = [self._paths(i, j)]
        if labels[i] == labels[j] >= 0:
            facts.append(f"both are in community {labels[i]}")
        if self._ours and self._ours.likeness(i, j) > _ALIKE:
            facts.append("their attributes are alike")
        text = "; ".join(filter(None, facts)) or "no path of two or three steps joins them"
        guess = self._ours is not None and not self._ours.check.predicts
        return f"{text[0].upper()}{text[1:]}." + f" {_GUESS}" * guess

    def _paths(self, i: int, j: int) -> str:
        """The shared neighbours, those with the fewest edges first, or else the longer paths."""
        indptr, indices = self._A.indptr, self._A.indices
        ours, theirs = sorted((indices[indptr[x] : indptr[x + 1]] for x in (i, j)), key=len)
        shared = ours[contains(theirs, ours)]
        if len(shared):
            telling = shared[np.argsort(indptr[shared + 1] - indptr[shared], kind="stable")]
            names = and_more([*map(quoted, self._graph.nodes[telling].tolist())], _NAMED_NEIGHBOURS)
            return f"they share {counted(len(shared), 'neighbour')} ({names})"
        onward = np.concatenate([ours[:0], *(indices[indptr[u] : indptr[u + 1]] for u in ours)])
        paths = int(contains(theirs, onward).sum())
        return f"they are joined by {counted(paths, 'path')} of three steps" * bool(paths)

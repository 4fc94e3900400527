"""Fitting a method on a noisy graph, and the figures that describe the outcome."""

import time
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.hashing import digest, fingerprint
from silencer.compute.reuse import Memo
from silencer.core.adjacency import Array, degrees
from silencer.core.covers import cover_agreement, partition_cover
from silencer.core.graph import Graph
from silencer.core.metrics import agreement, auc, modularity
from silencer.core.pairs import contains, pair_codes
from silencer.core.progress import Callback
from silencer.core.seeds import stream
from silencer.method import Method, run_method
from silencer.noise.changes import Noisy, edge_codes, random_ends
from silencer.noise.outside import positions_in
from silencer.results.findings import SUSPECT
from silencer.results.memberships import cover_scores
from silencer.results.result import Result
from silencer.results.suggestions import Suggestions

# One for the process, so that the trials of a study and the jobs of a sweep share pre-training.
_MEMO = Memo()
_NON_EDGES = 20_000
_SCORES = {"nmi", "ami", "ari", "f1", "modularity", "modularity_clean", "n_communities"}
_SCORES |= {"node_auc", "node_ap", "cover_f1", "onmi", "partition_cover_f1"}


def graph_hash(graph: Graph, *more: object) -> str:
    """A hash of the edges, with their direction, the nodes' sides and any further values."""
    if graph.sides is not None:
        more += ("sides", graph.sides.tolist())
    if graph.arcs is not None:
        more += ("arcs", fingerprint(graph.arcs))
    edges = fingerprint(graph.adjacency)
    return digest(edges, *more) if more else edges


@dataclass(frozen=True)
class Case:
    """What a method is given, and what it is judged against.

    Scores that compare with the clean graph are taken on the real nodes that remain.
    """

    clean: Graph
    noisy: Noisy
    k: int | None
    seed: int
    #: Whether the method gets the graph's attributes.
    attributes: bool = False

    @cached_property
    def origin(self) -> Array:
        """Each noisy node's position in the clean graph, and -1 for a node that noise added."""
        return positions_in(self.clean, self.noisy.graph)

    def on_noisy_nodes(self, labels: Array) -> Array:
        """Labels of the clean graph's nodes, in the noisy graph's order. New nodes get -1."""
        return np.where(self.origin >= 0, labels.astype(np.int64)[self.origin], -1)

    @cached_property
    def changed_nodes(self) -> dict[str, Array]:
        """The names of the nodes that noise added, removed or gave other attributes."""
        noisy, real = self.noisy.graph, self.origin >= 0
        before, after = self.clean.attributes, noisy.attributes
        if before is after:
            altered = np.zeros(real.sum(), dtype=bool)
        elif before is None or after is None or before.shape[1] != after.shape[1]:
            altered = np.ones(real.sum(), dtype=bool)
        else:
            differ = csr_array(before)[self.origin[real]] != csr_array(after)[real]
            altered = differ.sum(axis=1) > 0
        return {
            "added": noisy.nodes[~real],
            "removed": np.delete(self.clean.nodes, self.origin[real]),
            "altered": noisy.nodes[real][altered],
        }

    @property
    def changes(self) -> dict[str, float]:
        """How much the noise changed. Nodes are counted only where it changed some."""
        edges = {"edges_added": len(self.noisy.added), "edges_removed": len(self.noisy.removed)}
        nodes = {f"nodes_{change}": len(names) for change, names in self.changed_nodes.items()}
        return {**edges, **(nodes if any(nodes.values()) else {})}

    @cached_property
    def noisy_hash(self) -> str:
        """Tells apart the graphs that methods meet. It equals the clean hash if nothing changed."""
        graph, more = self.noisy.graph, []
        if not np.array_equal(self.origin, np.arange(self.clean.n_nodes)):
            more.append(self.origin.tolist())
        if len(self.changed_nodes["altered"]) and graph.attributes is not None:
            more.append(fingerprint(csr_array(graph.attributes)))
        return graph_hash(graph, *more)

    def fit(self, method: Method, callback: Callback) -> tuple[Result, dict[str, float]]:
        """The method's result and its scores. A reused step counts at its first cost."""
        start = time.perf_counter() + _MEMO.seconds_saved
        with _MEMO.active():
            result = run_method(
                method, self.noisy.graph, self.k, self.seed, callback, self.attributes
            )
        seconds = time.perf_counter() + _MEMO.seconds_saved - start
        return result, self._scores(result) | {"fit_seconds": seconds}

    def _scores(self, result: Result) -> dict[str, float]:
        labels, truth, real = np.asarray(result.labels), self.clean.truth, self.origin >= 0
        scores = {} if truth is None else self._agreement(truth, labels)
        if self.clean.cover is not None:
            cover = csr_array(self.clean.cover[self.origin] * real[:, None] != 0)
            scores |= cover_scores(cover, result)
            alone = cover_agreement(cover, partition_cover(labels))
            scores["partition_cover_f1"] = alone["cover_f1"]
        same_nodes = self.noisy.graph.nodes is self.clean.nodes
        remaining = self.clean if same_nodes else self.clean.subgraph(self.origin[real])
        scores |= {
            "modularity": modularity(self.noisy.graph.adjacency, labels),
            "modularity_clean": modularity(remaining.adjacency, labels[real]),
            "n_communities": result.n_communities,
        }
        for name in ("noise_share", "has_structure"):
            if (value := getattr(result, name)) is not None:
                scores[name] = float(value)
        if (edges := result.edge_noise) is not None:
            scores |= _aucs(self._is_false(*edges.coords), edge_auc=edges.data)
        if (p := result.node_noise) is not None and not real.all():
            scores |= _aucs(~real, node_auc=p) | {"node_ap": average_precision(p, ~real)}
        if p is not None and edges is not None:
            scores["nodes_flagged"] = float(np.mean(p > SUSPECT))
            if (at_false := ~(real[edges.row] & real[edges.col])).any():
                scores["node_edges_flagged"] = float(np.mean(edges.data[at_false] > SUSPECT))
                scores["node_edges_share"] = float(at_false.mean())
        for name, value in result.measures.items():
            if isinstance(value, Real | np.bool_):
                # A method's own figure never stands in for a score.
                scores[f"method.{name}" if name in _SCORES else str(name)] = float(value)
        return scores

    def _is_false(self, sources: Array, targets: Array) -> Array:
        """Whether the noise added these edges, or the data set knows them to be false."""
        false, n = self.noisy.added, self.noisy.graph.n_nodes
        if (known := self.clean.false_edges) is not None:
            false = np.vstack([false, positions_in(self.noisy.graph, self.clean)[known]])
        return contains(np.sort(pair_codes(n, *false.T)), pair_codes(n, sources, targets))

    def _agreement(self, classes: Array, labels: Array) -> dict[str, float]:
        """No scores, if no node with a known class remains."""
        classes = self.on_noisy_nodes(classes)
        return agreement(classes, labels) if (classes >= 0).any() else {}

    def clean_scores(self, method: Method, result: Result) -> dict[str, float]:
        """How well `result` agrees with what the method finds on the graph without noise."""
        clean = result
        if self.noisy_hash != graph_hash(self.clean):
            with _MEMO.active():
                clean = run_method(
                    method, self.clean, self.k, self.seed, attributes=self.attributes
                )
        scores = self._agreement(np.asarray(clean.labels), np.asarray(result.labels))
        return {f"clean_{name}": value for name, value in scores.items()}

    def missing_scores(self, result: Result) -> dict[str, float]:
        """How well the result's suggestions find the edges that the noise removed.

        `missing_precision` is their share among as many suggestions, out of all pairs.
        `missing_auc` is against random pairs that are edges neither before nor after the noise.
        """
        graph, n, removed = self.noisy.graph, self.clean.n_nodes, self.noisy.removed
        if not len(removed):
            return {}
        start, predictor = time.perf_counter(), Suggestions(result).predictor
        codes = pair_codes(n, *removed.T)
        found = np.isin(codes, pair_codes(n, *predictor.likeliest(len(codes))))
        scores = {"missing_precision": found.mean(), "missing_seconds": time.perf_counter() - start}
        i, j = random_ends(graph, np.arange(n), stream(self.seed, "non-edges"))(_NON_EDGES)
        free = (i != j) & ~np.isin(pair_codes(n, i, j), np.append(edge_codes(graph), codes))
        pairs = np.hstack([removed.T, [i[free], j[free]]])
        is_removed = np.arange(pairs.shape[1]) < len(removed)
        return scores | _aucs(is_removed, missing_auc=predictor.score(*pairs))

    def weight_scores(self, deepest: Array) -> dict[str, float]:
        """How well a node's lowest weight, and its degree alone, tell that noise touched it."""
        touched = np.isin(self.origin, self.noisy.removed)
        touched[self.noisy.added] = True
        return _aucs(touched, weight_auc=deepest, degree_auc=degrees(self.noisy.graph.adjacency))


def average_precision(scores: Array, positive: Array) -> float:
    """The mean precision at each positive's score, which tied scores share."""
    order = np.argsort(-scores)
    reached = np.searchsorted(-scores[order], -scores[positive], "right")
    return float(np.mean(positive[order].cumsum()[reached - 1] / reached))


def _aucs(positive: Array, **scores: Array) -> dict[str, float]:
    if positive.all() or not positive.any():
        return {}
    return {name: auc(values, positive) for name, values in scores.items()}

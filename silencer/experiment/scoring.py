"""Fitting a method on a noisy graph, and the figures that describe the outcome."""

import time
from dataclasses import dataclass
from numbers import Real

import numpy as np

from silencer.compute.hashing import fingerprint
from silencer.compute.reuse import Memo
from silencer.core.adjacency import Array, degrees
from silencer.core.graph import Graph
from silencer.core.metrics import agreement, auc, modularity
from silencer.core.pairs import contains, pair_codes
from silencer.core.progress import Callback
from silencer.method import Method, run_method
from silencer.noise.changes import Noisy
from silencer.results.result import Result

# One for the process, so that the trials of a study and the jobs of a sweep share pre-training.
_MEMO = Memo()
_SCORES = {"nmi", "ami", "ari", "f1", "modularity", "modularity_clean", "n_communities"}


@dataclass(frozen=True)
class Case:
    """What a method is given, and what it is judged against."""

    clean: Graph
    noisy: Noisy
    k: int | None
    seed: int
    #: Whether the method gets the graph's attributes.
    attributes: bool = False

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
        labels, truth = np.asarray(result.labels), self.clean.truth
        scores = {} if truth is None else agreement(truth, labels)
        scores |= {
            "modularity": modularity(self.noisy.graph.adjacency, labels),
            "modularity_clean": modularity(self.clean.adjacency, labels),
            "n_communities": result.n_communities,
        }
        for name in ("noise_share", "has_structure"):
            if (value := getattr(result, name)) is not None:
                scores[name] = float(value)
        if (edges := result.edge_noise) is not None:
            n = self.clean.n_nodes
            added = np.sort(pair_codes(n, *self.noisy.added.T))
            scores |= _aucs(contains(added, pair_codes(n, *edges.coords)), edge_auc=edges.data)
        for name, value in result.measures.items():
            if isinstance(value, Real | np.bool_):
                # A method's own figure never stands in for a score.
                scores[f"method.{name}" if name in _SCORES else str(name)] = float(value)
        return scores

    def clean_scores(self, method: Method, result: Result) -> dict[str, float]:
        """How well `result` agrees with what the method finds on the graph without noise."""
        clean = result
        if fingerprint(self.noisy.graph.adjacency) != fingerprint(self.clean.adjacency):
            with _MEMO.active():
                clean = run_method(
                    method, self.clean, self.k, self.seed, attributes=self.attributes
                )
        partition = np.asarray(clean.labels)
        if (partition < 0).all():
            return {}
        scores = agreement(partition, np.asarray(result.labels))
        return {f"clean_{name}": value for name, value in scores.items()}

    def weight_scores(self, deepest: Array) -> dict[str, float]:
        """How well a node's lowest weight, and its degree alone, tell that noise touched it."""
        touched = np.zeros(self.clean.n_nodes, dtype=bool)
        touched[self.noisy.added] = touched[self.noisy.removed] = True
        return _aucs(touched, weight_auc=deepest, degree_auc=degrees(self.noisy.graph.adjacency))


def _aucs(positive: Array, **scores: Array) -> dict[str, float]:
    if positive.all() or not positive.any():
        return {}
    return {name: auc(values, positive) for name, values in scores.items()}

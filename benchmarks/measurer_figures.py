"""Tables on the false edges of two-mode, directed and attacked graphs."""

from dataclasses import replace

import numpy as np
from scipy.sparse.linalg import svds
from stored import Rows

from silencer import load_dataset
from silencer.auto import Auto
from silencer.baselines.leiden import Leiden
from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list
from silencer.core.metrics import agreement, auc
from silencer.core.pairs import contains, pair_codes
from silencer.measurer.likeness import likeness, unit_rows
from silencer.method import Method, run_method
from silencer.noise.changes import edge_codes
from silencer.noise.random import Add, Rewire
from silencer.results.findings import SUSPECT
from silencer.silenced import Silenced

METHODS: dict[str, Method] = {"`auto`": Auto(), "`leiden+decoys`": Silenced(Leiden())}


def among(graph: Graph, pairs: Array) -> Array:
    """For each edge, whether it is one of the `pairs`."""
    return contains(np.sort(pair_codes(graph.n_nodes, *pairs.T)), edge_codes(graph))


def scores(method: Method, graph: Graph, false: Array, seed: int) -> list[float]:
    """The AUC, the estimated share, the share of the false edges that is flagged, and the ARI."""
    result = run_method(method, graph, None, seed, attributes=graph.attributes is not None)
    p, ari = result.edge_noise.data, agreement(graph.truth, result.labels)["ari"]
    if not false.any():
        return [np.nan, p.mean(), np.nan, ari]
    return [auc(p, false), p.mean(), np.mean(p[false] > SUSPECT), ari]


def cells(values: Array) -> list[str]:
    return [f"{value:.3f}" for value in values]


def svd_auc(graph: Graph, false: Array) -> float:
    """Of the rank-10 approximation of a two-mode graph's table. A is that table twice, so 20."""
    U, s, Vt = svds(graph.adjacency, 20, rng=0)
    i, j, _ = edge_list(graph.adjacency)
    return auc(-np.sum(U[i] * s * Vt.T[j], axis=1), false)


def two_mode() -> Rows:
    """The sides are not declared to the method. Three seeds."""
    yield ["Network", "Noise", "False", "Method", "AUC", "Share", "AUC of a rank-10 SVD"]
    for name in "cstr", "classic3":
        for label, noise in ("`add`", Add(0.25)), ("`rewire`", Rewire(0.25)):
            drawn = [noise.apply(load_dataset(name), seed) for seed in range(3)]
            cases = [(replace(x.graph, sides=None), among(x.graph, x.added)) for x in drawn]
            rival = cells([np.mean([svd_auc(*case) for case in cases])])
            for title, method in METHODS.items():
                found = np.mean([scores(method, *case, s) for s, case in enumerate(cases)], axis=0)
                false = f"{cases[0][1].mean():.2f}"
                yield [f"`{name}`", label, false, title, *cells(found[:2]), *rival]


def directed() -> Rows:
    """With the arcs / as a symmetric graph. The noise is `add` 25%. Twenty seeds."""
    yield ["Network", "Method", "AUC", "ARI", "ARI without noise"]
    for name in "twitter_olympics", "twitter_football":
        clean = load_dataset(name)
        for title, method in METHODS.items():
            found = np.empty((20, 2, 2, 4))
            for seed, noise, symmetric in np.ndindex(found.shape[:3]):
                noisy = Add(0.25 * noise).apply(clean, seed)
                graph = replace(noisy.graph, arcs=None) if symmetric else noisy.graph
                false = among(graph, noisy.added)
                found[seed, noise, symmetric] = scores(method, graph, false, seed)
            before, after = found.mean(axis=0)
            columns = after[:, 0], after[:, 3], before[:, 3]
            yield [f"`{name}`", title, *(" / ".join(cells(column)) for column in columns)]


def attacked() -> Rows:
    """With the attributes / by the edges alone. Five seeds."""
    yield ["Network", "Method", "AUC", "Share", "False edges flagged", "AUC of the words' cosine"]
    for name in "cora_metattack", "citeseer_metattack":
        graph = load_dataset(name)
        false, words = among(graph, graph.false_edges), unit_rows(graph.attributes.toarray())
        rival = cells([auc(-likeness(words, *edge_list(graph.adjacency)[:2]), false)])
        for title, method in METHODS.items():
            found = [
                np.mean([scores(method, given, false, seed) for seed in range(5)], axis=0)
                for given in (graph, replace(graph, attributes=None))
            ]
            columns = np.transpose(found)[:3]
            yield [f"`{name}`", title, *(" / ".join(cells(x)) for x in columns), *rival]


TABLES = two_mode, directed, attacked

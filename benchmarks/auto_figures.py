"""Tables on auto's probabilities, confidence and verdicts."""

from dataclasses import replace
from itertools import pairwise

import igraph
import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.neighbors import kneighbors_graph
from stored import Rows

import silencer
from silencer.auto import Auto
from silencer.baselines.leiden import Leiden
from silencer.compute.igraph_bridge import run_seeded
from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.core.metrics import agreement, auc, indicator
from silencer.core.pairs import contains, pair_codes
from silencer.datasets import NAMES, REAL_SUITE
from silencer.datasets.generators import erdos_renyi, lfr
from silencer.method import run_method
from silencer.noise.changes import edge_codes
from silencer.noise.random import Add


def calibration() -> Rows:
    """LFR graphs of 5,000 nodes under `add` 25%, three seeds pooled."""
    bounds = [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]
    yield ["Mixing", "Share", *(f"{a}–{b}" for a, b in pairwise(bounds)), "All", "AUC"]
    for mixing in 0.1, 0.3, 0.5:
        columns = []
        for seed in range(3):
            noisy = Add(0.25).apply(lfr(5000, mixing, seed=seed), seed)
            graph = noisy.graph
            injected = contains(pair_codes(graph.n_nodes, *noisy.added.T), edge_codes(graph))
            i, j, _ = edge_list(graph.adjacency)
            predicted = run_method(Auto(), graph, None, seed).edge_noise.data
            columns.append([predicted, injected, injected | (graph.truth[i] != graph.truth[j])])
        table = np.hstack(columns)
        bins = np.digitize(table[0], bounds[1:-1])
        for name, row in zip(("predicted", "injected", "injected or mixing"), table, strict=True):
            cells = [row[bins == b] for b in range(len(bounds) - 1)] + [row]
            area = "" if name == "predicted" else f"{auc(table[0], row > 0):.2f}"
            yield [mixing, name, *(f"{x.mean():.2f}" if len(x) else "–" for x in cells), area]


def placed_right(truth: Array, labels: Array) -> Array:
    """Under the best one-to-one match of communities to classes."""
    table = (indicator(labels).T @ indicator(truth)).toarray()
    communities, classes = linear_sum_assignment(table, maximize=True)
    match = np.full(len(table), -1)
    match[communities] = classes
    return match[np.unique(labels, return_inverse=True)[1]] == truth


def confidence() -> Rows:
    """The share placed right in each half by confidence, under `add` 25%, k given, three seeds."""
    yield ["Network", "Top half", "Bottom half"]
    for name in NAMES:
        shares = []
        for seed in range(3):
            graph = Add(0.25).apply(silencer.load_dataset(name), seed).graph
            result = run_method(Auto(), graph, graph.n_classes, seed)
            right = placed_right(graph.truth, result.labels)[np.argsort(-result.confidence)]
            shares.append([half.mean() for half in np.array_split(right, 2)])
        yield [name, *(f"{share:.2f}" for share in np.mean(shares, axis=0))]


def configuration_model(name: str, seed: int) -> Graph:
    """A simple graph with the degrees of a named network, shuffled by igraph."""
    graph = silencer.load_dataset(name)
    network = igraph.Graph(graph.n_nodes, np.column_stack(edge_list(graph.adjacency)[:2]))
    run_seeded(seed, network.rewire, 20 * network.ecount())
    return Graph(graph.nodes, from_edges(graph.n_nodes, *np.array(network.get_edgelist()).T))


def neighbours_in_noise(n: int, seed: int) -> Graph:
    A = kneighbors_graph(np.random.default_rng(seed).normal(size=(n, 10)), 15)
    return silencer.read_graph(A)


def correlations_of_noise(n: int, seed: int) -> Graph:
    i, j = np.triu_indices(n, 1)
    r = np.corrcoef(np.random.default_rng(seed).normal(size=(n, 50)))[i, j]
    top = r > np.quantile(r, 0.95)
    return Graph(np.arange(n), from_edges(n, i[top], j[top], r[top]))


def verdicts() -> Rows:
    """How often each verdict is given, and the range of the stability."""

    def row(name: str, graphs: list[Graph]) -> list[object]:
        found = [run_method(Auto(), graph, None, seed) for seed, graph in enumerate(graphs)]
        stability = [result.measures["stability"] for result in found]
        grades = [result.has_structure for result in found]
        return [
            name,
            *map(grades.count, (True, None, False)),
            f"{min(stability):.2f}–{max(stability):.2f}",
        ]

    yield ["Graphs", "Positive", "Tentative", "Negative", "Stability"]
    yield row("The named and real networks", list(map(silencer.load_dataset, NAMES + REAL_SUITE)))
    families = {
        "15 nearest neighbours in 10-dimensional noise, n = {}": (neighbours_in_noise, 200, 1000),
        "Top 5% of the correlations of {} random series": (correlations_of_noise, 100, 500),
        "ER, n = 1000, p = {}": (lambda p, seed: erdos_renyi(1000, p, seed), 0.003, 0.02),
        "Degrees of {}": (configuration_model, "karate", "polblogs", "cora"),
    }
    for name, (draw, *settings) in families.items():
        for setting in settings:
            yield row(name.format(setting), [draw(setting, seed) for seed in range(10)])


def useless_attributes() -> Rows:
    """ARI with k given, and in brackets the weight that the attributes get."""
    yield ["Network", "Edges alone", "Shuffled rows", "One random category"]
    for name in "cora", "citeseer", "pubmed", "blogcatalog":
        graph, rng = silencer.load_dataset(name), np.random.default_rng(0)
        n, cells = graph.n_nodes, []
        for table in None, graph.attributes[rng.permutation(n)], np.eye(5)[rng.integers(5, size=n)]:
            given = replace(graph, attributes=table, attribute_names=None)
            result = run_method(Auto(), given, graph.n_classes, 0, attributes=table is not None)
            ari, weight = agreement(graph.truth, result.labels)["ari"], "attribute_weight"
            cells.append(f"{ari:.3f} ({result.measures.get(weight, 0):.2f})")
        yield [name, *cells]


def false_edges() -> Rows:
    """The AUC for edges between protein complexes, and for light false edges. Three seeds."""

    def area(graph: Graph, false: Array, seed: int, judged: Array | slice = slice(None)) -> float:
        return auc(run_method(Auto(), graph, None, seed).edge_noise.data[judged], false[judged])

    yield ["Graph", "AUC"]
    for name in "collins", "krogan", "dip":
        graph = silencer.load_dataset(name)
        a, b = (graph.truth[end] for end in edge_list(graph.adjacency)[:2])
        areas = [area(graph, a != b, seed, (a >= 0) & (b >= 0)) for seed in range(3)]
        yield [name, f"{np.mean(areas):.3f}"]
    rows = []
    for seed in range(3):
        noisy = Add(356 / 613).apply(silencer.load_dataset("football"), seed)
        false = contains(pair_codes(115, *noisy.added.T), edge_codes(noisy.graph))
        rng, ends = np.random.default_rng(seed), edge_list(noisy.graph.adjacency)[:2]
        weights = np.where(false, rng.integers(150, 301, 969), rng.integers(700, 1000, 969))
        variants = (from_edges(115, *ends, w) for w in (weights, rng.permutation(weights), None))
        rows.append([area(Graph(noisy.graph.nodes, A), false, seed) for A in variants])
    for name, mean in zip(("telling", "shuffled", "no"), np.mean(rows, axis=0), strict=True):
        yield [f"football, {name} weights", f"{mean:.3f}"]


def large() -> Rows:
    """ARI / AMI without k. Leiden's best is the best of each score over the resolutions."""
    resolutions = 1, 5, 15, 40, 100
    yield ["Nodes", "Mixing", "`add`", "Edges", "`auto`", "Leiden, resolution 1", "Leiden's best"]
    for n, mixing, share in (16_000, 0.3, 0.25), (100_000, 0.5, 1), (100_000, 0.6, 1):
        graph = Add(share).apply(lfr(n, mixing), 0).graph
        methods = Auto(), *map(Leiden, resolutions)
        found = [agreement(graph.truth, run_method(m, graph, None, 0).labels) for m in methods]
        scores = np.array([(score["ari"], score["ami"]) for score in found])
        cells = ("{:.4f} / {:.4f}".format(*x) for x in (*scores[:2], scores[1:].max(axis=0)))
        yield [f"{n:,}", mixing, f"{share:.0%}", f"{graph.adjacency.nnz // 2:,}", *cells]


TABLES = useless_attributes, false_edges, calibration, confidence, verdicts, large

"""The figures of docs/auto.md: python benchmarks/auto_figures.py [table ...]"""

import sys
from collections.abc import Iterator
from itertools import pairwise

import igraph
import numpy as np
from scipy.optimize import linear_sum_assignment

import silencer
from silencer.auto import Auto
from silencer.baselines.leiden import Leiden
from silencer.compute.igraph_bridge import seeded_igraph
from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.core.metrics import agreement, auc, indicator
from silencer.core.pairs import contains, pair_codes
from silencer.datasets import NAMES
from silencer.datasets.generators import erdos_renyi, lfr
from silencer.method import run_method
from silencer.noise.changes import edge_codes
from silencer.noise.random import Add

Rows = Iterator[list[object]]


def calibration() -> Rows:
    """LFR graphs of 5,000 nodes under `add` 25%, three seeds pooled."""
    bounds = [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]
    yield ["Mixing", "", *(f"{a}–{b}" for a, b in pairwise(bounds)), "All", "AUC"]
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
            means = np.bincount(bins, row) / np.bincount(bins)
            area = "" if name == "predicted" else f"{auc(table[0], row > 0):.2f}"
            yield [mixing, name, *(f"{x:.2f}" for x in (*means, row.mean())), area]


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
    with seeded_igraph(seed):
        network.rewire(20 * network.ecount())
    return Graph(graph.nodes, from_edges(graph.n_nodes, *np.array(network.get_edgelist()).T))


def verdicts() -> Rows:
    """How often the verdict is "structure"."""

    def count(graphs: list[Graph]) -> str:
        found = [run_method(Auto(), g, None, seed).has_structure for seed, g in enumerate(graphs)]
        return f"{sum(found)} of {len(found)}"

    yield ["Graphs", "Structure"]
    yield ["The nine named networks", count([silencer.load_dataset(name) for name in NAMES])]
    for n, p in (50, 0.1), (1000, 0.003), (1000, 0.02):
        yield [f"ER, n = {n}, p = {p}", count([erdos_renyi(n, p, seed) for seed in range(10)])]
    for name in "karate", "polblogs", "cora":
        yield [f"Degrees of {name}", count([configuration_model(name, seed) for seed in range(10)])]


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


TABLES = {table.__name__: table for table in (calibration, confidence, verdicts, large)}

if __name__ == "__main__":
    for name in sys.argv[1:] or TABLES:
        print(f"\n{TABLES[name].__doc__}\n")
        for number, row in enumerate(TABLES[name]()):
            print("|", " | ".join(map(str, row)), "|", flush=True)
            if not number:
                print("| --- " * len(row) + "|")

"""Figures of docs/nodes.md beyond its experiment: python benchmarks/node_figures.py [table ...]"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from graphs import block_model, loading
from measurer_figures import METHODS, among, cells, scores
from measuring import timed
from stored import Rows, show

from silencer import load_dataset
from silencer.auto import Auto
from silencer.baselines.node_scores import Participation
from silencer.compute.worker import owning_process
from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list
from silencer.core.metrics import auc, indicator
from silencer.core.pairs import pair_codes
from silencer.experiment.scoring import average_precision
from silencer.measurer.likeness import likeness, unit_rows
from silencer.method import run_method
from silencer.noise.changes import edge_codes, flip
from silencer.noise.nodes import Spam, Sticky
from silencer.noise.random import Add, NoNoise
from silencer.results.findings import SUSPECT

SEEDS = range(3)


def recovered(truth: Array, labels: Array) -> int:
    """The classes of three or more that match a community with a Jaccard index of at least 0.5."""
    classes, found = indicator(truth[truth >= 0]), indicator(labels[truth >= 0])
    both, sizes = (classes.T @ found).toarray(), classes.sum(axis=0)
    jaccard = both / (sizes[:, None] + found.sum(axis=0) - both)
    return int(np.sum((jaccard.max(axis=1) >= 0.5) & (sizes >= 3)))


def complexes() -> Rows:
    """Collins, as it comes and with 20 sticky proteins of 80 partners. Three seeds."""
    yield ["Graph", "Method", "Complexes recovered", "Suspect nodes"]
    clean = load_dataset("collins")
    sticky = Sticky(20 / clean.n_nodes, edges=20 * 80 / (clean.adjacency.nnz / 2))
    cases = ("clean", NoNoise(), True), ("sticky", sticky, False), ("sticky", sticky, True)
    for name, noise, silence in cases:
        found = []
        for seed in SEEDS:
            graph = noise.apply(clean, seed).graph
            result = run_method(Auto(silence), graph, None, seed)
            found.append([recovered(graph.truth, result.labels), sum(result.node_noise > SUSPECT)])
        method = "`auto`" if silence else "`auto_unsilenced`"
        yield [name, method, *(f"{mean:.1f}" for mean in np.mean(found, axis=0))]


def rings() -> Rows:
    """Twenty cliques of ten random nodes, with the words as attributes. Three seeds."""
    yield ["Network", "Method", "AUC", "False edges flagged", "AUC of the words' cosine"]
    for name in "cora", "citeseer":
        clean, cases = load_dataset(name), []
        for seed in SEEDS:
            rng = np.random.default_rng(seed)
            groups = rng.permutation(clean.n_nodes)[:200].reshape(20, 10)
            codes = pair_codes(clean.n_nodes, *(groups[:, k] for k in np.triu_indices(10, 1)))
            noisy = flip(clean, np.setdiff1d(codes, edge_codes(clean)), rng)
            cases.append((noisy.graph, among(noisy.graph, noisy.added), seed))
        words = unit_rows(clean.attributes.toarray())
        rival = [auc(-likeness(words, *edge_list(g.adjacency)[:2]), false) for g, false, _ in cases]
        for title, method in METHODS.items():
            found = np.mean([scores(method, *case) for case in cases], axis=0)
            yield [f"`{name}`", title, *cells([found[0], found[2], np.mean(rival)])]


def harder() -> Rows:
    """Two-mode graphs, and false edges without any false node. `auto`, three seeds."""
    yield ["Network", "Noise", "Average precision", "Of participation", "Real nodes flagged"]
    noises = {"spam": Spam(), "spam_degree": Spam(targets="degree"), "sticky": Sticky()}
    cases = [(name, *noise) for name in ("cstr", "classic3") for noise in noises.items()]
    cases += [(name, "add_50", Add(0.5)) for name in ("cstr", "polblogs", "cora", "krogan")]
    for name, label, noise in cases:
        clean, found = load_dataset(name), []
        for seed in SEEDS:
            graph = noise.apply(clean, seed).graph
            false = np.arange(graph.n_nodes) >= clean.n_nodes
            both = [run_method(m, graph, None, seed).node_noise for m in (Auto(), Participation())]
            precisions = [average_precision(p, false) if false.any() else np.nan for p in both]
            found.append([*precisions, np.mean(both[0][~false] > SUSPECT)])
        texts = (text.replace("nan", "–") for text in cells(np.mean(found, axis=0)))
        yield [f"`{name}`", f"`{label}`", *texts]


def spammed(n: int, k: int) -> Graph:
    return Spam().apply(block_model(n, k), 0).graph


def cost() -> Rows:
    """`auto` with the nodes judged / without. Each has a process of its own, after a warm-up."""
    yield ["Edges", "Noise", "CPU seconds", "Ratio of times", "Peak MB", "Ratio of peaks"]
    setup = (
        "from silencer.auto import Auto\nfrom silencer.compute.threads import serial_blas\n"
        "silencer.detect(silencer.load_dataset('karate'))\n"
    )
    with TemporaryDirectory() as data:
        for n in 1_000, 100_000, 1_000_000:
            for label, make in ("none", block_model), ("`spam`", spammed):
                load = loading(Path(data), make, n, max(n // 1000, 10)) + setup
                ours, plain = (
                    timed(load, f"with serial_blas(): Auto()._detect(graph, None, 0, id, {judge})")
                    for judge in (True, False)
                )
                times = f"{ours[1]:.2f} / {plain[1]:.2f}", f"{ours[1] / plain[1]:.2f}"
                peaks = f"{ours[2] / 1e6:.0f} / {plain[2] / 1e6:.0f}", f"{ours[2] / plain[2]:.2f}"
                yield [f"{10 * n:,}", label, *times, *peaks]


TABLES = {table.__name__: table for table in (complexes, rings, harder, cost)}


if __name__ == "__main__":
    with owning_process():
        for name in sys.argv[1:] or TABLES:
            print(f"\n{TABLES[name].__doc__}\n")
            show(TABLES[name]())

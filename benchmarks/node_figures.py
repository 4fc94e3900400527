"""Tables on false nodes, beyond their experiment."""

import numpy as np
from measurer_figures import METHODS, among, cells, scores
from stored import Rows

from silencer import load_dataset
from silencer.auto import Auto
from silencer.baselines.node_scores import Participation
from silencer.core.adjacency import Array
from silencer.core.graph import edge_list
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


def harder_nodes() -> Rows:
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


TABLES = complexes, rings, harder_nodes

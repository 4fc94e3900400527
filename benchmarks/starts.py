"""Tables on the start of the paper's Silencer, and on the size of RCD-GA's search."""

from collections.abc import Iterator

import networkx
import numpy as np
from stored import Rows

import silencer
from silencer.baselines.danmf import DANMF
from silencer.baselines.rcd_ga import RCDGA
from silencer.core.metrics import agreement
from silencer.datasets import REAL_SUITE
from silencer.datasets.generators import lfr
from silencer.method import run_method
from silencer.noise.qattack import QAttack

STARTS = {"Defaults": {}, "`plain`, λ = 0.01": {"pretraining": "plain", "lam": 0.01}}


def blocks(count: int, size: int, inside: float, between: float) -> silencer.Graph:
    network = networkx.planted_partition_graph(count, size, inside, between, seed=0)
    A = networkx.to_scipy_sparse_array(network, dtype=float)
    return silencer.Graph(np.arange(len(network)), A, np.arange(len(network)) // size)


def scores(graph: silencer.Graph, metric: str, seeds: int, settings: dict) -> Iterator[float]:
    """A fit that collapses scores 0."""
    for seed in range(seeds):
        estimator = silencer.Silencer(graph.n_classes, random_state=seed, **settings)
        try:
            yield agreement(graph.truth, estimator.fit_predict(graph))[metric]
        except silencer.FitError:
            yield 0.0


def starts() -> Rows:
    """The mean score over the seeds, and the worst in brackets."""
    yield ["Graph", "Score", "Seeds", *STARTS]
    others = {name: silencer.load_dataset(name) for name in ("dolphins", "citeseer", *REAL_SUITE)}
    cases = [
        ("polblogs", silencer.load_dataset("polblogs"), "nmi", 10),
        ("4 dense blocks of 500", blocks(4, 500, 0.36, 0.28), "ari", 3),
        ("2 sparse blocks of 5,000", blocks(2, 5000, 16.3e-4, 3.7e-4), "ari", 3),
        ("lfr, mixing 0.5", lfr(mixing=0.5), "ari", 3),
        *((name, graph, "ari", 3) for name, graph in others.items() if graph.n_classes < 100),
    ]
    for name, graph, metric, seeds in cases:
        found = [list(scores(graph, metric, seeds, settings)) for settings in STARTS.values()]
        cells = [f"{np.mean(each):.2f} ({min(each):.2f})" for each in found]
        yield [name, metric.upper(), str(seeds), *cells]


def rcd_search() -> Rows:
    """The mean NMI over three Q-attacks, by population and generations."""
    methods = {"DANMF alone": DANMF(), "20 × 15": RCDGA()}
    methods["120 × 500"] = RCDGA(population=120, generations=500)
    yield ["Graph", *methods]
    for name in "karate", "football", "polbooks":
        graphs = [QAttack().apply(silencer.load_dataset(name), seed).graph for seed in range(3)]
        row = [name]
        for method in methods.values():
            found = []
            for seed, graph in enumerate(graphs):
                labels = run_method(method, graph, graph.n_classes, seed).labels
                found.append(agreement(graph.truth, labels)["nmi"])
            row.append(f"{np.mean(found):.3f}")
        yield row


TABLES = starts, rcd_search

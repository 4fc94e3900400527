"""What each rule of auto earns: python benchmarks/auto_ablations.py [rules | families]"""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any
from unittest.mock import patch

import numpy as np
from stored import Rows, show

import silencer
from silencer.auto import Auto, choice
from silencer.auto.edges import LinkedGraph
from silencer.auto.scan import scan as Scanned
from silencer.core.graph import Graph
from silencer.core.metrics import agreement
from silencer.datasets import NAMES, REAL_SUITE
from silencer.datasets.generators import lfr
from silencer.measurer import Decoys
from silencer.measurer.silencing import kept_weight
from silencer.method import run_method
from silencer.noise.random import Add

sys.path.append(".")
from tests.support.graphs import equal_blocks, planted

# Not the seeds of the published experiments.
SEED = 100
FAMILIES = {
    "protein": REAL_SUITE[:3],
    "neighbour": REAL_SUITE[3:5],
    "citation": REAL_SUITE[7:11],
    "news": REAL_SUITE[11:],
    "the rest": REAL_SUITE[5:7],
}
#: What is replaced, below silencer.auto, to switch each rule off.
RULES: dict[str, dict[str, Any]] = {
    "Nothing": {},
    "Silencing": {"detector.kept_weight": np.ones_like},
    "Spectral cells": {"coarsening.cells": lambda network, *_: np.zeros(len(network.mass), int)},
    "Growing from an earlier scale": {"coarsening._LAG": 1},
    "Prediction among small communities": {"choice._ROOT": 0},
    "Prediction against a lump": {"choice._LUMP": 0},
    "The mean over nearby scales": {"choice._NEARBY": [1]},
    "Coarser when in doubt": {"choice._DOUBTFUL_EDGES": 0},
    "… unless lopsided": {"choice._LOPSIDED": 2},
    "Finer when firm": {"choice._FIRM": 1},
    "Starting from more than k": {"choice._SPARE": 1},
    "Consensus": {"consensus._cluster": lambda Z, members, votes: votes},
    "Smoothing the votes": {"consensus._SMOOTHING_STEPS": 0},
    "Polish": {"labels._NATS": 1e9},
}


@cache
def network(name: str, share: float, seed: int = SEED) -> Graph:
    return Add(share).apply(silencer.load_dataset(name), seed).graph


def rules() -> Rows:
    """Mean ARI with one rule switched off at a time."""
    real = [name for name in REAL_SUITE if name not in ("usps", "internet")]
    small = [network(name, 0.5, SEED + seed) for name, seed in product(NAMES[:4], range(5))]
    named = small + [network(name, share) for name, share in product(NAMES[4:8], (0, 0.5))]
    blocks = [
        equal_blocks(2, 3000, 10, 0.8, SEED),
        planted([400, 200, 100, 50, 25], 0.3, 0.02, SEED),
        planted([2000, 200, 50, 20, 20], [0.01, 0.1, 0.5, 0.9, 0.9], 0.001, SEED),
        Add(1.0).apply(lfr(2000, 0.5, seed=SEED), SEED).graph,
    ]
    suites = {
        "Real": ([network(name, 0) for name in real], False),
        "Real, `add` 50%": ([network(name, 0.5) for name in real], False),
        "Named": (named, False),
        "Named, k given": (named, True),
        "Blocks": (blocks, False),
    }

    def score(graph: Graph, k_given: bool) -> float:
        result = run_method(Auto(), graph, graph.n_classes if k_given else None, SEED)
        return agreement(graph.truth, result.labels)["ari"]

    yield ["Switched off", *suites]
    for rule, changes in RULES.items():
        with ExitStack() as stack:
            for target, value in changes.items():
                stack.enter_context(patch(f"silencer.auto.{target}", value))
            means = [np.mean([score(g, k) for g in graphs]) for graphs, k in suites.values()]
        yield [rule, *(f"{mean:.3f}" for mean in means)]


def chooser(name: str, share: float) -> Callable[[], float]:
    """Scans once, and gives the ARI of the scale that the constants of the moment choose."""
    graph, rng = network(name, share), np.random.default_rng(SEED)
    edges = LinkedGraph(graph.adjacency)
    survey = Scanned.of(edges, kept_weight(Decoys().measure(graph, SEED)), None, rng)

    @cache
    def score(step: int) -> float:
        with patch.object(choice, "_MOST_LEVELS", 1):
            (level,), _ = replace(survey, default=step).levels(rng)
        return agreement(graph.truth, edges.with_isolated(level).labels)["ari"]

    return lambda: score(choice.best_scale(survey.scales, len(edges.weights)))


def families() -> Rows:
    """Each family's mean ARI, with the constants of the merit chosen on the other families."""
    cases = {case: chooser(*case) for case in product(REAL_SUITE, (0, 0.5))}
    names = "_ROOT", "_LUMP", "_DOUBTFUL_EDGES", "_NEARBY"
    grid = product((1 / 10, 1 / 6, 1 / 4, 1 / 2), (0, 1, 2, 4), (0, 10, 40), ([1], [1, 4, 6, 4, 1]))
    shipped, tried = {case: score() for case, score in cases.items()}, []
    for values in grid:
        with patch.multiple(choice, **dict(zip(names, values, strict=True))):
            tried.append({case: score() for case, score in cases.items()})
    yield ["Family", "Shipped constants", "Chosen without the family"]
    for family, members in FAMILIES.items():
        best = max(tried, key=lambda s, out=members: sum(s[c] for c in s if c[0] not in out))
        means = (np.mean([scores[name, 0] for name in members]) for scores in (shipped, best))
        yield [family, *(f"{mean:.3f}" for mean in means)]


if __name__ == "__main__":
    for name in sys.argv[1:] or ["rules", "families"]:
        show({"rules": rules, "families": families}[name]())

"""Tables on how well auto chooses without k."""

from functools import cache
from itertools import combinations, product
from unittest.mock import patch

import numpy as np
from stored import Rows

import silencer
from silencer.auto import Auto, detector, levels, suspects
from silencer.auto.settling import settle
from silencer.core.adjacency import Array
from silencer.core.graph import Graph
from silencer.core.metrics import agreement
from silencer.datasets import NAMES, REAL_SUITE
from silencer.method import run_method
from silencer.noise.random import Add

#: No constant was chosen on these.
HELD_OUT = "lastfm", "github", "twitter_olympics", "twitter_football"


def ari(truth: Array, labels: Array) -> float:
    return agreement(truth, labels)["ari"]


@cache
def network(name: str, share: float, seed: int) -> Graph:
    return Add(share).apply(silencer.load_dataset(name), seed).graph


def scores(graph: Graph, seed: int) -> tuple[float, float, float]:
    """The ARI of the default, of the best level, and of the best scale of the largest component."""
    with (
        patch.object(levels, "_default", wraps=levels._default) as default,
        patch.object(detector, "joined_levels", wraps=detector.joined_levels) as joined,
    ):
        result = run_method(Auto(), graph, None, seed)
    weighted, scan, _ = default.call_args_list[0].args
    largest = joined.call_args.args[1][0].positions[scan.edges.linked]

    def at(step: int) -> float:
        labels, rng = np.full(graph.n_nodes, -1), np.random.default_rng(seed)
        beside = levels._beside(scan, step)
        labels[largest] = settle(weighted, scan.scales[step], beside, None, rng).labels
        # Suspect nodes follow a neighbour, and other components keep their communities.
        labels = labels[suspects._anchors(graph.sparse("auto"), labels)]
        return ari(graph.truth, np.where(labels < 0, result.labels + graph.n_nodes, labels))

    each = [ari(graph.truth, level.labels) for level in result.hierarchy]
    return each[result.level], max(each), max(*each, *map(at, range(len(scan.scales))))


def scales() -> Rows:
    """The default and the best level against the best scale, which is chosen with the truth."""
    yield [
        "Networks",
        "`add`",
        "Default",
        "Best level",
        "Best scale",
        "Default under half",
        "No level within 0.75",
    ]
    suites = {"Real suite": REAL_SUITE, "Named": NAMES, "Held out": HELD_OUT}
    for (suite, names), share in product(suites.items(), (0, 0.5)):
        cases = list(product(names, range(2)))
        table = np.array([scores(network(name, share, seed), seed) for name, seed in cases])
        default, level, best = table.T
        missed = (
            ", ".join(cases[i][0] for i in np.flatnonzero(miss)) or "–"
            for miss in (default < best / 2, level < 0.75 * best)
        )
        yield [suite, f"{share:.0%}", *(f"{mean:.3f}" for mean in table.mean(axis=0)), *missed]


def seeds() -> Rows:
    """The mean ARI between the defaults of four seeds, and of four orders of the nodes."""
    found = {}
    for name in NAMES + REAL_SUITE:
        graph = silencer.load_dataset(name)
        orders = [np.random.default_rng(seed).permutation(graph.n_nodes) for seed in range(4)]
        by_seed = [run_method(Auto(), graph, None, seed).labels for seed in range(4)]
        by_order = [
            run_method(Auto(), graph.subgraph(o), None, 0).labels[o.argsort()] for o in orders
        ]
        found[name] = [
            np.mean([ari(a + 1, b) for a, b in combinations(each, 2)])
            for each in (by_seed, by_order)
        ]
    yield ["Between", "Mean", "Under 0.8"]
    for column, what in enumerate(["Seeds", "Orders of the nodes"]):
        low = [f"{name} {row[column]:.2f}" for name, row in found.items() if row[column] < 0.8]
        yield [
            what,
            f"{np.mean([row[column] for row in found.values()]):.2f}",
            ", ".join(low) or "–",
        ]


TABLES = scales, seeds

"""The table of the Q-attack's strength."""

import numpy as np
from stored import Rows

import silencer
from silencer.compute.igraph_bridge import louvain
from silencer.core.graph import Graph
from silencer.core.metrics import modularity
from silencer.noise.changes import flip
from silencer.noise.qattack import QAttack
from silencer.noise.rewirings import Rewirings


def louvain_q(graph: Graph) -> float:
    """The mean over 20 runs that the attack has not seen."""
    A = graph.sparse("louvain")
    return float(np.mean([modularity(A, louvain(A, seed)) for seed in range(1000, 1020)]))


def qattack() -> Rows:
    """The attack against random rewiring of the same budget. Two seeds."""
    attack = QAttack()
    yield ["Network", "Edges rewired", "Q, clean", "Q, random rewiring", "Q, attacked"]
    for name in ("karate", "football", "polbooks"):
        graph = silencer.load_dataset(name)
        clean, budget = louvain_q(graph), round(attack.share * graph.adjacency.nnz / 2)
        rows = []
        for seed in range(2):
            rng = np.random.default_rng(seed)
            space = Rewirings(graph, rng)
            best = attack.search(graph, budget, seed)
            changes = space.codes(space.random(1, budget)).ravel(), best
            rows.append([louvain_q(flip(graph, codes, rng).graph) for codes in changes])
        yield [name, budget, *(f"{q:.3f}" for q in (clean, *np.mean(rows, axis=0)))]


TABLES = (qattack,)

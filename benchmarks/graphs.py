"""Generated graphs with about ten edges a node, cached as matrices or lists of edges."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import save_npz

from silencer.core.graph import Graph, edge_list, from_edges
from silencer.datasets.generators import lfr
from silencer.noise.random import Add

SEED = 1


def block_model(n: int, k: int, mixing: float = 0.3, hub: int = 0) -> Graph:
    """k equal blocks with heavy-tailed degrees, and optionally one node with `hub` neighbours."""
    rng, size = np.random.default_rng(SEED), n // k
    weights = np.minimum(rng.pareto(2, n) + 1, 50)
    total = weights.cumsum()
    starts = np.append(0, total[size - 1 :: size])
    sources = np.searchsorted(total, rng.uniform(0, total[-1], 10 * n))
    block = np.where(rng.random(10 * n) < mixing, rng.integers(k, size=10 * n), sources // size)
    targets = np.searchsorted(total, rng.uniform(starts[block], starts[block + 1]))
    sources, targets = np.append(sources, np.zeros(hub, int)), np.append(targets, np.arange(hub))
    order, proper = rng.permutation(n), sources != targets
    A = from_edges(n, order[sources[proper]], order[targets[proper]]).sign()
    return Graph(np.arange(n), A, order.argsort() // size)


def noisy_lfr(n: int) -> Graph:
    """An LFR graph with 25% false edges added."""
    return Add(0.25).apply(lfr(n, degree=17, seed=SEED), SEED).graph


def loading(data: Path, make: Callable[..., Graph], *settings: float) -> str:
    """Code that loads ``make(*settings)`` as `graph`, and its classes apart from it as `truth`."""
    path = data / "-".join(map(str, (make.__name__, *settings)))
    matrix, classes = f"{path}.npz", f"{path}.npy"
    if not Path(classes).exists():
        graph = make(*settings)
        save_npz(matrix, graph.adjacency, compressed=False)
        np.save(classes, graph.truth)
    return (
        "import numpy as np, scipy.sparse, silencer\n"
        f"truth = np.load({classes!r})\n"
        f"graph = silencer.Graph(np.arange(len(truth)), scipy.sparse.load_npz({matrix!r}))\n"
    )


def noisy_list(data: Path, edges: int) -> Path:
    """A CSV file of `noisy_lfr`, with text names and shuffled lines."""
    path = data / f"list-{edges}.csv"
    if not path.exists():
        rng, n = np.random.default_rng(SEED), edges // 10
        names = np.array([f"user_{i:08x}" for i in rng.choice(2**32, n, replace=False)], object)
        sources, targets, _ = edge_list(noisy_lfr(n).adjacency)
        rows = rng.permutation(len(sources))[:edges]
        table = pd.DataFrame({"source": names[sources[rows]], "target": names[targets[rows]]})
        table.to_csv(path, index=False)
    return path

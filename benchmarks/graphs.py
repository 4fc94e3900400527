"""Graphs that nothing was tuned to, each with about ten edges a node, cached as matrices."""

from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, save_npz

from silencer.core.graph import from_edges


def block_model(n: int, k: int, mixing: float = 0.3, hub: int = 0) -> csr_array:
    """k equal blocks with heavy-tailed degrees, and optionally one node with `hub` neighbours."""
    rng, size = np.random.default_rng(0), n // k
    weights = np.minimum(rng.pareto(2, n) + 1, 50)
    total = weights.cumsum()
    starts = np.append(0, total[size - 1 :: size])
    sources = np.searchsorted(total, rng.uniform(0, total[-1], 10 * n))
    block = np.where(rng.random(10 * n) < mixing, rng.integers(k, size=10 * n), sources // size)
    targets = np.searchsorted(total, rng.uniform(starts[block], starts[block + 1]))
    sources, targets = np.append(sources, np.zeros(hub, int)), np.append(targets, np.arange(hub))
    order, proper = rng.permutation(n), sources != targets
    return from_edges(n, order[sources[proper]], order[targets[proper]]).sign()


def loading(data: Path, n: int, k: int, mixing: float = 0.3, hub: int = 0) -> str:
    """Code that loads that block model as `graph`."""
    path = data / f"blocks-{n}-{k}-{mixing}-{hub}.npz"
    if not path.exists():
        save_npz(path, block_model(n, k, mixing, hub), compressed=False)
    return (
        "import numpy as np, scipy.sparse, silencer\n"
        f"graph = silencer.Graph(np.arange({n}), scipy.sparse.load_npz({str(path)!r}))\n"
    )

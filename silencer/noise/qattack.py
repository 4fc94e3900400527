"""The Q-attack (Chen et al. 2019): a genetic search for the rewiring of least modularity."""

import os
from collections.abc import Callable
from dataclasses import dataclass, fields
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pooch
from filelock import FileLock

from silencer.compute.hashing import code_hash, digest, fingerprint
from silencer.compute.igraph_bridge import run_seeded, to_igraph
from silencer.compute.limits import require_time
from silencer.core.adjacency import Array
from silencer.core.errors import require, require_choice
from silencer.core.graph import Graph
from silencer.core.seeds import stream
from silencer.noise.changes import Noisy, flip
from silencer.noise.random import NoNoise
from silencer.noise.rewirings import Rewirings

#: The modularity that each detector reaches on an igraph graph with these weights.
TARGETS: dict[str, Callable[[Any, list[float] | None], float]] = {
    "louvain": lambda g, w: g.community_multilevel(w).modularity,
    "leiden": lambda g, w: g.community_leiden("modularity", w).modularity,
    "fastgreedy": lambda g, w: g.community_fastgreedy(w).as_clustering().modularity,
}

_SECONDS_PER_EDGE = 2e-6


@dataclass(frozen=True)
class QAttack:
    """Move the edges that most lower the modularity that a detector reaches.

    Parameters
    ----------
    share : float, default=0.05
        The share of the edges to rewire.
    target : {"louvain", "leiden", "fastgreedy"}, default="louvain"
        The detector under attack.
    population : int, default=20
        The attacks in a generation, an even number.
    generations : int, default=200
        The length of the search.
    crossover : float, default=0.8
        The chance that two parents swap genes.
    mutation : float, default=0.1
        The chance that a gene is drawn again.

    Examples
    --------
    >>> import silencer
    >>> karate = silencer.load_dataset("karate")
    >>> noisy = QAttack(generations=5).apply(karate, seed=0)
    >>> len(noisy.added), len(noisy.removed)
    (4, 4)
    """

    share: float = 0.05
    target: str = "louvain"
    population: int = 20
    generations: int = 200
    crossover: float = 0.8
    mutation: float = 0.1

    def __post_init__(self) -> None:
        require_choice("noise.target", self.target, TARGETS)
        for name in ("share", "crossover", "mutation"):
            value = getattr(self, name)
            require(0 <= value <= 1, f"noise.{name} must be between 0 and 1, not {value}")
        require(
            self.population >= 2 and self.population % 2 == 0,
            f"noise.population must be an even number from 2 up, not {self.population}",
        )
        require(
            self.generations >= 0, f"noise.generations must be 0 or more, not {self.generations}"
        )

    def apply(self, graph: Graph, seed: int) -> Noisy:
        """Return the `Noisy` copy of `graph` that `seed` gives. The search is cached."""
        A = graph.sparse("qattack")
        budget = round(self.share * A.nnz / 2)
        if not budget:
            return NoNoise().apply(graph, seed)
        runs = self.population * (2 * self.generations + 1)
        require_time(runs * A.nnz / 2 * _SECONDS_PER_EDGE, "qattack", "dice needs far less")
        sides = None if graph.sides is None else graph.sides.tolist()
        key = digest(fingerprint(A), sides, self, seed)
        codes = _cached(key, lambda: self.search(graph, budget, seed))
        return flip(graph, codes, stream(seed, "noise"))

    def search(self, graph: Graph, budget: int, seed: int) -> Array:
        """The codes of the pairs that the best attack flips."""
        # The worker process could not import a subclass from the user's script.
        settings = QAttack(*(getattr(self, field.name) for field in fields(QAttack)))
        bare = Graph(np.arange(graph.n_nodes), graph.sparse("qattack"), sides=graph.sides)
        return run_seeded(seed, _evolve, settings, bare, budget, seed)


def _evolve(attack: QAttack, graph: Graph, budget: int, seed: int) -> Array:
    rng = stream(seed, "qattack")
    space = Rewirings(graph, rng)
    network, weights = to_igraph(space.A)
    mean_weight = space.A.data.mean()

    def modularity(removed: Array, added: Array) -> float:
        attacked, positions = network.copy(), np.searchsorted(space.edges, removed)
        attacked.delete_edges(positions.tolist())
        attacked.add_edges([divmod(code, space.n) for code in added.tolist()])
        # The search gives each new edge the mean weight; `flip` draws the real one.
        changed = weights and [*np.delete(weights, positions), *[mean_weight] * budget]
        return TARGETS[attack.target](attacked, changed)

    def score(genes: Array) -> Array:
        return np.array(list(map(modularity, *space.codes(genes))))

    genes = space.random(attack.population, budget)
    Q = score(genes)
    for _ in range(attack.generations):
        parents = rng.choice(len(Q), len(Q), p=np.exp(-Q) / np.exp(-Q).sum())
        children = space.crossed(genes[:, parents], attack.crossover)
        genes = np.hstack([genes, space.mutated(children, attack.mutation)])
        Q = np.hstack([Q, score(genes[:, len(Q) :])])
        best = np.argsort(Q, kind="stable")[: attack.population]
        # The detector is random, so a low Q may be luck. Each survivor is scored again, and
        # keeps its highest Q.
        genes = genes[:, best]
        Q = np.maximum(Q[best], score(genes))
    return space.codes(genes[:, Q.argmin()]).ravel()


def _cached(description: str, compute: Callable[[], Array]) -> Array:
    root = Path(os.environ.get("SILENCER_CACHE") or pooch.os_cache("silencer"))
    folder = root.expanduser() / "qattack"
    folder.mkdir(parents=True, exist_ok=True)
    implementation = code_hash([__name__]), version("igraph"), np.__version__
    path = folder / f"{digest(description, implementation)}.npy"
    # Parallel jobs wait for the first, and a killed job leaves no half-written file.
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            partial = path.with_suffix(".partial.npy")
            np.save(partial, compute())
            partial.replace(path)
    return np.load(path)

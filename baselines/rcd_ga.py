"""RobustECD-GA (Zhou et al. 2021): a genetic search for the edges to add and remove.

    fitness = |Q| exp(-|k - k′|)

for the k′ communities of the rewired graph, with Q their modularity on the input graph.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from silencer.compute.threads import serial_blas
from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.metrics import modularity
from silencer.core.pairs import contains, pair_codes
from silencer.core.progress import Callback, Progress
from silencer.core.seeds import stream
from silencer.method import Abilities
from silencer.noise.changes import edge_codes
from silencer.results.result import Result

from .rcd import RobustECD, rewired

#: The codes of the added pairs and of the removed pairs.
Chromosome = list[Array]

_CROSSOVER = 0.8
_MUTATION = 0.2
_ELITE = 0.2
_PATIENCE = 50


class Individual(NamedTuple):
    log_fitness: float
    chromosome: Chromosome
    labels: Array


def _count(labels: Array) -> int:
    return int(np.count_nonzero(np.bincount(labels[labels >= 0])))


class Genes:
    """The candidate pairs, which depend on whether `labels` has too many or too few groups."""

    def __init__(self, graph: Graph, labels: Array, k: int, rng: np.random.Generator) -> None:
        self.n, self.rng, self.edges = graph.n_nodes, rng, edge_codes(graph)
        between = labels[self.edges // self.n] != labels[self.edges % self.n]
        self.removable = self.edges[between] if _count(labels) > k else self.edges
        # New edges stay inside these groups.
        groups = labels + 1 if _count(labels) < k else np.zeros_like(labels)
        self.members, self.sizes = np.argsort(groups, kind="stable"), np.bincount(groups)

    def draw(self, kind: int, count: int, held: Array) -> Array:
        """Up to `count` distinct additions (kind 0) or removals (kind 1) that are not `held`."""
        if kind:
            codes = self.removable[~contains(np.sort(held), self.removable)]
            return self.rng.choice(codes, min(count, len(codes)), replace=False)
        pairs = np.square(self.sizes, dtype=np.float64)
        group = self.rng.choice(len(pairs), 2 * count + 32, p=pairs / pairs.sum())
        places = self.rng.integers(self.sizes[group], size=(2, len(group)))
        ends = self.members[(np.cumsum(self.sizes) - self.sizes)[group] + places]
        codes = np.setdiff1d(pair_codes(self.n, *ends)[ends[0] != ends[1]], held)
        return self.rng.permutation(codes[~contains(self.edges, codes)])[:count]

    def random(self, budgets: list[int]) -> Chromosome:
        sizes = self.rng.integers(np.maximum(budgets, 1))
        return [self.draw(kind, size, self.edges[:0]) for kind, size in enumerate(sizes)]

    def crossed(self, mother: Chromosome, father: Chromosome) -> list[Chromosome]:
        """Each parent hands the other a random part of the genes that it alone holds."""
        children: list[Chromosome] = [[], []]
        for sets in zip(mother, father, strict=True):
            shared = np.intersect1d(*sets, assume_unique=True)
            private = (self.rng.permutation(np.setdiff1d(own, shared, True)) for own in sets)
            parts = [np.split(own, [self.rng.integers(max(len(own), 1))]) for own in private]
            for child, own, other in zip(children, parts, parts[::-1], strict=True):
                child.append(np.concatenate([shared, own[1], other[0]]))
        return children

    def mutated(self, chromosome: Chromosome) -> Chromosome:
        sets = []
        for kind, held in enumerate(chromosome):
            new = self.draw(kind, self.rng.binomial(len(held), _MUTATION), held)
            sets.append(np.concatenate([new, self.rng.permutation(held)[len(new) :]]))
        return sets


@dataclass(frozen=True)
class RCDGA(RobustECD):
    """Evolve the rewiring on which a detector finds the best partition.

    Parameters
    ----------
    detector : Method, default=DANMF()
        The method to improve.
    beta_a : float, default=0.16
        The budget of new edges, as a share of the edges.
    search : {"warm_danmf", "louvain", "detector"}, default="warm_danmf"
        What runs on each rewired graph.
    warm_sweeps : int, default=5
        How many sweeps warm_danmf takes from the input graph's fit.
    beta_d : float, default=0.16
        The budget of removed edges, as a share of the edges.
    population : int, default=20
        The rewirings in a generation, an even number.
    generations : int, default=15
        The most generations.

    Examples
    --------
    >>> from silencer import load_dataset
    >>> from silencer.method import run_method
    >>> run_method(RCDGA(generations=2), load_dataset("karate"), k=2, seed=0).n_communities
    2
    """

    beta_d: float = 0.16
    population: int = 20
    generations: int = 15
    label = "rcd_ga"
    abilities = Abilities(needs_k=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 <= self.beta_d <= 1, f"beta_d must be between 0 and 1, not {self.beta_d}")
        require(
            self.population >= 2 and self.population % 2 == 0,
            f"population must be an even number from 2 up, not {self.population}",
        )
        require(self.generations >= 0, f"generations must be 0 or more, not {self.generations}")

    def detect(self, graph: Graph, k: int, seed: int, callback: Callback) -> Result:
        """Return the `Result` for `graph`, as `Method.detect` describes."""
        A = graph.sparse("rcd_ga")
        notes = self.notes | {"search_size": f"{self.population} x {self.generations} generations"}
        with serial_blas():
            best, labels = self.evolve(graph, k, seed, callback)
        if self.search == "louvain":
            return self.detect_on(graph, rewired(A, *best), k, seed, callback, notes)
        return Result(graph.nodes, labels, notes=notes)

    def evolve(
        self, graph: Graph, k: int, seed: int, callback: Callback
    ) -> tuple[Chromosome, Array]:
        """The fittest rewiring, and its communities."""
        A, rng = graph.sparse("rcd_ga"), stream(seed, "rcd_ga")
        plain, partition = self.searcher(graph, k, seed, callback)
        genes = Genes(graph, plain, k, rng)

        def scored(chromosome: Chromosome) -> Individual:
            labels = partition(rewired(A, *chromosome))
            # A node that loses all its edges to the rewiring stays where it was.
            labels = np.where((labels < 0) & (self.search == "warm_danmf"), plain, labels)
            # In logarithms, since exp(-|k - k′|) underflows on a graph of many components.
            fitness = np.log(abs(modularity(A, labels)) + 1e-300) - abs(k - _count(labels))
            return Individual(float(fitness), chromosome, labels)

        def ranked(individuals: Iterable[Individual]) -> list[Individual]:
            return sorted(individuals, key=lambda individual: -individual.log_fitness)

        budgets = [ceil(beta * len(genes.edges)) for beta in (self.beta_a, self.beta_d)]
        parents = ranked(scored(genes.random(budgets)) for _ in range(self.population))
        elite, history = ceil(_ELITE * self.population), []
        for done in range(1, self.generations + 1):
            odds = np.exp([parent.log_fitness - parents[0].log_fitness for parent in parents])
            children = []
            for pair in rng.choice(len(odds), (len(odds) // 2, 2), p=odds / odds.sum()):
                couple = [parents[index].chromosome for index in pair]
                couple = genes.crossed(*couple) if rng.random() < _CROSSOVER else couple
                children += [scored(genes.mutated(child)) for child in couple]
            parents = ranked(parents[:elite] + ranked(children)[:-elite])
            history.append(parents[0].log_fitness)
            callback(Progress("evolving", done, self.generations, {"log_fitness": history[-1]}))
            if len(history) > _PATIENCE and history[-1] == history[-1 - _PATIENCE]:
                break
        return parents[0].chromosome, parents[0].labels

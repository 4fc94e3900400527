"""Choosing the resolution, by coarsening one partition step by step and scoring each step."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, rel_entr

from silencer.auto.louvain import Network, louvain, merge, move
from silencer.core.adjacency import Array

_LOWEST = 0.05


@dataclass(frozen=True, eq=False)
class Rung:
    resolution: float
    labels: Array
    #: The number of equal communities that would be as concentrated, by degree.
    effective: float
    #: Whether the communities hold more weight than chance gives. Singletons do not.
    cohesive: bool
    #: The nats by which the partition shortens a description of the graph.
    saving: float

    def is_far_below(self, best: "Rung") -> bool:
        """Whether the saving is so far past its peak that coarser rungs need not be tried."""
        return best.saving > 0 and self.saving < 0.95 * best.saving - 1000


def saving(network: Network, labels: Array, merged: Network) -> float:
    """The log-likelihood that a degree-corrected planted partition gains over no partition, less
    the cost of writing it down. Each community that is denser than chance has its own density."""
    inside, expected = merged.loops(), np.square(merged.mass)
    inside, expected = inside[inside > expected], expected[inside > expected]
    between = rel_entr(max(1 - inside.sum(), 0), max(1 - expected.sum(), 1e-9))
    # Unequal weights carry the evidence of fewer edges than there are.
    m = 0.5 / np.einsum("i,i", network.weights, network.weights, dtype=np.float64)
    gain = m * (rel_entr(inside, expected).sum() + between)

    sizes = np.bincount(labels[network.mass > 0])
    n, k = sizes.sum(), np.count_nonzero(sizes)
    size_cost = np.log(n) + gammaln(n) - gammaln(k) - gammaln(n - k + 1)
    member_cost = gammaln(n + 1) - gammaln(sizes + 1).sum() - gammaln(k + 1)
    return float(gain - size_cost - member_cost - np.log1p(m * inside).sum() / 2)


def likeliest(network: Network, labels: Array) -> float:
    """The resolution at which modularity is the likelihood of a planted partition like this one:
    the logarithmic mean of the densities inside and between its communities."""
    merged = merge(network, labels.astype(np.uint32))
    expected = min(float(merged.mass @ merged.mass), 1 - 1e-9)
    excess = np.clip(merged.modularity(), 1e-6 * (1 - expected), (1 - 1e-6) * (1 - expected))
    inside, between = 1 + excess / expected, 1 - excess / (1 - expected)
    return float((inside - between) / np.log(inside / between))


def ladder(
    network: Network, k: int | None, step: float, rng: np.random.Generator
) -> Iterator[Rung]:
    """Partitions from fine to coarse, each grown from the one before.

    The resolution falls by about `step`, and faster where the answer is still far off.
    """
    n = np.count_nonzero(network.mass)
    # Near n / (mean degree), even two neighbours would rather stay apart.
    resolution = max(n * n / len(network.indices) / 4, 4.0, k or 0)
    labels, merged = np.arange(len(network.mass)), network
    while resolution > _LOWEST:
        before = len(merged.mass)
        labels = move(network, louvain(merged, resolution, rng)[labels], resolution, rng)
        merged = merge(network, labels)
        effective, saved = 1 / (merged.mass @ merged.mass), saving(network, labels, merged)
        yield Rung(resolution, labels, effective, merged.modularity() > 1e-3, saved)
        if not len(merged.indices):
            return
        short = min(step, 2**0.5)
        if resolution < 4:
            # A few large communities show only briefly, before everything merges.
            resolution /= short
        elif k is None:
            resolution /= step**2 if saved < 0 or len(merged.mass) == before else step
        else:
            resolution /= np.clip(effective / k / 2, short, 4)


def shortest(rungs: Iterator[Rung]) -> Rung:
    """The rung that saves most. If none saves anything, the best that still divides the graph."""
    best = next(rungs)
    for rung in rungs:
        divides = rung.saving > 0 or rung.effective > 1.5
        if not best.cohesive or (divides and rung.saving > best.saving):
            best = rung
        elif rung.is_far_below(best):
            break
    return best


def nearest(rungs: Iterator[Rung], k: int) -> Rung:
    """The rung with k communities in effect, or a better one with k of unequal size."""
    best = next(rungs)
    for rung in rungs:
        nearer = best.effective * rung.effective > k * k and rung.effective > min(k - 0.1, 1.2)
        sizes = np.bincount(rung.labels)
        enough = np.sum(sizes > max(0.02 * len(rung.labels) / k, 1)) >= k
        if not best.cohesive or nearer or (enough and rung.saving > max(best.saving, 0)):
            best = rung
        elif len(sizes) < k or rung.is_far_below(best):
            break
    return best

"""Choosing the resolution, by coarsening one partition step by step and scoring each step."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, rel_entr

from silencer.adjacency import Array
from silencer.auto.louvain import Network, louvain, merge, move

_LOWEST = 0.05


@dataclass(frozen=True, eq=False)
class Rung:
    resolution: float
    labels: Array
    #: Each community's share of the total degree.
    volumes: Array
    modularity: float
    #: The nats by which the partition shortens a description of the graph.
    saving: float

    @property
    def effective(self) -> float:
        """The number of equal communities that would be as concentrated."""
        return float(1 / (self.volumes @ self.volumes))


def saving(network: Network, labels: Array, inside: float) -> float:
    """The log-likelihood that a degree-corrected planted partition gains over no partition, less
    the cost of writing it down. `inside` is the weight within communities."""
    expected = min(np.square(np.bincount(labels, network.mass)).sum(), 1 - 1e-9)
    inside = np.clip(inside, expected, 1)
    # Unequal weights carry the evidence of fewer edges than there are.
    edges = 0.5 / np.einsum("i,i", network.weights, network.weights, dtype=np.float64)
    gain = edges * (rel_entr(inside, expected) + rel_entr(1 - inside, 1 - expected))
    sizes = np.bincount(labels[network.mass > 0])
    n, k = sizes.sum(), np.count_nonzero(sizes)
    members = gammaln(n + 1) - gammaln(sizes + 1).sum() - gammaln(k + 1)
    return float(gain - members - (gammaln(n) - gammaln(k) - gammaln(n - k + 1)) - np.log(n))


def ladder(
    network: Network, k: int | None, step: float, rng: np.random.Generator
) -> Iterator[Rung]:
    """Partitions from fine to coarse, each grown from the one before.

    The resolution falls by about `step`, and faster where the answer is still far off.
    """
    n = np.count_nonzero(network.mass)
    # Above n / (mean degree), two typical neighbours would rather stay apart.
    resolution = max(n * n / len(network.indices) / 4, 4.0, k or 0)
    labels, merged = np.arange(len(network.mass)), network
    count = 0
    while resolution > _LOWEST:
        labels = move(network, louvain(merged, resolution, rng)[labels], resolution, rng)
        merged = merge(network, labels)
        saved = saving(network, labels, merged.inside)
        rung = Rung(resolution, labels, merged.mass, merged.modularity, saved)
        yield rung
        if not len(merged.indices):
            return
        if k is None:
            resolution /= step**2 if rung.saving < 0 or len(rung.volumes) == count else step
        else:
            resolution /= np.clip(rung.effective / k / 2, min(step, 2**0.5), 4)
        count = len(rung.volumes)


def shortest(rungs: Iterator[Rung]) -> Rung:
    """The rung that describes the graph best, among those that really divide it."""
    best = next(rungs)
    for rung in rungs:
        if best.modularity < 1e-3 or (rung.saving > best.saving and rung.effective > 1.5):
            best = rung
        elif best.saving > 0 and rung.saving < 0.95 * best.saving:
            break
    return best


def nearest(rungs: Iterator[Rung], k: int) -> Rung:
    """The rung with k communities in effect, or a better one with k of unequal size."""
    best = next(rungs)
    for rung in rungs:
        nearer = best.effective * rung.effective > k * k and rung.effective > min(k, 1.2) - 1e-3
        enough = np.sum(rung.volumes > 0.1 / k) >= k
        better = enough and rung.saving > max(best.saving, 0)
        if nearer or better or best.modularity < 1e-3:
            best = rung
        elif not enough or rung.saving < 0.95 * best.saving:
            break
    return best

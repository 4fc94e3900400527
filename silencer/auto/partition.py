"""A partition within one run, with the figures by which it is compared to others."""

import numpy as np
from scipy.special import entr

from silencer.auto.holdout import Hidden
from silencer.auto.louvain import first_level
from silencer.auto.massgraph import MassGraph, merge
from silencer.auto.scale import Figures
from silencer.compute.grouping import sizes, totals
from silencer.core.adjacency import Array


class Partition:
    """The `labels` of a graph's nodes, which follow from the `groups` of a network's nodes.

    The groups are numbered from 0 without gaps. The network is the graph's own, or the merged
    one of a `finer` partition.
    """

    def __init__(
        self, network: MassGraph, groups: Array, hidden: Hidden, finer: "Partition | None" = None
    ) -> None:
        self._hidden = hidden
        self._unmerged: Array | None = None
        self._inside: float | None = None
        self._figures: Figures | None = None
        if finer is None:
            self.labels, (self._network, self.surplus) = groups, merge(network, groups)
            self._mass = self._network.mass
        else:
            self.labels, self.surplus = groups.take(finer.labels), finer.surplus
            self._network, self._unmerged = network, groups
            self._mass = totals(groups, network.mass)

    # The rest is computed when first needed. Before Python 3.12, cached_property would let only
    # one thread at a time do that.
    @property
    def merged(self) -> MassGraph:
        """The network whose nodes are the communities."""
        if self._unmerged is not None:
            self._network, self._unmerged = merge(self._network, self._unmerged)[0], None
        return self._network

    @property
    def figures(self) -> Figures:
        if self._figures is None:
            shares = sizes(self.labels) / len(self.labels)
            prediction = self._hidden.prediction(self.labels, shares)
            effective = np.exp(entr(self._mass).sum())
            self._figures = Figures(prediction, float(shares @ shares), len(shares), effective)
        return self._figures

    def quality(self, resolution: float) -> float:
        """The modularity."""
        if self._inside is None:
            self._inside = 1 - self.merged.weight()
        return self._inside - resolution * float(self._mass @ self._mass)

    def joined(self, groups: Array) -> "Partition":
        """With the communities that have the same group as one."""
        return Partition(self.merged, groups, self._hidden, self)

    def grown(self, resolution: float, rng: np.random.Generator) -> "Partition":
        """With whole communities joined where that gains."""
        groups = first_level(self.merged, resolution, rng)
        return self if groups.max() + 1 == len(groups) else self.joined(groups)

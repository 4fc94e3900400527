"""One of several nested partitions of a graph, with the reasons to trust it."""

from dataclasses import dataclass
from enum import Enum

from silencer.core.adjacency import Array


class Doubt(Enum):
    """Why a partition should not be relied on."""

    UNDIVIDED = "undivided"
    CHANCE = "random"
    UNSTABLE = "unstable"
    ATTRIBUTES = "from attributes alone"
    #: Too near a threshold to say either way.
    TENTATIVE = "tentative"


@dataclass(frozen=True, eq=False)
class Level:
    labels: Array
    confidence: Array
    #: Of the modularity whose runs the labels come from.
    resolution: float
    #: How well runs that each hide a tenth of the edges agree, with each other and with the labels:
    #: the lower of the two mean ARIs.
    stability: float
    #: For each community, its mean Jaccard index with its best match in those runs.
    community_stability: Array
    doubt: Doubt | None
    #: How well the graph supports its scale, where the best scale has 1.
    support: float = 1.0

    @property
    def has_structure(self) -> bool | None:
        """None for a tentative verdict."""
        return None if self.doubt is Doubt.TENTATIVE else self.doubt is None

    @property
    def n_communities(self) -> int:
        return int(self.labels.max()) + 1

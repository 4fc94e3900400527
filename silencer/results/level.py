"""One of several nested partitions of a graph, with the reasons to trust it."""

from dataclasses import dataclass
from enum import Enum

from silencer.core.adjacency import Array


class Doubt(Enum):
    """Why a partition should not be relied on."""

    UNDIVIDED = "undivided"
    CHANCE = "random"
    UNSTABLE = "unstable"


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

    @property
    def n_communities(self) -> int:
        return int(self.labels.max()) + 1

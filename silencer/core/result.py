"""What every method returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import coo_array

from silencer.core.adjacency import Array

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Result:
    """Communities, and whatever else the method can say about them.

    `labels` counts from 0; -1 marks a node that nothing connects to a community.
    """

    nodes: Array
    labels: Array
    confidence: Array | None = None
    #: Each edge's probability of being noise: one stored entry per edge, zeros included.
    edge_noise: coo_array | None = None
    #: The estimated share of the edges that are noise.
    noise_share: float | None = None
    #: Whether the communities are stronger than a degree-matched random graph's.
    has_structure: bool | None = None
    #: The method's own figures, which a tracked run logs as metrics.
    measures: Mapping[str, float] = field(default_factory=dict)
    #: What the method chose or approximated, which a tracked run logs as tags.
    notes: Mapping[str, str] = field(default_factory=dict)

    @property
    def n_communities(self) -> int:
        return len(np.unique(self.labels[self.labels >= 0]))

    @cached_property
    def edges(self) -> "pd.DataFrame | None":
        """Columns source, target and noise_probability, the most suspect edge first."""
        if self.edge_noise is None:
            return None
        import pandas as pd

        order = np.argsort(-self.edge_noise.data, kind="stable")
        return pd.DataFrame(
            {
                "source": self.nodes[self.edge_noise.row[order]],
                "target": self.nodes[self.edge_noise.col[order]],
                "noise_probability": self.edge_noise.data[order],
            }
        )

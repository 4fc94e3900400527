"""What every method returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import coo_array

from silencer.core.adjacency import Array
from silencer.core.communities import rank_communities
from silencer.core.errors import InputError
from silencer.core.graph import Graph
from silencer.core.level import Level

if TYPE_CHECKING:
    import pandas as pd

_CENTRAL_NODES = 5


@dataclass(frozen=True, eq=False)
class Result:
    """Communities, and whatever else the method can say about them.

    Parameters
    ----------
    nodes : ndarray of shape (n,)
        The names of the nodes. Every array and table with a row per node has their order.
    labels : ndarray of shape (n,)
        Each node's community, from 0. -1 marks a node that nothing connects to a community.
    confidence : ndarray of shape (n,), optional
        From 0 to 1. It ranks the nodes, and is no probability.

    The other fields are optional too, and are described where they are declared.

    Examples
    --------
    >>> import networkx
    >>> import silencer
    >>> result = silencer.detect(networkx.ring_of_cliques(4, 6))
    >>> result.communities["size"].tolist()
    [6, 6, 6, 6]
    >>> bool((result.levels[result.level] == result.labels).all())
    True
    """

    nodes: Array
    labels: Array
    confidence: Array | None = None
    #: Each edge's probability of being noise: one stored entry per edge, zeros included.
    edge_noise: coo_array | None = None
    #: The estimated share of the edges that are noise.
    noise_share: float | None = None
    #: Whether the labels are stable, and stronger than a degree-matched random graph's.
    has_structure: bool | None = None
    #: The method's own figures, which a tracked run logs as metrics.
    measures: Mapping[str, float] = field(default_factory=dict)
    #: What the method chose or approximated, which a tracked run logs as tags.
    notes: Mapping[str, str] = field(default_factory=dict)
    #: Nested partitions, coarsest first, and the place of the one that `labels` is.
    hierarchy: Sequence[Level] = ()
    level: int = 0
    #: The graph that the method was given. `run_method` sets it.
    graph: Graph | None = field(default=None, repr=False)
    #: How much each kind of evidence raised an edge's log odds of being noise, against a typical
    #: edge, in the order of `edge_noise`'s entries. The kinds are "paths", "degrees",
    #: "communities", "weight" and "attributes".
    edge_drivers: Mapping[str, Array] = field(default_factory=dict)
    #: The cosine of the attributes of each edge's ends, in the same order. NaN where unknown.
    edge_likeness: Array | None = None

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

    @cached_property
    def levels(self) -> "pd.DataFrame":
        """A row per node, and a column per level, numbered from 0 for the coarsest."""
        import pandas as pd

        columns = [level.labels for level in self.hierarchy] or [self.labels]
        index = pd.Index(self.nodes, name="node", tupleize_cols=False)
        return pd.DataFrame(dict(enumerate(columns)), index)

    @cached_property
    def communities(self) -> "pd.DataFrame":
        """A row per community, the largest first.

        `size` is its number of nodes, and `inside` the share of their edge weight that stays in it.
        `stability` is 1 if it stays the same when a tenth of the edges is hidden, and NaN for a
        method that does not measure that. `central` lists the nodes with the most weight inside.
        """
        import pandas as pd

        if self.graph is None:
            raise InputError("this result has no graph; detect and run_method give it one")
        ranked = rank_communities(self.graph.sparse("communities"), np.asarray(self.labels))
        stability: Array | float = np.nan
        if self.hierarchy:
            stability = self.hierarchy[self.level].community_stability[ranked.labels]
        columns = {
            "size": ranked.sizes,
            "inside": ranked.cohesion[: len(ranked)],
            "stability": stability,
            "central": [
                self.nodes[members[:_CENTRAL_NODES]].tolist() for members in ranked.members
            ],
        }
        return pd.DataFrame(columns, pd.Index(ranked.labels, name="community"))

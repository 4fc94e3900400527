"""What every method returns.

Its tables and pictures are made in `io` and `display`, which a method imports when it is called.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from scipy.sparse import coo_array

from silencer.core.adjacency import Array
from silencer.core.errors import InputError
from silencer.core.graph import Graph
from silencer.core.level import Level

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

#: An edge is suspect when it is more likely noise than not.
SUSPECT = 0.5

Data = TypeVar("Data")


@dataclass(frozen=True, eq=False, repr=False)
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
    graph: Graph | None = None
    #: How much each kind of evidence raised an edge's log odds of being noise, against a typical
    #: edge, in the order of `edge_noise`'s entries. The kinds are "paths", "degrees",
    #: "communities", "weight" and "attributes".
    edge_drivers: Mapping[str, Array] = field(default_factory=dict)
    #: The cosine of the attributes of each edge's ends, in the same order. NaN where unknown.
    edge_likeness: Array | None = None

    @property
    def n_communities(self) -> int:
        return len(np.unique(self.labels[self.labels >= 0]))

    def given_graph(self) -> Graph:
        if self.graph is None:
            raise InputError("this result has no graph; detect and run_method give it one")
        return self.graph

    def scored_edges(self) -> coo_array:
        if self.edge_noise is None:
            raise InputError("this method scores no edges; auto and the measurer decoys do")
        return self.edge_noise

    @cached_property
    def edges(self) -> "pd.DataFrame | None":
        """A row per edge, the most suspect first; None if the method scores no edges.

        After `source`, `target` and `noise_probability` come `weight`, `source_degree`,
        `target_degree`, `shared_neighbours`, `between_communities`, `bridge`, `likeness` (with
        attributes) and `reason`. The ends are in the order of `nodes`, so use `annotate` to join
        the rows to a table of your own.
        """
        from silencer.io.results.frames import edge_frame

        return None if self.edge_noise is None else edge_frame(self)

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
        If the graph has attributes, `distinctive` lists those that set the community apart.
        """
        from silencer.io.results.frames import community_frame

        return community_frame(self)

    def to_frame(self) -> "pd.DataFrame":
        """A row per node: `node`, `community`, `confidence`, then `level_0` and so on."""
        from silencer.io.results.frames import node_frame

        return node_frame(self)

    def annotate(self, data: Data, source: Any = None, target: Any = None) -> Data:
        """A copy of your edge table or graph, with the results added.

        Parameters
        ----------
        data : DataFrame of edges, networkx graph or igraph graph
            Its rows, order, directions, columns and ids stay as they are. A new column or attribute
            whose name is taken gets the prefix ``silencer_``.
        source, target : column labels, optional
            The ends of a DataFrame's edges. Without them, the two columns that name the most edges.

        Examples
        --------
        >>> import networkx
        >>> import silencer
        >>> ties = networkx.to_pandas_edgelist(networkx.barbell_graph(6, 0), "to", "from")
        >>> annotated = silencer.detect(ties).annotate(ties)
        >>> annotated.loc[annotated["bridge"], ["to", "from"]].to_numpy().tolist()
        [[5, 6]]
        """
        from silencer.io.results.annotation import annotate

        return annotate(self, data, source, target)

    def cleaned(self, threshold: float = SUSPECT) -> Graph:
        """The graph without the edges whose noise probability is above `threshold`.

        The least suspect of them stay where a connected component would otherwise fall apart.
        """
        from silencer.io.results.cleaning import cleaned

        return cleaned(self, threshold)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the communities and the suspect edges with matplotlib, on `ax` or a new figure."""
        from silencer.display.plot import plot

        return plot(self, ax)

    def to_html(self, path: str | os.PathLike[str], title: str = "the graph") -> None:
        """Write the page to explore, headed "Communities in `title`"."""
        from silencer.display.page.report import write_page

        write_page(self, path, title)

    def __repr__(self) -> str:
        from silencer.display.summary import lines

        return "\n".join(lines(self))

    def _repr_html_(self) -> str:
        from silencer.display.notebook import as_html

        return as_html(self)

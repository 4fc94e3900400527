"""What every method returns.

pandas, matplotlib and numba are slow to import, so each method imports its module when called.
"""

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from scipy.sparse import issparse

from silencer.core.graph import Graph
from silencer.results.findings import SUSPECT, Findings

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from silencer.results.suggestions import Suggestions

Data = TypeVar("Data")


class Result(Findings):
    """Communities, and whatever else the method can say about them.

    Parameters
    ----------
    nodes : ndarray of shape (n,)
        The names of the nodes. Every array and table with a row per node has their order.
    labels : ndarray of shape (n,)
        Each node's community, from 0. -1 marks a node that nothing connects to a community.
    confidence : ndarray of shape (n,), optional
        From 0 to 1. It ranks the nodes, and is no probability.

    The other fields are optional too, and are described in `silencer.results.findings`.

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

    @cached_property
    def edges(self) -> "pd.DataFrame | None":
        """A row per edge, the most suspect first; None if the method scores no edges.

        After `source`, `target` and `noise_probability` come `weight`, `source_degree`,
        `target_degree`, `shared_neighbours`, `between_communities`, `bridge`, `likeness` (with
        attributes) and `reason`. The ends are in the order of `nodes`, so use `annotate` to join
        the rows to a table of your own. A directed graph has a row per arc instead, with its own
        weight, its pair's evidence and a last column `both_ways`.
        """
        from silencer.results.frames import edge_frame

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
        If the nodes have attributes, used or not, `distinctive` lists those that set the community
        apart, and `description` gives the clearest with their counts.
        """
        from silencer.results.frames import community_frame

        return community_frame(self)

    @cached_property
    def memberships(self) -> "pd.DataFrame":
        """A row for each community that a node belongs to, at the level of `labels`.

        The columns are `node`, `community`, `strength` and `primary`, which marks the node's own
        community. It also joins any other into which its edges are too many for chance, suspect
        edges aside. `strength` is the share of its edge weight that goes to the members.

        Examples
        --------
        >>> import networkx
        >>> import silencer
        >>> graph = networkx.ring_of_cliques(6, 8)
        >>> graph.add_edges_from(("both", node) for node in range(16))
        >>> memberships = silencer.detect(graph).memberships
        >>> memberships.loc[~memberships["primary"], "node"].tolist()
        ['both']
        """
        from silencer.results.frames import membership_frame

        return membership_frame(self)

    def missing_edges(self, n: int = 100, node: Any = None) -> "pd.DataFrame":
        """The pairs that most likely lack an edge: `source`, `target`, `score` and `reason`.

        The first call learns what edges look like in this graph, by hiding some. The frame's
        ``attrs["check"]`` says how many of those the suggestions found.

        Parameters
        ----------
        n : int
            The most rows. The likeliest pair comes first.
        node : optional
            The name of a node, which is then the `source` of every row.

        Examples
        --------
        >>> import networkx
        >>> import silencer
        >>> graph = networkx.ring_of_cliques(6, 8)
        >>> graph.remove_edge(2, 3)
        >>> silencer.detect(graph).missing_edges(1)[["source", "target"]].to_numpy().tolist()
        [[2, 3]]
        """
        from silencer.results.frames import pair_frame

        return pair_frame(self, self.suggestions.likeliest(n, node), self.suggestions.verdict())

    def score_pairs(self, pairs: Any) -> "pd.DataFrame":
        """The columns of `missing_edges` for these pairs, in their order.

        Parameters
        ----------
        pairs : list of pairs of names, or DataFrame
            Of a DataFrame, the columns `source` and `target`, or else the first two. A pair that
            is an edge already scores 1 less its noise probability.
        """
        from silencer.results.frames import pair_frame

        return pair_frame(self, self.suggestions.of_pairs(pairs), self.suggestions.verdict())

    @cached_property
    def suggestions(self) -> "Suggestions":
        """What `missing_edges` and `score_pairs` have learned, which is kept for later calls."""
        from silencer.results.suggestions import Suggestions

        return Suggestions(self)

    def to_frame(self) -> "pd.DataFrame":
        """A row per node: `node`, `community`, `confidence`, `level_0` and so on, any `side`.

        Where nodes are scored, `noise_probability` (that the node is false) and `reason` follow.
        """
        from silencer.results.frames import node_frame

        return node_frame(self)

    def annotate(self, data: Data, source: Any = None, target: Any = None) -> Data:
        """A copy of your table, graph or AnnData, with the results added.

        Parameters
        ----------
        data : DataFrame of edges or of features, networkx graph, igraph graph or AnnData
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
        from silencer.results.annotation import annotate

        return annotate(self, data, source, target)

    def cleaned(self, threshold: float = SUSPECT) -> Graph:
        """The graph without the edges whose noise probability is above `threshold`.

        The least suspect of them stay where a connected component would otherwise fall apart. A
        suspect node loses all its edges, and stays as a node without any.
        """
        from silencer.results.cleaning import cleaned

        return cleaned(self, threshold)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the communities and the suspect edges with matplotlib, on `ax` or a new figure."""
        from silencer.results.display.plot import plot

        return plot(self, ax)

    def to_html(self, path: str | os.PathLike[str], title: str = "the graph") -> None:
        """Write the page to explore, headed "Communities in `title`"."""
        from silencer.io.write import write_text
        from silencer.results.display.page.report import render

        graph = self.given_graph()
        write_text([render(graph, self, title, graph.summary, "", self.suggestions)], path)

    def __repr__(self) -> str:
        from silencer.results.display.summary import lines

        checked = self.suggestions.verdict() if "suggestions" in vars(self) else []
        return "\n".join(lines(self) + checked)

    def _repr_html_(self) -> str:
        from silencer.results.display.notebook import as_html

        has_table = self.graph is not None and issparse(self.graph.adjacency)
        return as_html(self, self.communities if has_table else None)

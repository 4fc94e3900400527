"""The graph without its suspect edges."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph, from_edges
from silencer.core.pairs import pair_codes
from silencer.core.wording import counted
from silencer.results.columns import EdgeTable, at_suspect_nodes
from silencer.results.findings import SUSPECT, Findings


def cleaned(result: Findings, threshold: float = SUSPECT) -> Graph:
    require(0 <= threshold <= 1, f"the threshold must be from 0 to 1, not {threshold}")
    graph, noise = result.given_graph(), result.scored_edges()
    edges = EdgeTable(noise.row, noise.col, {"noise_probability": noise.data}, [])
    gone = dropped(result, edges, threshold)
    A = graph.sparse("cleaning")
    A = A - A * from_edges(graph.n_nodes, noise.row[gone], noise.col[gone])
    needed = int(((noise.data > threshold) & ~gone).sum())
    summary = (
        f"{counted(graph.n_nodes, 'node')}, {counted(A.nnz // 2, 'edge')}; "
        f"dropped {counted(int(gone.sum()), 'suspect edge')}"
        + f"; kept {needed:,} without which a component would fall apart"
        * bool(needed)
    )
    return replace(graph, adjacency=A, summary=summary)


def dropped(result: Findings, edges: EdgeTable, threshold: float = SUSPECT) -> Array:
    """Which edges cleaning drops, whatever their order.

    Without the suspects the graph falls into pieces. A minimum spanning forest of the pieces
    joins them again with the fewest suspect edges, and among those the least suspect. The edges of
    a suspect node never serve for that.
    """
    sources, targets, noise = edges.sources, edges.targets, edges.columns["noise_probability"]
    n, at_suspects = len(result.nodes), at_suspect_nodes(result, edges, threshold)
    gone = (noise > threshold) | at_suspects
    sound = csr_array((np.ones((~gone).sum()), (sources[~gone], targets[~gone])), (n, n))
    count, piece = connected_components(sound, directed=False)

    joining = np.flatnonzero((piece[sources] != piece[targets]) & ~at_suspects)
    ties = pair_codes(n, sources[joining], targets[joining])
    joining = joining[np.lexsort((ties, noise[joining]))]
    pairs = pair_codes(count, piece[sources[joining]], piece[targets[joining]])
    pairs, first = np.unique(pairs, return_index=True)
    # Each link weighs its rank in `joining`, from 1, so the forest's weights identify its edges.
    ends = tuple(end.astype(np.int32) for end in np.divmod(pairs, count))
    forest = minimum_spanning_tree(csr_array((first + 1.0, ends), (count, count)))
    gone[joining[forest.data.astype(np.int64) - 1]] = False
    return gone

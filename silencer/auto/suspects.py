"""Taking the suspect nodes out of a graph, and putting them back into its result.

Weakening their edges is not enough. They would still join components, count in the stability, and
make paths between the nodes whose edges are measured.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import coo_array, csr_array

from silencer.auto.labels import components, level_by_size
from silencer.compute.grouping import a_member, community_totals
from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.core.progress import Progress
from silencer.measurer.evidence import at_ends
from silencer.measurer.nodes import are_worth_removing
from silencer.results.result import Result


@dataclass(frozen=True, eq=False)
class Removal:
    graph: Graph
    #: The graph with the same nodes, and without the suspects' edges.
    rest: Graph
    #: For each edge: its ends, what the function `at_ends` gives, and whether it stays.
    ends: tuple[Array, Array]
    at_ends: Array
    kept: Array

    @classmethod
    def of(cls, graph: Graph, node_noise: Array) -> "Removal | None":
        """None if there is so little to take out that silencing it will do."""
        A = graph.sparse("auto")
        if not are_worth_removing(A, node_noise):
            return None
        i, j, weights = edge_list(A)
        noise = at_ends(node_noise, i, j)
        # A component that would lose every edge stays, so that its nodes get a community.
        component, kept = components(A)[i], noise == 0
        kept |= community_totals(component, kept) == 0
        rest = replace(graph, adjacency=from_edges(graph.n_nodes, i[kept], j[kept], weights[kept]))
        return cls(graph, rest, (i, j), noise, kept)

    def progress(self, step: Progress) -> Progress:
        """A step of the work on the rest, as one on the whole graph."""
        share, metrics = float(self.kept.mean()), dict(step.metrics)
        if "noise_estimate" in metrics:
            metrics["noise_estimate"] *= share
            metrics["noise_estimate"] += float(np.mean(self.at_ends * ~self.kept))
        if "mean_weight" in metrics:
            metrics["mean_weight"] *= share
        if (of_rest := step.silenced) is None:
            return replace(step, metrics=metrics)

        def silenced() -> csr_array:
            gone = from_edges(self.graph.n_nodes, *(ends[~self.kept] for ends in self.ends))
            return of_rest() + gone.astype(np.float32)

        return replace(step, metrics=metrics, silenced=silenced)

    def put_back(self, result: Result) -> Result:
        """The result of the rest, for the whole graph."""
        anchors = _anchors(self.graph.sparse("auto"), result.hierarchy[-1].labels)
        levels = [
            level_by_size(replace(level, labels=level.labels[anchors]))
            for level in result.hierarchy
        ]
        probability = np.maximum(self._spread(result.scored_edges().data), self.at_ends)
        drivers = {kind: self._spread(values) for kind, values in result.edge_drivers.items()}
        return replace(
            result,
            labels=levels[result.level].labels,
            hierarchy=levels,
            edge_noise=coo_array((probability, self.ends), (self.graph.n_nodes,) * 2),
            edge_drivers=drivers,
            noise_share=float(probability.mean()),
        )

    def _spread(self, values: Array) -> Array:
        """The values of the kept edges, and 0 for the others."""
        spread = np.zeros(len(self.kept), values.dtype)
        spread[self.kept] = values
        return spread


def _anchors(A: csr_array, labels: Array) -> Array:
    """For each node without a label, one in the community to which it has the most weight.

    Any other node is its own anchor. Levels still nest if a node follows its anchor in all.
    """
    anchors, labels = np.arange(len(labels)), labels.copy()
    member = a_member(labels + 1)[1:]
    while True:
        waiting = np.flatnonzero(labels < 0)
        edges = A[waiting].tocoo()
        placed = labels[edges.col] >= 0
        if not placed.any():
            return anchors
        places = edges.row[placed], labels[edges.col[placed]]
        weights = csr_array((edges.data[placed], places), (len(waiting), len(member)))
        reached = np.diff(weights.indptr) > 0
        labels[waiting[reached]] = found = weights[reached].argmax(axis=1)
        anchors[waiting[reached]] = member[found]

"""The fields of a result. Every table, file and picture is worked out from these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import coo_array, csr_array

from silencer.core.adjacency import Array
from silencer.core.errors import InputError
from silencer.core.graph import Graph
from silencer.core.links import LinkPredictor
from silencer.results.level import Level

#: An edge or a node is suspect when it is more likely noise than not.
SUSPECT = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """What a method found. `Result` adds the methods that users call."""

    nodes: Array
    labels: Array
    confidence: Array | None = None
    #: Each edge's probability of being noise: one stored entry per linked pair, zeros included.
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
    #: edge, in the order of `edge_noise`'s entries. A reason gives the facts behind "paths",
    #: "degrees", "communities", "weight", "direction", "attributes" and "ring", and names others.
    edge_drivers: Mapping[str, Array] = field(default_factory=dict)
    #: The cosine of the attributes of each edge's ends, in the same order. NaN where unknown.
    edge_likeness: Array | None = None
    #: Overlapping communities of the method's own: the strength of each node's membership in each.
    #: Column c is the community with the label c.
    cover: csr_array | None = None
    #: The method's own way to suggest missing edges. Without it, one is learned when asked for.
    link_predictor: LinkPredictor | None = None
    #: The seed of the run, for what is worked out later. `run_method` sets it.
    seed: int = 0
    #: Each node's probability of being false, such as a spam account's.
    node_noise: Array | None = None
    #: How much a node's "attributes", "weight" and "direction" raised its log odds of that.
    node_drivers: Mapping[str, Array] = field(default_factory=dict)

    @property
    def n_communities(self) -> int:
        return len(np.unique(self.labels[self.labels >= 0]))

    def given_graph(self) -> Graph:
        if self.graph is None:
            raise InputError("this result has no graph; detect and run_method give it one")
        return self.graph

    def scored_nodes(self) -> Array:
        if self.node_noise is None:
            raise InputError("this method scores no nodes; auto and the measurer decoys do")
        return self.node_noise

    def scored_edges(self) -> coo_array:
        if self.edge_noise is None:
            raise InputError("this method scores no edges; auto and the measurer decoys do")
        return self.edge_noise

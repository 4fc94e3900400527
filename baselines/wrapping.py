"""What the rivals that enhance a graph and then run a detector on it have in common."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from silencer.core.adjacency import Adjacency
from silencer.core.graph import Graph
from silencer.core.progress import Callback
from silencer.method import Abilities, Method, abilities_of, run_method
from silencer.results.result import Result

from .danmf import DANMF


@dataclass(frozen=True)
class Wrapper:
    detector: Method = field(default_factory=DANMF)

    @property
    def abilities(self) -> Abilities:
        return Abilities(needs_k=abilities_of(self.detector).needs_k)

    def detect_on(
        self,
        graph: Graph,
        enhanced: Adjacency,
        k: int | None,
        seed: int,
        callback: Callback,
        notes: Mapping[str, str],
    ) -> Result:
        found = run_method(self.detector, Graph(graph.nodes, enhanced), k, seed, callback)
        # Whatever the detector says of edges is about the enhanced graph, and is left behind.
        return replace(found, edge_noise=None, noise_share=None, notes={**found.notes, **notes})

"""DANMF (Ye, Chen and Zheng 2018), Eq. 2: the deep model with W = 1."""

from dataclasses import dataclass, field

from silencer.core.graph import Graph
from silencer.core.protocol import Callback
from silencer.core.result import Result
from silencer.paper.loop import Silencing
from silencer.paper.models import DeepNMF


@dataclass(frozen=True)
class DANMF:
    model: DeepNMF = field(default_factory=DeepNMF)

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        return Silencing(self.model, scheduler=None).detect(graph, k, seed, callback)

"""DANMF (Ye, Chen and Zheng 2018), Eq. 2: the deep model with W = 1."""

from dataclasses import dataclass, field

from silencer.core.graph import Graph
from silencer.core.progress import Callback
from silencer.method import Abilities
from silencer.paper.loop import Silencing
from silencer.paper.models import DeepNMF
from silencer.results.result import Result


@dataclass(frozen=True)
class DANMF:
    """Deep NMF with a decoder, an encoder and a graph term.

    Parameters
    ----------
    model : DeepNMF, optional
        The layers, λ and training.

    Examples
    --------
    >>> from silencer import load_dataset
    >>> from silencer.method import run_method
    >>> run_method(DANMF(), load_dataset("karate"), k=2, seed=0).n_communities
    2
    """

    model: DeepNMF = field(default_factory=DeepNMF)
    abilities = Abilities(needs_k=True, takes_mixed_noise=True)

    def detect(self, graph: Graph, k: int, seed: int, callback: Callback) -> Result:
        """Return the `Result` for `graph`, as `Method.detect` describes."""
        return Silencing(self.model, scheduler=None).detect(graph, k, seed, callback)

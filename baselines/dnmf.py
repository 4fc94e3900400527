"""DNMF: DANMF without the encoder, which is the deep model with W = 0."""

from dataclasses import dataclass, field

from silencer.core.graph import Graph
from silencer.core.progress import Callback
from silencer.method import Abilities
from silencer.paper.loop import train
from silencer.paper.models import DeepNMF
from silencer.results.result import Result


@dataclass(frozen=True)
class DNMF:
    """Deep NMF with a decoder and a graph term.

    Parameters
    ----------
    model : DeepNMF, optional
        The layers, λ and training.

    Examples
    --------
    >>> from silencer import load_dataset
    >>> from silencer.method import run_method
    >>> run_method(DNMF(), load_dataset("karate"), k=2, seed=0).n_communities
    2
    """

    model: DeepNMF = field(default_factory=DeepNMF)
    abilities = Abilities(needs_k=True, takes_mixed_noise=True)

    def detect(self, graph: Graph, k: int, seed: int, callback: Callback) -> Result:
        """Return the `Result` for `graph`, as `Method.detect` describes."""
        factors = self.model.start(graph.adjacency, k, seed, callback)
        factors.W[:] = 0
        return train(graph, factors, None, self.model, callback)

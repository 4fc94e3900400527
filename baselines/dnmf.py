"""DNMF: DANMF without the encoder, which is the deep model with W = 0."""

from dataclasses import dataclass, field

from silencer.core.adjacency import Adjacency
from silencer.core.progress import Callback
from silencer.paper.loop import Factorisation
from silencer.paper.models import BaseModel, DeepNMF


@dataclass(frozen=True)
class DNMF(Factorisation):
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

    def start(self, A: Adjacency, k: int, seed: int, callback: Callback) -> BaseModel:
        factors = self.model.start(A, k, seed, callback)
        factors.W[:] = 0
        return factors

"""DANMF (Ye, Chen and Zheng 2018), Eq. 2: the deep model with W = 1."""

from dataclasses import dataclass, field

from silencer.paper.loop import Factorisation
from silencer.paper.models import DeepNMF


@dataclass(frozen=True)
class DANMF(Factorisation):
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

"""Plain NMF, Eq. 1: the shallow model with no weights and no graph term."""

from dataclasses import asdict, dataclass, field

from silencer.core.adjacency import Adjacency
from silencer.core.progress import Callback
from silencer.paper.loop import Factorisation
from silencer.paper.models import BaseModel, ShallowNMF, Training


@dataclass(frozen=True)
class NMF(Factorisation):
    """Minimise ‖A - UV‖².

    Parameters
    ----------
    model : Training, optional
        The start, the iterations and the read-out.

    Examples
    --------
    >>> from silencer import load_dataset
    >>> from silencer.method import run_method
    >>> run_method(NMF(), load_dataset("karate"), k=2, seed=0).n_communities
    2
    """

    model: Training = field(default_factory=Training)

    def start(self, A: Adjacency, k: int, seed: int, callback: Callback) -> BaseModel:
        return ShallowNMF(**asdict(self.model), lam=0.0).start(A, k, seed, callback)

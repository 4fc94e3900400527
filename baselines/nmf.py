"""Plain NMF, Eq. 1: the shallow model with no weights and no graph term."""

from dataclasses import asdict, dataclass, field

from silencer.core.graph import Graph
from silencer.core.progress import Callback
from silencer.method import Abilities
from silencer.paper.loop import Silencing
from silencer.paper.models import ShallowNMF, Training
from silencer.results.result import Result


@dataclass(frozen=True)
class NMF:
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
    abilities = Abilities(needs_k=True, takes_mixed_noise=True)

    def detect(self, graph: Graph, k: int, seed: int, callback: Callback) -> Result:
        """Return the `Result` for `graph`, as `Method.detect` describes."""
        model = ShallowNMF(**asdict(self.model), lam=0.0)
        return Silencing(model, scheduler=None).detect(graph, k, seed, callback)

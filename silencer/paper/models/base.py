"""What the silencing loop needs from a base model."""

from typing import Protocol

from scipy.sparse import csr_array

from silencer.core.adjacency import Adjacency, Array
from silencer.core.progress import Callback
from silencer.paper.models.convergence import Convergence


class BaseModel(Protocol):
    """The factors of a fit in progress. W starts at 1 everywhere."""

    A: Adjacency
    #: The number of entries of W.
    n_pixels: int

    def first_gamma(self) -> float: ...

    def pixel_loss(self, above: float) -> Array:
        """The losses of some pixels, among them all whose loss is at least `above`."""

    def weigh(self, weights: Array) -> None:
        """Set W at the pixels of the last `pixel_loss`, and to 1 elsewhere."""

    def weights(self) -> Array | csr_array:
        """W, as the estimator shows it."""

    def silenced(self) -> csr_array:
        """1 - W, with a column per node."""

    def step(self) -> None:
        """Update every factor once under the current W."""

    def loss_terms(self) -> dict[str, float]:
        """The parts of the objective under the current W, without the scheduler's f."""

    def memberships(self) -> Array:
        """A row per node and a column per community."""

    def errors(self) -> dict[str, float]:
        """The unweighted reconstruction errors of the paper's Table III."""


class Model(Protocol):
    """The settings of a base model. One of your own subclasses `Training` and adds `start`."""

    @property
    def rounds(self) -> int: ...

    @property
    def sweeps(self) -> int: ...

    def convergence(self) -> Convergence: ...

    def start(self, A: Adjacency, k: int, seed: int, callback: Callback) -> BaseModel:
        """Pre-trained factors for `k` communities."""

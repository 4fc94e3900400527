"""Training schedulers: from pixel-level losses to the weights W."""

from dataclasses import dataclass
from math import inf

import numpy as np

from silencer.core.adjacency import Array
from silencer.core.errors import require

# Far past the age at which the weights stop changing, and short of float32 overflow in gamma².
_OLDEST = 1e15


@dataclass(frozen=True)
class Scheduler:
    """The age gamma grows by the factor `eta` each round, which lets harder pixels in."""

    eta: float = 1.5

    def __post_init__(self) -> None:
        require(1 <= self.eta < inf, f"eta must be at least 1, not {self.eta}")

    def older(self, gamma: float) -> float:
        return min(gamma * self.eta, _OLDEST)

    def easy_loss(self, gamma: float) -> float:
        """The loss below which a pixel keeps the weight 1."""
        raise NotImplementedError

    def weights(self, loss: Array, gamma: float) -> Array:
        """The w in [0, 1] that minimises ``w * loss + f(w, gamma)``."""
        raise NotImplementedError

    def penalty(self, weights: Array, gamma: float) -> float:
        """The sum of ``f(w, gamma) - f(1, gamma)``, to which pixels of weight 1 add nothing."""
        raise NotImplementedError


class Soft(Scheduler):
    """f = 1 / (w + 1 / gamma), Eq. 4. Eq. 5 is used with the square that the paper omits."""

    def easy_loss(self, gamma: float) -> float:
        return (gamma / (gamma + 1)) ** 2

    def weights(self, loss: Array, gamma: float) -> Array:
        with np.errstate(divide="ignore"):
            return np.clip(1 / np.sqrt(loss) - 1 / gamma, 0, 1)

    def penalty(self, weights: Array, gamma: float) -> float:
        return float(np.sum(1 / (weights.astype(np.float64) + 1 / gamma) - 1 / (1 + 1 / gamma)))


class Hard(Scheduler):
    """f = gamma² (1 - w)."""

    def easy_loss(self, gamma: float) -> float:
        return gamma**2

    def weights(self, loss: Array, gamma: float) -> Array:
        return (loss < gamma**2).astype(loss.dtype)

    def penalty(self, weights: Array, gamma: float) -> float:
        return gamma**2 * float(np.sum(1 - weights, dtype=np.float64))


SCHEDULERS: dict[str, type[Scheduler] | None] = {"soft": Soft, "hard": Hard, "none": None}

"""When a stage of a fit has stopped improving."""

from dataclasses import dataclass
from math import inf


@dataclass
class Convergence:
    """Watches a loss until a step changes it by less than the share `tol` of itself."""

    tol: float
    #: Take the share of the first loss while that is larger. A loss on its way to zero, as on a
    #: star, would otherwise never settle. It suits only a start that is close to a fit.
    close_start: bool = False
    _first: float | None = None
    _previous: float = inf

    def reached(self, loss: float) -> bool:
        if self._first is None:
            self._first = abs(loss) if self.close_start else 0.0
        change, self._previous = abs(self._previous - loss), loss
        return change < self.tol * max(abs(loss), self._first)

    def restart(self) -> None:
        """The objective has changed, so the next loss cannot be compared with the last."""
        self._previous = inf

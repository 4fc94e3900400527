"""What a method tells its caller while it runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from scipy.sparse import csr_array


@dataclass(frozen=True)
class Progress:
    """One step of a fit, which a method hands to its callback.

    Parameters
    ----------
    stage : str
        What the method is doing, as a progress bar shows it.
    done, total : int
        The steps of this stage so far, and at most.
    metrics : mapping of str to float, optional
        Each key is a series that grows by one value.
    silenced : callable, optional
        Builds the current 1 - W as a sparse array. Only a listener that wants it pays for it.

    Examples
    --------
    >>> import silencer
    >>> karate = silencer.load_dataset("karate")
    >>> steps = []
    >>> _ = silencer.Silencer(rounds=2, sweeps=5, tol=0).fit(karate, callback=steps.append)
    >>> steps[-1].stage, steps[-1].done, steps[-1].total
    ('fine-tuning', 10, 10)
    """

    stage: str
    done: int
    total: int
    metrics: Mapping[str, float] = field(default_factory=dict)
    silenced: Callable[[], csr_array] | None = None


Callback = Callable[[Progress], None]


def ignore(progress: Progress) -> None:
    """The callback of a fit that nobody watches."""

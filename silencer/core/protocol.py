"""The protocol that every method meets, ours or a rival's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Protocol

from scipy.sparse import csr_array

from silencer.core.adjacency import degrees
from silencer.core.errors import InputError, require
from silencer.core.graph import Graph
from silencer.core.result import Result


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


class Method(Protocol):
    """A community detector. Its constructor's arguments are its settings."""

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        """Find the communities of a graph. `silencer.method.run_method` calls this with checks.

        Parameters
        ----------
        graph : Graph
            The graph, without its truth.
        k : int or None
            The number of communities, or None for the method to choose it.
        seed : int
            The only source of randomness.
        callback : callable
            Takes a `Progress` after each step.

        Returns
        -------
        Result
            A label for each node, and whatever else the method can say.
        """


def check_task(graph: Graph, k: int | None) -> None:
    """Refuse a graph and a number of communities that no method can serve."""
    require(degrees(graph.adjacency).any(), "the graph has no edges")
    require(
        k is None or (isinstance(k, Integral) and 1 <= k <= graph.n_nodes),
        f"k must be a whole number from 1 to the {graph.n_nodes} nodes of the graph, not {k}",
    )


def need_k(k: int | None, user: str) -> int:
    if k is None:
        raise InputError(f"{user} needs k, the number of communities; auto and leiden choose it")
    return k

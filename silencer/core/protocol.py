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
    """One step of a fit. Each key of `metrics` is a series that grows by one value."""

    stage: str
    done: int
    total: int
    metrics: Mapping[str, float] = field(default_factory=dict)
    #: Builds the current 1 - W. Only a listener that wants it pays for it.
    silenced: Callable[[], csr_array] | None = None


Callback = Callable[[Progress], None]


def ignore(progress: Progress) -> None:
    """The callback of a fit that nobody watches."""


class Method(Protocol):
    """A community detector. Its constructor's arguments are its settings."""

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result: ...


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

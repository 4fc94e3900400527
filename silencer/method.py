"""The protocol that every method meets, ours or a rival's, and running one on a graph."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Protocol

from silencer.core.adjacency import degrees
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.progress import Callback, ignore
from silencer.results.checks import checked
from silencer.results.result import Result


@dataclass(frozen=True, kw_only=True)
class Abilities:
    """What a method needs and can do. A method declares it as its attribute `abilities`."""

    #: It cannot choose the number of communities.
    needs_k: bool = False
    #: It uses node attributes if it is given them; it cannot do without.
    takes_attributes: bool = False
    needs_attributes: bool = False
    #: Its results have `edge_noise`.
    scores_edges: bool = False
    #: Its results have a `hierarchy`, and its setting `level` chooses from that.
    has_levels: bool = False
    #: It works on the dense operator that mixed noise leaves in place of a sparse adjacency.
    takes_mixed_noise: bool = False


# A method that declares nothing is offered everything, and may refuse by itself.
_UNDECLARED = Abilities(takes_attributes=True, takes_mixed_noise=True)


class Method(Protocol):
    """A community detector. Its constructor's arguments are its settings.

    It may have `abilities`, and a `label` by which messages call it in place of its class's name.
    """

    def detect(self, graph: Graph, k: Any, seed: int, callback: Callback) -> Result:
        """Find the communities of a graph. `run_method` calls this with checks.

        Parameters
        ----------
        graph : Graph
            The graph, without its truth.
        k : int or None
            The number of communities, or None for the method to choose it, unless it `needs_k`.
        seed : int
            The only source of randomness.
        callback : callable
            Takes a `Progress` after each step.

        Returns
        -------
        Result
            A label for each node, and whatever else the method can say.
        """


def abilities_of(method: Method) -> Abilities:
    declared = getattr(method, "abilities", _UNDECLARED)
    require(
        isinstance(declared, Abilities),
        f"the abilities of {name_of(method)} must be a silencer.method.Abilities",
    )
    return replace(declared, takes_attributes=True) if declared.needs_attributes else declared


def name_of(part: object) -> str:
    return getattr(part, "label", type(part).__name__.lower())


def check_task(graph: Graph, k: int | None) -> None:
    """Refuse a graph and a number of communities that no method can serve."""
    require(degrees(graph.adjacency).any(), "the graph has no edges")
    require(
        k is None or (isinstance(k, Integral) and 1 <= k <= graph.n_nodes),
        f"k must be a whole number from 1 to the {graph.n_nodes} nodes of the graph, not {k}",
    )


def run_method(
    method: Method,
    graph: Graph,
    k: int | None,
    seed: int,
    callback: Callback = ignore,
    attributes: bool = False,
) -> Result:
    """Run `method` without showing it the truth, and check what it returns.

    The method and the result get the graph's attributes only if `attributes` is true.
    """
    check_task(graph, k)
    can, name = abilities_of(method), name_of(method)
    require(not attributes or graph.attributes is not None, "the graph has no node attributes")
    require(attributes or not can.needs_attributes, f"{name} needs node attributes")
    if not can.takes_mixed_noise:
        graph.sparse(name)
    require(
        k is not None or not can.needs_k,
        f"{name} needs k, the number of communities; give it, or let auto choose it",
    )
    if not attributes:
        graph = replace(graph, attributes=None, attribute_names=None)
    shown = replace(
        graph, truth=None, cover=None, false_edges=None, summary="", node_data={}, edge_data=None
    )
    return replace(checked(method.detect(shown, k, seed, callback), graph, name), seed=seed)

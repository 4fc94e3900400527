"""Running any method, ours or a rival's, on a graph."""

from dataclasses import replace

import numpy as np

from silencer.core.errors import FitError, require
from silencer.core.graph import Graph
from silencer.core.protocol import Callback, Method, check_task, ignore
from silencer.core.result import Result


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
    require(not attributes or graph.attributes is not None, "the graph has no node attributes")
    if not attributes:
        graph = replace(graph, attributes=None, attribute_names=None)
    shown = replace(graph, truth=None, summary="", node_data={}, edge_data=None)
    result = method.detect(shown, k, seed, callback)
    labels = np.asarray(result.labels)
    if labels.shape != (graph.n_nodes,) or labels.dtype.kind not in "iu":
        raise FitError(f"{type(method).__name__} did not give one whole-number label per node")
    if result.confidence is not None and not np.isfinite(result.confidence).all():
        raise FitError(f"{type(method).__name__} gave confidences that are not finite")
    return replace(result, graph=graph)

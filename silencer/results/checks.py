"""Bringing what a method returns into the form that `Findings` describes, or saying why not."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array, issparse

from silencer.core.adjacency import Array
from silencer.core.errors import FitError
from silencer.core.graph import Graph, edge_list
from silencer.core.pairs import pair_codes
from silencer.results.level import Level
from silencer.results.result import Result


def checked(result: Any, graph: Graph, method: str) -> Result:
    """`result` with its graph, and with arrays of the right kinds. Errors name the `method`."""

    def expect(condition: object, wanted: str) -> None:
        if not condition:
            raise FitError(f"{method} did not give {wanted}")

    def array(values: Any, length: int, wanted: str, kinds: str = "biuf") -> Array:
        try:
            values = np.asarray(values)
        except ValueError:  # rows of unequal lengths
            values = np.asarray(None)
        expect(values.shape == (length,) and values.dtype.kind in kinds, wanted)
        return values

    expect(isinstance(result, Result), f"a silencer.Result, but {type(result).__name__}")
    n, found = graph.n_nodes, {}
    if result.nodes is not graph.nodes and np.iterable(result.nodes):
        theirs, ours = list(result.nodes), list(graph.nodes)
        expect(theirs == ours or set(theirs) != set(ours), "the nodes in the graph's order")
    found["labels"] = array(result.labels, n, "one whole-number label per node", "iu")
    if result.confidence is not None:
        found["confidence"] = array(result.confidence, n, "one confidence per node")
        expect(np.isfinite(found["confidence"]).all(), "confidences that are finite")
    for name in "measures", "notes", "edge_drivers", "node_drivers":
        expect(isinstance(getattr(result, name), Mapping), f"a dict as {name}")
    share, levels = result.noise_share, result.hierarchy
    is_share = isinstance(share, Real) and 0 <= float(share) <= 1
    expect(share is None or is_share, "a noise_share from 0 to 1")
    expect(
        isinstance(levels, list | tuple) and all(isinstance(level, Level) for level in levels),
        "a list of silencer.results.level.Level as hierarchy",
    )
    expect(result.level in range(len(levels) or 1), "a level that is in its hierarchy")

    predictor = result.link_predictor
    can_predict = hasattr(predictor, "score") and hasattr(predictor, "likeliest")
    expect(predictor is None or can_predict, "a link_predictor with score() and likeliest()")

    scored: dict[str, Any] = {}
    if (cover := result.cover) is not None:
        wanted = "a matrix of nodes by communities, without negative entries, as cover"
        expect(getattr(cover, "shape", ())[:-1] == (n,), wanted)
        expect((cover if issparse(cover) else np.asarray(cover)).dtype.kind in "biuf", wanted)
        cover = scored["cover"] = csr_array(cover, dtype=np.float64, copy=True)
        cover.sum_duplicates()
        cover.eliminate_zeros()
        expect((np.isfinite(cover.data) & (cover.data > 0)).all(), wanted)
    if result.node_noise is not None:
        wanted = "one probability per node as node_noise"
        scored["node_noise"] = p = array(result.node_noise, n, wanted).astype(np.float64)
        expect(((p >= 0) & (p <= 1)).all(), wanted)
        scored["node_drivers"] = {
            str(kind): array(values, n, f"one number per node as the driver {kind!r}")
            for kind, values in result.node_drivers.items()
        }
    if (noise := result.edge_noise) is not None:
        sources, targets, _ = edge_list(graph.sparse("edge_noise"))
        m, wanted = len(sources), "one probability per edge as edge_noise"
        if getattr(noise, "shape", None) == (n, n):
            sources, targets, noise = _entries(noise, sources, targets)
        noise = array(noise, m, wanted).astype(np.float64, copy=False)
        expect(((noise >= 0) & (noise <= 1)).all(), wanted)
        scored["edge_noise"] = coo_array((noise, (sources, targets)), (n, n))
        scored["edge_drivers"] = {
            str(kind): array(values, m, f"one number per edge as the driver {kind!r}")
            for kind, values in result.edge_drivers.items()
        }
        if (likeness := result.edge_likeness) is not None:
            scored["edge_likeness"] = array(likeness, m, "one number per edge as edge_likeness")
    return replace(result, **found, **scored, nodes=graph.nodes, graph=graph)


def _entries(matrix: Any, sources: Array, targets: Array) -> tuple[Array, Array, Array]:
    """The edges' ends and their entries in either half of a matrix.

    A COO array with one entry per edge keeps its order, which the drivers share.
    """
    if issparse(matrix) and matrix.format == "coo":
        n, (rows, columns) = matrix.shape[0], matrix.coords
        same = np.array_equal(rows, sources) and np.array_equal(columns, targets)
        if same or np.array_equal(
            np.sort(pair_codes(n, rows, columns)), pair_codes(n, sources, targets)
        ):
            return rows, columns, matrix.data
    matrix = csr_array(matrix) if issparse(matrix) else np.asarray(matrix)
    return sources, targets, np.maximum(matrix[sources, targets], matrix[targets, sources])

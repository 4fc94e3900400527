"""A copy of the user's table, graph or AnnData, with a result added."""

import logging
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.wording import counted
from silencer.io.annotated_data import cell_names
from silencer.io.libraries import is_a
from silencer.results.cleaning import dropped
from silencer.results.columns import EdgeTable, edge_table, free_name, node_table
from silencer.results.findings import SUSPECT, Findings
from silencer.results.matching import Finder

# The rows on which a table's columns are tried as the ends of the edges.
_SAMPLE_ROWS = 1000

log = logging.getLogger("silencer")


def annotate(result: Findings, data: Any, source: Any = None, target: Any = None) -> Any:
    require((source is None) == (target is None), "source and target go together")
    if isinstance(data, pd.DataFrame):
        return _table(result, data, source, target)
    require(source is None, "source and target apply to a DataFrame only")
    for library, annotated in ("networkx", _networkx), ("igraph", _igraph):
        if is_a(data, library, "Graph"):
            return annotated(result, data)
    if is_a(data, "anndata", "AnnData"):
        return _anndata(result, data)
    raise InputError(
        "annotate takes a DataFrame, a networkx or igraph graph, or an AnnData, "
        f"not {type(data).__name__}"
    )


class _End(NamedTuple):
    """A column or a level of the index, as one end of the edges."""

    heading: Any
    cells: pd.Series | pd.Index
    #: What stands in front of its names in a two-mode graph: one word, or a column of them.
    kind: Any

    def nodes(self, finder: Finder, step: int = 1) -> Array:
        cells = self.cells.array[::step]
        kinds = np.broadcast_to(np.asarray(self.kind, object), len(self.cells))[::step]
        try:
            codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        except (TypeError, NotImplementedError):  # lists and the like name no nodes
            return np.full(len(cells), -1)
        places = np.empty(len(cells), np.int64)
        for kind in set(kinds) if np.ndim(self.kind) else [self.kind]:
            rows = kinds == kind
            places[rows] = finder.nodes(distinct.tolist(), kind)[codes[rows]]
        return places


def _table(result: Findings, frame: pd.DataFrame, source: Any, target: Any) -> pd.DataFrame:
    edges = edge_table(result)
    finder = Finder(result.nodes, edges)
    share, ends = _ends(frame, finder, source, target, result.given_graph().kinds)
    if source is None and share < 0.5 and (rows := _row_nodes(frame, finder, result)) is not None:
        return _with_columns(frame, _of_nodes(result, rows))
    require(share, "no two columns of the table name edges of this result's graph")
    nodes = [end.nodes(finder) for end in ends]
    weights = _weight_column(frame, result.given_graph().filtered_by)
    new = _edge_columns(result, edges, finder, nodes, weights)
    degree = np.diff(result.given_graph().sparse("annotate").indptr)
    of_ends = {"community": np.asarray(result.labels), "degree": degree}
    if result.node_noise is not None:
        of_ends["noise_probability"] = result.node_noise
    for what, values in of_ends.items():
        for end, places, role in zip(ends, nodes, ("source", "target"), strict=True):
            new[f"{end.heading if isinstance(end.heading, str) else role}_{what}"] = _take(
                values, places
            )
    return _with_columns(frame, new)


def _row_nodes(frame: pd.DataFrame, finder: Finder, result: Findings) -> Array | None:
    """The node of each row, if a column or the index names every node once, as among features."""
    if len(frame) != len(result.nodes):
        return None
    named = [cells for _, cells in frame.items() if cells.dtype.kind != "f"]
    # A column that numbers the rows in another order must not outvote the index.
    namings = [frame.index, *named, range(len(frame)), range(1, len(frame) + 1)]
    found = [
        nodes
        for nodes in map(finder.nodes, namings)
        if (np.sort(nodes) == np.arange(len(frame))).all()
    ]
    return found[0] if found else None


def _of_nodes(result: Findings, nodes: Array) -> dict[str, Any]:
    own, sentences = node_table(result)
    if sentences:
        own["reason"] = pd.array(sentences, "str")[own["reason"]]
    return {name: _take(values, nodes) for name, values in own.items()}


def _with_columns(frame: pd.DataFrame, new: dict[str, Any]) -> pd.DataFrame:
    annotated = frame.copy()
    for name, column in new.items():
        annotated[free_name(name, [*annotated.columns, *frame.index.names])] = column
    return annotated


def _weight_column(frame: pd.DataFrame, name: str | int | None) -> Any:
    """The column with this heading, or at this position from 1, if the table has it."""
    titles = [str(heading).strip() for heading in frame.columns]
    at = name - 1 if isinstance(name, int) else titles.index(name) if name in titles else -1
    return frame.iloc[:, at] if 0 <= at < len(titles) else None


def _ends(
    frame: pd.DataFrame, finder: Finder, source: Any, target: Any, kinds: Sequence[str]
) -> tuple[float, list[_End]]:
    """The largest share of rows in which two columns name an edge, and the first two with it."""
    columns = [(heading, frame.iloc[:, i]) for i, heading in enumerate(frame.columns)]
    if not isinstance(frame.index, pd.RangeIndex):
        columns += [(n, frame.index.get_level_values(i)) for i, n in enumerate(frame.index.names)]
    types = [cells for _, cells in columns if kinds and cells[:_SAMPLE_ROWS].isin(kinds).all()]
    if source is not None:
        named = dict(columns[::-1])
        for heading in source, target:
            require(heading in named, f"the table has no column {heading!r}")
        columns = [(source, named[source]), (target, named[target])]
    step = len(frame) // _SAMPLE_ROWS + 1
    tried = [
        (end, nodes)
        for heading, cells in columns
        for kind in ["", *types, *sorted(kinds, key=str(heading).strip().__ne__)]
        if ((nodes := (end := _End(heading, cells, kind)).nodes(finder, step)) >= 0).any()
    ]
    hits = [
        (float((finder.edges(sources, targets) >= 0).mean()), [first, second])
        for (first, sources), (second, targets) in combinations(tried, 2)
        if first.cells is not second.cells
    ]
    return max(hits, key=lambda hit: hit[0], default=(0, []))


def _anndata(result: Findings, data: Any) -> Any:
    nodes = Finder(result.nodes, edge_table(result)).nodes(cell_names(data))
    require((nodes >= 0).any(), "this AnnData has no cell in common with the result")
    require(
        data.obs_names.is_unique or data.n_obs == len(result.nodes),
        "cells whose names repeat are matched by position, so all of them must be there",
    )
    data = data.to_memory() if data.isbacked else data.copy()
    # scanpy takes a column for groups only if it is categorical.
    columns = {
        name: pd.Categorical(values)
        if name.startswith(("community", "level_", "reason"))
        else values
        for name, values in _of_nodes(result, nodes).items()
    }
    data.obs = _with_columns(data.obs, columns)
    if result.edge_noise is not None:
        noise = csr_array(result.edge_noise + result.edge_noise.T)
        noise.resize(len(result.nodes) + 1, len(result.nodes) + 1)  # an empty row for -1
        data.obsp[free_name("noise_probability", data.obsp)] = noise[nodes][:, nodes]
    return data


def _networkx(result: Findings, network: Any) -> Any:
    network = network.copy()
    index = {node: place for place, node in enumerate(network)}
    triples = list(network.edges(data=True))
    pairs = [(index[source], index[target]) for source, target, _ in triples]
    of_nodes = list(network.nodes.values())
    namings = [list(network), *([d.get(key) for d in of_nodes] for key in ("label", "name"))]
    weight = result.given_graph().filtered_by
    added = _graph_columns(result, namings, pairs, [data.get(weight) for *_, data in triples])
    for items, columns in zip([of_nodes, [data for *_, data in triples]], added, strict=True):
        taken = set().union(*items)
        for name, values in columns.items():
            key = free_name(name, taken)
            # networkx cannot write None to a file, so an unknown value is left out.
            for item, value in zip(items, values, strict=True):
                if value is not None:
                    item[key] = value
    return network


def _igraph(result: Findings, network: Any) -> Any:
    network = network.copy()
    keys = [key for key in ("name", "_nx_name", "label", "id") if key in network.vs.attributes()]
    namings = [*(network.vs[key] for key in keys), range(network.vcount())]
    weight = result.given_graph().filtered_by
    weights = network.es[weight] if weight in network.es.attributes() else None
    added = _graph_columns(result, namings, network.get_edgelist(), weights)
    for items, columns in zip([network.vs, network.es], added, strict=True):
        for name, values in columns.items():
            items[free_name(name, items.attributes())] = values
    return network


def _graph_columns(
    result: Findings, namings: Sequence[Sequence[Any]], pairs: list[tuple[int, int]], weights: Any
) -> list[dict[str, list[Any]]]:
    """The attributes of a graph's nodes and of its edges, by the naming that fits best."""
    edges, ends = edge_table(result), np.array(pairs, np.int64).reshape(-1, 2).T
    finder = Finder(result.nodes, edges)
    nodes = max(map(finder.nodes, namings), key=lambda at: (finder.edges(*at[ends]) >= 0).sum())
    require((nodes >= 0).any(), "this graph has no node in common with the result")
    of_nodes = _of_nodes(result, nodes)
    return [
        {
            name: pd.array(values).to_numpy(object, na_value=None).tolist()
            for name, values in columns.items()
        }
        for columns in (of_nodes, _edge_columns(result, edges, finder, nodes[ends], weights))
    ]


def _edge_columns(
    result: Findings, edges: EdgeTable, finder: Finder, ends: Any, weights: Any
) -> dict[str, Any]:
    """The columns that do not depend on an edge's direction, for the user's edges."""
    sources, targets = ends
    rows = finder.edges(sources, targets)
    if weights is not None:
        # A row that the reader dropped is no edge, even if another row links the same pair.
        rows[_is_no_tie(pd.Series(weights))] = -1
    if strangers := int(((sources < 0) | (targets < 0)).sum()):
        log.warning("The result does not know an end of %s.", counted(strangers, "edge"))
    columns = dict(edges.columns)
    for name in "weight", "source_degree", "target_degree":
        del columns[name]
    if "noise_probability" in columns:
        noise = columns["noise_probability"]
        verdicts = {"suspect": noise > SUSPECT, "dropped": dropped(result, edges)}
        columns = {"noise_probability": noise} | verdicts | columns
        columns["reason"] = pd.array(edges.sentences, "str")[columns["reason"]]
    return {name: _take(values, rows) for name, values in columns.items()}


def _is_no_tie(weights: pd.Series) -> Array:
    """Which weights are 0 or less, also as text with a decimal comma or as FALSE."""
    if pd.api.types.is_numeric_dtype(weights):
        return (weights <= 0).to_numpy(bool, na_value=False)
    pattern = r"\s*(-.*|[0.,]+|false|no)\s*"
    return weights.astype(str).str.fullmatch(pattern, case=False).to_numpy(bool, na_value=False)


def _take(values: Any, places: Array) -> Any:
    """The values at these places, with a gap at -1 that turns no whole number into a float."""
    if places.min(initial=0) >= 0:
        return values[places]
    if values.dtype.kind in "iub":
        values = pd.array(values)
    return pd.api.extensions.take(values, places, allow_fill=True)

"""Result files, each written whole or not at all."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from silencer.core.adjacency import Array
from silencer.core.errors import InputError
from silencer.core.graph import Graph, edge_list
from silencer.core.result import Result
from silencer.io.formulas import escape
from silencer.io.results.columns import Columns, EdgeTable, edge_table, node_columns
from silencer.io.results.text import as_bytes, blocks, numbers, texts

NETWORK_SUFFIXES = (".graphml", ".gexf")

# The csv module cannot be told to quote a name that our reader would take for a comment.
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]|^[#%]')


@contextmanager
def atomic(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A temporary file beside `path`, which replaces it if the block succeeds."""
    path = Path(path)
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        yield path
        return
    final = path.resolve()
    draft = final.with_name(f".{secrets.token_hex(6)}{path.suffix}")
    try:
        yield draft
        if final.exists():
            shutil.copymode(final, draft)
        draft.replace(final)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)


def write_text(pieces: Iterable[str], path: str | os.PathLike[str]) -> None:
    # A file's name, which the report shows, need not be valid Unicode.
    _write((piece.encode(errors="backslashreplace") for piece in pieces), path)


def communities_csv(result: Result) -> Iterator[str]:
    names, columns = _cells(result.nodes), node_columns(result)
    lines = _csv({"node": np.arange(len(names))} | columns, node=names)
    return (str(block, "utf-8") for block in lines)


def write_communities(result: Result, path: str | os.PathLike[str]) -> None:
    """node,community,confidence, which is empty where it is undefined; then any levels."""
    write_text(communities_csv(result), path)


def write_suspects(result: Result, path: str | os.PathLike[str]) -> None:
    """The columns of `Result.edges`: every edge with its evidence, the most suspect first."""
    result.scored_edges()
    edges, names = edge_table(result), _cells(result.nodes)
    columns = {"source": edges.sources, "target": edges.targets} | edges.columns
    _write(_csv(columns, source=names, target=names, reason=_cells(edges.sentences)), path)


def write_edge_list(graph: Graph, path: str | os.PathLike[str]) -> None:
    """source,target and, unless all are 1, weight. A node without edges has an empty target."""
    A, names = graph.sparse("an edge list"), _cells([*graph.nodes.tolist(), ""])
    sources, targets, weights = edge_list(A)
    loners = np.flatnonzero(np.diff(A.indptr) == 0)
    columns = {
        "source": np.append(sources, loners),
        "target": np.append(targets, np.full(len(loners), graph.n_nodes)),
    }
    if (weights != 1).any():
        columns["weight"] = np.append(weights, np.full(len(loners), np.nan))
    _write(_csv(columns, source=names, target=names), path)


def write_changes(nodes: Array, added: Array, removed: Array, path: str | os.PathLike[str]) -> None:
    """source,target,change for the pairs of positions that noise added and removed."""
    names, ends = _cells(nodes), np.concatenate([added, removed])
    change = np.repeat([0, 1], [len(added), len(removed)])
    columns = {"source": ends[:, 0], "target": ends[:, 1], "change": change}
    _write(_csv(columns, source=names, target=names, change=_cells(["added", "removed"])), path)


def write_network(graph: Graph, result: Result, path: str | os.PathLike[str]) -> None:
    """GraphML or GEXF, by the suffix, with the result as attributes of nodes and edges."""
    result = replace(result, graph=graph)
    _write_markup(result, edge_table(result), path)


def write_cleaned(result: Result, path: str | os.PathLike[str]) -> str:
    """Write `Result.cleaned` as an edge list, GraphML or GEXF, and say what it lacks."""
    from silencer.io.results.cleaning import cleaned, dropped

    graph = cleaned(result)
    if Path(path).suffix.lower() in NETWORK_SUFFIXES:
        edges = edge_table(result)
        _write_markup(result, edges.rows(~dropped(graph.n_nodes, edges)), path)
    else:
        write_edge_list(graph, path)
    return f"Cleaned: {graph.summary}"


def _write_markup(result: Result, edges: EdgeTable, path: str | os.PathLike[str]) -> None:
    from silencer.io.results.markup import gexf, graphml

    _write((gexf if Path(path).suffix.lower() == ".gexf" else graphml)(result, edges), path)


def _write(pieces: Iterable[bytes], path: str | os.PathLike[str]) -> None:
    with atomic(path) as draft, draft.open("wb") as file:
        file.writelines(pieces)


def _cells(items: Array | list[Any]) -> pa.Array:
    plain = items.tolist() if isinstance(items, np.ndarray) else items
    names = (escape(str(item)) for item in plain)
    return texts(
        '"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(name) else name
        for name in names
    )


def _csv(columns: Columns, **words: pa.Array) -> Iterator[bytes]:
    """A column that has `words` holds positions in them, so that each is quoted only once."""
    yield (",".join(columns) + "\n").encode()
    for rows in blocks(len(next(iter(columns.values())))):
        parts: list[pa.Array | str] = []
        for name, values in columns.items():
            cells = words[name].take(values[rows]) if name in words else numbers(values[rows], name)
            parts += cells, ","
        yield as_bytes(*parts[:-1], "\n")

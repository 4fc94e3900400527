"""Text and CSV files."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import find

from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list
from silencer.io.cells import as_bytes, blocks, numbers, texts
from silencer.io.drafts import PathLike, write_files
from silencer.io.formulas import escape

# The csv module cannot be told to quote a name that our reader would take for a comment.
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]|^[#%]')


def write_bytes(pieces: Iterable[bytes], path: PathLike) -> None:
    write_files([(path, pieces)])


def write_text(pieces: Iterable[str], path: PathLike) -> None:
    write_bytes(map(encoded, pieces), path)


def encoded(text: str) -> bytes:
    # A file's name, which the report shows, need not be valid Unicode.
    return text.encode(errors="backslashreplace")


def write_edge_list(graph: Graph, path: PathLike) -> None:
    write_bytes(edge_list_csv(graph), path)


def edge_list_csv(graph: Graph) -> Iterator[bytes]:
    """source,target and, unless all are 1, weight: a row per edge, or per arc if there are arcs.

    A node without edges has an empty target.
    """
    A, names = graph.sparse("an edge list"), text_cells([*graph.nodes.tolist(), ""])
    sources, targets, weights = edge_list(A) if graph.arcs is None else find(graph.arcs)
    loners = np.flatnonzero(np.diff(A.indptr) == 0)
    columns = {
        "source": np.append(sources, loners),
        "target": np.append(targets, np.full(len(loners), graph.n_nodes)),
    }
    if (weights != 1).any():
        columns["weight"] = np.append(weights, np.full(len(loners), np.nan))
    return csv_blocks(columns, source=names, target=names)


def write_changes(nodes: Array, added: Array, removed: Array, path: PathLike) -> None:
    """source,target,change for the pairs of positions that noise added and removed."""
    names, ends = text_cells(nodes), np.concatenate([added, removed])
    change = np.repeat([0, 1], [len(added), len(removed)])
    columns = {"source": ends[:, 0], "target": ends[:, 1], "change": change}
    words = text_cells(["added", "removed"])
    write_bytes(csv_blocks(columns, source=names, target=names, change=words), path)


def text_cells(items: Array | list[Any]) -> pa.Array:
    plain = items.tolist() if isinstance(items, np.ndarray) else items
    names = (escape(str(item)) for item in plain)
    return texts(
        '"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(name) else name
        for name in names
    )


def csv_blocks(columns: dict[str, Array], **words: pa.Array) -> Iterator[bytes]:
    """A column that has `words` holds positions in them, so that each is quoted only once."""
    yield (",".join(columns) + "\n").encode()
    for rows in blocks(len(next(iter(columns.values())))):
        parts: list[pa.Array | str] = []
        for name, values in columns.items():
            cells = words[name].take(values[rows]) if name in words else numbers(values[rows], name)
            parts += cells, ","
        yield as_bytes(*parts[:-1], "\n")

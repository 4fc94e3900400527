"""Files, each written whole or not at all."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from silencer.core.adjacency import Array
from silencer.core.errors import InputError
from silencer.core.graph import Graph, edge_list
from silencer.io.cells import as_bytes, blocks, numbers, texts
from silencer.io.formulas import escape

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
    write_bytes((piece.encode(errors="backslashreplace") for piece in pieces), path)


def write_edge_list(graph: Graph, path: str | os.PathLike[str]) -> None:
    """source,target and, unless all are 1, weight. A node without edges has an empty target."""
    A, names = graph.sparse("an edge list"), text_cells([*graph.nodes.tolist(), ""])
    sources, targets, weights = edge_list(A)
    loners = np.flatnonzero(np.diff(A.indptr) == 0)
    columns = {
        "source": np.append(sources, loners),
        "target": np.append(targets, np.full(len(loners), graph.n_nodes)),
    }
    if (weights != 1).any():
        columns["weight"] = np.append(weights, np.full(len(loners), np.nan))
    write_bytes(csv_blocks(columns, source=names, target=names), path)


def write_changes(nodes: Array, added: Array, removed: Array, path: str | os.PathLike[str]) -> None:
    """source,target,change for the pairs of positions that noise added and removed."""
    names, ends = text_cells(nodes), np.concatenate([added, removed])
    change = np.repeat([0, 1], [len(added), len(removed)])
    columns = {"source": ends[:, 0], "target": ends[:, 1], "change": change}
    write_bytes(
        csv_blocks(columns, source=names, target=names, change=text_cells(["added", "removed"])),
        path,
    )


def write_bytes(pieces: Iterable[bytes], path: str | os.PathLike[str]) -> None:
    with atomic(path) as draft, draft.open("wb") as file:
        file.writelines(pieces)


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

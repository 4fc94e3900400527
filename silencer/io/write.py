"""Result files, each written whole or not at all."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.graph import Graph, edge_list
from silencer.core.result import Result
from silencer.io.edges import objects
from silencer.io.formulas import escape

NETWORK_SUFFIXES = (".graphml", ".gexf")

# The csv module cannot be told to quote a name that our reader would take for a comment.
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]|^[#%]')
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_BLOCK_ROWS = 100_000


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
    with atomic(path) as draft, draft.open("wb") as file:
        # A file's name, which the report shows, need not be valid Unicode.
        file.writelines(piece.encode(errors="backslashreplace") for piece in pieces)


def communities_csv(result: Result) -> Iterator[str]:
    confidence = np.full(len(result.nodes), "", dtype=object)
    if result.confidence is not None:
        placed = result.labels >= 0
        confidence[placed] = _rounded(result.confidence[placed])
    levels = _levels(result)
    header = ",".join(["node,community,confidence", *levels])
    return _csv(header, _cells(result.nodes), result.labels, confidence, *levels.values())


def write_communities(result: Result, path: str | os.PathLike[str]) -> None:
    """node,community,confidence, which is empty where it is undefined; then any levels."""
    write_text(communities_csv(result), path)


def write_suspects(result: Result, path: str | os.PathLike[str]) -> None:
    """source,target,noise_probability for every edge, the most suspect first."""
    noise = result.edge_noise
    if noise is None:
        raise InputError("this method does not score edges; auto does")
    order, names = np.argsort(-noise.data, kind="stable"), _cells(result.nodes)
    columns = names[noise.row[order]], names[noise.col[order]], _rounded(noise.data[order])
    write_text(_csv("source,target,noise_probability", *columns), path)


def write_edge_list(graph: Graph, path: str | os.PathLike[str]) -> None:
    """source,target and, unless all are 1, weight. A node without edges has an empty target."""
    A, names = graph.sparse("an edge list"), _cells(graph.nodes)
    sources, targets, weights = edge_list(A)
    header, columns = "source,target", [names[sources], names[targets]]
    if (weights != 1).any():
        header, columns = header + ",weight", [*columns, weights]
    loners = [name + "," * (len(columns) - 1) + "\n" for name in names[np.diff(A.indptr) == 0]]
    write_text([*_csv(header, *columns), *loners], path)


def write_changes(nodes: Array, added: Array, removed: Array, path: str | os.PathLike[str]) -> None:
    """source,target,change for the pairs of positions that noise added and removed."""
    ends = _cells(nodes)[np.concatenate([added, removed])]
    change = np.repeat(objects(["added", "removed"]), [len(added), len(removed)])
    write_text(_csv("source,target,change", *ends.T, change), path)


def write_network(graph: Graph, result: Result, path: str | os.PathLike[str]) -> None:
    """GraphML or GEXF, by the suffix, with the result as attributes of nodes and edges."""
    import networkx

    names = [str(node) for node in graph.nodes.tolist()]
    unfit = next(filter(_NOT_XML.search, names), None)
    require(unfit is None, f"XML cannot hold the control character in the name {unfit!r}; use CSV")
    network, levels = networkx.Graph(), _levels(result)
    for i, name in enumerate(names):
        network.add_node(name, label=name, community=int(result.labels[i]))
        if result.confidence is not None and result.labels[i] >= 0:
            network.nodes[name]["confidence"] = float(result.confidence[i])
        network.nodes[name].update((key, int(labels[i])) for key, labels in levels.items())
    for i, j, weight in _rows(edge_list(graph.sparse("a network file"))):
        network.add_edge(names[i], names[j], weight=weight)
    if (noise := result.edge_noise) is not None:
        for i, j, probability in _rows((noise.row, noise.col, noise.data)):
            network[names[i]][names[j]]["noise_probability"] = probability
    gexf = Path(path).suffix.lower() == ".gexf"
    with atomic(path) as draft:
        (networkx.write_gexf if gexf else networkx.write_graphml)(network, draft)


def _levels(result: Result) -> dict[str, Array]:
    return {f"level_{number}": level.labels for number, level in enumerate(result.hierarchy)}


def _cells(nodes: Array) -> Array:
    names = (escape(str(node)) for node in nodes.tolist())
    return objects(
        '"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(name) else name
        for name in names
    )


def _rounded(probabilities: Array) -> Array:
    """Text with four decimals, looked up because formatting millions of floats is slow."""
    levels, level = np.unique(np.round(probabilities, 4), return_inverse=True)
    return objects(f"{value:.4f}" for value in levels)[level]


def _rows(columns: Sequence[Array]) -> Iterator[tuple]:
    return zip(*(column.tolist() for column in columns), strict=True)


def _csv(header: str, *columns: Array) -> Iterator[str]:
    """Written by hand, so that a name is quoted once and not once for each of its edges."""
    yield header + "\n"
    line = ",".join(["%s"] * len(columns)) + "\n"
    for start in range(0, len(columns[0]), _BLOCK_ROWS):
        block = [column[start : start + _BLOCK_ROWS] for column in columns]
        yield "".join([line % row for row in _rows(block)])

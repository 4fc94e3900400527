"""Adjacency matrices in Matrix Market, SciPy and MATLAB files."""

import io
import re
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse

from silencer.core.errors import InputError, require
from silencer.core.wording import listed, mention
from silencer.io import limits
from silencer.io.edge_list import EdgeList, objects
from silencer.io.files import as_utf8, check_archive, parsing, short_lines
from silencer.io.matrix import from_matrix
from silencer.io.options import Options


def read_matrix(path: Path, format: str, options: Options) -> EdgeList:
    with parsing(f".{format}"):
        if format == "npz":
            return _edges(load_npz(path, "adj"), options, 0)
        return (_market if format == "mtx" else _matlab)(path, options)


def _edges(matrix: Any, options: Options, first: int, *notes: str) -> EdgeList:
    """Nodes are named by their row numbers, which the format counts from `first`."""
    # SciPy trusts stored indices, and a damaged one would make it read outside the arrays.
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    edges = from_matrix(matrix, options, first)
    return replace(
        edges.noting(*notes, f"nodes are rows, numbered from {first}"),
        nodes=objects(map(str, edges.nodes.tolist())),
        weights=None if np.all(edges.weights == 1) else edges.weights,
    )


def _market(path: Path, options: Options) -> EdgeList:
    blocks = short_lines(path)
    start = next(blocks, b"")
    if size := re.search(rb"(?m)^\s*(\d+)\s+(\d+)[ \t]*(\d*)", start):
        limits.check_matrix(int(size[1]), int(size[2]), int(size[3] or int(size[1]) * int(size[2])))
    # Network Repository writes the banner with one %.
    data = b"%%" + as_utf8(chain([start], blocks), options.encoding).lstrip(b"%")
    require(
        data[2:20].lstrip().lower().startswith(b"matrixmarket"),
        "not a valid .mtx file, as it has no banner; pass --format edgelist for a list of edges",
    )
    rows, columns, entries, layout, field, symmetry = scipy.io.mminfo(io.BytesIO(data))
    limits.check_matrix(rows, columns, entries)
    require(entries <= len(data), f"it declares {entries:,} entries and is too short to hold them")
    data, first_entry = _whole_numbers(data)
    if layout == "array":
        return _edges(scipy.io.mmread(io.BytesIO(data), spmatrix=False), options, 1)
    more = len(first_entry.split()) > (2 if field == "pattern" else 3)
    require(symmetry != "skew-symmetric", "a skew-symmetric matrix has negative weights")
    # Entries are read as listed: mirrored, a file that holds both triangles would double.
    data = re.sub(symmetry.encode(), b"general", data, count=1, flags=re.IGNORECASE)

    def place(entry: int) -> str:
        lines = (i for i, text in enumerate(io.BytesIO(data), 1) if text.strip()[:1] not in b"%")
        return f"line {next(line for i, line in enumerate(lines) if i > entry)}"

    notes = [f"ignored the columns that a {field} matrix does not have"] if more else []
    edges = _edges(scipy.io.mmread(io.BytesIO(data), spmatrix=False), options, 1, *notes)
    # A file that calls the matrix symmetric may hold only one triangle.
    direction = edges.direction if symmetry == "general" else "none"
    return replace(edges, place=place, direction=direction)


def _whole_numbers(data: bytes) -> tuple[bytes, bytes]:
    """The file with numbers that SciPy reads to their end, and the line of its first entry.

    SciPy stops in silence at what it does not expect: the point in a file that says "integer",
    a decimal comma, or Fortran's D for an exponent.
    """
    lines = re.match(rb"((?:[ \t]*(?:%.*)?\n)*.*\n?)\s*(.*)", data)
    assert lines is not None  # every part of the pattern may be empty
    head, entries = lines[1], data[lines.end(1) :].translate(bytes.maketrans(b"dD", b"ee"))
    if odd := entries.translate(None, b"0123456789eE+-. \t\n"):
        at = entries.index(odd[:1])
        line = head.count(b"\n") + entries.count(b"\n", 0, at) + 1
        raise InputError(f"line {line}: {odd[:1].decode('latin-1')!r} is no part of a number")
    return re.sub(rb"(?i)\b(unsigned-)?integer\b", b"real", head, count=1) + entries, lines[2]


def load_npz(path: Path, name: str) -> Any:
    """SciPy's own layout, or the CSR matrix that graph learning saves as `name`_data and so on."""
    check_archive(path)
    with np.load(path, allow_pickle=False) as arrays:
        prefix = next((p for p in (f"{name}_", f"{name}_matrix.") if f"{p}data" in arrays), "")
        require(
            prefix or "format" in arrays,
            f"it holds no matrix saved by scipy.sparse.save_npz, and no {name}_data",
        )
        shape = tuple(arrays[f"{prefix}shape"].tolist())
        limits.check_matrix(*shape)
        if not prefix:
            return scipy.sparse.load_npz(path)
        parts = tuple(arrays[prefix + part] for part in ("data", "indices", "indptr"))
    matrix = scipy.sparse.csr_array(parts, shape)
    matrix.check_format(full_check=True)
    return matrix


def _matlab(path: Path, options: Options) -> EdgeList:
    with path.open("rb") as file:
        require(
            scipy.io.matlab.matfile_version(file)[0] < 2,
            "MATLAB 7.3 files are not read; save it with -v7",
        )
        variables = {name: (shape, kind) for name, shape, kind in scipy.io.whosmat(file)}
        name = options.weight or _adjacency_variable(variables)
        require(name in variables, f"no variable is called {name!r}")
        shape, kind = variables[name]
        load = partial(scipy.io.loadmat, file, variable_names=[name], spmatrix=False)
        if kind == "struct":  # the SuiteSparse collection keeps the matrix in Problem.A
            matrix = load(simplify_cells=True)[name]["A"]
        else:
            dense = kind not in ("sparse", "logical")
            limits.check_matrix(shape[0], shape[1], shape[0] * shape[1] * dense)
            matrix = load()[name]
    others = mention("ignored variable", (other for other in variables if other != name))
    return _edges(matrix, options, 1, f"variable {name!r}", *others)


def _adjacency_variable(variables: dict[str, tuple[tuple[int, ...], str]]) -> str:
    matrices = {
        name: shape
        for name, (shape, kind) in variables.items()
        if name == "Problem"
        or (len(shape) == 2 and min(shape) > 1 and kind not in ("cell", "char"))
    }
    require(matrices, "it holds no matrix")
    names = [name for name, shape in matrices.items() if shape[0] == shape[1]] or list(matrices)
    require(
        len(names) == 1,
        f"any of {listed(names)} could be the adjacency matrix; name it with --weight",
    )
    return names[0]

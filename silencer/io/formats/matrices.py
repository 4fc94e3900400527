"""Adjacency matrices in Matrix Market, SciPy and MATLAB files."""

import io
import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

from silencer.core.errors import require
from silencer.io import limits
from silencer.io.convert import from_matrix
from silencer.io.edges import Edges, objects
from silencer.io.files import as_utf8, check_archive, parsing, short_lines
from silencer.io.options import Options
from silencer.io.tables import headings


def read_matrix(path: Path, format: str, options: Options) -> Edges:
    """Nodes are named by their row numbers, counted as the format counts them."""
    read, first = {"mtx": (_market, 1), "npz": (_npz, 0), "mat": (_matlab, 1)}[format]
    with parsing(f".{format}"):
        edges = read(path, options)
    edges = replace(
        edges,
        nodes=objects(map(str, range(first, first + len(edges.nodes)))),
        notes=[*edges.notes, f"nodes are rows, numbered from {first}"],
    )
    return replace(edges, weights=None) if np.all(edges.weights == 1) else edges


def _market(path: Path, options: Options) -> Edges:
    blocks = short_lines(path)
    start = next(blocks, b"")
    if size := re.search(rb"(?m)^\s*(\d+)\s+(\d+)[ \t]*(\d*)", start):
        limits.check_matrix(int(size[1]), int(size[2]), int(size[3] or int(size[1]) ** 2))
    # Network Repository writes the banner with one %.
    data = b"%%" + as_utf8(chain([start], blocks), options.encoding).lstrip(b"%")
    rows, columns, entries, layout, _, symmetry = scipy.io.mminfo(io.BytesIO(data))
    limits.check_matrix(rows, columns, entries)
    require(entries <= len(data), f"it declares {entries:,} entries and is too short to hold them")
    if layout == "array":
        return from_matrix(scipy.io.mmread(io.BytesIO(data), spmatrix=False))
    require(symmetry != "skew-symmetric", "a skew-symmetric matrix has negative weights")
    # Entries are read as listed: mirrored, a file that holds both triangles would double.
    data = re.sub(symmetry.encode(), b"general", data, count=1, flags=re.IGNORECASE)

    def place(entry: int) -> str:
        lines = (i for i, text in enumerate(io.BytesIO(data), 1) if text.strip()[:1] not in b"%")
        return f"line {next(line for i, line in enumerate(lines) if i > entry)}"

    return replace(from_matrix(scipy.io.mmread(io.BytesIO(data), spmatrix=False)), place=place)


def _npz(path: Path, options: Options) -> Edges:
    check_archive(path)
    with np.load(path, allow_pickle=False) as arrays:
        require("format" in arrays, "it holds no matrix saved by scipy.sparse.save_npz")
        limits.check_matrix(*arrays["shape"].tolist())
    return _checked(scipy.sparse.load_npz(path))


def _matlab(path: Path, options: Options) -> Edges:
    with path.open("rb") as file:
        require(
            scipy.io.matlab.matfile_version(file)[0] < 2,
            "MATLAB 7.3 files are not read; save it with -v7",
        )
        variables = {name: (shape, kind) for name, shape, kind in scipy.io.whosmat(file)}
        name = options.weight or _adjacency_variable(variables)
        require(name in variables, f"no variable is called {name!r}")
        shape, kind = variables[name]
        if kind == "struct":  # the SuiteSparse collection keeps the matrix in Problem.A
            matrix = scipy.io.loadmat(
                file, variable_names=[name], simplify_cells=True, spmatrix=False
            )[name]["A"]
        else:
            dense = kind not in ("sparse", "logical")
            limits.check_matrix(shape[0], shape[1], shape[0] * shape[1] * dense)
            matrix = scipy.io.loadmat(file, variable_names=[name], spmatrix=False)[name]
    return replace(_checked(matrix), notes=[f"variable {name!r}"])


def _adjacency_variable(variables: dict[str, tuple[tuple[int, ...], str]]) -> str:
    matrices = {
        name: shape
        for name, (shape, kind) in variables.items()
        if name == "Problem"
        or (len(shape) == 2 and min(shape) > 1 and kind not in ("cell", "char"))
    }
    require(matrices, "it holds no matrix")
    names = [name for name, shape in matrices.items() if shape[0] == shape[1]] or list(matrices)[:1]
    require(
        len(names) == 1,
        f"any of {headings.listed(names)} could be the adjacency matrix; name it with --weight",
    )
    return names[0]


def _checked(matrix: object) -> Edges:
    # SciPy trusts stored indices, and a damaged one would make it read outside the arrays.
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return from_matrix(matrix)

"""The reader's options. `read_graph`'s signature and the command's arguments are made from them."""

# ruff: noqa: RUF009 (`_option` returns a dataclass field)

import inspect
import os
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeAlias, TypedDict, TypeVar

from silencer.core.errors import require, require_choice

if TYPE_CHECKING:
    import igraph
    import networkx
    import pandas as pd
    from numpy.typing import ArrayLike
    from scipy.sparse import sparray, spmatrix

    from silencer.core.graph import Graph

    _Values: TypeAlias = pd.DataFrame | sparray | spmatrix | ArrayLike
    GraphLike: TypeAlias = Graph | networkx.Graph | igraph.Graph | _Values
    AttributesLike: TypeAlias = str | os.PathLike[str] | _Values | bool | None
else:  # Annotations are evaluated for `dataset=file`, which should not import those libraries.
    GraphLike = AttributesLike = Any

FORMATS = ["edgelist", "xlsx", "parquet", "adjlist", "sif", "graphml", "gexf", "gml", "pajek"]
FORMATS += ["json", "mtx", "npz", "mat"]
_CHOICES = {
    "format": FORMATS,
    "decimal": ["point", "comma"],
    "layout": ["edges", "matrix", "neighbours", "features"],
}
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}

P = ParamSpec("P")
T = TypeVar("T")


def _option(help: str, metavar: str = "", default: Any = None, **argument: Any) -> Any:
    """A field with its arguments for argparse. One without a `metavar` is a switch."""
    named = {"metavar": metavar} if metavar else {}
    return field(default=default, metadata={"help": help, **named, **argument})


@dataclass
class Options:
    """What to read, and how. None leaves a choice to the input."""

    path: str | os.PathLike[str] | GraphLike
    truth: str | os.PathLike[str] | None = _option(
        "a table of nodes and their known classes, or a file with one group to a line, to score "
        "the result by; or the name of a node attribute, or of a column of the attributes",
        "FILE",
        type=Path,
    )
    source: str | int | None = _option(
        "one end of an edge: a heading, or a position from 1", "COLUMN"
    )
    target: str | int | None = _option("the other end", "COLUMN")
    weight: str | int | None = _option(
        "the column, edge attribute or MATLAB variable with weights", "COLUMN"
    )
    ignore_weights: bool = _option("give every edge the same weight", default=False)
    count_repeats: bool = _option("weigh a pair by how often it is listed", default=False)
    format: str | None = _option(f"{', '.join(FORMATS)} (default: by the suffix)", "NAME")
    header: bool | None = _option("whether the first row names the columns")
    comments: bool | None = _option("whether lines that start with # or % are skipped")
    separator: str | None = _option("one character, tab or space", "MARK")
    decimal: str | None = _option("the decimal mark: point or comma", "MARK")
    sheet: str | None = _option("the sheet of a workbook", "NAME")
    encoding: str = _option("for text that is not UTF-8, such as cp1252 or utf-16", "NAME", "utf-8")
    layout: str | None = _option(
        "what a table's rows hold: edges, matrix, neighbours, or features to cluster the rows by",
        "NAME",
    )
    two_mode: bool | None = _option(
        "whether the two ends are two kinds of node, which stay apart where they share a name"
    )
    skip_rows: int | None = _option("how many lines stand above the table", "N", type=int)
    drop_negative: bool = _option("leave out the edges of negative weight", default=False)
    network: str | int | None = _option(
        "one of a file's several graphs, by name or position from 1", "NAME"
    )
    attributes: AttributesLike = _option(
        "more evidence about the nodes: a table, joined by name; a matrix, in their order; the "
        "names of the graph's own attributes, as in dept,age; or no value (True), for all of those",
        "FILE",
        nargs="?",
        const=True,
    )
    attribute_columns: str | Sequence[str | int] | None = _option(
        "the columns to use as attributes or features, as in age,floor:category,bio:text; "
        "id:node says which names the nodes (default: all but ids and the truth)",
        "NAMES",
    )
    attribute_sheet: str | None = _option("the sheet with the table about the nodes", "NAME")

    def __post_init__(self) -> None:
        given = vars(self)
        # A config file gives a position, or a name such as 2024, as a number.
        for name in "source", "target", "weight", "sheet", "network", "attribute_sheet":
            given[name] = None if given[name] is None else str(given[name])
        for name, choices in _CHOICES.items():
            if given[name] is not None:
                require_choice(f"--{name}", given[name], choices)
        self.ignore_weights = self.ignore_weights or self.count_repeats
        self.separator = _SEPARATORS.get(str(self.separator), self.separator)
        require((self.source is None) == (self.target is None), "--source and --target go together")
        require(
            self.weight is None or not self.ignore_weights,
            "--weight cannot go with --ignore-weights or --count-repeats",
        )
        require(
            self.separator is None or re.fullmatch(r"[\t !#-~]", self.separator),
            f"--separator must be one ASCII character, tab or space, not {self.separator!r}",
        )
        require(
            self.skip_rows is None or (isinstance(self.skip_rows, int) and self.skip_rows >= 0),
            f"--skip-rows must be a whole number from 0 up, not {self.skip_rows!r}",
        )
        require(
            self.layout in (None, "edges") or self.source is None,
            f"--source and --target cannot go with --layout {self.layout}",
        )
        if self.layout == "features":
            self.refuse("a table of features", "weight", "two_mode")

    @property
    def file(self) -> Path | None:
        return Path(self.path) if isinstance(self.path, str | os.PathLike) else None

    @property
    def truth_name(self) -> str | None:
        """The column or node attribute that `truth` names, unless it is a file."""
        return None if self.truth is None or Path(self.truth).is_file() else os.fspath(self.truth)

    def refuse(self, kind: str, *names: str) -> None:
        """Refuse those of the named options that are given, as they mean nothing for `kind`."""
        given = {name: getattr(self, name) for name in names if getattr(self, name)}
        require(not given, f"{self.spelt(given)} does not apply to {kind}")

    def spelt(self, advice: Mapping[str, object]) -> str:
        """Options as the user would type them: flags for a file, keywords for a Python object."""
        if self.file is None:
            return ", ".join(f"{key}={value!r}" for key, value in advice.items())
        return " ".join(_flag(key.replace("_", "-"), value) for key, value in advice.items())


class ReaderOptions(TypedDict, total=False):
    """The options that `detect` passes on. Type checkers cannot derive these from `Options`."""

    truth: str | os.PathLike[str] | None
    source: str | int | None
    target: str | int | None
    weight: str | int | None
    ignore_weights: bool
    count_repeats: bool
    format: str | None
    header: bool | None
    comments: bool | None
    separator: str | None
    decimal: str | None
    sheet: str | None
    encoding: str
    layout: str | None
    two_mode: bool | None
    skip_rows: int | None
    drop_negative: bool
    network: str | int | None
    attribute_columns: str | Sequence[str | int] | None
    attribute_sheet: str | None


def _flag(name: str, value: object) -> str:
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name} {shlex.quote(str(value))}"


def with_signature_of(options: Callable[P, Any]) -> Callable[[Callable[..., T]], Callable[P, T]]:
    """Show the fields of `options` as a function's parameters, and at its docstring's {options}."""

    def decorate(function: Any) -> Any:
        signature, returned = inspect.signature(options), function.__annotations__["return"]
        function.__signature__ = signature.replace(return_annotation=returned)
        function.__annotations__ = {**options.__annotations__, "return": returned}
        entries = (f"{f.name}\n    {f.metadata['help']}" for f in fields(Options)[1:])
        text = inspect.getdoc(function) or ""
        function.__doc__ = text.replace("{options}", "\n".join(entries))
        return function

    return decorate

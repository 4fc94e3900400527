"""A user's choices about how a graph is read; `read_graph` describes them."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict

from silencer.core.errors import require, require_choice

LAYOUTS = ("edges", "matrix", "neighbours")


class ReaderOptions(TypedDict, total=False):
    """The keywords of `read_graph`, for a function that passes them on."""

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


@dataclass(frozen=True)
class Options:
    """What the readers need of those keywords. None leaves the choice to the input."""

    source: str | None = None
    target: str | None = None
    weight: str | None = None
    ignore_weights: bool = False
    header: bool | None = None
    comments: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    encoding: str = "utf-8"
    layout: str | None = None
    two_mode: bool | None = None
    skip_rows: int | None = None
    drop_negative: bool = False
    network: str | None = None
    #: Whether advice is spelt as Python keywords, which is the only way to pass it for an object.
    keywords: bool = False

    def __post_init__(self) -> None:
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
        if self.decimal is not None:
            require_choice("--decimal", self.decimal, ("point", "comma"))
        if self.layout is not None:
            require_choice("--layout", self.layout, LAYOUTS)
            require(
                self.layout == "edges" or self.source is None,
                f"--source and --target cannot go with --layout {self.layout}",
            )

    def refuse(self, kind: str, *names: str) -> None:
        """Refuse those of the named options that are given, as they mean nothing for `kind`."""
        given = {name: getattr(self, name) for name in names if getattr(self, name)}
        require(not given, f"{self.spelt(given)} does not apply to {kind}")

    def spelt(self, advice: Mapping[str, object]) -> str:
        """Options as the user would type them."""
        if self.keywords:
            return ", ".join(f"{key}={value!r}" for key, value in advice.items())
        return " ".join(_flag(key.replace("_", "-"), value) for key, value in advice.items())


def _flag(name: str, value: object) -> str:
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name} {shlex.quote(str(value))}"

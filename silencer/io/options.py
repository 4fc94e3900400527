"""A user's choices about how a file is read; `read_graph` describes them and has the defaults."""

import re
from dataclasses import dataclass

from silencer.core.errors import require, require_choice


@dataclass(frozen=True)
class Options:
    source: str | None
    target: str | None
    weight: str | None
    ignore_weights: bool
    header: bool | None
    comments: bool | None
    separator: str | None
    decimal: str | None
    sheet: str | None
    encoding: str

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
        if self.decimal is not None:
            require_choice("--decimal", self.decimal, ("point", "comma"))

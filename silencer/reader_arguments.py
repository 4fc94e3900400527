"""The options of `read_graph`, as arguments of the command."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import fields

from silencer.io.options import Options

READER_OPTIONS = {option.name: option for option in fields(Options)[1:]}


def add_reader_arguments(add: Callable[..., object], names: Iterable[str]) -> None:
    """Declare these options through `add`, the `add_argument` of a parser or a group."""
    for name in names:
        option = READER_OPTIONS[name]
        settings = {**option.metadata, "help": option.metadata["help"].replace("%", "%%")}
        if "metavar" not in settings:
            either = option.default is None
            settings["action"] = argparse.BooleanOptionalAction if either else "store_true"
        # An option that is not given is not passed on, so its default is that of read_graph.
        add(f"--{name.replace('_', '-')}", default=argparse.SUPPRESS, **settings)

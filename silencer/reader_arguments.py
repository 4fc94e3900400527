"""The options of `read_graph`, as arguments of the command."""

import argparse
from dataclasses import fields

from silencer.io.options import Options


def add_reader_arguments(detect: argparse.ArgumentParser) -> None:
    # An option that is not given is not passed on, so its default is that of read_graph.
    attributes, reading = (
        detect.add_argument_group(title, argument_default=argparse.SUPPRESS)
        for title in ("attributes", "reading")
    )
    for option in fields(Options)[1:]:
        settings = {**option.metadata, "help": option.metadata["help"].replace("%", "%%")}
        if "metavar" not in settings:
            either = option.default is None
            settings["action"] = argparse.BooleanOptionalAction if either else "store_true"
        group = attributes if option.name.startswith("attribute") else reading
        group.add_argument(f"--{option.name.replace('_', '-')}", **settings)

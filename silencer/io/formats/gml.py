"""GML, as networkx, igraph, Gephi, yEd and graph-tool write it.

It is parsed here, as each library refuses what another writes: networkx takes no repeated edge
and no UTF-8, and igraph no quoted id and no number such as 1.E-05.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from silencer.core.errors import InputError, require
from silencer.core.wording import quoted
from silencer.io import limits
from silencer.io.files import read_text
from silencer.io.options import Options
from silencer.io.property_graph import PropertyGraph, Values, typed, unescaped

_TOKEN = re.compile(
    r"""\s*(?:
        \#.*                                     # a comment
      | ([^\s\[\]"\#]++) \s*+ (?:\#.*\s*+)*+     # a key, and after any comments its value:
        (?: "([^"]*)" | (\[) | ([^\s\[\]"]+) )   # a string, the start of a list, or a word
      | (\])                                     # the end of a list
      | (\S+)                                    # anything else, which is an error
    )""",
    re.VERBOSE,
)


def read_gml(path: Path, options: Options) -> list[PropertyGraph]:
    networks, network = [], PropertyGraph()
    for keys, values, line in _lists(read_text(path, options.encoding)):
        if keys == ("graph", "node"):
            name = values.pop("id", None)
            require(name is not None, f"line {line}: a node has no id")
            if "label" not in values and "LabelGraphics.text" in values:
                values["label"] = values["LabelGraphics.text"]
            network.declare(name, values, f"line {line}: ")
        elif keys == ("graph", "edge"):
            source, target = values.pop("source", None), values.pop("target", None)
            if source is None or target is None:
                raise InputError(f"line {line}: an edge needs a source and a target")
            network.add(source, target, values, values.pop("directed", "0") == "0", line)
        else:
            network.name = str(values.get("name") or values.get("label") or "")
            if values.get("directed", "0") != "0":
                network.undirected = [False] * len(network.places)
            network.resolve_ends()
            networks.append(network)
            network = PropertyGraph()
    return networks


def _lists(text: str) -> Iterator[tuple[tuple[str, ...], Values, int]]:
    """Each node, edge and graph when it closes: the keys that lead to it, its values, its line."""
    keys: tuple[str, ...] = ()
    stack: list[tuple[Values, int]] = []
    values: Values = {}
    line, counted = 1, 0
    for token in _TOKEN.finditer(text):
        key, string, opens, word, closes, stray = token.groups()
        if word is not None:
            plain = keys != ("graph", "node") or key in ("id", "label", "name")
            values[key] = word if plain else typed(word)
        elif string is not None:
            values[key] = unescaped(string)
        elif opens or stray or (closes and not keys):
            at = token.start(1) if opens else token.end()
            line, counted = line + text.count("\n", counted, at), at
            if not opens:
                raise InputError(f"line {line}: not a valid GML file: {quoted(stray or closes)}")
            stack.append((values, line))
            keys, values = (*keys, key), {}
            if len(keys) > limits.NESTING:
                limits.check(len(keys), limits.NESTING, "levels of nesting")
        elif closes:
            outer, start = stack.pop()
            if keys in (("graph", "edge"), ("graph", "node"), ("graph",)):
                yield keys, values, start
            elif keys[:2] == ("graph", "node"):
                outer |= {f"{keys[-1]}.{name}": value for name, value in values.items()}
            keys, values = keys[:-1], outer
    if stack:
        raise InputError(f"line {stack[-1][1]}: not a valid GML file: a [ is not closed")

"""What the heading of a column says about its role."""

import re
import unicodedata
from collections.abc import Sequence

_ENDS = [
    ("source src", "target tgt trg dst dest destination"),
    ("from", "to"),
    ("sender", "recipient receiver"),
    ("origin", "destination dest"),
    ("head", "tail"),
    ("ego", "alter"),
    ("citing", "cited"),
    ("follower", "followee followed following"),
    ("parent", "child"),
    ("bait", "prey"),
]
_FILLERS = {"node", "vertex", "id", "name", "edge"}
_WEIGHTS = ["weight", "weights", "combinedscore", "wt", "w", "strength", "count", "frequency"]
_WEIGHTS += ["freq", "score", "similarity", "value"]
_NOUNS = {"node", "vertex", "id", "name", "user", "item", "person", "member", "actor", "author"}
_NOUNS |= {"gene", "protein", "product", "movie", "group", "type", "account", "customer", "page"}


def words(heading: str) -> list[str]:
    """``FromNodeId`` and ``from_node_id`` both give from, node, id."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", heading))
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def _core(heading: str) -> str:
    return re.sub("|".join(sorted(_FILLERS)), "", "".join(words(re.sub(r"[(\[（].*", "", heading))))


def named_ends(headings: Sequence[str]) -> tuple[int, int] | None:
    """The columns headed source and target, from and to, or the like."""
    cores = [_core(heading) for heading in headings]
    for pair in _ENDS:
        first, second = ([i for i, c in enumerate(cores) if c in side.split()] for side in pair)
        if first and second:
            return first[0], second[0]
    return None


def paired_ends(headings: Sequence[str]) -> tuple[int, int] | None:
    """The first columns headed like protein1 and protein2, or Gene A and Gene B."""
    split = [words(heading) for heading in headings]
    for i, first in enumerate(split):
        partner = {"1": "2", "a": "b", "0": "1"}.get(first[-1]) if len(first) > 1 else None
        if partner and [*first[:-1], partner] in split:
            return i, split.index([*first[:-1], partner])
    return None


def named_weight(headings: Sequence[str]) -> int | None:
    cores = [_core(heading) for heading in headings]
    return next((cores.index(name) for name in _WEIGHTS if name in cores), None)


def is_common(heading: str) -> bool:
    """Whether this is made of words that often head a column, such as ``user_id``."""
    parts = words(heading)
    return bool(parts) and all({word, word.removesuffix("s")} & _NOUNS for word in parts)


def listed(headings: Sequence[str]) -> str:
    shown = [repr(heading) if heading else str(i + 1) for i, heading in enumerate(headings)]
    return ", ".join(shown[:12]) + (", ..." if len(shown) > 12 else "")

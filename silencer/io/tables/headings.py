"""What the heading of a column says about its role."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

_ENDS = {
    "source src": "target tgt trg dst dest destination",
    "from": "to",
    "sender": "recipient receiver",
    "origin": "destination dest",
    "head": "tail",
    "ego": "alter",
    "citing": "cited",
    "follower": "followee followed following",
    "parent": "child",
    "bait": "prey",
    # From and to, and source and target, in other languages.
    "von quelle absender van bron fra fran från": "nach zu an ziel empfänger naar doel til till",
    "de desde da origen origem origine fuente": "a à hasta para vers destino destinazione cible",
    "z od от из источник kaynak": "do до к в цель hedef",
    "源 起点 始点 来源 출발": "目标 终点 終点 도착",
}
_NAMED = {first: seconds.split() for firsts, seconds in _ENDS.items() for first in firsts.split()}
_PAIRED = {"1": "2", "0": "1", "a": "b", "i": "j", "u": "v", "start": "end", "subject": "object"}
_WEIGHTS = ["weight", "weights", "combinedscore", "wt", "w", "strength", "count", "frequency"]
_WEIGHTS += ["freq", "score", "similarity", "value", "gewicht", "peso", "poids"]
_TYPES = [{"type"}, {"kind"}, {"class"}, {"category"}, {"mode"}]
FILLERS = {"node", "vertex", "id", "name", "edge"}
KINDS = {"user", "item", "person", "member", "actor", "author", "gene", "protein", "product"}
KINDS |= {"movie", "group", "account", "customer", "page", "paper", "book", "song", "track"}
KINDS |= {"business", "event", "company", "tag", "artist", "drug", "disease", "student", "course"}
#: A heading with such a word names the same kind of node as the column beside it.
_RELATIONS = {"friend", "neighbor", "neighbour", "other", "partner", "manager", "contact", "whom"}
_RELATIONS |= {"follow", "follower", "following", "parent", "reply", "cited", "supervisor"}
TIMES = {"time", "timestamp", "date", "datetime", "year", "month", "day", "hour", "valid", "ts"}
#: Numbers under such a heading identify or place a row, and do not measure a tie.
DETAILS = {"id", "index", "unnamed", "key", "layer", "lat", "latitude", "lon", "lng", "longitude"}
DETAILS |= {"x", "y", "color", "community", "cluster", "directed", "type", *TIMES}


def words(heading: str) -> list[str]:
    """``FromNodeId`` and ``from_node_id`` both give from, node, id."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", heading))
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def has(heading: str, vocabulary: set[str]) -> set[str]:
    return {form for word in words(heading) for form in (word, word.rstrip("s"))} & vocabulary


def _core(heading: str, fillers: str) -> str:
    """The heading as one word, without its unit or type and the fillers."""
    return re.sub(fillers, "", "".join(words(re.sub(r"[(\[（].*|(?<=\w):\w+$", "", heading))))


def named_ends(headings: Sequence[str]) -> list[tuple[int, int]]:
    """The pairs of columns headed source and target, from and to, or the like."""
    cores = [_core(heading, "|".join(sorted(FILLERS))) for heading in headings]
    return [
        (cores.index(first), cores.index(second))
        for first, seconds in _NAMED.items()
        for second in seconds
        if first in cores and second in cores
    ]


def paired_ends(headings: Sequence[str]) -> list[tuple[int, int]]:
    """The pairs whose headings differ in one word, such as gene1 and gene2, or i and j."""
    split = [() if has(text, TIMES | set(_WEIGHTS)) else tuple(words(text)) for text in headings]
    split = [() if "".join(parts).isdecimal() else parts for parts in split]
    places = {parts: i for i, parts in enumerate(split)}
    pairs = [(i, places[parts]) for i, parts in enumerate(split) if parts and places[parts] > i]
    for i, parts in enumerate(split):
        for at, word in enumerate(parts):
            for partner in _NAMED.get(word) or [_PAIRED.get(word, "")]:
                if (j := places.get((*parts[:at], partner, *parts[at + 1 :]))) is not None:
                    pairs.append((i, j))
    return sorted(pairs)


def type_columns(headings: Sequence[str], ends: tuple[int, int]) -> list[int]:
    """The columns such as source_type and target_type, if both ends have one."""
    cores = [{*words(text)} - FILLERS for text in headings]
    found = (i for end in ends for i, core in enumerate(cores) if core ^ cores[end] in _TYPES)
    return typed if len(typed := list(dict.fromkeys(found))) == 2 else []


def are_unrelated(first: str, second: str) -> bool:
    """Whether two headings both name something, and nothing says that it is the same."""
    stems = [
        {word[:4] for word in {*words(text)} - FILLERS if word[1:]} for text in (first, second)
    ]
    return all(stems) and not stems[0] & stems[1] and not has(f"{first} {second}", _RELATIONS)


def series(headings: Sequence[str]) -> list[int]:
    """The columns headed friend1, friend2 and so on; or else all after the first."""
    stems = {i: re.sub(r"\d+", "0", text) for i, text in enumerate(headings) if i}
    ((stem, count),) = Counter(stems.values()).most_common(1)
    return [i for i in stems if stems[i] == stem or count < 2 or "0" not in stem]


def named_weight(headings: Sequence[str]) -> int | None:
    cores = [_core(heading, "^(edge|tie|link)") for heading in headings]
    return next((cores.index(name) for name in _WEIGHTS if name in cores), None)


def is_default(heading: str) -> bool:
    """Whether this is no heading, or what pandas, R or Excel give a column that has none."""
    return bool(re.fullmatch(r"((V|X|Var|Column ?)?\d+|n)?", heading))


def is_common(heading: str) -> bool:
    """Whether this is made of words that often head a column, such as ``user_id``."""
    parts = words(heading)
    return bool(parts) and all(has(word, FILLERS | KINDS | {"type", "label"}) for word in parts)

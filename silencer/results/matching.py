"""Finding a result's nodes and edges again in the user's own data.

That data may not be what was read: pandas makes numbers of the ids that a file's reader keeps as
text, and two-mode nodes have their kind in front.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import cached_property
from numbers import Number
from typing import Any

import numpy as np

from silencer.core.adjacency import Array
from silencer.core.pairs import contains, pair_codes
from silencer.io.formulas import unescape
from silencer.results.columns import EdgeTable


class NodeFinder:
    """Positions in the nodes, with -1 for what is not there."""

    def __init__(self, nodes: Array) -> None:
        self._names = nodes.tolist()
        self._exact = {name: place for place, name in enumerate(self._names)}

    def nodes(self, names: Iterable[Any], kind: str = "") -> Array:
        if kind:
            names = (f"{kind} {_text(name)}" for name in names)
        return np.fromiter(map(self._node, names), np.int64)

    def _node(self, name: Any) -> int:
        with suppress(KeyError, TypeError):  # a cell may hold a list, which has no hash
            return self._exact[name]
        place = self._by_text.get(_text(name), -1)
        if place < 0 and isinstance(name, Number):
            return self._by_number.get(_number(name), -1)
        return place

    @cached_property
    def _by_text(self) -> dict[Any, int]:
        return _unambiguous([_text(name) for name in self._names])

    @cached_property
    def _by_number(self) -> dict[Any, int]:
        return _unambiguous([_number(name) for name in self._names])


class Finder(NodeFinder):
    """Also positions in a table of edges."""

    def __init__(self, nodes: Array, edges: EdgeTable) -> None:
        super().__init__(nodes)
        codes = pair_codes(len(nodes), edges.sources, edges.targets)
        self._order = np.argsort(codes)
        self._codes = codes[self._order]

    def edges(self, sources: Array, targets: Array) -> Array:
        # An end of -1 gives a negative code, which no edge has.
        codes = pair_codes(len(self._names), sources, targets)
        places = self._order.take(np.searchsorted(self._codes, codes), mode="clip")
        return np.where(contains(self._codes, codes), places, -1)


def _unambiguous(keys: list[Any]) -> dict[Any, int]:
    counts = Counter(keys)
    return {key: place for place, key in enumerate(keys) if key is not None and counts[key] == 1}


def _text(name: Any) -> str:
    """A cell as the reader of files would have named it."""
    whole = isinstance(name, float) and name.is_integer()
    return unicodedata.normalize("NFD", unescape(str(int(name) if whole else name).strip()))


def _number(name: Any) -> Decimal | None:
    with suppress(InvalidOperation):
        return number if (number := Decimal(str(name))).is_finite() else None
    return None

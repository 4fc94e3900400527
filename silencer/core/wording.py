"""Wording that messages and summaries share."""

from collections.abc import Iterable, Sequence
from itertools import islice


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], most: int = 12) -> str:
    """The first items, with texts in quotes."""
    shown = [quoted(item) for item in islice(items, most + 1)]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")


def and_more(items: Sequence[object], most: int) -> str:
    """The first items, and how many are left out: "a, b and 2 more"."""
    rest = len(items) - most
    return ", ".join(map(str, items[:most])) + f" and {rest:,} more" * (rest > 0)


def quoted(item: object, most: int = 60) -> str:
    if isinstance(item, str):
        return repr(item if len(item) <= most else item[:most] + "...")
    return str(item)


def mention(what: str, items: Iterable[object]) -> list[str]:
    """A note such as "ignored columns 'a', 'b'", or none if there are no items."""
    items = list(items)
    return [f"{what}{'s' * (len(items) > 1)} {listed(items, 8)}"] if items else []

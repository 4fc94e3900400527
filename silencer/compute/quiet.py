"""Hiding a library's warnings in a way that is safe in threads."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any


@contextmanager
def ignoring(category: type[Warning] = Warning) -> Iterator[None]:
    """Ignore the warnings of this category, and afterwards take back that one filter.

    `warnings.catch_warnings` restores a saved list of filters instead. When two threads overlap,
    the later one saves the earlier one's filter, and restores it for good.
    """
    filters: Any = warnings.filters
    entry = ("ignore", None, category, None, 0)
    filters.insert(0, entry)
    try:
        yield
    finally:
        with suppress(ValueError):  # the user has reset the filters meanwhile
            filters.remove(entry)

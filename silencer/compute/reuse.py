"""Reuse of costly steps, such as pre-training, between the fits of one study or sweep."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

Value = TypeVar("Value")

_CAPACITY = 8


@dataclass
class Memo:
    entries: OrderedDict[Hashable, tuple[Any, float]] = field(default_factory=OrderedDict)
    #: What the reused steps first cost, so that reported times do not depend on the order of runs.
    seconds_saved: float = 0.0

    @contextmanager
    def active(self) -> Iterator[None]:
        token = _active.set(self)
        try:
            yield
        finally:
            _active.reset(token)


_active: ContextVar[Memo | None] = ContextVar("memo", default=None)


def remember(key: Hashable, compute: Callable[[], Value]) -> Value:
    """``compute()``, or its earlier value while a memo is active. Do not change the value."""
    memo = _active.get()
    if memo is None:
        return compute()
    if key in memo.entries:
        memo.entries.move_to_end(key)
        memo.seconds_saved += memo.entries[key][1]
    else:
        start = time.perf_counter()
        memo.entries[key] = compute(), time.perf_counter() - start
        if len(memo.entries) > _CAPACITY:
            memo.entries.popitem(last=False)
    return memo.entries[key][0]

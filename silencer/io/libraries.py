"""Recognising other libraries' objects without the time that importing those libraries takes."""

import sys
from typing import Any


def is_a(data: Any, library: str, name: str) -> bool:
    # An object of a library that nobody has imported cannot exist.
    return isinstance(data, getattr(sys.modules.get(library), name, ()))

"""The set-up of a process that a command owns. The library never calls it."""

import atexit
import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def as_command() -> Iterator[None]:
    """Show Silencer's messages on standard error, and let the garbage collector rest.

    Scanning the libraries' objects for cycles, as they load and again at exit, would take a
    quarter of a small job's time.
    """
    log, handler = logging.getLogger("silencer"), logging.StreamHandler()
    level, threshold = log.level, gc.get_threshold()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*threshold)
        log.setLevel(level)
        log.removeHandler(handler)

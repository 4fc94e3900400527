"""The set-up of a process that a command owns. The library never calls `as_command`."""

import atexit
import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from silencer.compute.worker import owning_process


@contextmanager
def as_command() -> Iterator[None]:
    """Show Silencer's messages on standard error, and run the garbage collector less often.

    Scanning the libraries' objects for cycles, as they load and again at exit, would take a
    quarter of a small job's time.
    """
    log, handler = logging.getLogger("silencer"), logging.StreamHandler()
    level, threshold = log.level, gc.get_threshold()
    if not log.handlers:
        log.addHandler(handler)
    log.setLevel(logging.INFO)
    gc.set_threshold(200_000)
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)
    try:
        with owning_process():
            yield
    finally:
        gc.set_threshold(*threshold)
        log.setLevel(level)
        log.removeHandler(handler)

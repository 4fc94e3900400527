"""How a job ends early: by a signal, or by an error that is told in one line."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from hydra.errors import HydraException
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

from silencer.core.errors import SilencerError

EXPECTED = (SilencerError, HydraException, OmegaConfBaseException)


@contextmanager
def sigterm_as_interrupt() -> Iterator[None]:
    """Let SIGTERM unwind the stack as Ctrl-C does."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def describe(error: BaseException) -> str:
    first, *rest = str(error).strip().splitlines() or [""]
    if not isinstance(error, EXPECTED):
        return f"{type(error).__name__}: {first}"
    if isinstance(error, MissingMandatoryValue):
        return f"{error.full_key} must be given"
    if options := getattr(error, "options", None):
        return f"{first}; the options are {', '.join(options)}"
    if any(line.startswith("To append to your config") for line in rest):
        return f"{first} No such key or group exists; --help lists them."
    return first

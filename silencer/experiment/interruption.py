"""How a job ends early: by a signal, or by an error that is told in one line."""

import errno
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from hydra.errors import HydraException
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

from silencer.core.errors import SilencerError
from silencer.experiment.credentials import redact

_MISTAKES = (SilencerError, HydraException, OmegaConfBaseException)
_CANNOT_WRITE = {
    *(errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS),
    *(errno.EACCES, errno.EPERM, errno.ENOTDIR, errno.EEXIST),
}
# The libraries behind the stores. They go by name, since importing them takes seconds.
_STORES = {"mlflow", "sqlalchemy", "sqlite3"}


@contextmanager
def sigterm_as_interrupt() -> Iterator[None]:
    """Let SIGTERM unwind the stack as Ctrl-C does, unless it has a handler already.

    submitit's handler keeps a preempted job alive until the job has been requeued.
    """
    if signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _from_store(error: BaseException | None) -> bool:
    return type(error).__module__.partition(".")[0] in _STORES


def _from_disk(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in _CANNOT_WRITE


def is_expected(error: BaseException) -> bool:
    """Whether the cause is a user's mistake, a disk or a store, so a traceback would not help."""
    from_store = _from_store(error) or _from_store(error.__cause__)
    return isinstance(error, _MISTAKES) or _from_disk(error) or from_store


def describe(error: BaseException) -> str:
    """The error in one line."""
    first, *rest = redact(str(error)).strip().splitlines() or [""]
    if not is_expected(error):
        return f"{type(error).__name__}: {first}"
    if isinstance(error, OSError) and _from_disk(error):
        return f"{error.filename or 'a file'} cannot be used: {error.strerror}"
    if not isinstance(error, _MISTAKES):
        if error.__cause__ and _from_store(error.__cause__):
            return describe(error.__cause__)
        return f"the store failed: {first}"
    if isinstance(error, MissingMandatoryValue):
        return f"{error.full_key} must be given"
    if options := getattr(error, "options", None):
        return f"{first}; the options are {', '.join(options)}"
    if any(line.startswith("To append to your config") for line in rest):
        return f"{first} No such key or group exists; --help lists them."
    return first

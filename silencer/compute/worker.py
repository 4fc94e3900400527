"""Calls that change the state of a whole process, made in a process that is ours to change.

igraph and NetworKit each have one random generator per process. It can be set but not read, so
after a seeded call it cannot be put back. Such a call therefore goes to a worker process. That is
loky's, since multiprocessing's would run the user's script again as it starts.
"""

import atexit
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from silencer.core.errors import FitError

if TYPE_CHECKING:  # a command imports this module before it needs SciPy
    from silencer.core.progress import Callback, Progress

Value = TypeVar("Value")

_IDLE_SECONDS = 60
_owned = ContextVar("owned", default=False)


@contextmanager
def owning_process() -> Iterator[None]:
    """Let this thread make its calls in this process. Only a command may do so."""
    token = _owned.set(True)
    try:
        yield
    finally:
        _owned.reset(token)


def call_in_worker(
    function: Callable[..., Value], *arguments: Any, callback: "Callback | None" = None
) -> Value:
    """``function(*arguments)``, with `callback` as one more argument if it is given.

    The arguments and the result must pickle. A worker's progress arrives when the call has ended.
    """
    # Python lets a pool's worker start no process, and nobody once the main thread has ended.
    if _owned.get() or multiprocessing.parent_process() or not threading.main_thread().is_alive():
        with _one_at_a_time(os.getpid()):
            return function(*arguments, callback) if callback else function(*arguments)
    with _one_at_a_time(os.getpid()):
        worker = _worker(os.getpid())
        try:
            value, steps = worker.submit(_recorded, function, arguments, bool(callback)).result()
        except (KeyboardInterrupt, BrokenExecutor) as error:
            _worker.cache_clear()
            worker.shutdown(kill_workers=True)
            if isinstance(error, BrokenExecutor):
                raise FitError("the worker process died, perhaps for lack of memory") from error
            raise
    if callback:
        for step in steps:
            callback(step)
    return value


def _recorded(function: Callable[..., Any], arguments: tuple, watched: bool) -> tuple[Any, list]:
    steps: list[Progress] = []
    return function(*arguments, steps.append) if watched else function(*arguments), steps


# These two go by process id, because a forked child must not use its parent's.
@cache
def _one_at_a_time(process: int) -> threading.RLock:
    return threading.RLock()


@cache
def _worker(process: int) -> Any:
    from joblib.externals.loky import ProcessPoolExecutor

    deaf = signal.SIGINT, signal.SIG_IGN  # Ctrl-C reaches the caller too, who ends the worker
    return ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, initializer=signal.signal, initargs=deaf)


atexit.register(_worker.cache_clear)  # loky prints an error if its modules are torn down first

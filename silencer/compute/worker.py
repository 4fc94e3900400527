"""Calls that change the state of a whole process, made in a process that is ours to change.

igraph and NetworKit each have one random generator per process. It can be set but not read, so
after a seeded call it cannot be put back. Such a call therefore goes to a worker process, which
starts at the first call and serves the later ones. A command owns its process and needs no worker.

The worker is not multiprocessing's, which would run the user's script again as it starts.
"""

import atexit
import os
import pickle
import subprocess
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import IO, TYPE_CHECKING, Any, TypeVar, cast

from silencer.core.errors import FitError

if TYPE_CHECKING:  # a command imports this module before it needs SciPy
    from silencer.core.progress import Callback

Value = TypeVar("Value")

# Ctrl-C reaches the caller too, who then ends the worker.
_PROGRAM = f"""
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = sys.argv[1:]
from {__name__} import _serve
_serve()
"""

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

    The function must stand at the top level of a module, and its arguments and result must pickle.
    """
    if _owned.get():
        return function(*arguments, callback) if callback else function(*arguments)
    idle = _idle[os.getpid()]
    worker = _take(idle)
    try:
        worker.send((function, arguments, callback is not None))
        while (message := worker.receive())[0] == "progress":
            cast("Callback", callback)(message[1])
    except BaseException:
        worker.end()
        raise
    idle.append(worker)
    if message[0] == "error":
        raise message[1]
    return message[1]


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", _PROGRAM, *map(str, sys.path)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, call: tuple[Any, ...]) -> None:
        with suppress(BrokenPipeError):  # `receive` reports that the worker is gone
            _write(cast(IO[bytes], self.process.stdin), call)

    def receive(self) -> tuple[str, Any]:
        try:
            return pickle.load(cast(IO[bytes], self.process.stdout))
        except (EOFError, pickle.UnpicklingError):
            raise FitError(f"the worker process ended with status {self.process.wait()}") from None

    def end(self) -> None:
        with suppress(BrokenPipeError), self.process:
            self.process.kill()


# By process id, because a forked child must not talk to its parent's workers.
_idle: defaultdict[int, list[_Worker]] = defaultdict(list)


def _take(idle: list[_Worker]) -> _Worker:
    """A worker that no other thread is using."""
    with suppress(IndexError):
        while (worker := idle.pop()).process.poll() is not None:
            worker.end()
        return worker
    return _Worker()


@atexit.register
def _end_workers() -> None:
    for worker in _idle.pop(os.getpid(), []):
        worker.end()


def _write(pipe: IO[bytes], message: Any) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _serve() -> None:
    """Answer calls until the caller's process ends."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the answers

    def report(progress: Any) -> None:
        _write(answers, ("progress", progress))

    with owning_process(), suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments, watched = pickle.load(sys.stdin.buffer)
            try:
                value = call_in_worker(function, *arguments, callback=report if watched else None)
                _write(answers, ("value", value))
            except Exception as error:
                error.add_note(f"In the worker process:\n{traceback.format_exc()}")
                _write(answers, ("error", error))

"""Replacing a file whole or not at all. Streams, devices and pipes are written to instead."""

import os
import re
import secrets
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from silencer.core.errors import InputError

PathLike = str | os.PathLike[str]

_DESCRIPTOR = re.compile(r"/(?:dev|proc/(\d+)(?:/task/\d+)?)/fd/(\d+)")
_MOST_LINKS = 40
_ENDINGS = [ending for ending in signal.Signals if ending.name in ("SIGTERM", "SIGHUP")]
_drafts: set[Path] = set()


def write_files(files: Iterable[tuple[PathLike, Iterable[bytes]]]) -> None:
    """Write each path's pieces. No file takes its place until all are complete."""
    with ExitStack() as drafts:
        # What a stream has received cannot be taken back, so streams come last.
        for path, pieces in sorted(files, key=lambda file: is_stream(file[0])):
            draft = drafts.enter_context(atomic(path))
            # A reader such as `head` may close its pipe when it has seen enough.
            with suppress(BrokenPipeError), _opened(draft) as file:
                file.writelines(pieces)


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """A hidden file beside `path`, which replaces it if the block succeeds; or a stream itself."""
    try:
        if is_stream(path):
            yield Path(path)
            return
        final = Path(os.path.realpath(path))
        with _temporary(final.with_name(f".{secrets.token_hex(6)}{Path(path).suffix}")) as draft:
            draft.touch(0o600 if final.exists() else 0o666, exist_ok=False)
            yield draft
            if final.exists():
                shutil.copymode(final, draft)
            draft.replace(final)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error


def is_stream(path: PathLike) -> bool:
    """Whether `path` is anything but the name of a regular file, present or to come."""
    return bool(_descriptor(Path(path))) or (Path(path).exists() and not Path(path).is_file())


def _descriptor(path: Path) -> re.Match[str] | None:
    """The process and number of the open file that a name such as /dev/stdout leads to."""
    for _ in range(_MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if (found := _DESCRIPTOR.fullmatch(str(path))) or not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return found


def _opened(path: Path) -> BinaryIO:
    found = _descriptor(path)
    if found and found[1] in (None, str(os.getpid())):
        # Opened anew, it would not share its position with the others who write to it.
        return os.fdopen(int(found[2]), "wb", closefd=False)
    return path.open("ab")


@contextmanager
def _temporary(draft: Path) -> Iterator[Path]:
    """Remove `draft` afterwards, or when a signal that nobody else handles ends the process."""
    may_handle = threading.current_thread() is threading.main_thread()
    unhandled = [s for s in _ENDINGS if may_handle and signal.getsignal(s) is signal.SIG_DFL]
    _drafts.add(draft)
    try:
        for ending in unhandled:
            signal.signal(ending, _remove_drafts_and_end)
        yield draft
    finally:
        _remove(draft)
        for ending in unhandled:
            signal.signal(ending, signal.SIG_DFL)


def _remove(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()
    _drafts.discard(draft)


def _remove_drafts_and_end(ending: int, _: object) -> None:
    for draft in list(_drafts):
        _remove(draft)
    signal.signal(ending, signal.SIG_DFL)
    signal.raise_signal(ending)

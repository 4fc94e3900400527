"""The bytes and the text of a file, within the limits."""

import gzip
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from silencer.errors import InputError, require
from silencer.io import limits


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name in front of whatever goes wrong while it is read."""
    try:
        limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes")
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Libraries raise errors of every type for a damaged file; a user needs one line."""
    try:
        yield
    except (InputError, FileNotFoundError, PermissionError, IsADirectoryError):
        raise
    except Exception as error:
        raise InputError(f"not a valid {kind} file: {' '.join(str(error).split())}") from error


def blocks(path: Path) -> Iterator[bytes]:
    """The content piece by piece, so that a reader can refuse a file from its start."""
    with path.open("rb") as file:
        if path.suffix.lower() != ".gz":
            yield from iter(lambda: file.read(limits.LINE_BYTES), b"")
            return
        with parsing("gzip"), gzip.open(file) as unpacked:
            while block := unpacked.read(limits.LINE_BYTES):
                limits.check_expansion(file.tell(), unpacked.tell())
                yield block


def as_utf8(data: bytes, encoding: str) -> bytes:
    """Text as UTF-8, with plain line ends and no byte-order mark."""
    advice = "save it as UTF-8 or pass --encoding, such as cp1252 or utf-16"
    try:
        data = io.TextIOWrapper(io.BytesIO(data), encoding).read().removeprefix("\ufeff").encode()
    except LookupError as error:
        raise InputError(f"--encoding {encoding} is no text encoding") from error
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"line {line}: not {encoding} text; {advice}") from error
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise InputError(f"line {line}: a NUL byte, so this is not {encoding} text; {advice}")
    return data


def check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    limits.check_expansion(path.stat().st_size, unpacked)


def short_lines(path: Path) -> Iterator[bytes]:
    """`blocks`, refusing a line that fills a whole block."""
    for block in blocks(path):
        require(
            len(block) < limits.LINE_BYTES or b"\n" in block or b"\r" in block,
            f"a line is longer than the limit of {limits.LINE_BYTES:,} bytes",
        )
        yield block

"""The bytes and the text of a file, within the limits."""

import codecs
import gzip
import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from silencer.core.errors import InputError, require
from silencer.io import limits


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name in front of whatever goes wrong while it is read."""
    try:
        limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes")
        require(path.stat().st_size or not path.is_file(), "the file is empty")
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


def as_utf8(content: Iterable[bytes], encoding: str) -> bytes:
    """Text as UTF-8, with plain line ends and no byte-order mark."""
    try:
        "".encode(encoding)
    except LookupError as error:
        raise InputError(f"--encoding {encoding} is no text encoding") from error
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), True)
    output = io.BytesIO()
    for block in chain(content, [b""]):
        try:
            text = decoder.decode(block, final=not block)
            data = (text if output.tell() else text.removeprefix("\ufeff")).encode()
            fault = data.find(b"\0")
        except UnicodeError as error:
            data, fault = block, getattr(error, "start", 0)
        if fault >= 0:
            line = output.getvalue().count(b"\n") + data.count(b"\n", 0, fault) + 1
            raise InputError(
                f"line {line}: the byte {data[fault : fault + 1].hex()} is not {encoding} text; "
                "save the file as UTF-8 or pass --encoding, such as cp1252 or utf-16"
            )
        output.write(data)
    return output.getvalue()


def read_text(path: Path, encoding: str) -> str:
    return as_utf8(blocks(path), encoding).decode()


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

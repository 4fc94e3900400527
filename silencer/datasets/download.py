"""The files that are fetched on first use."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from silencer.core.errors import InputError, require

BASE_URL = "https://raw.githubusercontent.com/"
# A line for each file: its SHA-256, and its repository, commit and path.
_LIST = Path(__file__).parent / "data" / "downloads.txt"


def source(name: str) -> tuple[str, str]:
    """The checksum of the file called `name`, and its address below `BASE_URL`."""
    rows = (line.split() for line in _LIST.read_text(encoding="ascii").splitlines())
    return next((checksum, path) for checksum, path in rows if path.endswith(f"/{name}"))


def fetch(*names: str) -> list[Path]:
    """The checked local copies of these files. A file that is already there is never replaced."""
    folder = Path(os.environ.get("SILENCER_DATA") or pooch.os_cache("silencer")).expanduser()
    paths = [folder / name for name in names]
    missing = [path for path in paths if not path.exists()]
    try:
        for path in missing:
            _download(path)
    except (OSError, InputError) as error:
        cause = error if isinstance(error, InputError) else type(error).__name__
        addresses = " and ".join(BASE_URL + source(path.name)[1] for path in missing)
        raise InputError(
            f"cannot download the data set ({cause}): put {addresses} into {folder}, "
            "or set SILENCER_DATA to a folder that has them"
        ) from error
    for path in paths:
        require(
            path.is_file() and _is_genuine(path),
            f"{path} is not the data set's file of that name (wrong checksum); "
            "move it away, or set SILENCER_DATA to another folder",
        )
    return paths


def _is_genuine(path: Path) -> bool:
    return pooch.file_hash(str(path)) == source(path.name)[0]


def _download(path: Path) -> None:
    # pooch.retrieve would overwrite a file whose checksum differs, and writes to the terminal.
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        pooch.HTTPDownloader()(BASE_URL + source(path.name)[1], str(draft), None)
        require(_is_genuine(draft), "wrong checksum")
        draft.replace(path)

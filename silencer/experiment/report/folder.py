"""Putting a report's files into a folder, where they replace only those of an earlier report."""

import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from silencer.core.errors import InputError, require
from silencer.io.drafts import write_files

#: Lists the files that a report wrote, a line of hash and name each, as sha256sum does.
_MANIFEST = ".silencer-report"
# Releases up to 0.2.0 kept no such list. Their files start like this, and the page names the PDFs.
_UNLISTED = {
    "index.html": rb"<!doctype html>\n(.*\n){4}<title>.*: Silencer report</title>",
    "tables.md": rb"# .*\n\n(Mean .* standard deviation over|Each figure is from|No run has fin)",
    "tables.tex": rb"% Needs \\usepackage\{booktabs,graphicx\}\.\n",
    "tables.csv": rb"metric,dataset,noise,method,mean,std,seeds,",
}


def publish(files: Mapping[str, bytes], folder: Path) -> None:
    """Write `files`, by name, and delete the rest of the earlier report. Or stop before either."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder: {error.strerror}") from error
    earlier = _earlier_report(folder)
    taken = [name for name in files if (folder / name).exists() or (folder / name).is_symlink()]
    foreign = [name for name in taken if name not in earlier]
    require(
        not foreign,
        f"{folder} holds files that no report wrote, or that were edited since: "
        f"{', '.join(foreign)}; move them, or choose another folder with -o",
    )
    manifest = "".join(_line(name, content) for name, content in files.items()).encode()
    write_files([(folder / name, [data]) for name, data in {**files, _MANIFEST: manifest}.items()])
    for name in earlier - files.keys():
        (folder / name).unlink()


def _line(name: str, content: bytes) -> str:
    return f"{sha256(content).hexdigest()}  {name}\n"


def _earlier_report(folder: Path) -> set[str]:
    """The files in `folder` that are as a report left them."""
    present = {path.name for path in folder.iterdir() if path.is_file()}

    def read(name: str) -> bytes:
        return (folder / name).read_bytes() if name in present else b""

    if _MANIFEST in present:
        listed = read(_MANIFEST).decode(errors="replace").splitlines(keepends=True)
        named = present & {line[:-1].partition("  ")[2] for line in listed}
        return {name for name in named if _line(name, read(name)) in listed}
    names = [name for name, start in _UNLISTED.items() if re.match(start, read(name))]
    if "index.html" in names:
        figures = re.findall(rb'<h2 id="([\w.-]+)">', read("index.html"))
        pdfs = (f"{figure.decode()}.pdf" for figure in figures)
        names += [name for name in pdfs if b"(Matplotlib v" in read(name)]
    return set(names)

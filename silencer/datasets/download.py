"""The networks that are fetched on first use."""

import os
from pathlib import Path

import pooch

from silencer.core.errors import InputError

BASE_URL = (
    "https://raw.githubusercontent.com/vlivashkin/community-graphs/"
    "e282fe406e8b0c7b09a1d0c59af95632b8757b31/raw_graphs/"
)
FOLDERS = {"polblogs": "polblogs/_altsoph"}
SHA256 = {
    "dolphins.clusters": "3fed6acd54117b3eb1c0c4b83ebc013e6b7416b3bfd9510309fb86c9229ab513",
    "dolphins.edges": "3fb910d224163d758d5606fe1aa7d4bdf25c37d140412101365cafc8436494bd",
    "eu-core.clusters": "9724e297561cfca674de1389c95d339e3328af56dcd2e6dd664e3172c95f5db6",
    "eu-core.edges": "51a9307655c3d625dc83e953a1dcbb38411b050112652cdb4593a7c74597396d",
    "football.gml": "48bc58e19bf674cc9064e60fe7128f0b95a908e684fed575178f1388ac34e949",
    "polblogs.clusters": "c00c3419b139881cb100513c6dffddab600dae10a4a4efd70a0378742fba72cc",
    "polblogs.edges": "58c82dd39c281a4ff98053e8052923ed5ec4aa39ee140ec4e1d5d43744f3d66e",
    "polbooks.gml": "29e2439036fa4e13b478a9d4ceda78b5ab4d4d8252882a7f2b6036b028e34848",
}


def fetch(stem: str) -> list[Path]:
    """The checked local copies of the files called `stem`, in alphabetical order."""
    folder = Path(os.environ.get("SILENCER_DATA") or pooch.os_cache("silencer")).expanduser()
    source = f"{BASE_URL}{FOLDERS.get(stem, stem)}/"
    paths = [folder / name for name in SHA256 if Path(name).stem == stem]
    pooch.get_logger().setLevel("ERROR")
    try:
        for path in paths:
            pooch.retrieve(source + path.name, SHA256[path.name], path.name, folder)
    except (OSError, ValueError) as error:
        cause = "wrong checksum" if "SHA256" in str(error) else type(error).__name__
        raise InputError(
            f"cannot download the data set ({cause}): put {' and '.join(p.name for p in paths)} "
            f"from {source} into {folder}, or set SILENCER_DATA to a folder that has them"
        ) from error
    return paths

"""Time and memory of every feature: python benchmarks/speed.py [GROUP ...]"""

import argparse
import tempfile
from pathlib import Path

import commands
import fits
import reading
from measuring import HEADER


def main() -> None:
    groups = {group.__name__: group for group in (*fits.GROUPS, *commands.GROUPS, *reading.GROUPS)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=list(groups), help=", ".join(groups))
    cache = Path(tempfile.gettempdir(), "silencer-benchmarks")
    parser.add_argument("--data", type=Path, default=cache, help="where generated inputs are kept")
    options = parser.parse_args()
    options.data.mkdir(parents=True, exist_ok=True)
    for name in options.groups:
        print(f"\n### {name}\n\n{HEADER}", flush=True)
        groups[name](options.data.absolute())


if __name__ == "__main__":
    main()

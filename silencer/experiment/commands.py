"""The subcommands of `silencer` that work on tracked runs. Importing this loads no library."""

import argparse
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from silencer.core.errors import SilencerError
from silencer.experiment.credentials import redact


def add_commands(commands: Any) -> None:
    """Add to `commands`, the subparsers of the `silencer` command."""
    purpose = "make the tables and figures of a tracked experiment"
    report = commands.add_parser(
        "report",
        help=purpose,
        description=purpose,
        epilog="example:\n  silencer report table2 --methods danmf,leiden --metrics ami,ari",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    report.set_defaults(command=_report)
    add = report.add_argument
    add("experiment", metavar="EXPERIMENT", help="the name of an MLflow experiment")
    add(
        "-o",
        "--output",
        type=Path,
        default=Path("report"),
        metavar="FOLDER",
        help="default: %(default)s",
    )
    add(
        "--reference",
        default="silencer",
        metavar="METHOD",
        help="the method that the others are compared with (default: silencer, or the first)",
    )
    names: dict[str, Any] = {"nargs": "+", "default": [], "metavar": "NAME"}
    add("--methods", **names, help="the methods to show, in this order (default: all)")
    add(
        "--metrics",
        **names,
        help="the metrics to show, in this order; NAME:max or NAME:min says which way is better",
    )
    add(
        "--test",
        choices=("paired", "rank-sum"),
        help="default: paired by seed, but the paper's rank-sum test for table2 to table7",
    )
    add(
        "--all-code", action="store_true", help="also show runs of older code, in their own columns"
    )

    purpose = "run the config of a tracked run again, as a new run"
    rerun = commands.add_parser("rerun", help=purpose, description=purpose)
    rerun.set_defaults(command=_rerun)
    rerun.add_argument("run_id", metavar="RUN_ID", help="as MLflow and silencer.load_runs show it")


def _split(words: list[str]) -> list[str]:
    """Names apart by spaces or by commas. The commas of a list, as in layers=[8, 4], stay."""
    return [name.strip() for word in words for name in re.split(r",(?![^\[(]*[\])])", word) if name]


@contextmanager
def _on_the_store() -> Iterator[None]:
    """Mask credentials, and hand a failure of the disk or the store on as one line."""
    from silencer.experiment.interruption import describe, is_expected
    from silencer.experiment.terminal import guarded_output

    try:
        with guarded_output():
            yield
    except Exception as error:
        if is_expected(error):
            raise SilencerError(describe(error)) from error
        sys.exit(redact(traceback.format_exc()))


@_on_the_store()
def _report(output: Path, methods: list[str], metrics: list[str], **options: Any) -> None:
    from silencer.experiment.report import write_report

    print(write_report(folder=output, methods=_split(methods), metrics=_split(metrics), **options))


@_on_the_store()
def _rerun(run_id: str) -> None:
    from silencer.experiment.rerun import rerun

    # A user's classes are found in the working directory, as under `python -m silencer.main`.
    sys.path.append(str(Path.cwd()))
    rerun(run_id)

"""The subcommands of `silencer` that work on tracked runs. Importing this loads no library."""

import argparse
from pathlib import Path
from typing import Any


def add_commands(commands: Any) -> None:
    """Add to `commands`, the subparsers of the `silencer` command."""
    purpose = "make the tables and figures of a tracked experiment"
    report = commands.add_parser(
        "report",
        help=purpose,
        description=purpose,
        epilog="example:\n  silencer report table2 -o report/ --reference danmf",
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
        help="the method that the others are compared with (default: %(default)s)",
    )


def _report(experiment: str, output: Path, reference: str) -> None:
    from silencer.experiment.report import write_report

    print(write_report(experiment, output, reference))

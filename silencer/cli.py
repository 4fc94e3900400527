"""The `silencer` command. Nothing heavy is imported until the arguments are understood."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from silencer.catalogue import MEASURERS, METHODS, load_method
from silencer.compute.process import as_command
from silencer.core.errors import SilencerError, require
from silencer.experiment.commands import add_commands
from silencer.reader_arguments import add_reader_arguments

if TYPE_CHECKING:
    from silencer.core.graph import Graph
    from silencer.results.result import Result

_EXAMPLES = """examples:
  silencer detect edges.csv -o communities.csv
  silencer detect edges.csv -o communities.csv --edges suspects.csv --html report.html
  silencer detect edges.csv --level fine -o communities.csv
  silencer detect edges.csv --attributes nodes.csv -o communities.csv
  silencer detect mail.xlsx --source From --target To --count-repeats -o gephi.gexf
  silencer detect graph.gml -k 12 --method silencer --truth classes.csv"""

log = logging.getLogger("silencer")


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    with as_command():
        try:
            options.pop("command")(**options)
        except SilencerError as error:
            log.error("silencer: %s", " ".join(str(error).splitlines()))
            return 1
        except MemoryError:
            log.error("silencer: the graph does not fit in this machine's memory")
            return 1
        except BrokenPipeError:  # a reader such as `head` has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            return 130
    return 0


def _detect(
    file: Path,
    output: Path | None,
    edges: Path | None,
    cleaned: Path | None,
    html: Path | None,
    k: int | None,
    seed: int,
    method: str,
    level: int | str | None,
    measurer: str | None,
    **reading: Any,
) -> None:
    require(k is None or k >= 1, f"-k must be 1 or more, not {k}")
    table = reading.get("attributes")
    inputs = [file, reading.get("truth"), Path(table) if isinstance(table, str) else None]
    _check_outputs([output, edges, cleaned, html], inputs)

    from silencer.io import read_graph
    from silencer.method import abilities_of, run_method
    from silencer.progress_bar import progress_bar
    from silencer.results.display.summary import lines

    detector = load_method(method, level, measurer, table is not None)
    require(
        not (edges or cleaned) or abilities_of(detector).scores_edges,
        f"--{'edges' if edges else 'cleaned'} needs --method auto or --measurer decoys: "
        f"{method} scores no edges",
    )
    graph = read_graph(file, **reading)
    with progress_bar() as callback:
        result = run_method(detector, graph, k, seed, callback, table is not None)
    page = None
    if html:
        from silencer.results.display.page.report import render

        run = f"{method}{' with decoys' * (measurer == 'decoys')}, seed {seed}"
        page = render(graph, result, file.name, f"Read {file.name}: {graph.summary}", run)
    for line in lines(result):
        log.info("%s", line)
    _write(graph, result, output, edges, cleaned, html, page)


def _write(
    graph: "Graph",
    result: "Result",
    output: Path | None,
    edges: Path | None,
    cleaned: Path | None,
    html: Path | None,
    page: str | None,
) -> None:
    from silencer.io import write
    from silencer.results import files

    # No file takes its place until all of them are complete.
    with ExitStack() as drafts:
        if edges:
            files.write_suspects(result, drafts.enter_context(write.atomic(edges)))
        if cleaned:
            log.info("%s", files.write_cleaned(result, drafts.enter_context(write.atomic(cleaned))))
        if html and page:
            write.write_text([page], drafts.enter_context(write.atomic(html)))
        if output and output.suffix.lower() in files.NETWORK_SUFFIXES:
            files.write_network(graph, result, output)
        elif output:
            files.write_communities(result, output)
    if not output:
        sys.stdout.buffer.writelines(map(str.encode, files.communities_csv(result)))
        sys.stdout.buffer.flush()


def _check_outputs(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    """Refuse, before any work, a result that could not be saved or would replace a needed file."""
    taken = [(path, "is an input, and would be overwritten") for path in inputs if path]
    for path in filter(None, outputs):
        for other, cause in taken:
            linked = path.exists() and other.exists() and path.samefile(other)
            require(not linked and path.resolve() != other.resolve(), f"{path} {cause}")
        folder = path.resolve().parent
        require(not path.is_dir(), f"{path} is a folder, and a file's name is needed")
        require(path.exists() or folder.is_dir(), f"{path}: the folder {folder} does not exist")
        require(os.access(path if path.exists() else folder, os.W_OK), f"{path} cannot be written")
        require(
            path.suffix.lower() not in (".xlsx", ".gz", ".gml", ".net", ".json"),
            f"{path}: results are written as CSV, or with -o and --cleaned as .graphml or .gexf",
        )
        taken.append((path, "is given for two results"))


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see {self.prog} --help\n")


def _parser() -> argparse.ArgumentParser:
    style: dict[str, Any] = {"formatter_class": argparse.RawDescriptionHelpFormatter}
    parser = _Parser(
        prog="silencer",
        description="Community detection for networks whose edges cannot be trusted.",
        epilog=_EXAMPLES + "\n  silencer report table2 -o report/",
        **style,
    )
    commands = parser.add_subparsers(required=True, title="commands")

    purpose = "find the communities and the suspect edges of a graph file"
    detect = commands.add_parser(
        "detect",
        help=purpose,
        description=purpose,
        epilog=_EXAMPLES,
        usage="%(prog)s FILE [options]",
        **style,
    )
    detect.set_defaults(command=_detect)
    add = detect.add_argument
    add(
        "file",
        type=Path,
        metavar="FILE",
        help="a table of edges or a matrix (text, .gz, .xlsx or .parquet), or a .graphml, .gexf, "
        ".gml, .net, .json, .sif, .adjlist, .mtx, .npz or .mat file",
    )
    add("-k", type=int, help="the number of communities (default: chosen from the graph)")
    add("--seed", type=int, default=0, metavar="N", help="default: %(default)s")
    add(
        "--method",
        choices=METHODS,
        default="auto",
        metavar="NAME",
        help="one of %(choices)s (default: %(default)s)",
    )
    add(
        "--level",
        type=lambda word: int(word) if word.isdecimal() else word,
        help="coarse, fine, or a number from 0 for the coarsest (default: the best supported)",
    )
    add(
        "--measurer",
        choices=MEASURERS,
        metavar="NAME",
        help="decoys silences the suspect edges before a method other than auto runs "
        "(default: loss, which only the silencer methods use)",
    )
    add = detect.add_argument_group("results").add_argument
    add(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="the communities as CSV (default: standard output); "
        ".graphml or .gexf gives the whole graph, for Gephi or Cytoscape",
    )
    add("--edges", type=Path, metavar="FILE", help="every edge as CSV, the most suspect first")
    add(
        "--cleaned",
        type=Path,
        metavar="FILE",
        help="the graph without its suspect edges, as CSV, .graphml or .gexf",
    )
    add("--html", type=Path, metavar="FILE", help="a page to explore, in one self-contained file")
    add_reader_arguments(detect)

    add_commands(commands)
    return parser

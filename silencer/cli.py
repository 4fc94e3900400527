"""The `silencer` command. Nothing heavy is imported until the arguments are understood."""

import argparse
import logging
import os
import sys
import textwrap
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from silencer.catalogue import MEASURERS, METHODS, load_method
from silencer.compute.process import as_command
from silencer.core.errors import InputError, SilencerError, require
from silencer.experiment.commands import add_commands
from silencer.reader_arguments import READER_OPTIONS, add_reader_arguments

_PURPOSE = "find a graph's communities, and its false and missing parts"
_EXAMPLES = """examples:
  silencer detect edges.csv -o communities.csv --html report.html
  silencer detect edges.csv -o communities.csv --edges suspects.csv --missing next.csv
  silencer detect mail.xlsx --source From --target To --count-repeats -o gephi.gexf"""
_USUAL_METHODS = "auto", "leiden", "infomap"
_TOP = 100

log = logging.getLogger("silencer")


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    with as_command():
        try:
            options.pop("command")(**options)
        except BrokenPipeError:  # a reader such as `head` has seen enough
            _discard_output()
        except KeyboardInterrupt:
            return 130
        except Exception as error:
            if not (cause := _cause(error)):
                raise
            log.error("silencer: %s", " ".join(cause.splitlines()))
            return 1
    return 0


def _cause(error: Exception) -> str | None:
    """What to tell the user, unless the error is a fault of the program's."""
    if isinstance(error, SilencerError):
        return str(error)
    if sys.platform != "win32":
        import resource

        # Under a limit, a library may also fail to load, and a thread to start.
        limits = {
            resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)
        }
        limits.discard(resource.RLIM_INFINITY)
        symptoms = MemoryError | ImportError | OSError | RuntimeError | SystemError
        if limits and isinstance(error, symptoms):
            return (
                f"memory is limited to {min(limits) / 1e6:,.0f} MB, and this failed: {error!r:.200}"
            )
    if isinstance(error, MemoryError):
        return "the graph does not fit in this machine's memory"
    return str(error) if isinstance(error, OSError) else None


def _discard_output() -> None:
    """Python would try again, as it exits, to write what standard output did not take."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _detect(
    file: Path,
    output: Path | None,
    edges: Path | None,
    nodes: Path | None,
    cleaned: Path | None,
    missing: Path | None,
    top: int | None,
    memberships: Path | None,
    html: Path | None,
    k: int | None,
    seed: int,
    method: str,
    level: int | str | None,
    measurer: str | None,
    **reading: Any,
) -> None:
    require(k is None or k >= 1, f"-k must be 1 or more, not {k}")
    require(top is None or missing, "--top needs --missing, the file for the suggestions")
    require(top is None or top >= 1, f"--top must be 1 or more, not {top}")
    table = reading.get("attributes")
    inputs = [file, reading.get("truth"), Path(table) if isinstance(table, str) else None]
    outputs = [output, edges, nodes, cleaned, missing, memberships, html]
    _check_outputs([*filter(None, outputs)], [*filter(None, inputs)], not output)

    from silencer.io import read_graph
    from silencer.io.drafts import write_files
    from silencer.io.write import encoded
    from silencer.method import abilities_of, run_method
    from silencer.progress_bar import progress_bar
    from silencer.results import files
    from silencer.results.display.summary import lines

    detector = load_method(method, level, measurer, table is not None)
    for option, path in ("edges", edges), ("nodes", nodes), ("cleaned", cleaned):
        require(
            not path or abilities_of(detector).scores_edges,
            f"--{option} needs --method auto or --measurer decoys: "
            f"{method} scores no {'nodes' if option == 'nodes' else 'edges'}",
        )
    graph = read_graph(file, **reading)
    with progress_bar() as callback:
        result = run_method(detector, graph, k, seed, callback, graph.attributes is not None)
    for line in lines(result):
        log.info("%s", line)

    contents: list[tuple[Path, Iterable[bytes]]] = []
    if output:
        contents.append((output, files.communities_file(result, output)))
    if edges:
        contents.append((edges, files.suspects_file(result)))
    if nodes:
        contents.append((nodes, files.nodes_file(result)))
    if cleaned:
        kept = result.cleaned()
        log.info("Cleaned: %s", kept.summary)
        contents.append((cleaned, files.cleaned_file(result, kept, cleaned)))
    if missing:
        for line in result.suggestions.verdict():
            log.info("%s", line)
        pairs = result.suggestions.likeliest(top or _TOP)
        contents.append((missing, files.pairs_file(result, pairs)))
    if memberships:
        contents.append((memberships, files.memberships_file(result)))
    if html:
        from silencer.results.display.page.report import render

        run = f"{method}{' with decoys' * (measurer == 'decoys')}, seed {seed}"
        reading_line = f"Read {file.name}: {graph.summary}"
        page = render(
            result.given_graph(), result, file.name, reading_line, run, result.suggestions
        )
        contents.append((html, [encoded(page)]))
    write_files(contents)
    if not output:
        _print(files.communities_file(result))


def _print(pieces: Iterable[bytes]) -> None:
    try:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
    except OSError as error:
        _discard_output()
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"standard output cannot be written: {error.strerror}") from error


def _check_outputs(outputs: list[Path], inputs: list[Path], prints: bool) -> None:
    """Refuse, before any work, a result that could not be saved or would replace a needed file."""
    from silencer.io.drafts import is_stream

    results = [Path("/dev/stdout")] * prints
    for path in outputs:
        for other in filter(Path.is_file, inputs):
            require(not _same(path, other), f"{path} is an input, and would be overwritten")
        for other in results:
            shared = is_stream(path) and is_stream(other)
            require(shared or not _same(path, other), f"{path} is given for two results")
        results.append(path)
        folder = Path(os.path.realpath(path)).parent
        require(not path.is_dir(), f"{path} is a folder, and a file's name is needed")
        require(path.exists() or folder.is_dir(), f"{path}: the folder {folder} does not exist")
        require(
            is_stream(path) or os.access(path if path.exists() else folder, os.W_OK),
            f"{path} cannot be written",
        )
        require(
            path.suffix.lower() not in (".xlsx", ".gz", ".gml", ".net", ".json"),
            f"{path}: results are written as CSV, or with -o and --cleaned as .graphml or .gexf",
        )


def _same(path: Path, other: Path) -> bool:
    if path.exists() and other.exists():
        return path.samefile(other)
    return os.path.realpath(path) == os.path.realpath(other)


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

    detect = commands.add_parser(
        "detect",
        help=_PURPOSE,
        description=f"{_PURPOSE}\n\n{_EXAMPLES}",
        usage="%(prog)s FILE [options]",
        add_help=False,
        **style,
    )
    detect.set_defaults(command=_detect)
    _add_main_options(detect.add_argument_group("main options").add_argument)
    _add_further_options(detect)
    add_commands(commands)
    return parser


def _add_main_options(add: Callable[..., object]) -> None:
    path = partial(add, type=Path, metavar="FILE")
    path("file", help="a table of edges, a matrix or a graph file; --format lists the kinds")
    path(
        "-o",
        "--output",
        help="the communities as CSV (default: standard output); "
        ".graphml or .gexf gives the whole graph, for Gephi or Cytoscape",
    )
    path("--html", help="a page to explore, in one self-contained file")
    path("--edges", help="every edge as CSV, the most suspect first")
    path("--nodes", help="every node as CSV, the most suspect first")
    path("--missing", help="the pairs that most likely lack an edge, as CSV")
    add("-k", type=int, help="the number of communities (default: chosen from the graph)")
    add(
        "--level",
        type=lambda word: int(word) if word.isdecimal() else word,
        help="coarse, fine, or a number from 0 for the coarsest (default: the best supported)",
    )
    add(
        "--method",
        choices=METHODS,
        default="auto",
        metavar="NAME",
        help="auto (the default) has nothing to tune; leiden and infomap give a second opinion",
    )


def _add_further_options(detect: argparse.ArgumentParser) -> None:
    add = detect.add_argument_group("further results").add_argument
    path = partial(add, type=Path, metavar="FILE")
    path("--cleaned", help="the graph without its suspect edges, as CSV, .graphml or .gexf")
    path("--memberships", help="each node's own community and any others that it is in, as CSV")
    add("--top", type=int, metavar="N", help=f"how many pairs --missing lists (default: {_TOP})")

    of_nodes = [name for name in READER_OPTIONS if name.startswith("attribute")] + ["truth"]
    add = detect.add_argument_group("what is known of the nodes").add_argument
    add_reader_arguments(add, of_nodes)
    add = detect.add_argument_group("reading, where the file leaves a doubt").add_argument
    add_reader_arguments(add, (name for name in READER_OPTIONS if name not in of_nodes))

    others = ", ".join(name for name in METHODS if name not in _USUAL_METHODS)
    note = textwrap.fill(f"--method also takes the paper's method and its rivals: {others}", 76)
    add = detect.add_argument_group("comparing methods", note).add_argument
    add(
        "--measurer",
        choices=MEASURERS,
        metavar="NAME",
        help="decoys silences the suspect edges before a method other than auto runs "
        "(default: loss, which only the silencer methods use)",
    )
    add("--seed", type=int, default=0, metavar="N", help="default: %(default)s")
    detect.add_argument_group("help").add_argument("-h", "--help", action="help", help="show this")

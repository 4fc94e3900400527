"""What the commands on tracked runs print, and the streams that they print it through."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, TextIO, cast

from silencer.experiment.credentials import redact
from silencer.experiment.environment import COMMAND, default_variables

_SHOWN = (
    *("edges_added", "edges_removed", "nodes_added", "nodes_removed", "nodes_altered"),
    *("nmi", "ami", "ari", "f1", "clean_nmi", "modularity"),
    *("n_communities", "noise_share", "edge_auc", "node_auc", "node_ap", "cover_f1", "onmi"),
    *("missing_precision", "missing_auc", "fit_seconds"),
)


class _Guarded:
    """A stream that masks credentials, and ignores a closed pipe."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._call(self._stream.write, redact(text))
        return len(text)

    def flush(self) -> None:
        self._call(self._stream.flush)

    def _call(self, action: Callable[..., object], *arguments: str) -> None:
        try:
            action(*arguments)
        except BrokenPipeError:  # a reader such as `head` has seen enough, but the jobs go on
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def guarded_output() -> Iterator[None]:
    """Quieten the libraries, and guard all that is still printed, by a user's method too."""
    out, err = (cast(TextIO, _Guarded(stream)) for stream in (sys.stdout, sys.stderr))
    with default_variables(COMMAND), redirect_stdout(out), redirect_stderr(err):
        try:
            yield
        finally:
            out.flush()


def _figures(scores: Mapping[str, float]) -> dict[str, str]:
    shown = {key: scores[key] for key in _SHOWN if key in scores}
    return {key: f"{v:.3f}" if isinstance(v, float) else str(v) for key, v in shown.items()}


def print_run(name: str, scores: Mapping[str, float], folder: Path, link: str) -> None:
    rows = (f"  {key:<18}{value:>7}" for key, value in _figures(scores).items())
    print(name, *rows, f"Output: {folder}", f"Runs:   {link}", sep="\n")


def print_job(name: str, scores: Mapping[str, float]) -> None:
    """The line for one job of a sweep."""
    figures = " ".join(f"{key}={value}" for key, value in _figures(scores).items())
    print(f"{name}: {figures or 'already done'}\n", end="", flush=True)

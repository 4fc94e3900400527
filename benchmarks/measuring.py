"""Timing cases in fresh processes, and collecting their figures and ratios."""

import json
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

#: The `silencer` command, as code for ``python -c``.
COMMAND = "from silencer.cli import main; raise SystemExit(main())"

# A child's peak memory starts at its parent's, so a small process starts each case.
_MEASURE = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
wall, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
figures = [wall, used.ru_utime + used.ru_stime, peak]
print(json.dumps([done.returncode, done.stdout[-1000:], done.stderr, figures]))
"""
_TIMED = """
start = time.perf_counter(), time.process_time()
{}
_times.append([time.perf_counter() - start[0], time.process_time() - start[1]])
"""


def run(
    *arguments: object, status: int = 0, python: str = sys.executable, **options: Any
) -> tuple[np.ndarray, str]:
    """Wall seconds, CPU seconds and peak bytes of ``python arguments``, and its output."""
    command = [sys.executable, "-c", _MEASURE, python, *map(str, arguments)]
    code, output, messages, figures = json.loads(subprocess.check_output(command, **options))
    if code != status:
        raise SystemExit(f"{arguments}: exit status {code}\n{messages}")
    return np.array(figures), output


def in_turn(
    setup: str, statements: Iterable[str], score: str = "0", **options: Any
) -> tuple[np.ndarray, float]:
    """For each statement, its own times with the whole process's peak memory; and then `score`."""
    steps = "".join(map(_TIMED.format, statements))
    code = f"import json, time\n{setup}\n_times = []{steps}print(json.dumps([_times, {score}]))"
    figures, output = run("-c", code, **options)
    times, value = json.loads(output.splitlines()[-1])
    return np.array([[*each, figures[2]] for each in times]), value


def scored(setup: str, statement: str, score: str, **options: Any) -> tuple[np.ndarray, float]:
    (figures,), value = in_turn(setup, [statement], score, **options)
    return figures, value


def timed(setup: str, statement: str, **options: Any) -> np.ndarray:
    return scored(setup, statement, "0", **options)[0]


@dataclass
class Trial:
    """One run of a group of cases. Its ratios compare cases of this run only."""

    #: Where generated inputs are kept.
    data: Path
    #: A row is the templates of its cells, and the figures that they refer to by position.
    rows: list[tuple[list[str], list[float]]] = field(default_factory=list)

    def show(self, case: str, figures: np.ndarray, ari: float | None = None) -> np.ndarray:
        cells = [case, "{0:.3f}", "{1:.3f}", "{2:.0f}", "" if ari is None else "{3:.3f}"]
        self.rows.append((cells, [*figures / [1, 1, 1e6], ari or 0]))
        return figures

    def ratio(self, case: str, figures: np.ndarray, others: np.ndarray) -> None:
        cells = [f"… {case}", "{0:.2f}x", "{1:.2f}x", "{2:.2f}x", ""]
        self.rows.append((cells, list(figures / others)))

    def note(self, template: str, *figures: float) -> None:
        self.rows.append(([f"… {template}", "", "", "", ""], list(figures)))

    def measure(self, case: str, code: str, *arguments: object, status: int = 0) -> np.ndarray:
        """Time a whole process, with its start-up."""
        return self.show(case, run("-c", code, *arguments, status=status)[0])


def medians(trials: list[Trial]) -> list[list[str]]:
    """The cells of a table in which every figure and ratio is its median over the trials."""
    table = []
    for rows in zip(*(trial.rows for trial in trials), strict=True):
        middle = np.median([figures for _, figures in rows], axis=0)
        table.append([cell.format(*middle) for cell in rows[0][0]])
    return table

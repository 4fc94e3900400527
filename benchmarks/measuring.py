"""Timing cases in fresh processes, and printing them as rows of a Markdown table."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

HEADER = "| Case | Wall s | CPU s | Peak MB |\n| --- | --- | --- | --- |"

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
import json, time
{setup}
start = time.perf_counter(), time.process_time()
{statement}
print(json.dumps([time.perf_counter() - start[0], time.process_time() - start[1]]))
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


def timed(setup: str, statement: str, **options: Any) -> np.ndarray:
    """The times of `statement` alone, and the peak memory of the whole process."""
    figures, output = run("-c", _TIMED.format(setup=setup, statement=statement), **options)
    return np.array([*json.loads(output.splitlines()[-1]), figures[2]])


def show(case: str, figures: np.ndarray) -> np.ndarray:
    wall, cpu, peak = figures
    print(f"| {case} | {wall:.2f} | {cpu:.2f} | {peak / 1e6:,.0f} |", flush=True)
    return figures


def ratio(case: str, figures: np.ndarray, others: np.ndarray) -> None:
    print("| … {} | {:.2f}x | {:.2f}x | {:.2f}x |".format(case, *figures / others), flush=True)


def note(text: str) -> None:
    print(f"| … {text} | | | |", flush=True)


def measure(case: str, code: str, *arguments: object, status: int = 0) -> np.ndarray:
    return show(case, run("-c", code, *arguments, status=status)[0])


def growth(case: str, code: str, paths: list[Path], edges: list[int]) -> None:
    small, large = (
        measure(f"{case}, {m:,} edges", code, p) for m, p in zip(edges, paths, strict=True)
    )
    ratio("growth", large, small)

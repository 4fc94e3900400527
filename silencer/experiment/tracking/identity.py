"""What makes two runs the same: their settings, their data and the code that computes them."""

import subprocess
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import silencer
from silencer.compute.hashing import digest
from silencer.core.adjacency import fingerprint
from silencer.core.graph import Graph


def data_hash(graph: Graph) -> str:
    truth = None if graph.truth is None else graph.truth.tolist()
    return digest(fingerprint(graph.adjacency), graph.nodes.tolist(), truth)


@cache
def code_version() -> str:
    """The package's version, with the commit when it runs from a checkout."""
    checkout = Path(silencer.__file__).parent.parent
    if (checkout / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "describe", "--always", "--dirty"]
            commit = subprocess.run(command, cwd=checkout, capture_output=True, check=True)
            return f"{version('silencer')}+{commit.stdout.decode().strip()}"
    return version("silencer")

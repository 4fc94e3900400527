"""What makes two runs the same: their settings, their data and the code that computes them."""

import subprocess
from functools import cache
from importlib.metadata import version
from pathlib import Path

from scipy.sparse import csr_array

import silencer
from silencer.compute.hashing import digest, fingerprint
from silencer.core.graph import Graph
from silencer.experiment.scoring import graph_hash


def data_hash(graph: Graph, attributes: bool = False) -> str:
    """A hash of the graph and its truth, and of its attributes if they are used."""
    truth = None if graph.truth is None else graph.truth.tolist()
    values = [graph_hash(graph), graph.nodes.tolist(), truth]
    if graph.false_edges is not None:
        values.append(graph.false_edges.tolist())
    if graph.cover is not None:
        values.append([ends.tolist() for ends in graph.cover.nonzero()])
    if attributes and graph.attributes is not None:
        values.append(fingerprint(csr_array(graph.attributes)))
    return digest(*values)


@cache
def _commit(folder: Path) -> str:
    """The commit of the repository around `folder`, with "-dirty" after edits; or nothing."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout.strip()
    except OSError:
        return ""


@cache
def source_tags(folder: Path) -> dict[str, str]:
    """Silencer's version, and the commit of the user's `folder`, or else of Silencer's checkout."""
    checkout = Path(silencer.__file__).parent.parent
    ours = _commit(checkout) if (checkout / ".git").exists() else ""
    tags = {"silencer.version": version("silencer") + f"+{ours[:7]}{ours[40:]}" * bool(ours)}
    if described := _commit(folder) or ours:
        commit, _, dirty = described.partition("-")
        tags["mlflow.source.git.commit"] = commit
        tags["mlflow.source.git.dirty"] = str(bool(dirty)).lower()
    return tags

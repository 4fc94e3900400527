"""The files of a run: whole in its output folder, and within 20 MB in MLflow."""

import gzip
import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import yaml

from silencer.core.adjacency import Array
from silencer.core.graph import edge_list
from silencer.experiment.credentials import redacted
from silencer.experiment.scoring import Case
from silencer.experiment.tracking.heatmaps import save_heat_maps
from silencer.experiment.tracking.runs import TrackedRun
from silencer.experiment.tracking.snapshots import Snapshots
from silencer.io.write import csv_blocks, text_cells, write_bytes, write_changes, write_edge_list
from silencer.noise.outside import positions_in
from silencer.results.files import write_communities, write_suspects
from silencer.results.result import Result

# A run's artifacts stay under 20 MB. This is the part that the W snapshots leave for other files.
_BUDGET = 9_000_000
# Beyond this, gzip will not bring a table within the budget.
_HOPELESS = 6 * _BUDGET
_MOST_NODES_DRAWN = 150
_NODES = "weights/nodes.json"
# The files that are logged. If the budget runs out, the later ones stay in the folder only.
_FILES = (
    *("config.yaml", "metrics.json", "drawing.json", "communities.csv", _NODES),
    *("changed_nodes.csv", "changed_edges.csv", "noisy_graph.csv", "suspect_edges.csv"),
)


def write_config(folder: Path, config: dict[str, Any]) -> None:
    (folder / "config.yaml").write_text(yaml.safe_dump(redacted(config), sort_keys=False))


def write_noise(folder: Path, case: Case, export_graph: bool) -> None:
    noisy, names, removed = case.noisy, case.noisy.graph.nodes, case.noisy.removed
    if names is not case.clean.nodes:  # removed edges go by the clean graph's nodes
        names, removed = np.append(names.astype(object), case.clean.nodes), removed + len(names)
    write_changes(names, noisy.added, removed, folder / "changed_edges.csv")
    nodes = [name for some in case.changed_nodes.values() for name in some.tolist()]
    if nodes:
        kinds = np.repeat([0, 1, 2], list(map(len, case.changed_nodes.values())))
        words = {"node": text_cells(nodes), "change": text_cells(list(case.changed_nodes))}
        table = csv_blocks({"node": np.arange(len(nodes)), "change": kinds}, **words)
        write_bytes(table, folder / "changed_nodes.csv")
    if export_graph:
        write_edge_list(noisy.graph, folder / "noisy_graph.csv")


def write_outcome(folder: Path, case: Case, result: Result, scores: Mapping[str, float]) -> None:
    write_communities(result, folder / "communities.csv")
    if result.edge_noise is not None:
        write_suspects(result, folder / "suspect_edges.csv")
    (folder / "metrics.json").write_text(json.dumps(scores, indent=2, default=float) + "\n")
    if case.noisy.graph.n_nodes <= _MOST_NODES_DRAWN:
        # Reports read MLflow alone, so a graph small enough to draw goes there whole.
        drawing = json.dumps(_drawing(case, result), default=np.ndarray.tolist)
        (folder / "drawing.json").write_text(drawing)


def _drawing(case: Case, result: Result) -> dict[str, Any]:
    """The noisy graph's nodes, with the clean edges among them and what the noise changed."""
    clean, position = case.clean, positions_in(case.noisy.graph, case.clean)

    def remaining(pairs: Array) -> Array:
        return position[pairs[(position[pairs] >= 0).all(axis=1)]]

    return {
        "nodes": list(map(str, case.noisy.graph.nodes)),
        "edges": remaining(np.column_stack(edge_list(clean.sparse("a drawing"))[:2])),
        "added": case.noisy.added,
        "removed": remaining(case.noisy.removed),
        "truth": None if clean.truth is None else case.on_noisy_nodes(clean.truth),
        "labels": result.labels,
    }


def write_weights(folder: Path, snapshots: Snapshots) -> None:
    """The snapshots, their heat maps, and the name of the node in each column."""
    if snapshots.rounds:
        snapshots.save(folder / "weights")
        save_heat_maps(snapshots.rounds, folder / "weights")
        (folder / _NODES).write_text(json.dumps(snapshots.nodes.tolist(), default=str))


def write_unsent(folder: Path, run: TrackedRun, snapshots: Snapshots) -> None:
    """Keep in the output folder what otherwise only MLflow holds."""
    write_weights(folder, snapshots)
    (folder / "series.json").write_text(json.dumps(run.series))


def log_files(run: TrackedRun, folder: Path, snapshots: Snapshots) -> None:
    """Log the snapshots and the run's files. A file that does not fit is gzipped, or left out."""
    with TemporaryDirectory() as temporary:
        staging, room = Path(temporary), _BUDGET
        write_weights(staging, snapshots)
        for name in _FILES:
            if (folder / name).exists() and name != _NODES:
                shutil.copyfile(folder / name, staging / name)
            if (staging / name).exists():
                size = _fit(staging / name, room)
                room -= size or 0
                if size is None:
                    kept = "communities.csv lists them" if name == _NODES else "kept only"
                    run.tags({f"too_large.{name}": f"{kept} in {folder}"})
        run.upload(staging)


def _fit(path: Path, room: int) -> int | None:
    """Leave a file, pack it or delete it. Returns the size of what stays."""
    size = path.stat().st_size
    if size <= room // 2:
        return size
    packed = gzip.compress(path.read_bytes(), 3) if size < _HOPELESS else None
    path.unlink()
    if packed is None or len(packed) > room:
        return None
    return path.with_name(f"{path.name}.gz").write_bytes(packed)

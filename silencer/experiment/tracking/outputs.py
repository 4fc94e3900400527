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

from silencer.core.graph import edge_list
from silencer.core.result import Result
from silencer.experiment.scoring import Case
from silencer.experiment.tracking.heatmaps import save_heatmaps
from silencer.experiment.tracking.runs import TrackedRun
from silencer.experiment.tracking.snapshots import Snapshots
from silencer.experiment.tracking.store import open_store
from silencer.io.write import write_changes, write_communities, write_edge_list

# What the weights leave of the 20 MB.
_BUDGET = 9_000_000
# Beyond this, gzip will not bring a table within the budget.
_HOPELESS = 6 * _BUDGET
_MOST_NODES_DRAWN = 150


def write_setup(folder: Path, config: dict[str, Any], case: Case) -> None:
    """Write what is known before the fit."""
    (folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    noisy = case.noisy
    write_changes(noisy.graph.nodes, noisy.added, noisy.removed, folder / "changed_edges.csv")
    if config["export_graph"]:
        write_edge_list(noisy.graph, folder / "noisy_graph.csv")


def write_outcome(folder: Path, case: Case, result: Result, scores: Mapping[str, float]) -> None:
    write_communities(result, folder / "communities.csv")
    (folder / "metrics.json").write_text(json.dumps(scores, indent=2, default=float) + "\n")
    if case.clean.n_nodes <= _MOST_NODES_DRAWN:
        # Reports read MLflow alone, so a graph small enough to draw goes there whole.
        drawing = {
            "nodes": list(map(str, case.clean.nodes)),
            "edges": np.column_stack(edge_list(case.clean.sparse("a drawing"))[:2]),
            "added": case.noisy.added,
            "removed": case.noisy.removed,
            "truth": case.clean.truth,
            "labels": result.labels,
        }
        (folder / "drawing.json").write_text(json.dumps(drawing, default=np.ndarray.tolist))


def log_files(run: TrackedRun, folder: Path, snapshots: Snapshots) -> None:
    """Log the snapshots and the run's files. A file that does not fit is gzipped, or left out."""
    names = ["config.yaml", "metrics.json", "drawing.json"]
    names += ["communities.csv", "changed_edges.csv", "noisy_graph.csv"]
    with TemporaryDirectory() as name:
        staging, room = Path(name), _BUDGET
        snapshots.save(staging / "weights")
        save_heatmaps(snapshots.rounds, staging / "weights")
        for path in filter(Path.exists, (folder / name for name in names)):
            size = path.stat().st_size
            if size <= room // 2:
                shutil.copyfile(path, staging / path.name)
                room -= size
            elif size < _HOPELESS and len(packed := gzip.compress(path.read_bytes(), 3)) <= room:
                (staging / f"{path.name}.gz").write_bytes(packed)
                room -= len(packed)
            else:
                run.tags({f"too_large.{path.name}": f"kept only in {folder}"})
        open_store().log_artifacts(run.id, name)

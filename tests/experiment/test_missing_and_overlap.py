"""The bench's scores for suggested edges and for overlapping groups."""

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from silencer.datasets.generators import overlapping
from silencer.experiment.report import write_report
from silencer.noise.incomplete import RemoveAndAdd
from silencer.noise.random import Remove
from tests.support.running import experiment, runs

SMALL = ["dataset=overlapping", "dataset.n=200", "seed=0"]


def test_removed_edges_are_looked_for_among_all_pairs(project):
    methods = "method=adamic_adar,auto"
    assert not experiment("experiment=missing", *SMALL, "noise=remove_add", methods)
    rival, ours = (run.data.metrics for run in runs("missing"))

    graph = overlapping(200)
    noisy, edges = RemoveAndAdd(0.1).apply(graph, 0), graph.adjacency.nnz / 2
    assert np.array_equal(noisy.removed, Remove(0.1).apply(graph, 0).removed)
    assert (len(noisy.removed), len(noisy.added)) == (round(edges / 10), round(edges / 4))
    i, j, scores = np.transpose(list(nx.adamic_adar_index(nx.Graph(noisy.graph.adjacency))))
    removed = graph.adjacency[i.astype(int), j.astype(int)] > 0
    precision = removed[np.argsort(-scores)[: removed.sum()]].mean()
    assert rival["missing_precision"] == pytest.approx(precision)
    assert rival["missing_auc"] == pytest.approx(roc_auc_score(removed, scores), abs=0.005)
    assert ours["missing_auc"] > rival["missing_auc"]
    write_report("missing", project / "report")
    assert "among as many suggestions" in (project / "report" / "index.html").read_text("utf-8")


def test_a_partition_is_scored_as_it_is_and_auto_by_its_memberships(project, capsys):
    assert not experiment("experiment=overlap", *SMALL, "noise=none", "method=leiden,auto")
    assert "Best mean cover_f1: auto" in capsys.readouterr().out
    rival, ours = (run.data.metrics for run in runs("overlap"))
    assert rival["cover_f1"] == rival["partition_cover_f1"] < 0.9
    assert ours["cover_f1"] > ours["partition_cover_f1"] + 0.05 and ours["onmi"] > rival["onmi"]

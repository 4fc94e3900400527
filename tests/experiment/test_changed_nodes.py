"""A noise of the user's own that adds and removes nodes, or changes attributes."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import networkx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, triu
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from silencer import Graph, InputError, load_dataset
from silencer.experiment.report import write_report
from silencer.noise.outside import apply_noise
from silencer.noise.random import Add
from tests.support.running import QUICK, add_method, artifacts, experiment, runs

KARATE = load_dataset("karate")
NOISES = """
from dataclasses import replace
import networkx, numpy as np, silencer
from silencer.noise.random import Add

class Churn:
    def apply(self, graph, seed):
        network = networkx.from_numpy_array(graph.adjacency.toarray(), nodelist=list(graph.nodes))
        network.remove_nodes_from(graph.nodes[[0, 20]].tolist())
        network.add_edges_from(("spam", node) for node in graph.nodes[5:8].tolist())
        nodes = list(network)[::-1]
        return silencer.Graph(nodes, networkx.to_scipy_sparse_array(network, nodes))

class Shuffle:
    def apply(self, graph, seed):
        np.random.default_rng(seed).shuffle(graph.attributes)
        return graph

def attacked():
    noisy = Add().apply(silencer.load_dataset("karate"), 5)
    return replace(noisy.graph, false_edges=noisy.added)

def cliques():
    A, truth = np.kron(np.eye(2), np.ones((20, 20))), np.arange(40) // 20
    return silencer.Graph(np.arange(40), A, truth, attributes=np.eye(2)[truth])
"""


@pytest.fixture
def own(project):
    Path("own_noises.py").write_text(NOISES)
    for name in ("Churn", "Shuffle", "cliques", "attacked"):
        group = "dataset" if name.islower() else "noise"
        Path("extra", group).mkdir(parents=True, exist_ok=True)
        text = f"name: {name.lower()}\n_target_: own_noises.{name}"
        Path("extra", group, f"{name.lower()}.yaml").write_text(text)
    return ["--config-dir", str(project / "extra")]


def test_scores_are_taken_on_the_real_nodes_that_remain(own):
    assert not experiment(*own, "noise=churn", "measurer=decoys", *QUICK)
    (run,) = runs()
    folder, scores = artifacts(run), run.data.metrics
    found = pd.read_csv(folder / "communities.csv", dtype={"node": str}).set_index("node").community
    names = np.array(list(map(str, KARATE.nodes)))
    kept = np.delete(np.arange(34), [0, 20])
    labels = found[names[kept]]
    assert scores["ari"] == pytest.approx(adjusted_rand_score(KARATE.truth[kept], labels))
    network = networkx.from_scipy_sparse_array(KARATE.adjacency)
    groups = [set(kept[labels == label]) for label in set(labels)]
    modularity = networkx.community.modularity(network.subgraph(kept), groups)
    assert scores["modularity_clean"] == pytest.approx(modularity) and "edge_auc" in scores

    assert [scores[f"nodes_{change}"] for change in ("added", "removed", "altered")] == [1, 2, 0]
    nodes = pd.read_csv(folder / "changed_nodes.csv").to_numpy().tolist()
    assert nodes == [["spam", "added"], [names[0], "removed"], [names[20], "removed"]]
    edges = pd.read_csv(folder / "changed_edges.csv", dtype=str).to_numpy()
    assert {(frozenset(row[:2]), row[2]) for row in edges} == {
        *((frozenset(["spam", name]), "added") for name in names[5:8]),
        *((frozenset(names[list(edge)]), "removed") for edge in network.edges([0, 20])),
    }
    write_report("silencer", Path("report"))
    assert Path("report/graph_1.pdf").exists() and Path("report/weights.pdf").exists()


def test_without_truth_the_clean_partition_is_matched_by_name(own):
    by_name = add_method("by_name", "labels = np.array([len(str(n)) for n in graph.nodes])")
    assert not experiment(*by_name, "dataset=ba", "dataset.n=30", "k=2", "noise=churn")
    assert runs()[0].data.metrics["clean_ari"] == 1


def test_the_method_meets_the_changed_attributes(own):
    task = ["dataset=cliques", "attributes=true", "method=kmeans"]
    assert not experiment("-m", *own, *task, "noise=shuffle,none")
    shuffled, clean = (run.data for run in runs())
    assert clean.metrics["ari"] == 1 and shuffled.metrics["ari"] < 0.2
    moved = np.random.default_rng(0).permutation(np.arange(40) // 20) != np.arange(40) // 20
    assert shuffled.metrics["nodes_altered"] == moved.sum()
    assert clean.params["graph.hash"] == clean.params["graph.noisy_hash"]
    assert shuffled.params["graph.hash"] != shuffled.params["graph.noisy_hash"]


@pytest.mark.parametrize("noise", ["none", "churn"])
def test_a_data_sets_own_false_edges_are_scored(noise, own):
    assert not experiment(*own, "dataset=attacked", f"noise={noise}", "method=auto")
    edges = pd.read_csv(artifacts(runs()[0]) / "suspect_edges.csv", dtype=str)
    known = [set(map(str, pair)) for pair in KARATE.nodes[Add().apply(KARATE, 5).added]]
    false = [
        set(pair) in known or "spam" in pair
        for pair in zip(edges.source, edges.target, strict=True)
    ]
    expected = roc_auc_score(false, edges.noise_probability.astype(float))
    assert runs()[0].data.metrics["edge_auc"] == pytest.approx(expected, abs=0.01)


def returning(changed, clean):
    return apply_noise(SimpleNamespace(apply=lambda *_: changed), clean, 0)


@pytest.mark.parametrize("wrap", [csr_array, np.asarray, lambda A: Graph(np.arange(34), A)])
def test_row_numbers_stand_for_the_clean_nodes_and_what_is_known_of_them(wrap):
    clean = replace(
        KARATE, nodes=np.arange(1, 35), attributes=np.eye(34), arcs=triu(KARATE.adjacency)
    )
    A = KARATE.adjacency.toarray()
    A[0, 1] = A[1, 0] = 0
    noisy = returning(wrap(A), clean)
    assert noisy.graph.nodes.tolist() == clean.nodes.tolist()
    assert (noisy.added.tolist(), noisy.removed.tolist()) == ([], [[0, 1]])
    assert (noisy.graph.attributes == np.eye(34)).all()
    assert (noisy.graph.arcs.toarray() == np.triu(A)).all()


def test_numbers_that_numpy_made_text_still_match():
    clean = replace(KARATE, nodes=np.arange(34))
    A = np.pad(KARATE.adjacency.toarray(), (0, 1))
    A[3, 34] = A[34, 3] = 1
    noisy = returning(Graph(np.append(clean.nodes, "spam"), A), clean)
    assert (noisy.added.tolist(), noisy.removed.tolist()) == ([[3, 34]], [])


def test_nodes_that_cannot_be_matched_are_refused():
    with pytest.raises(InputError, match="must return a Graph"):
        returning(KARATE.adjacency[1:, 1:], KARATE)
    with pytest.raises(InputError, match="none of the clean graph's nodes"):
        returning(replace(KARATE, nodes=np.arange(100, 134)), KARATE)

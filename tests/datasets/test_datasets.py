import shutil
import socket
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from sklearn.naive_bayes import MultinomialNB

from silencer import InputError, Result, load_dataset
from silencer.core.graph import edge_list
from silencer.datasets import download, generators
from silencer.method import run_method

SIZES = {
    "karate": (34, 78, 2),
    "cora": (2708, 5278, 7),
    "citeseer": (3312, 4536, 6),
    "pubmed": (19717, 44324, 3),
    "email": (1005, 16064, 42),
    "football": (115, 613, 12),
    "polbooks": (105, 441, 3),
    "dolphins": (62, 159, 2),
    "polblogs": (1224, 16715, 2),
    "collins": (1622, 9074, 255),
    "krogan": (2708, 7123, 319),
    "dip": (4930, 17201, 384),
    "usps": (9298, 68817, 10),
    "digits": (1797, 12339, 10),
    "internet": (23752, 58416, 176),
    "school": (238, 5539, 11),
    "cora_networking": (1249, 4022, 4),
    "cora_ai": (4900, 13217, 11),
    "cora_hci": (1107, 2385, 5),
    "cora_algorithms": (1937, 4457, 9),
    "news2": (398, 2455, 2),
    "news3": (598, 5041, 3),
    "news5": (997, 9791, 5),
    "blogcatalog": (5196, 171743, 6),
    "lastfm": (7624, 27806, 18),
    "github": (37700, 289003, 2),
    "twitter_olympics": (464, 7787, 28),
    "twitter_football": (248, 2645, 20),
    "cora_metattack": (2485, 6246, 7),
    "citeseer_metattack": (2110, 4549, 6),
}


def share_inside_classes(graph):
    sources, targets, _ = edge_list(graph.adjacency)
    known = (graph.truth[sources] >= 0) & (graph.truth[targets] >= 0)
    return np.mean((graph.truth[sources] == graph.truth[targets])[known])


@pytest.mark.parametrize("name", SIZES)
def test_named_networks(name, dataset):
    graph = dataset(name)
    A = graph.adjacency
    assert (graph.n_nodes, A.nnz // 2, graph.n_classes) == SIZES[name]
    assert (set(A.data) == {1}) == (name not in ("collins", "krogan"))
    assert not A.diagonal().any() and (A != A.T).nnz == 0
    assert (graph.arcs is not None) == name.startswith("twitter")
    sizes = np.bincount(graph.truth[graph.truth >= 0])
    by_chance = np.sum((sizes / sizes.sum()) ** 2)
    assert share_inside_classes(graph) > by_chance + 0.2  # the labels belong to these nodes


@pytest.mark.parametrize(
    ("name", "size"), [("tolokers", (11758, 519000)), ("dblp", (317080, 1049866))]
)
def test_networks_without_classes(name, size, dataset):
    graph = dataset(name)
    assert (graph.n_nodes, graph.adjacency.nnz // 2, graph.truth) == (*size, None)


@pytest.mark.parametrize(
    ("name", "size"), [("cstr", (475, 1000, 16157, 4)), ("classic3", (3891, 4303, 176347, 3))]
)
def test_documents_and_their_words(name, size, dataset):
    graph = dataset(name)
    is_word = graph.sides == 1
    X, truth = graph.adjacency[~is_word][:, is_word], graph.truth[~is_word]
    assert (*X.shape, X.nnz, graph.n_classes) == size and graph.adjacency.nnz == 2 * X.nnz
    assert MultinomialNB().fit(X[::2], truth[::2]).score(X[1::2], truth[1::2]) > 0.8


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("cora", 1433),
        ("citeseer", 3703),
        ("pubmed", 500),
        ("blogcatalog", 8189),
        ("cora_metattack", 1433),
        ("citeseer_metattack", 3703),
    ],
)
def test_the_words_belong_to_their_nodes(name, words, dataset):
    graph = dataset(name)
    X, truth = graph.attributes, graph.truth
    assert X.shape == (graph.n_nodes, words)
    guessed = MultinomialNB().fit(X[::2], truth[::2]).predict(X[1::2])
    assert np.mean(guessed == truth[1::2]) > 0.65


@pytest.mark.parametrize(
    ("name", "arcs"), [("twitter_olympics", 10642), ("twitter_football", 3819)]
)
def test_followers_keep_their_direction(name, arcs, dataset):
    assert dataset(name).arcs.nnz == arcs


@pytest.mark.parametrize("name", ["cora_metattack", "citeseer_metattack"])
def test_known_false_edges_follow_their_nodes_and_reach_no_method(name, dataset):
    graph = dataset(name)
    i, j = graph.false_edges.T
    assert graph.adjacency[i, j].all()
    assert len(i) / (graph.adjacency.nnz / 2) == pytest.approx(0.2, abs=0.01)
    assert np.mean(graph.truth[i] == graph.truth[j]) < 0.2  # the attack joins unlike papers

    part = graph.subgraph(np.arange(1999, 499, -1))
    kept = graph.false_edges[(i >= 500) & (j < 2000)]
    assert np.array_equal(part.nodes[part.false_edges], graph.nodes[kept])

    with pytest.raises(InputError, match="false_edges must be"):
        replace(part, false_edges=graph.false_edges)

    class Spy:
        def detect(self, graph, k, seed, callback):
            assert graph.false_edges is None
            return Result(graph.nodes, np.zeros(graph.n_nodes, int))

    run_method(Spy(), graph, None, 0)


@pytest.fixture
def served(dataset, tmp_path, monkeypatch):
    """The folder from which a loopback server offers Dolphins to an empty cache."""
    dataset("dolphins")
    folder = (tmp_path / "server" / download.source("dolphins.edges")[1]).parent
    folder.mkdir(parents=True)
    for path in download.fetch("dolphins.clusters", "dolphins.edges"):
        shutil.copyfile(path, folder / path.name)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "server")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(download, "BASE_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("SILENCER_DATA", str(tmp_path / "cache"))
        yield folder
        server.shutdown()


def test_a_download_is_cached(served):
    assert load_dataset("dolphins").n_nodes == 62
    shutil.rmtree(served)
    assert load_dataset("dolphins").n_nodes == 62


def test_a_wrong_file_is_refused(served):
    (served / "dolphins.edges").write_text("0 1\n")
    with pytest.raises(InputError, match="wrong checksum"):
        load_dataset("dolphins")


def test_a_users_own_file_of_the_same_name_is_kept(served, tmp_path):
    own = tmp_path / "cache" / "dolphins.edges"
    own.parent.mkdir()
    own.write_text("0 1\n")
    with pytest.raises(InputError, match="move it away"):
        load_dataset("dolphins")
    assert own.read_text() == "0 1\n"


def test_a_failed_download_says_what_to_put_where(tmp_path, monkeypatch):
    monkeypatch.setenv("SILENCER_DATA", str(tmp_path))
    with socket.socket() as closed, pytest.raises(InputError) as error:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(download, "BASE_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/")
        load_dataset("email")
    assert error.match(r"/eu-core.clusters and http\S+/eu-core.edges")
    assert str(tmp_path) in str(error.value)


@pytest.mark.parametrize(
    ("generate", "degree"),
    [
        (generators.erdos_renyi, 100),
        (generators.watts_strogatz, 10),
        (generators.barabasi_albert, 4),
        (generators.lfr, 20),
    ],
)
def test_generators_follow_their_seed(generate, degree):
    first, again, other = (generate(seed=seed).adjacency for seed in (1, 1, 2))
    assert first.nnz / 1000 == pytest.approx(degree, rel=0.1)
    assert (first != again).nnz == 0 < (first != other).nnz


def test_lfr_has_the_mixing_asked_for():
    assert 1 - share_inside_classes(generators.lfr(mixing=0.3)) == pytest.approx(0.3, abs=0.03)

"""Leiden, spectral, ND, NE and EdMot against dense transcriptions of their definitions."""

from math import ceil

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from silencer.baselines.edmot import EdMot, add_cliques
from silencer.baselines.leiden import Leiden
from silencer.baselines.nd import ND, deconvolve
from silencer.baselines.ne import NE, enhance
from silencer.baselines.spectral import Spectral, embed
from silencer.baselines.triangles import common_neighbours
from silencer.compute.reuse import Memo
from silencer.core.errors import InputError
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.core.metrics import agreement
from silencer.method import run_method

KARATE = csr_array(nx.to_numpy_array(nx.karate_club_graph(), weight=None))


def from_matrix(A):
    return Graph(np.arange(A.shape[0]), A)


def adjacency(network):
    return csr_array(nx.to_numpy_array(network, nodelist=sorted(network)))


@st.composite
def weighted_graphs(draw):
    n, rng = draw(st.integers(3, 150)), np.random.default_rng(draw(st.integers(0, 999)))
    upper = np.triu(rng.uniform(0.1, 5, (n, n)) * (rng.random((n, n)) < rng.uniform(1, 12) / n), 1)
    upper[0, 1:3] = 1, 2
    return upper + upper.T


def dense_nd(A, beta):
    B = A / A.max()
    values, Q = np.linalg.eigh(B)
    s = max(values.max() * (1 - beta) / beta, -values.min() * (1 + beta) / beta)
    S = Q * (values / (s + values)) @ Q.T
    S = np.where(B > 0, S + max(-S.min(), 0), 0)
    return S / S.max()


def dense_ne(A, alpha, keep=None):
    linked = np.ix_(A.any(axis=1), A.any(axis=1))
    degree = A[linked].sum(axis=1, keepdims=True)
    W = A[linked] * (1 / degree)
    P = W = (W + W.T) / 2
    if len(np.unique(W)) != 2:
        ranks = np.argsort(np.argsort(-W, kind="stable"))
        P = np.where(ranks < min(20, ceil(len(A) / 10)), W, 0)
        P = (P + P.T) / 2
    P = P + np.diag(1 + P.sum(axis=1))
    P /= P.sum(axis=1, keepdims=True)
    F = P / np.sqrt(P.sum(axis=0))
    values, Q = np.linalg.eigh(F @ F.T)
    H = Q * ((1 - alpha) * values / (1 - alpha * values**2)) @ Q.T
    Z = np.maximum(degree * (H - np.diag(H.diagonal())) / (1 - H.diagonal()[:, None]), 0)
    if keep:
        Z *= np.argsort(np.argsort(-Z)) < keep
    out = np.zeros_like(A)
    out[linked] = (Z + Z.T) / 2
    return out


def test_nd_gives_the_check_values_on_karate():
    S = deconvolve(KARATE, 0.9)
    assert (S.sum(), S[0, 1]) == pytest.approx((140.491, 0.73049), rel=1e-5)


def test_ne_gives_the_check_values_on_karate():
    Z = enhance(KARATE, 0.9, 20, 100)
    assert (Z.sum(), Z[0, 1], Z[32, 33]) == pytest.approx((156, 0.63614, 0.77444), rel=2e-5)


@given(weighted_graphs(), st.sampled_from([0.5, 0.9, 0.99]))
def test_nd_agrees_with_its_dense_definition(A, beta):
    assert deconvolve(csr_array(A), beta).toarray() == pytest.approx(dense_nd(A, beta), abs=1e-4)


@given(weighted_graphs(), st.sampled_from([0, 0.5, 0.9]))
def test_ne_agrees_with_its_dense_definition(A, alpha):
    Z = enhance(csr_array(A), alpha, 20, len(A)).toarray()
    np.testing.assert_allclose(Z, dense_ne(A, alpha), atol=2e-4)


def test_ne_keeps_the_largest_entries_and_says_so():
    A = np.triu(np.random.default_rng(0).random((40, 40)), 1)
    cut = enhance(csr_array(A + A.T), 0.9, 20, 5).toarray()
    np.testing.assert_allclose(cut, dense_ne(A + A.T, 0.9, keep=5), atol=2e-4)
    assert "approximation" in run_method(NE(Leiden(), keep=5), from_matrix(KARATE), 2, 0).notes
    assert not run_method(NE(Leiden()), from_matrix(KARATE), 2, 0).notes


def test_a_quadratic_method_refuses_a_huge_graph_and_names_another(monkeypatch):
    monkeypatch.setattr("silencer.baselines.ne.require_memory", lambda *_: None)
    n = 1_000_000
    matching = from_edges(n, np.arange(0, n, 2), np.arange(1, n, 2))
    with pytest.raises(InputError, match=r"ne would need about .* hours.*leiden"):
        run_method(NE(), from_matrix(matching), 2, 0)


@given(weighted_graphs())
def test_common_neighbours_are_the_entries_of_a_squared(A):
    pattern = (A > 0).astype(float)
    counts = common_neighbours(csr_array(A), *np.indices(A.shape).reshape(2, -1))
    assert np.array_equal(counts, (pattern @ pattern).ravel())


def test_edmot_makes_cliques_of_the_modules_of_the_largest_triangle_components():
    # Two wheels that share a node, a path that hangs from them, and a separate triangle.
    network = nx.wheel_graph(5)
    network.add_edges_from((u + 4, v + 4) for u, v in nx.wheel_graph([4, 1, 2, 3, 0]).edges)
    nx.add_path(network, [7, 9, 10])
    nx.add_cycle(network, [11, 12, 13])
    A = adjacency(network)
    for components, members in (1, range(9)), (2, [*range(9), 11, 12, 13]):
        enhanced = add_cliques(A, components, 0)
        module = enhanced.left.toarray() @ np.arange(1, components + 2)
        assert np.flatnonzero(module).tolist() == list(members)
        assert module[0] == module[2] != module[6] == module[8]
        cliques = (module[:, None] == module) * (module > 0) * (1 - np.eye(14))
        assert np.array_equal(enhanced.toarray(), A.toarray() + cliques)


@pytest.mark.parametrize(("modules", "count"), [("spectral", 2), ("louvain", 4)])
def test_edmot_finds_k_modules_unless_louvain_chooses_their_number(modules, count):
    seen = []

    class Spy(Spectral):
        def detect(self, graph, *task):
            seen.append(graph.adjacency)
            return super().detect(graph, *task)

    # Four cliques in a chain, each sharing a node with the next.
    network = nx.compose_all(nx.complete_graph(range(i, i + 8)) for i in range(0, 28, 7))
    run_method(EdMot(Spy(), modules=modules), from_matrix(adjacency(network)), 2, 0)
    assert connected_components(seen[0] > adjacency(network))[0] == count


def test_edmot_leaves_a_graph_without_triangles_as_it_is():
    A = adjacency(nx.cycle_graph(8))
    assert add_cliques(A, 1, 0) is A


def test_edmot_keeps_a_hub_s_cliques_implicit():
    leaves = np.arange(1, 50_001)
    windmill = from_edges(50_001, np.r_[0 * leaves, leaves[::2]], np.r_[leaves, leaves[1::2]])
    assert common_neighbours(windmill, *edge_list(windmill)[:2]).max() == 1
    assert add_cliques(windmill, 1, 0).left.nnz == 50_001


@pytest.mark.parametrize("wrapper", [ND, NE, EdMot])
def test_wraps_any_detector_and_enhances_once_for_all_of_them(wrapper):
    graph, memo = from_matrix(adjacency(nx.ring_of_cliques(3, 12))), Memo()
    with memo.active():
        for detector in Leiden(), Spectral():
            labels = run_method(wrapper(detector), graph, 3, 0).labels
            assert agreement(np.arange(36) // 12, labels)["ari"] > 0.8
    assert len(memo.entries) == 1
    assert memo.seconds_saved > 0


def test_leiden_matches_its_resolution_to_k_unless_given_one():
    # Resolution 1 merges neighbouring cliques of a long ring.
    graph = from_matrix(adjacency(nx.ring_of_cliques(40, 4)))
    assert run_method(Leiden(), graph, 40, 0).n_communities == 40
    fixed = run_method(Leiden(resolution=1), graph, 40, 0)
    assert fixed.n_communities < 30
    assert np.array_equal(run_method(Leiden(), graph, None, 0).labels, fixed.labels)


def test_leiden_follows_the_weights():
    same = np.arange(12)[:, None] % 2 == np.arange(12) % 2
    graph = from_matrix(csr_array((1 + 9.0 * same) * (1 - np.eye(12))))
    assert agreement(np.arange(12) % 2, run_method(Leiden(), graph, 2, 0).labels)["ari"] == 1


def test_the_spectral_embedding_agrees_with_a_dense_eigendecomposition():
    A = adjacency(nx.planted_partition_graph(3, 60, 0.2, 0.02, seed=0))
    scale = (A.sum(axis=1) + A.sum() / 180) ** -0.5
    top = np.linalg.eigh(A.toarray() * np.outer(scale, scale))[1][:, -3:]
    top /= np.linalg.norm(top, axis=1, keepdims=True)
    rows = embed(A, 3, 1.0, np.random.default_rng(0))
    np.testing.assert_allclose(rows @ rows.T, top @ top.T, atol=1e-6)

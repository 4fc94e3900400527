from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from silencer.core.errors import InputError
from silencer.core.graph import Graph, from_edges
from silencer.noise.dice import Dice
from silencer.noise.qattack import TARGETS, QAttack
from silencer.noise.rewirings import Rewirings
from tests.support.graphs import graph_of

QUICK = {"population": 4, "generations": 3}

KARATE = graph_of(nx.karate_club_graph(), weight=None)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SILENCER_CACHE", str(tmp_path))


def louvain_q(graph):
    """By networkx's Louvain, which the attack has not seen."""
    network = nx.from_scipy_sparse_array(graph.adjacency)
    found = (nx.community.louvain_communities(network, seed=seed) for seed in range(3))
    return np.mean([nx.community.modularity(network, communities) for communities in found])


@pytest.mark.parametrize("name", ["karate", "football", "polbooks"])
def test_the_attack_lowers_modularity_more_than_any_of_ten_random_rewirings(dataset, name):
    graph = dataset(name)
    random = QAttack(population=2, generations=0)
    by_chance = min(louvain_q(random.apply(graph, seed).graph) for seed in range(10))
    assert louvain_q(QAttack(generations=40).apply(graph, 0).graph) < by_chance - 0.005


@pytest.mark.parametrize("weight", [None, "weight"])
@pytest.mark.parametrize("target", TARGETS)
def test_the_attack_keeps_the_edge_count_and_reports_its_changes(target, weight):
    graph = graph_of(nx.karate_club_graph(), weight=weight)
    noisy = QAttack(target=target, **QUICK).apply(graph, 0)
    before, after = (np.triu(g.adjacency.toarray()) > 0 for g in (graph, noisy.graph))
    assert np.array_equal(np.argwhere(after & ~before), noisy.added)
    assert np.array_equal(np.argwhere(before & ~after), noisy.removed)
    assert len(noisy.added) == len(noisy.removed) == 4


@given(st.integers(0, 999))
def test_breeding_gives_only_valid_attacks(seed):
    space, A = Rewirings(KARATE, np.random.default_rng(seed)), KARATE.adjacency.toarray()
    start = genes = space.random(6, 30)
    for _ in range(5):
        genes = space.mutated(space.crossed(genes, 1), 0.5)
    assert (genes != start).mean() > 0.3
    for u, v, w in genes.transpose(1, 0, 2):
        assert A[u, v].all() and not A[u, w].any() and (u != w).all()
        assert len(set(map(frozenset, zip([*u, *u], [*v, *w], strict=True)))) == 60


def test_an_attack_is_searched_once_per_graph_settings_and_seed(monkeypatch):
    searches, search = [], QAttack.search
    monkeypatch.setattr(QAttack, "search", lambda *given: searches.append(1) or search(*given))
    attack = QAttack(**QUICK)
    with ThreadPoolExecutor(3) as pool:
        same = list(
            pool.map(attack.apply, [graph_of(nx.karate_club_graph(), weight=None)] * 3, [0] * 3)
        )
    assert np.array_equal(attack.apply(KARATE, 0).added, same[2].added)
    assert len(searches) == 1
    attack.apply(KARATE, 1)
    attack.apply(graph_of(nx.cycle_graph(34)), 0)
    QAttack(mutation=0.2, **QUICK).apply(KARATE, 0)
    assert len(searches) == 4


def test_the_same_seed_gives_the_same_attack_without_the_cache():
    assert np.array_equal(*(QAttack(**QUICK).search(KARATE, 4, 0) for _ in range(2)))


def test_impossible_attacks_are_refused():
    with pytest.raises(InputError, match="non-neighbour"):
        QAttack().apply(graph_of(nx.complete_graph(10)), 0)
    with pytest.raises(InputError, match="too dense"):
        QAttack(share=1).apply(graph_of(nx.complete_multipartite_graph(2, 2, 2)), 0)
    path = from_edges(10**6, np.arange(10**6 - 1), np.arange(1, 10**6))
    with pytest.raises(InputError, match=r"hours.*dice"):
        QAttack().apply(Graph(np.arange(10**6), path), 0)


def test_dice_removes_inside_communities_and_adds_between_them():
    noisy = Dice(share=0.2).apply(graph_of(nx.ring_of_cliques(4, 8)), 0)
    assert (len(noisy.removed), len(noisy.added)) == (11, 12)
    assert not np.diff(noisy.removed // 8).any()
    assert np.diff(noisy.added // 8).all()
    with pytest.raises(InputError, match="two communities"):
        Dice().apply(graph_of(nx.complete_graph(6)), 0)

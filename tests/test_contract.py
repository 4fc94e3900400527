"""Every method on the same awkward graphs: a label per node or a clear refusal."""

import random
from pkgutil import resolve_name

import igraph
import networkx as nx
import numpy as np
import pytest

from silencer import catalogue
from silencer.auto import Auto
from silencer.baselines.danmf import DANMF
from silencer.baselines.dnmf import DNMF
from silencer.baselines.dranmf import DRANMF
from silencer.baselines.edmot import EdMot
from silencer.baselines.infomap import DirectedInfomap, Infomap
from silencer.baselines.leiden import Leiden
from silencer.baselines.nd import ND
from silencer.baselines.ne import NE
from silencer.baselines.nmf import NMF
from silencer.baselines.rcd_ga import RCDGA
from silencer.baselines.rcd_se import RCDSE
from silencer.baselines.slpa import SLPA
from silencer.baselines.spectral import Spectral
from silencer.core.errors import FitError, InputError
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.core.metrics import agreement
from silencer.method import Abilities, abilities_of, run_method
from silencer.noise.mixed import Mixed
from silencer.paper.loop import Silencing
from silencer.paper.models import DeepNMF, ShallowNMF, Training
from silencer.silenced import Silenced
from tests.support.graphs import graph_of
from tests.support.running import CHECKOUT

SHORT = {"pretrain_iter": 20, "rounds": 4, "sweeps": 25}
DEEP = DeepNMF(**SHORT)
METHODS = {
    "silencer": Silencing(DEEP),
    "silencer_nmf": Silencing(ShallowNMF(**SHORT)),
    "nmf": NMF(Training(**SHORT)),
    "dnmf": DNMF(DEEP),
    "danmf": DANMF(DEEP),
    "dranmf": DRANMF(DEEP),
    "nd": ND(DANMF(DEEP)),
    "ne": NE(DANMF(DEEP)),
    "edmot": EdMot(DANMF(DEEP)),
    "rcd_ga": RCDGA(DANMF(DEEP), population=4, generations=2),
    "rcd_se": RCDSE(DANMF(DEEP), samples=1),
    "leiden": Leiden(),
    "infomap": Infomap(),
    "infomap_directed": DirectedInfomap(),
    "leiden+decoys": Silenced(Leiden()),
    "slpa": SLPA(rounds=20),
    "spectral": Spectral(restarts=2),
    "auto": Auto(),
}
NEED_SPARSE = {"nd", "ne", "edmot", "rcd_ga", "rcd_se", "leiden", "auto"}
CHOOSE_K = {"auto", "leiden", "infomap", "infomap_directed", "leiden+decoys", "slpa"}
NEED_SPARSE |= CHOOSE_K


def variant_of(network, isolated=0, weights=None):
    """The network with further nodes that have no edge, or with other weights."""
    sources, targets, _ = edge_list(graph_of(nx.convert_node_labels_to_integers(network)).adjacency)
    n = len(network) + isolated
    return Graph(np.arange(n), from_edges(n, sources, targets, weights))


PLANTED = nx.planted_partition_graph(2, 20, 0.7, 0.02, seed=0)
WEIGHTS = np.random.default_rng(0).uniform(1, 3, PLANTED.number_of_edges())
#: These have two communities that any method should find.
CLEAR = {
    "disconnected": variant_of(nx.planted_partition_graph(2, 20, 0.7, 0, seed=0)),
    "isolated nodes": variant_of(PLANTED, isolated=3),
    "heavy weights": variant_of(PLANTED, weights=1e9 * WEIGHTS),
    "light weights": variant_of(PLANTED, weights=1e-9 * WEIGHTS),
}
GRAPHS = CLEAR | {
    "star": variant_of(nx.star_graph(12)),
    "clique": variant_of(nx.complete_graph(8)),
    "no triangles": variant_of(nx.grid_2d_graph(4, 5)),
    "one edge": variant_of(nx.path_graph(2)),
    "one edge among isolated nodes": variant_of(nx.path_graph(2), isolated=4),
    "path of three": variant_of(nx.path_graph(3)),
}


def outcome(method, graph, k=2):
    try:
        return run_method(method, graph, k, seed=1)
    except (InputError, FitError) as error:
        return str(error)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("shape", GRAPHS)
@pytest.mark.parametrize("name", METHODS)
def test_labels_every_node_or_refuses_and_does_the_same_again(name, shape):
    graph = GRAPHS[shape]
    before = graph.adjacency.toarray()
    first, second = (outcome(METHODS[name], graph) for _ in range(2))
    assert np.array_equal(graph.adjacency.toarray(), before)
    if isinstance(first, str):
        assert shape not in CLEAR, first
        assert first == second
        assert "\n" not in first
        assert "finite" not in first and "diverged" not in first
        return
    assert np.array_equal(first.nodes, graph.nodes)
    assert np.array_equal(first.labels, second.labels)
    assert (first.labels[before.sum(axis=1) == 0] == -1).all()
    assert np.isfinite(list(first.measures.values())).all()
    if shape in CLEAR:
        assert agreement(np.arange(40) // 20, first.labels[:40])["ari"] > 0.85


@pytest.mark.parametrize("name", METHODS)
def test_runs_under_mixed_noise_or_names_a_method_that_does(name):
    result = outcome(METHODS[name], Mixed(rank=2).apply(variant_of(PLANTED), 0).graph)
    if name in NEED_SPARSE:
        assert "needs a sparse graph" in result
    else:
        assert agreement(np.arange(40) // 20, result.labels)["ari"] > 0.85


@pytest.mark.parametrize("name", METHODS)
def test_without_k_it_chooses_one_or_asks(name):
    result = outcome(METHODS[name], variant_of(PLANTED), k=None)
    assert result.n_communities == 2 if name in CHOOSE_K else "needs k" in result


@pytest.mark.parametrize("name", METHODS)
def test_leaves_global_random_state_alone(name):
    def draws():
        edges = igraph.Graph.Erdos_Renyi(20, 0.3).get_edgelist()
        return edges, random.random(), np.random.random()  # noqa: NPY002

    state = random.getstate(), np.random.get_state()  # noqa: NPY002
    expected = draws()
    random.setstate(state[0])
    np.random.set_state(state[1])  # noqa: NPY002
    run_method(METHODS[name], variant_of(PLANTED), 2, seed=1)
    assert draws() == expected


@pytest.mark.parametrize("name", METHODS)
def test_a_method_does_what_it_declares(name):
    can, result = abilities_of(METHODS[name]), outcome(METHODS[name], variant_of(PLANTED))
    assert can.needs_k == (name not in CHOOSE_K)
    assert can.takes_mixed_noise == (name not in NEED_SPARSE)
    assert can.scores_edges == (result.edge_noise is not None)
    assert can.has_levels == bool(result.hierarchy)


def test_a_wrapper_needs_k_only_if_what_it_runs_does():
    for method in ND(Leiden()), RCDSE(search="louvain", samples=1):
        assert outcome(method, variant_of(PLANTED), k=None).n_communities == 2
    assert "nmf+decoys needs k" in outcome(Silenced(NMF()), variant_of(PLANTED), k=None)


def test_the_docs_list_the_abilities_as_they_are_declared():
    page = (CHECKOUT / "docs/rivals.md").read_text("utf-8")
    declared = {
        name: vars(abilities_of(resolve_name(f"silencer.{path}")()))
        for name, path in catalogue.METHODS.items()
    }
    for ability in vars(Abilities()):
        wanted = ability != "needs_k"
        row = ability.replace("_", " ").capitalize() if wanted else "Works without k"
        names = ", ".join(f"`{name}`" for name, can in declared.items() if can[ability] == wanted)
        assert f"| {row} | {names} |" in page

"""The library: Silencer and auto beside their peers, at scale, and every other method."""

import os
from pathlib import Path

import numpy as np
from graphs import loading
from measuring import note, ratio, show, timed

import silencer
from silencer.catalogue import METHODS, NEED_ATTRIBUTES

TABLE_I = {"email": [256, 128, 42], "cora": [256, 64, 7], "pubmed": [512, 64, 3]}
WARM_SILENCER = "silencer.Silencer(7, pretrain_iter=9, rounds=1).fit(silencer.load_dataset('cora'))"
WARM_AUTO = "silencer.detect(silencer.load_dataset('cora'))"
EQUAL_WORK = "tol=0, pretraining='plain', lam=0.01"

LOAD = """
import numpy as np, scipy.sparse
rows, columns = np.load({path!r})
A = scipy.sparse.csr_matrix((np.ones(len(rows)), (rows, columns)), {shape})
"""
SKLEARN = """
X = A
for rank in {sizes}:
    model = NMF(rank, init="random", max_iter={iterations}, tol=0, random_state=0)
    model.fit_transform(X)
    X = model.components_
"""
LEIDEN = """
import igraph
from silencer.core.graph import edge_list
network = igraph.Graph(graph.n_nodes, np.column_stack(edge_list(graph.adjacency)[:2]))
"""
METHOD = """
import silencer
from silencer.catalogue import load_method
from silencer.method import run_method
from silencer.noise.mixed import Mixed
method, graph = load_method({name!r}), silencer.load_dataset("pubmed")
run_method(method, silencer.load_dataset("karate"), 2, 0)
"""


def _whole_fit(data: Path, name: str) -> tuple[str, np.ndarray]:
    """Code that loads the network as A, and Silencer's figures on it at the full work."""
    A, sizes, path = silencer.load_dataset(name).adjacency, TABLE_I[name], data / f"{name}.npy"
    np.save(path, A.nonzero())  # a form that karateclub's old SciPy reads too
    load = LOAD.format(path=str(path), shape=A.shape)
    fit = f"silencer.Silencer({sizes[-1]}, layers={sizes[:-1]}, {EQUAL_WORK}).fit(A)"
    warm = WARM_SILENCER if name == "pubmed" else fit  # the same fit, where that is cheap
    ours = timed(f"{load}import silencer\n{warm}", fit)
    return load, show(f"{name}: Silencer, whole fit", ours)


def core(data: Path) -> None:
    """Equal work: Table I's layers, 100 pre-training iterations and 400 sweeps."""
    for name, sizes in TABLE_I.items():
        load, ours = _whole_fit(data, name)
        case = f"{name}: scikit-learn's pre-training alone"
        if name == "pubmed":  # all 100 iterations take twenty minutes, and each costs the same
            one, two = _scikit_learn(load, sizes, 1), _scikit_learn(load, sizes, 2)
            theirs = show(f"{case}, projected", one + (two - one) * [99, 99, 1])
        else:
            theirs = show(case, _scikit_learn(load, sizes, 100))
        ratio("against Silencer", theirs, ours)


def karateclub(data: Path) -> None:
    """The same work. karateclub needs an environment of its own, with Python 3.9."""
    if not (python := os.environ.get("KARATECLUB_PYTHON")):
        note("skipped: KARATECLUB_PYTHON is not set")
        return
    for name in ("email", "cora"):
        load, ours = _whole_fit(data, name)
        setup = f"{load}import karateclub, networkx\nnetwork = networkx.Graph(A)"
        fit = f"karateclub.DANMF({TABLE_I[name]}, pre_iterations=100, iterations=400).fit(network)"
        theirs = show(f"{name}: karateclub's DANMF", timed(setup, fit, python=python))
        ratio("against Silencer", theirs, ours)


def _scikit_learn(load: str, sizes: list[int], iterations: int) -> np.ndarray:
    setup = load + "from sklearn.decomposition import NMF"
    return timed(setup, SKLEARN.format(sizes=sizes, iterations=iterations))


def methods(data: Path) -> None:
    """Every method on Pubmed, with the library's defaults."""
    for name in (name for name in METHODS if name not in NEED_ATTRIBUTES):
        show(f"pubmed: {name}", timed(METHOD.format(name=name), "run_method(method, graph, 3, 0)"))
    mixed = "run_method(method, Mixed().apply(graph, 0).graph, 3, 0)"
    show("pubmed: mixed noise, then silencer_nmf", timed(METHOD.format(name="silencer_nmf"), mixed))
    setup = f"import silencer\n{WARM_AUTO}\ngraph = silencer.load_dataset('cora')"
    show("cora: auto", timed(setup, "silencer.detect(graph, 7)"))


def _auto_and_leiden(case: str, load: str, k: int | None = None) -> tuple:
    ours = show(f"{case}: auto", timed(load + WARM_AUTO, f"silencer.detect(graph, {k})"))
    leiden = 'network.community_leiden("modularity", n_iterations=2)'
    theirs = show(f"{case}: igraph's Leiden", timed(load + LEIDEN, leiden))
    ratio("auto against Leiden", ours, theirs)
    return ours, theirs


def scale(data: Path) -> None:
    """Block models with 40 blocks."""
    small, large = loading(data, 10_000, 40), loading(data, 100_000, 40)
    fit = "silencer.Silencer(40, layers=(256, 64)).fit(graph)"
    before = show("100,000 edges: Silencer, layers 256-64", timed(small + WARM_SILENCER, fit))
    after = show("1,000,000 edges: Silencer, layers 256-64", timed(large + WARM_SILENCER, fit))
    ratio("growth", after, before)
    before_both = _auto_and_leiden("100,000 edges", small)
    after_both = _auto_and_leiden("1,000,000 edges", large)
    for name, late, early in zip(("auto", "Leiden"), after_both, before_both, strict=True):
        ratio(f"growth of {name}", late, early)


def shapes(data: Path) -> None:
    """A million edges in awkward shapes."""
    _auto_and_leiden("k = 2, given", loading(data, 100_000, 2), 2)
    _auto_and_leiden("k = 500, given", loading(data, 100_000, 500), 500)
    _auto_and_leiden("a hub of degree 100,000", loading(data, 100_000, 40, hub=100_000))
    _auto_and_leiden("2,000 components", loading(data, 100_000, 2000, mixing=0))
    fit = "silencer.Silencer(4, model={!r}, layers=(32,)).fit(graph)"
    for model in ("danmf", "nmf"):
        plain, hub = (
            timed(loading(data, 100_000, 4, hub=degree) + WARM_SILENCER, fit.format(model))
            for degree in (0, 100_000)
        )
        show(f"k = 4 with that hub: Silencer over {model}", hub)
        ratio("against no hub", hub, plain)


def attributes(data: Path) -> None:
    """Cora with its words, and 40 blocks with 100 numbers for each node."""
    cora = "silencer.detect(silencer.load_dataset('cora'), 7, attributes=True)"
    show("cora: auto with attributes", timed(f"import silencer\n{cora}", cora))
    table = (
        "rng, blocks = np.random.default_rng(0), silencer.detect(graph, 40).labels\n"
        "table = 0.4 * rng.normal(size=(40, 100))[blocks] + rng.normal(size=(100_000, 100))"
    )
    setup = f"{loading(data, 100_000, 40)}{cora}\n{table}"
    fit = "silencer.detect(graph, attributes=table)"
    show("1,000,000 edges: auto with 100 attributes", timed(setup, fit))


def linear(data: Path) -> None:
    """The noises and the metrics, from one to ten million edges."""
    setup = (
        "from silencer.noise.random import *\nfrom silencer.core.metrics import *\n"
        "n = graph.n_nodes\n"
        "truth, labels = np.random.default_rng(0).integers(n // 200, size=(2, n))"
    )
    cases = {
        "noise=random": "RandomFlips(5 / n).apply(graph, 0)",
        "noise=add": "Add().apply(graph, 0)",
        "noise=remove": "Remove().apply(graph, 0)",
        "noise=rewire": "Rewire().apply(graph, 0)",
        "all metrics": "agreement(truth, labels), modularity(graph.adjacency, labels)",
    }
    for case, statement in cases.items():
        small, large = (timed(loading(data, n, 40) + setup, statement) for n in (10**5, 10**6))
        ratio("growth from 1,000,000", show(f"10,000,000 edges: {case}", large), small)


GROUPS = (core, karateclub, methods, scale, shapes, attributes, linear)

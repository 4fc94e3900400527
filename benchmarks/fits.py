"""The library: Silencer beside its peers and at scale, every other method, and the noises."""

import os

import numpy as np
from graphs import block_model, loading
from measuring import Trial, timed

import silencer
from silencer.catalogue import METHODS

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
METHOD = """
import silencer
from silencer.catalogue import load_method
from silencer.method import run_method
from silencer.noise.mixed import Mixed
method, graph = load_method({name!r}), silencer.load_dataset("pubmed")
run_method(method, silencer.load_dataset("karate"), 2, 0)
"""


def _whole_fit(trial: Trial, name: str) -> tuple[str, np.ndarray]:
    """Code that loads the network as A, and Silencer's figures on it at the full work."""
    A, sizes = silencer.load_dataset(name).adjacency, TABLE_I[name]
    path = trial.data / f"{name}.npy"
    np.save(path, A.nonzero())  # a form that karateclub's old SciPy reads too
    load = LOAD.format(path=str(path), shape=A.shape)
    fit = f"silencer.Silencer({sizes[-1]}, layers={sizes[:-1]}, {EQUAL_WORK}).fit(A)"
    warm = WARM_SILENCER if name == "pubmed" else fit  # the same fit, where that is cheap
    ours = timed(f"{load}import silencer\n{warm}", fit)
    return load, trial.show(f"{name}: Silencer, whole fit", ours)


def core(trial: Trial) -> None:
    """Equal work: Table I's layers, 100 pre-training iterations and 400 sweeps."""
    for name, sizes in TABLE_I.items():
        load, ours = _whole_fit(trial, name)
        case = f"{name}: scikit-learn's pre-training alone"
        if name == "pubmed":  # all 100 iterations take many minutes, and each costs the same
            one, two = _scikit_learn(load, sizes, 1), _scikit_learn(load, sizes, 2)
            theirs = trial.show(f"{case}, projected", one + (two - one) * [99, 99, 1])
        else:
            theirs = trial.show(case, _scikit_learn(load, sizes, 100))
        trial.ratio("against Silencer", theirs, ours)


def karateclub(trial: Trial) -> None:
    """The same work. karateclub needs an environment of its own, with Python 3.9."""
    if not (python := os.environ.get("KARATECLUB_PYTHON")):
        print("karateclub is skipped: KARATECLUB_PYTHON is not set")
        return
    for name in ("email", "cora"):
        load, ours = _whole_fit(trial, name)
        setup = f"{load}import karateclub, networkx\nnetwork = networkx.Graph(A)"
        fit = f"karateclub.DANMF({TABLE_I[name]}, pre_iterations=100, iterations=400).fit(network)"
        theirs = trial.show(f"{name}: karateclub's DANMF", timed(setup, fit, python=python))
        trial.ratio("against Silencer", theirs, ours)


def _scikit_learn(load: str, sizes: list[int], iterations: int) -> np.ndarray:
    setup = load + "from sklearn.decomposition import NMF"
    return timed(setup, SKLEARN.format(sizes=sizes, iterations=iterations))


def methods(trial: Trial) -> None:
    """Every other method than auto on Pubmed, with the library's defaults."""
    for name in (name for name in METHODS if name != "auto" and not name.endswith("kmeans")):
        setup = METHOD.format(name=name)
        trial.show(f"pubmed: {name}", timed(setup, "run_method(method, graph, 3, 0)"))
    setup = METHOD.format(name="silencer_nmf")
    mixed = "run_method(method, Mixed().apply(graph, 0).graph, 3, 0)"
    trial.show("pubmed: mixed noise, then silencer_nmf", timed(setup, mixed))


def scale(trial: Trial) -> None:
    """Silencer on block models."""

    def fit(call: str, *settings: float) -> np.ndarray:
        load = loading(trial.data, block_model, *settings)
        return timed(load + WARM_SILENCER, f"silencer.Silencer({call}).fit(graph)")

    small, large = (fit("40, layers=(256, 64)", n, 40) for n in (10_000, 100_000))
    trial.show("100,000 edges, 40 blocks: layers 256-64", small)
    trial.show("1,000,000 edges, 40 blocks: layers 256-64", large)
    trial.ratio("growth", large, small)
    for model in ("danmf", "nmf"):
        call = f"4, model={model!r}, layers=(32,)"
        plain, hub = (fit(call, 100_000, 4, 0.3, degree) for degree in (0, 100_000))
        trial.show(f"1,000,000 edges, 4 blocks and a hub of degree 100,000: over {model}", hub)
        trial.ratio("against no hub", hub, plain)


def star(trial: Trial) -> None:
    """A star against a tree of its size. Silencer refuses the star, and that time counts."""
    setup = f"import contextlib, networkx, silencer\n{WARM_SILENCER}\nnetwork = networkx."
    fit = "with contextlib.suppress(silencer.FitError): silencer.Silencer(2).fit(network)"
    shapes = {"tree": "random_labeled_tree(20_000, seed=0)", "star": "star_graph(19_999)"}
    tree, hub = (
        trial.show(f"a {name} of 20,000 nodes", timed(setup + make, fit))
        for name, make in shapes.items()
    )
    trial.ratio("against the tree", hub, tree)


def attributes(trial: Trial) -> None:
    """Cora with its words, and 40 blocks with 100 numbers for each node."""
    cora = "silencer.detect(silencer.load_dataset('cora'), 7, attributes=True)"
    trial.show("cora: auto with attributes", timed(f"import silencer\n{cora}", cora))
    table = (
        "rng = np.random.default_rng(0)\n"
        "table = 0.4 * rng.normal(size=(40, 100))[truth] + rng.normal(size=(100_000, 100))"
    )
    setup = f"{loading(trial.data, block_model, 100_000, 40)}{cora}\n{table}"
    fit = "silencer.detect(graph, attributes=table)"
    trial.show("1,000,000 edges: auto with 100 attributes", timed(setup, fit))


def linear(trial: Trial) -> None:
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
        loads = (loading(trial.data, block_model, n, 40) for n in (10**5, 10**6))
        small, large = (timed(load + setup, statement) for load in loads)
        trial.ratio("growth from 1,000,000", trial.show(f"10,000,000 edges: {case}", large), small)


GROUPS = (core, karateclub, methods, scale, star, attributes, linear)

import subprocess
import sys
import tracemalloc

import networkx
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import normalized_mutual_info_score

from silencer import InputError, Silencer, load_dataset
from silencer.compute.reuse import Memo

KARATE = load_dataset("karate")


@pytest.mark.parametrize("pretraining", ["plain", "autoencoder"])
@pytest.mark.parametrize("readout", ["u", "v"])
@pytest.mark.parametrize("model", ["danmf", "nmf"])
def test_separates_cliques_in_a_ring(model, readout, pretraining):
    estimator = Silencer(3, model=model, readout=readout, pretraining=pretraining)
    labels = estimator.fit_predict(networkx.ring_of_cliques(3, 12))
    assert normalized_mutual_info_score(np.arange(36) // 12, labels) == pytest.approx(1)


@pytest.mark.parametrize(("model", "shape"), [("danmf", (2, 34)), ("nmf", (34, 34))])
def test_fitted_attributes(model, shape):
    fitted = Silencer(2, model=model, rounds=3, sweeps=4, tol=0).fit(KARATE.adjacency)
    assert fitted.loss_curve_.shape == (12,)
    assert fitted.weights_.shape == fitted.silenced_.shape == shape
    assert 0 <= fitted.weights_.min() <= fitted.weights_.max() <= 1
    assert (fitted.labels_ == fitted.memberships_.argmax(axis=1)).all()


def test_the_seed_alone_decides_and_global_state_is_untouched():
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    estimator = Silencer(4, layers=(16,), random_state=3)
    first = estimator.fit(KARATE).memberships_
    assert (clone(estimator).fit(KARATE.adjacency.toarray()).memberships_ == first).all()
    assert (clone(estimator).set_params(random_state=4).fit(KARATE).memberships_ != first).any()
    Silencer(2, random_state=None).fit(KARATE)
    assert (np.random.get_state()[1] == state).all()  # noqa: NPY002


@pytest.mark.parametrize("model", ["danmf", "nmf"])
def test_the_unit_of_the_weights_does_not_matter(model):
    fits = [Silencer(2, model=model).fit(KARATE.adjacency * unit) for unit in (1, 1000)]
    assert (fits[0].memberships_ == fits[1].memberships_).all()


def test_reused_pretraining_changes_nothing():
    fresh, memo = Silencer(3, lam=0.1).fit(KARATE), Memo()
    with memo.active():
        Silencer(3, lam=0.5, eta=1.1).fit(KARATE)
        assert memo.seconds_saved == 0
        reused = Silencer(3, lam=0.1).fit(KARATE)
    assert memo.seconds_saved > 0
    assert (reused.memberships_ == fresh.memberships_).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_communities": 35}, "34 nodes"),
        ({"n_communities": 0}, "from 1"),
        ({"eta": 0.9}, "eta must be at least 1"),
        ({"lam": float("nan")}, "lam must be"),
        ({"layers": (8, 16)}, "must not grow"),
        ({"layers": (64,)}, "must not grow"),
        ({"layers": 8}, "must list"),
        ({"model": "pca"}, "one of danmf, nmf"),
        ({"sweeps": 0}, "sweeps must be"),
        ({"random_state": -1}, "seed must be"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        Silencer(**settings).fit(KARATE)


@pytest.mark.parametrize("model", ["danmf", "nmf"])
def test_nothing_is_n_by_n(model):
    graph = load_dataset("pubmed")
    estimator = Silencer(3, model=model, layers=(16,), pretrain_iter=5, rounds=2, sweeps=2)
    tracemalloc.start()
    estimator.fit(graph)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < graph.n_nodes**2 / 4


def test_importing_loads_nothing_heavy():
    heavy = {"mlflow", "hydra", "optuna", "sklearn", "numba", "pandas"}
    code = f"import silencer, sys; sys.exit(', '.join({heavy} & sys.modules.keys()) or None)"
    subprocess.run([sys.executable, "-c", code], check=True)

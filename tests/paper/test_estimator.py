import subprocess
import sys
import tracemalloc
from dataclasses import dataclass

import networkx
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import normalized_mutual_info_score
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import parametrize_with_checks

from silencer import InputError, Silencer, load_dataset
from silencer.compute.reuse import Memo
from silencer.core.graph import edge_list, from_edges
from silencer.measurer.silencing import kept_weight
from silencer.paper.loop import Silencing
from silencer.paper.models import ShallowNMF, Training
from silencer.paper.schedulers import Soft

KARATE = load_dataset("karate")


@pytest.mark.parametrize("pretraining", ["spectral", "plain", "autoencoder"])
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
        ({"measurer": "paths"}, "one of loss, decoys"),
        ({"scheduler": Soft}, "one of soft, hard, none"),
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


@parametrize_with_checks(
    [Silencer()],
    expected_failed_checks=lambda _: {"check_clustering": "it gives points, not a square matrix"},
)
def test_passes_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


def test_its_tags_say_that_it_takes_a_sparse_square_matrix():
    tags = get_tags(Silencer()).input_tags
    assert tags.pairwise and tags.sparse and tags.positive_only


def test_decoys_put_false_edges_first():
    network = networkx.planted_partition_graph(4, 25, 0.6, 0, seed=0)
    false = {(i, 99 - 2 * i) for i in range(12)}
    network.add_edges_from(false)
    fitted = Silencer(4, measurer="decoys").fit(network)
    assert set(fitted.edges_[["source", "target"]].head(12).itertuples(index=False)) == false
    assert normalized_mutual_info_score(np.arange(100) // 25, fitted.labels_) == pytest.approx(1)
    assert Silencer(4).fit(network).edges_ is None


def test_a_measurer_of_ones_own_weakens_the_edges_before_the_fit():
    class EveryOther:
        def measure(self, graph, seed):
            return np.arange(78) % 2

    sources, targets, _ = edge_list(KARATE.adjacency)
    weakened = from_edges(34, sources, targets, kept_weight(np.arange(78) % 2))
    fitted = Silencer(measurer=EveryOther()).fit(KARATE)
    np.testing.assert_allclose(fitted.memberships_, Silencer().fit(weakened).memberships_, 0, 1e-4)


def test_a_model_and_a_scheduler_of_ones_own_plug_in():
    @dataclass(frozen=True)
    class Sharp(Training):
        def start(self, A, k, seed, callback):
            return ShallowNMF(lam=0).start(A, k, seed, callback)

    class Halving(Soft):
        def weights(self, loss, gamma):
            return np.full_like(loss, 0.5)

    model = Sharp(rounds=2, sweeps=3, tol=0)
    fitted = clone(Silencer(model=model, scheduler=Halving())).fit(KARATE)
    assert fitted.loss_curve_.shape == (6,)
    assert set(fitted.silenced_.data) == {0.5}
    assert Silencing(model).label == "silencer_sharp"


def test_importing_loads_nothing_heavy():
    heavy = {"mlflow", "hydra", "optuna", "sklearn", "numba", "pandas"}
    code = f"import silencer, sys; sys.exit(', '.join({heavy} & sys.modules.keys()) or None)"
    subprocess.run([sys.executable, "-c", code], check=True)

import networkx
import numpy as np
import pytest
from sklearn.datasets import load_digits, make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import kneighbors_graph
from sklearn.utils.estimator_checks import parametrize_with_checks

from silencer import AutoClustering, InputError, detect

X, Y = make_blobs(180, n_features=5, centers=3, random_state=0)


@parametrize_with_checks([AutoClustering()])
def test_it_is_a_scikit_learn_clusterer(estimator, check):
    check(estimator)


def test_it_does_what_detect_does():
    moons = make_moons(200, noise=0.05, random_state=0)[0]
    labels = AutoClustering(5, random_state=3).fit_predict(moons)
    assert np.array_equal(labels, detect(moons, 5, 3, layout="features").labels)
    assert len(set(labels)) == 5


@pytest.mark.parametrize("affinity", [rbf_kernel(X), kneighbors_graph(X, 15)])
def test_it_takes_similarities(affinity):
    assert ari(AutoClustering(affinity="precomputed").fit_predict(affinity), Y) == 1


@pytest.mark.parametrize(
    ("affinity", "data", "cause"),
    [("rbf", X, "one of"), ("precomputed", X, "square"), ("precomputed", X @ X.T, "Negative")],
)
def test_bad_affinities_are_refused(affinity, data, cause):
    with pytest.raises(InputError, match=cause):
        AutoClustering(affinity=affinity).fit(data)


@pytest.mark.parametrize(
    ("points", "truth"),
    [
        make_moons(600, noise=0.05, random_state=0),
        make_circles(800, noise=0.04, factor=0.5, random_state=0),
        make_blobs([900, 200, 40], n_features=3, random_state=0),
        (np.random.default_rng(0).normal(size=(800, 3)), np.zeros(800)),
    ],
)
def test_a_cluster_without_a_gap_is_not_cut_into_patches(points, truth):
    found = AutoClustering().fit(points)
    assert ari(found.labels_, truth) > 0.95
    assert found.result_.has_structure == bool(truth.any())
    given = AutoClustering(affinity="precomputed").fit_predict(kneighbors_graph(points, 15))
    assert ari(given, truth) > 0.95


def test_one_outlying_cluster_does_not_hide_the_others():
    points, truth = load_digits(return_X_y=True)
    assert ari(AutoClustering().fit_predict(points[::3]), truth[::3]) > 0.6


@pytest.mark.parametrize("seed", range(5))
def test_clusters_that_touch_are_not_joined_in_a_chain(seed):
    points, truth = load_digits(return_X_y=True)
    assert ari(AutoClustering(random_state=seed).fit_predict(points), truth) > 0.75


def test_a_network_is_clustered_as_a_network():
    A = networkx.to_scipy_sparse_array(networkx.planted_partition_graph(3, 60, 0.3, 0.08, seed=0))
    assert np.array_equal(AutoClustering(affinity="precomputed").fit_predict(A), detect(A).labels)

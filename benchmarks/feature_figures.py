"""Tables on clustering the rows of a table of features."""

from collections.abc import Iterator

import numpy as np
from sklearn import datasets
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale
from stored import Rows

from silencer import AutoClustering
from silencer.core.adjacency import Array

SEEDS = range(3)
Tables = dict[str, tuple[Array, Array]]


def usual_tables(seed: int) -> Tables:
    wine, cancer = datasets.load_wine(), datasets.load_breast_cancer()
    return {
        "iris": datasets.load_iris(return_X_y=True),
        "wine, standardised": (scale(wine.data), wine.target),
        "breast cancer, standardised": (scale(cancer.data), cancer.target),
        "digits": datasets.load_digits(return_X_y=True),
        "moons": datasets.make_moons(1000, noise=0.07, random_state=seed),
        "blobs": datasets.make_blobs(1000, 10, centers=5, cluster_std=2, random_state=seed),
    }


def other_tables(seed: int) -> Tables:
    seed += 200
    rng = np.random.default_rng(seed)
    digits, digit = datasets.load_digits(return_X_y=True)
    some = rng.choice(len(digit), 500, replace=False)
    flat, blob = datasets.make_blobs(1500, centers=3, random_state=seed)
    hard = {"n_informative": 8, "n_classes": 4, "n_clusters_per_class": 1, "class_sep": 2}
    return {
        "wine, raw": datasets.load_wine(return_X_y=True),
        "breast cancer, raw": datasets.load_breast_cancer(return_X_y=True),
        "500 digits": (digits[some], digit[some]),
        "digits, a fifth missing": (
            np.where(rng.random(digits.shape) < 0.2, np.nan, digits),
            digit,
        ),
        "rings": datasets.make_circles(1500, noise=0.06, factor=0.4, random_state=seed),
        "noisy moons": datasets.make_moons(600, noise=0.12, random_state=seed),
        "stretched blobs": (flat @ [[0.6, -0.6], [-0.4, 0.8]], blob),
        "8 blobs in a plane": datasets.make_blobs(2000, centers=8, random_state=seed),
        "30 blobs": datasets.make_blobs(3000, 20, centers=30, cluster_std=4, random_state=seed),
        "unequal blobs": datasets.make_blobs([2000, 300, 100, 25], 8, random_state=seed),
        "4 classes, 10 idle columns": datasets.make_classification(1500, random_state=seed, **hard),
    }


def scores(X: Array, truth: Array, seed: int) -> Iterator[float]:
    k, found = len(set(truth)), AutoClustering(random_state=seed).fit(X)
    filled = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    yield from (k, found.n_communities_)
    for labels in (
        found.labels_,
        AutoClustering(k, random_state=seed).fit_predict(X),
        HDBSCAN(copy=True).fit_predict(filled),
        KMeans(k, n_init=10, random_state=seed).fit_predict(filled),
    ):
        yield adjusted_rand_score(truth, labels)


def compared(tables: list[Tables]) -> Rows:
    yield ["Table", "Classes", "Found", "`AutoClustering`", "with k", "HDBSCAN", "k-means with k"]
    means = []
    for name in tables[0]:
        k, found, *aris = np.mean([list(scores(*tables[s][name], s)) for s in SEEDS], axis=0)
        means.append(aris)
        yield [name, f"{k:.0f}", f"{found:.1f}", *map("{:.2f}".format, aris)]
    yield ["Mean", "", "", *map("{:.2f}".format, np.mean(means, axis=0))]


def usual_features() -> Rows:
    """Mean ARI over three seeds, on tables that the constants were chosen on."""
    return compared(list(map(usual_tables, SEEDS)))


def other_features() -> Rows:
    """The same on other tables, or other draws, than those."""
    return compared(list(map(other_tables, SEEDS)))


TABLES = usual_features, other_features

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

from silencer.results.traits import distinctive


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_names_what_was_planted_and_nothing_else(form):
    rng, labels = np.random.default_rng(0), np.arange(1000) // 100 - 1
    age = rng.normal(size=1000) + 2 * (labels == 0) - 2 * (labels == 1)
    sales = rng.random(1000) < np.where(labels == 1, 0.95, 0.05)
    X = np.column_stack([age, sales, rng.normal(size=1000), np.full(1000, 0.1)])
    found = distinctive(form(X), ["age", "dept=Sales", "noise", "constant"], labels)
    planted = {0: ["high age"], 1: ["dept=Sales", "low age"]}
    assert found == {label: planted.get(label, []) for label in range(9)}


def test_rare_words_in_thousands_of_small_communities_are_no_traits():
    words = random_array((20_000, 50_000), density=2e-4, rng=np.random.default_rng(0))
    found = distinctive(words.tocsr(), None, np.arange(20_000) // 5)
    assert len(found) == 4000 and not any(found.values())


def test_unknown_nodes_take_no_part():
    labels = np.arange(60) // 20
    X = np.zeros((60, 2))
    X[:40, 0], X[:20, 1] = 1, 1
    assert distinctive(X, None, labels) == {0: ["attribute 1"], 1: [], 2: []}
    assert distinctive(0 * X, None, labels) == {0: [], 1: [], 2: []}
    assert distinctive(X, None, 0 * labels) == {0: []}

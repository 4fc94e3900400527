import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

import silencer
from silencer.results import traits


def distinctive(*arguments):
    found = traits.distinctive(*arguments)
    return {label: [trait.name for trait in each] for label, each in found.items()}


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


def test_a_graphs_own_attributes_describe_its_communities_and_change_nothing():
    plain = nx.ring_of_cliques(4, 20)
    network = plain.copy()
    for node, known in network.nodes(data=True):
        known["dept"] = "Sales" if node < 18 else "Other"
        known |= {f"tag{i}": "yes" if node >= 60 else "no" for i in range(6)}
        # Neither where a node was drawn nor a faulty cell may get in the way.
        known |= {"x": node // 20 * 100.5, "age": "old" if node == 3 else 30 + node % 20}
    result = silencer.detect(network)
    assert result.to_frame().equals(silencer.detect(plain).to_frame())
    first, second, last = (result.communities.loc[result.labels[node]] for node in (0, 20, 79))
    assert first.description.startswith("dept=Sales (18 of 20)")
    assert not any(name.endswith(" x") for name in first.distinctive + second.distinctive)
    assert last.distinctive[:6] == [f"tag{i}=yes" for i in range(6)]
    assert last.description.endswith(f"tag3=yes (20 of 20) and {len(last.distinctive) - 4} more")


def test_the_summary_suggests_only_attributes_that_could_be_evidence():
    network = nx.ring_of_cliques(4, 8)
    for node, known in network.nodes(data=True):
        known |= {"club": f"club{node // 8}", "email": f"{node}@example.org", "x": node / 3}
    assert "attributes ('club')" in str(silencer.detect(network))
    for options in {"truth": "club"}, {"attributes": "club"}:
        assert "--attributes" not in str(silencer.detect(network, **options))

"""What an outside method returns either works everywhere or is refused in one line."""

from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import coo_array, csr_array, csr_matrix

from silencer import FitError, Graph, InputError, Result
from silencer.method import Abilities, run_method
from silencer.results import files
from silencer.silenced import Silenced

GRAPH = Graph(np.array(list("abcdef")), nx.to_scipy_sparse_array(nx.barbell_graph(3, 0)))
LABELS = [0, 0, 0, 1, 1, 1]
SCORES = {"ab": 0, "ac": 0.1, "bc": 0.2, "cd": 0.9, "de": 0.3, "df": 0.4, "ef": 0.45}
NOISE = list(SCORES.values())
ENDS = np.array([["abcdef".index(end) for end in pair] for pair in SCORES]).T
UPPER = coo_array((NOISE, tuple(ENDS)), (6, 6))


def method(**fields):
    fields = {"nodes": list("abcdef"), "labels": LABELS} | fields
    return SimpleNamespace(detect=lambda *_: Result(**fields), label="mine")


@pytest.mark.parametrize(
    "noise",
    [
        NOISE,
        np.array(NOISE),
        UPPER,
        coo_array((NOISE[::-1], tuple(ENDS[::-1, ::-1])), (6, 6)),
        csr_matrix(UPPER),
        csr_array(UPPER + UPPER.T),
        coo_array(UPPER + UPPER.T),
        UPPER.toarray().T,
    ],
)
def test_any_form_of_edge_noise_gives_each_edge_its_score(noise, tmp_path):
    result = run_method(method(edge_noise=noise, confidence=[1] * 6), GRAPH, 2, 0)
    assert isinstance(result.edge_noise, coo_array) and result.edge_noise.nnz == 7
    found = {"".join(sorted(e[1:3])): e.noise_probability for e in result.edges.itertuples()}
    assert found == SCORES
    assert "Found 2 communities" in repr(result)
    result.to_html(tmp_path / "page.html")


def test_a_new_kind_of_driver_is_named_in_the_reason(tmp_path):
    drivers = {"<age> & rank": [0, 0, 0, 3, 0, 0, 0]}
    result = run_method(method(edge_noise=NOISE, edge_drivers=drivers), GRAPH, 2, 0)
    files.write_communities(result, tmp_path / "g.graphml")
    reason = nx.read_graphml(tmp_path / "g.graphml").edges["c", "d"]["reason"]
    assert reason == result.edges["reason"][0] == "The edge is unusual in <age> & rank."


@pytest.mark.parametrize(
    ("fields", "word"),
    [
        ({"labels": [0.5] * 6}, "label"),
        ({"labels": [[0, 1, 2], [3, 4], [5]]}, "label"),
        ({"labels": dict(enumerate(LABELS))}, "label"),
        ({"nodes": list("fedcba")}, "order"),
        ({"confidence": np.ones((6, 2))}, "confidence"),
        ({"confidence": [np.nan] * 6}, "finite"),
        ({"edge_noise": NOISE[1:]}, "edge_noise"),
        ({"edge_noise": SCORES}, "edge_noise"),
        ({"edge_noise": csr_array((5, 5))}, "edge_noise"),
        ({"edge_noise": 2 * UPPER}, "probability"),
        ({"edge_noise": NOISE, "edge_drivers": {"age": [1]}}, "'age'"),
        ({"edge_noise": NOISE, "edge_likeness": "high"}, "edge_likeness"),
        ({"noise_share": "some"}, "noise_share"),
        ({"measures": [1.0]}, "measures"),
        ({"hierarchy": [LABELS]}, "hierarchy"),
        ({"level": 2}, "level"),
    ],
)
def test_a_wrong_field_is_named(fields, word):
    with pytest.raises(FitError, match=f"^mine did not give .*{word}"):
        run_method(method(**fields), GRAPH, 2, 0)


def test_bare_labels_are_refused_under_a_measurer_too():
    bare = SimpleNamespace(detect=lambda *_: LABELS)
    for runner in bare, Silenced(bare):
        with pytest.raises(FitError, match="Result, but list"):
            run_method(runner, GRAPH, 2, 0)


def test_an_outside_method_is_held_only_to_what_it_declares():
    mine = method()
    assert run_method(mine, GRAPH, None, 0).n_communities == 2
    mine.abilities = Abilities(needs_k=True)
    with pytest.raises(InputError, match="mine needs k"):
        run_method(mine, GRAPH, None, 0)

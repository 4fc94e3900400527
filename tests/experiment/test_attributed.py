"""`attributes=true`: what it hands to a method, and which runs it sets apart."""

from pathlib import Path

import pytest

from silencer.experiment.config import graphs
from tests.support.running import add_method, experiment, runs

FILE = ["dataset=file", "dataset.path=edges.csv", "dataset.attributes=nodes.csv", "k=2"]


@pytest.fixture(autouse=True)
def files(project):
    Path("edges.csv").write_text("source,target\n" + "".join(f"{i},{i + 1}\n" for i in range(9)))
    write_nodes(1.5)
    graphs._LOADED.clear()


def write_nodes(step):
    rows = "".join(f"{i},{step**i},{i // 5}\n" for i in range(10))
    Path("nodes.csv").write_text("id,height,side\n" + rows)


def test_only_runs_that_ask_get_the_attributes_and_depend_on_them():
    body = "measures['seen'] = 0 if graph.attributes is None else graph.attributes.shape[1]"
    sweep = ["-m", *add_method("peek", body), *FILE, "dataset.truth=side", "noise=add"]
    assert experiment(*sweep, "attributes=false,true") is None
    write_nodes(2.5)
    graphs._LOADED.clear()
    assert experiment(*sweep, "attributes=false,true") is None
    found = [(run.data.params["method"], run.data.metrics["seen"]) for run in runs()]
    assert found == [("peek", 0), ("peek+attributes", 1), ("peek+attributes", 1)]
    assert "attributes" not in runs()[0].data.params


def test_labels_say_what_used_the_attributes():
    assert experiment("-m", *FILE, "attributes=true", "method=kmeans,spectral,auto") is None
    assert [run.data.params["method"] for run in runs()] == [
        "kmeans",
        "spectral",
        "auto+attributes",
    ]


def test_a_missing_half_of_the_request_is_named():
    assert "kmeans needs attributes=true" in experiment(*FILE, "method=kmeans")
    assert "karate has none" in experiment("method=auto", "attributes=true")


def test_a_table_of_only_ids_and_labels_leaves_the_edges_to_decide(caplog):
    Path("nodes.csv").write_text("Id,Label\n" + "".join(f"{i},n{i}\n" for i in range(10)))
    with caplog.at_level("INFO", "silencer"):
        assert experiment(*FILE, "method=auto", "attributes=true") is None
    assert [run.info.status for run in runs()] == ["FINISHED"]
    assert "the edges alone are used" in graphs._LOADED.popitem()[1].summary

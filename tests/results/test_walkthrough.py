"""The walk-through in docs/, run as it is written."""

import re
import shlex
import shutil
from pathlib import Path

import networkx as nx
import pandas as pd

from silencer import cli
from silencer.datasets.download import fetch

TEXT = (Path(__file__).parents[2] / "docs" / "walkthrough.md").read_text("utf-8")


def test_the_walkthrough_cleans_the_network(dataset, tmp_path, monkeypatch):
    dataset("krogan")
    shutil.copy(*fetch("krogan2006_core.txt"), tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", TEXT)), names)
    assert cli.main(shlex.split(re.search(r"```sh\nsilencer (.*)", TEXT)[1])) == 0

    given, kept, written = (
        nx.Graph(table.iloc[:, :2].to_numpy().tolist())
        for table in (names["ties"], pd.read_csv("krogan_clean.csv"), pd.read_csv("clean.csv"))
    )
    assert nx.utils.graphs_equal(kept, written) and set(kept) == set(given)
    assert nx.number_connected_components(kept) == nx.number_connected_components(given)
    assert 0 < len(given.edges) - len(kept.edges) < names["annotated"]["suspect"].sum()

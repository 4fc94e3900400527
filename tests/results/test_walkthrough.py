"""The walk-through of a protein network in docs/, run as it is written."""

import re
import shlex
import shutil
from pathlib import Path

import networkx as nx
import pandas as pd

from silencer import cli
from silencer.datasets.download import BASE_URL, fetch, source

TEXT = (Path(__file__).parents[2] / "docs" / "walkthrough.md").read_text("utf-8")


def test_python_and_the_command_find_the_same(dataset, tmp_path, monkeypatch):
    dataset("dip")
    for address in re.findall(r"curl -O (\S+)", TEXT):
        name = address.rpartition("/")[2]
        assert address == BASE_URL + source(name)[1]
        shutil.copy(*fetch(name), tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", TEXT)), names)
    command = re.search(r"(?s)```sh\nsilencer (.*?)```", TEXT)[1].replace("\\\n", "")
    assert cli.main(shlex.split(command)) == 0

    given, kept, written, suggested, listed = (
        nx.Graph(table.iloc[:, :2].dropna().to_numpy().tolist())
        for table in (
            names["ties"],
            *map(pd.read_csv, ["ties_clean.csv", "clean.csv", "to_test.csv"]),
            names["to_test"],
        )
    )
    assert nx.utils.graphs_equal(kept, written) and nx.utils.graphs_equal(suggested, listed)
    assert 0 < len(given.edges) - len(kept.edges) <= names["annotated"]["suspect"].sum()
    assert len(listed.edges) == 20 and not nx.intersection(listed, given).edges
    suspects = names["proteins"].query("noise_probability > 0.5").node
    assert set(given) - set(kept) >= set(suspects)
    assert pd.read_csv("contaminants.csv").node[0] == names["proteins"].node.iloc[0]

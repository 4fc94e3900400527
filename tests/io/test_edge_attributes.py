"""The input's edge attributes come back in GraphML and GEXF, each on its own edge."""

import networkx as nx
import pytest

from silencer.cli import main


@pytest.mark.parametrize("suffix", ["graphml", "gexf"])
def test_edge_attributes_are_kept(tmp_path, suffix):
    network = nx.les_miserables_graph()
    for number, (a, b, values) in enumerate(network.edges(data=True)):
        values |= {"pair": " <&> ".join(sorted([a, b])), "reason": "given"}
        values |= {"year": 1800 + number} if number % 2 else {}
    given, written = tmp_path / "in.graphml", tmp_path / f"out.{suffix}"
    nx.write_graphml(network, given)
    assert main(["detect", str(given), "-o", str(written)]) == 0
    back = getattr(nx, f"read_{suffix}")(written)
    assert back.number_of_edges() == network.number_of_edges()
    for a, b, values in network.edges(data=True):
        for key in "pair", "reason", "year", "weight":
            assert back[a][b].get(key) == values.get(key)
        assert 0 <= back[a][b]["noise_probability"] <= 1

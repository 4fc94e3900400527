"""Whatever the layout, the reader gives the graph that was written, or asks a fair question."""

import numpy as np
import pyarrow as pa
import pytest

from silencer.io import numbering
from tests.support.graphs_on_file import LAYOUTS, NUMBERED_LAYOUTS, readings, ties, written

#: Nothing in these files says for certain how they are meant.
UNCERTAIN = {"bare, weighted", "own headings", "time first", "time first, classes", "time last"}
UNCERTAIN |= {"weight and time", "row ids", "kind between", "survey", "neighbours", "counts first"}


def check(layout, seeds, folder):
    questions = 0
    for seed in seeds:
        network, path = written(layout, seed, folder)
        asked, graphs = readings(path)
        questions += asked
        assert (len(network), ties(network)) in [(g.n_nodes, ties(g)) for g in graphs], seed
    # By chance, the first edge of a plain list may equal the counts of its nodes and edges.
    assert layout in UNCERTAIN or questions <= len(seeds) // 100


@pytest.mark.parametrize("layout", LAYOUTS | NUMBERED_LAYOUTS)
def test_random_graphs_come_back(tmp_path, layout):
    check(layout, range(12), tmp_path)


@pytest.mark.system
@pytest.mark.parametrize("layout", LAYOUTS | NUMBERED_LAYOUTS)
def test_many_more_come_back(tmp_path, layout):
    check(layout, range(12, 200), tmp_path)


def test_numbering_in_groups_agrees_with_the_library(monkeypatch):
    monkeypatch.setattr(numbering, "MANY_CELLS", 0)
    cells = pa.array([f"é{i}" for i in np.random.default_rng(0).integers(300, size=2000)])
    names, codes = numbering.numbered([cells[:3], cells[3:900], cells[900:]])
    assert sorted(names.to_pylist()) == sorted(cells.dictionary_encode().dictionary.to_pylist())
    assert names.take(codes).equals(cells)

"""Tables of features: the question, the neighbour graph, and the columns that users bring."""

import anndata
import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy.sparse import csr_array, save_npz
from scipy.spatial.distance import cdist
from sklearn.datasets import load_breast_cancer, load_iris, load_wine, make_blobs
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.neighbors import kneighbors_graph

from silencer import InputError, detect, read_graph
from silencer.cli import main
from silencer.compute import nearest

X, Y = make_blobs(180, n_features=5, centers=3, random_state=0)
FRAME = pd.DataFrame(X, columns=list("abcde"))
NAMES = [f"s{i}" for i in range(len(X))]


def features(data, **options):
    return read_graph(data, layout="features", **options)


def same_edges(graph, points=X):
    near = kneighbors_graph(points, 15).toarray()
    return np.array_equal(graph.adjacency.toarray(), np.maximum(near, near.T))


def measurements():
    iris = load_iris(as_frame=True).frame
    named = iris.assign(target=load_iris().target_names[iris["target"]])
    yield from (iris, named, named.reset_index(), named.rename(index="f{}".format))
    yield from (load_wine(as_frame=True).frame, load_breast_cancer(as_frame=True).data)
    yield from (FRAME, FRAME[["a", "b"]], FRAME[["a", "b", "c"]], pd.DataFrame(X))
    yield FRAME.assign(id=NAMES)[["id", "a", "b"]]
    yield FRAME.mask(np.random.default_rng(0).random(X.shape) < 0.1)
    yield (FRAME * 10 + [200, 400, 600, 800, 1000]).round().astype(int)


@pytest.mark.parametrize("frame", list(measurements()))
def test_measurements_get_a_question_in_every_container(frame, tmp_path):
    numbers = frame.select_dtypes("number").to_numpy()
    frame.to_csv(tmp_path / "indexed.csv")
    frame.to_csv(tmp_path / "comma.csv", sep=";", decimal=",", index=False)
    frame.to_csv(tmp_path / "bare.csv", index=False, header=False)
    frame.rename(columns=str).to_parquet(tmp_path / "typed.parquet")
    for data in frame, numbers, csr_array(numbers), *tmp_path.iterdir():
        with pytest.raises(InputError, match=r"layout.'?features"):
            read_graph(data)
        assert features(data).n_nodes == len(frame), data


def graphs():
    rng = np.random.default_rng(0)
    yield rng.poisson(4, (40, 12)), 52
    yield rng.integers(1, 11, (40, 12)) / 2, 52
    yield rng.random((40, 12)) * (rng.random((40, 12)) < 0.3), 52
    yield np.exp(-cdist(X[:30], X[:30]) / 9), 30
    yield rng.random((30, 30)), 30


@pytest.mark.parametrize(("matrix", "nodes"), list(graphs()))
def test_counts_ratings_and_similarities_are_graphs(matrix, nodes, tmp_path):
    column = "r{}" if nodes == len(matrix) else "c{}"
    frame = pd.DataFrame(matrix).rename(index="r{}".format, columns=column.format)
    frame.to_csv(tmp_path / "m.csv")
    for data in matrix, csr_array(matrix):
        assert read_graph(data).n_nodes == nodes
    for data in frame, tmp_path / "m.csv":
        try:
            assert read_graph(data).n_nodes == nodes
        except InputError as error:
            assert "features" not in str(error)


@pytest.mark.parametrize("ends", [("g{}", "g{}"), ("u{}", "i{}"), ("{}", "{}"), ("1{}", "90{}")])
def test_edges_with_measurements_beside_them_are_edges(ends, tmp_path):
    pairs = np.random.default_rng(0).integers(10, 50, (2, len(X)))
    columns = {
        k: list(map(f.format, p)) for k, f, p in zip(["user", "item"], ends, pairs, strict=True)
    }
    frame = pd.concat([pd.DataFrame(columns), abs(FRAME)], axis=1)
    frame.rename(columns={"a": "weight"}).to_csv(tmp_path / "e.csv", index=False)
    assert read_graph(tmp_path / "e.csv", two_mode=False).n_nodes <= 80


def test_the_other_answer_reads_a_two_mode_graph():
    assert read_graph(load_iris().data, two_mode=True).n_nodes == 154


def test_every_container_gives_the_nearest_neighbours(tmp_path):
    np.save(tmp_path / "x.npy", X)
    np.savetxt(tmp_path / "x.txt", X)
    save_npz(tmp_path / "x.npz", csr_array(X))
    scipy.io.mmwrite(tmp_path / "x.mtx", X)
    scipy.io.savemat(tmp_path / "x.mat", {"X": X})
    FRAME.to_excel(tmp_path / "x.xlsx")
    for data in X, X.tolist(), X * 1e200, X + 1e6, csr_array(X), FRAME, *tmp_path.iterdir():
        assert same_edges(features(data)), data


def test_ids_text_and_the_truth_are_no_features(tmp_path):
    frame = FRAME.assign(sample=NAMES, no=range(len(X)), site=["x", "y"] * 90, kind=Y * 9.5)
    frame["day"] = pd.date_range("2020-01-01", periods=len(X))
    frame.to_csv(tmp_path / "t.csv", index=False)
    for data in frame, tmp_path / "t.csv":
        graph = features(data, truth="kind")
        assert same_edges(graph) and graph.nodes.tolist() == NAMES and ari(graph.truth, Y) == 1
        assert "left out as category 'site'" in graph.summary
        assert same_edges(features(data, attribute_columns="a,c"), X[:, [0, 2]])


def test_columns_in_different_units_are_standardised_and_components_are_not():
    scaled = X * [1, 1000, 1, 0.01, 1]
    assert same_edges(features(scaled), X / X.std(axis=0))
    assert same_edges(features(scaled - scaled.mean(axis=0)), scaled)


def test_gaps_are_filled_and_an_empty_row_has_no_community():
    gaps = np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)
    gaps[0] = np.nan
    labels = detect(np.column_stack([gaps, np.full(len(X), np.nan)]), layout="features").labels
    assert labels[0] == -1 and ari(labels[1:], Y[1:]) > 0.95


@pytest.mark.parametrize("copies", [2, 20])
def test_copies_of_a_row_share_its_community(copies):
    labels = detect(X.repeat(copies, axis=0), layout="features").labels
    assert ari(labels, Y.repeat(copies)) == 1


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([[1, 2]] * 30, [0] * 30),
        ([[1, 2]] * 30 + [[5, 5]] * 30, [0] * 30 + [1] * 30),
        ([[0], [0.1], [0.3], [9], [9.1], [9.3]], [0, 0, 0, 1, 1, 1]),
        ([[0, 1], [2, 3]], [0, 0]),
    ],
)
def test_few_distinct_rows(rows, expected):
    assert ari(detect(rows, layout="features").labels, expected) == 1


def test_long_and_short_texts_on_one_topic_go_together():
    rng = np.random.default_rng(0)
    topics = rng.dirichlet(np.full(500, 0.05), 3)
    counts = rng.poisson(topics[Y] * rng.choice([20, 400], (len(Y), 1)))
    assert ari(detect(csr_array(counts), layout="features").labels, Y) > 0.95


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (X[:1], "two rows"),
        (X[:, 0], "shape"),
        (X * np.inf, "infinite"),
        (X * np.nan, "fewer than two rows"),
        (pd.DataFrame({"a": NAMES, "b": NAMES}), "needs numbers"),
    ],
)
def test_bad_tables_are_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        features(data)


def test_the_trees_find_most_of_the_nearest_rows(monkeypatch):
    monkeypatch.setattr(nearest, "_EXACT", 0)
    points = np.random.default_rng(0).normal(1e6, 1, (5000, 8))
    found = nearest.nearest_rows(points, 15, np.random.default_rng(0))
    exact = kneighbors_graph(points, 15).indices.reshape(-1, 15)
    assert all(len({i, *row}) == 16 for i, row in enumerate(found))
    assert (found[:, :, None] == exact[:, None]).any(axis=2).mean() > 0.95


def test_the_command_clusters_rows(tmp_path):
    table, output = tmp_path / "t.csv", tmp_path / "out.csv"
    FRAME.assign(name=NAMES).to_csv(table, index=False)
    assert main(["detect", str(table), "--layout", "features", "-o", str(output)]) == 0
    assert ari(pd.read_csv(output, index_col="node").loc[NAMES, "community"], Y) == 1


@pytest.mark.parametrize("frame", [FRAME, FRAME.assign(id=NAMES), FRAME.set_axis(NAMES)])
def test_a_table_of_features_is_annotated_by_row(frame):
    annotated = detect(frame, layout="features").annotate(frame[::-1])
    assert annotated[frame.columns].equals(frame[::-1])
    assert ari(annotated["community"], Y[::-1]) == 1


@pytest.fixture
def cells():
    data = anndata.AnnData(X, obs=pd.DataFrame({"community": Y}, NAMES))
    data.obsp["distances"] = kneighbors_graph(X, 15, mode="distance")
    data.obsp["connectivities"] = kneighbors_graph(X, 15)
    return data


def test_an_anndata_gives_its_graph(cells):
    assert same_edges(read_graph(cells)) and same_edges(read_graph(cells, weight="distances"))
    assert ari(read_graph(cells, truth="community").truth, Y) == 1
    cells.obsp.clear()
    with pytest.raises(InputError, match="no neighbour graph"):
        read_graph(cells)
    assert same_edges(features(cells))
    cells.obsm["X_pca"] = X[:, :2]
    assert same_edges(features(cells), X[:, :2])


def test_an_anndata_is_annotated_by_name(cells):
    result = detect(cells)
    annotated = result.annotate(cells[::-2])
    assert list(cells.obs) == ["community"] and "noise_probability" not in cells.obsp
    assert annotated.obs["community"].tolist() == Y[::-2].tolist()
    assert annotated.obs["silencer_community"].tolist() == result.labels[::-2].tolist()
    noise = (result.edge_noise + result.edge_noise.T).toarray()
    assert np.array_equal(annotated.obsp["noise_probability"].toarray(), noise[::-2, ::-2])

"""Writing a graph in each layout that the reader knows, and following the reader's advice."""

import json
import random
import re
import shlex

import networkx as nx
import numpy as np
import pandas as pd
import scipy.io

from silencer import InputError, cli, read_graph
from silencer.core.graph import edge_list

NAMINGS = {
    "from 0": lambda i, rng: i,
    "from 1": lambda i, rng: i + 1,
    "badges": lambda i, rng: 1100 + 7 * i,
    "series": lambda i, rng: f"n{i}",
    "words": lambda i, rng: (
        "".join(rng.choices("klmnopqr", k=rng.randint(3, 6))) + "xyz"[i % 3] * (1 + i // 3)
    ),
}


def random_network(seed):
    """A small graph without lone nodes. Its size, names, weights and order depend on the seed."""
    rng = random.Random(seed)
    n = rng.choice([4, 5, 6, 9, 15, 30])
    network = nx.gnm_random_graph(n, rng.randint(n, 3 * n), seed)
    network.add_edges_from((node, (node + 1) % n) for node in list(nx.isolates(network)))
    weigh = rng.choice([lambda: rng.randint(1, 9), lambda: rng.randint(1, 4000) / 16])
    naming = NAMINGS[rng.choice(sorted(NAMINGS))]
    names = [naming(i, rng) for i in range(n)]
    pairs = list(network.edges)
    if rng.random() < 0.5:
        pairs = [rng.sample(pair, 2) for pair in rng.sample(pairs, len(pairs))]
    network = nx.empty_graph(names)
    network.add_weighted_edges_from((names[i], names[j], weigh()) for i, j in pairs)
    network.graph["rows"] = [(names[i], names[j]) for i, j in pairs]
    return network


def nested_groups():
    """Three large groups of 60 nodes in a row, each of which is four small ones of 15."""
    chances = [
        [0.9 if i == j else 0.12 if i // 4 == j // 4 else 0.002 for j in range(12)]
        for i in range(12)
    ]
    return nx.stochastic_block_model([15] * 12, chances, seed=0)


def ties(graph):
    """The weight of each edge, by the pair of names as text."""
    if isinstance(graph, nx.Graph):
        return {frozenset(map(str, pair)): w for *pair, w in graph.edges(data="weight", default=1)}
    rows = zip(*edge_list(graph.adjacency), strict=True)
    return {frozenset(map(str, graph.nodes[[i, j]])): w for i, j, w in rows}


def offers(message):
    """The keywords of each set of options that a question offers."""
    advice = re.split("[Pp]ass (?=--)", message)[-1]
    choices = re.sub(r" \(first edge.*?\)(?= or --|$)", "", advice).split(" or ")
    plain = vars(cli._parser().parse_args(["detect", "file"]))
    parsed = (cli._parser().parse_args(["detect", "file", *shlex.split(c)]) for c in choices)
    return [{k: v for k, v in vars(options).items() if k not in plain} for options in parsed]


def readings(path):
    """The graph that is read; or else, for a question, the graph that each offer gives."""
    try:
        return False, [read_graph(path)]
    except InputError as error:
        if "The first rows are" not in str(error):
            raise
        return True, [read_graph(path, **options) for options in offers(str(error))]


def _rows(pattern, header="", separator=","):
    """A writer of one line for each edge. The pattern names its ends u and v, and its weight w."""

    def write(network, path):
        lines = [header] * bool(header)
        for row, (u, v) in enumerate(network.graph["rows"]):
            fields = {"u": u, "v": v, "w": network[u][v].get("weight"), "row": row + 1}
            fields |= {"t": 20 * (row + 1), "unix": 1_700_000_000 + 977 * (row * 7 % 11)}
            lines.append(pattern.format(**fields, kind="AB"[row % 2]))
        path.write_text("".join(line.replace(",", separator) + "\n" for line in lines))

    return write


def _survey(network, path):
    pairs = ((u, v) for u in network for v in network if u != v)
    rows = [(u, v, network.get_edge_data(u, v, {}).get("weight", 0)) for u, v in pairs]
    pd.DataFrame(
        rows, columns=["ego", "alter", "weight" if all(r[2] for r in rows) else "close"]
    ).to_csv(path, index=False)


def _neighbours(network, path):
    path.write_text("".join(";".join(map(str, [u, *network[u]])) + "\n" for u in network))


def _counted(network, path):
    _rows("{u} {v}", f"{len(network)} {network.number_of_edges()}")(network, path)


def _frame(network):
    return nx.to_pandas_edgelist(network)


def _matrix(network):
    return nx.to_pandas_adjacency(network)


def _json(convert):
    return lambda network, path: path.write_text(json.dumps(convert(_bare(network))))


def _bare(network):
    bare = network.copy()
    bare.graph.clear()
    return bare


def _networkx(write, **options):
    return lambda network, path: write(_bare(network), path, **options)


def _r_matrix(network, path):
    _matrix(network).to_csv(path, sep=" ", index_label=False)


#: The file's name, whether it keeps the weights, and its writer.
LAYOUTS = {
    "bare": ("a.txt", False, _rows("{u} {v}")),
    "bare, weighted": ("a.txt", True, _rows("{u},{v},{w}", separator="\t")),
    "headed": ("a.csv", True, _rows("{u},{v},{w}", "Source,Target,Weight")),
    "own headings": ("a.csv", False, _rows("{u},{v}", "caller,callee")),
    "weight first": ("a.csv", True, _rows("{w},{u},{v}", "count,gene1,gene2")),
    "time first": ("a.dat", False, _rows("{t} {u} {v}")),
    "time first, headed": ("a.csv", False, _rows("{t},{u},{v}", "time,i,j")),
    "time first, classes": ("a.dat", False, _rows("{t} {u} {v} {kind} B")),
    "time last": ("a.txt", False, _rows("{u} {v} {unix}")),
    "weight and time": ("a.txt", True, _rows("{u} {v} {w} {unix}")),
    "row ids": ("a.csv", False, _rows("{row},{u},{v}", "id,caller,callee")),
    "kind between": ("a.tsv", False, _rows("{u},{kind},{v}", separator="\t")),
    "KONECT": ("out.a", True, _rows("{u} {v} {w} {unix}", "% sym positive")),
    "Gephi": (
        "a.csv",
        True,
        _rows("{u},{v},Undirected,{row},,{w}", "Source,Target,Type,Id,Label,Weight"),
    ),
    "survey": ("a.csv", True, _survey),
    "neighbours": ("a.csv", False, _neighbours),
    "pandas": ("a.csv", True, lambda network, path: _frame(network).to_csv(path)),
    "workbook": ("a.xlsx", True, lambda network, path: _frame(network).to_excel(path)),
    "Parquet": ("a.parquet", True, lambda network, path: _frame(network).to_parquet(path)),
    "matrix": ("a.csv", True, lambda network, path: _matrix(network).to_csv(path)),
    "matrix, no row names": ("a.csv", True, lambda g, path: _matrix(g).to_csv(path, index=False)),
    "matrix, shuffled": (
        "a.csv",
        True,
        lambda g, path: (
            _matrix(g).iloc[:, ::-1].to_csv(path, sep=";", decimal=",", float_format="%.4f")
        ),
    ),
    "matrix, R": ("a.txt", True, _r_matrix),
    "matrix, workbook": (
        "a.xlsx",
        True,
        lambda g, path: _matrix(g).replace(0, np.nan).to_excel(path),
    ),
    "matrix, Parquet": (
        "a.parquet",
        True,
        lambda g, path: _matrix(g).rename(columns=str).to_parquet(path),
    ),
    "dictionaries": ("a.txt", True, _networkx(nx.write_edgelist)),
    "dictionaries, commas": ("a.csv", True, _networkx(nx.write_edgelist, delimiter=",")),
    "adjlist": ("a.adjlist", False, _networkx(nx.write_adjlist)),
    "adjlist, multiline": ("a.adjlist", True, _networkx(nx.write_multiline_adjlist)),
    "SIF": ("a.sif", False, _rows("{u} pp {v}")),
    "node-link": ("a.json", True, _json(nx.node_link_data)),
    "Cytoscape": ("a.cyjs", True, _json(nx.cytoscape_data)),
    "GML": ("a.gml", True, _networkx(nx.write_gml)),
    "GraphML": ("a.graphml", True, _networkx(nx.write_graphml)),
    "GEXF": ("a.gexf", True, _networkx(nx.write_gexf)),
    "Pajek": ("a.net", True, _networkx(nx.write_pajek)),
}

#: These keep no names, so the nodes are numbered from 1.
NUMBERED_LAYOUTS = {
    "counts first": ("a.txt", False, _counted),
    "bare matrix": ("a.txt", True, lambda g, path: np.savetxt(path, nx.to_numpy_array(g))),
    "bare matrix, 0 and 1": (
        "a.csv",
        False,
        lambda g, path: np.savetxt(path, nx.to_numpy_array(g), "%d", ","),
    ),
    "bare triangle": (
        "a.csv",
        True,
        lambda g, path: np.savetxt(path, np.triu(nx.to_numpy_array(g)), "%.4f", ","),
    ),
    "Matrix Market": (
        "a.mtx",
        True,
        lambda g, path: scipy.io.mmwrite(path, nx.to_scipy_sparse_array(g)),
    ),
}


def written(layout, seed, folder):
    """A random graph, and its file."""
    name, weighted, write = (LAYOUTS | NUMBERED_LAYOUTS)[layout]
    network = random_network(seed)
    if layout in NUMBERED_LAYOUTS:
        numbers = {node: i for i, node in enumerate(network, 1)}
        rows = [(numbers[u], numbers[v]) for u, v in network.graph["rows"]]
        network = nx.relabel_nodes(network, numbers)
        network.graph["rows"] = rows
    if not weighted:
        nx.remove_edge_attributes(network, "weight")
    write(network, folder / name)
    return network, folder / name

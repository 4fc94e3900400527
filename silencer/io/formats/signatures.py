"""Telling a file's format by its suffix, and by its first lines where it would pass for a table."""

import re
from pathlib import Path

from silencer.core.errors import InputError, require
from silencer.io.options import FORMATS, Options

_SUFFIXES = {"net": "pajek", "paj": "pajek", "xlsm": "xlsx", "xml": "graphml", "mm": "mtx"}
_SUFFIXES |= {"cyjs": "json", "pq": "parquet", "multiline_adjlist": "adjlist"}
_UNREAD_SUFFIXES = {
    "Python pickle": "pkl pickle gpickle",
    "Old Excel": "xls xlsb",
    "OpenDocument": "ods",
    "Zip": "zip",
    "Compressed": "bz2 xz zst 7z rar tar tgz graphmlz",
    "NumPy": "npy",
    "JSON Lines": "jsonl ndjson",
    "Graphviz DOT": "dot gv",
    "UCINET": "##h ##d",
    "METIS": "metis",
    "LGL": "lgl",
    "Trivial Graph Format": "tgf",
    "graph6": "g6 s6",
    "graph-tool": "gt",
    "R data": "rds rda rdata",
    "Gephi project": "gephi",
    "Cytoscape session": "cys",
    "XGMML": "xgmml",
}

_COMMENTS = rb"(?:\s*+(?:#|%|//).*+)*+\s*+"
_OPENINGS = {
    "mtx": rb"\s*%+MatrixMarket",
    "gml": _COMMENTS + rb"(?:(?:Creator|Version)\s.*\s+)*graph\s*\[",
    "pajek": _COMMENTS + rb"(?i:\*(?:vertices|network|edges|arcs|links)\b)",
    "graphml": rb"\s*(?:<\?xml|<graphml|<gexf)",
    "json": rb'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:',
}
_UNREAD_OPENINGS = {
    "Graphviz DOT": _COMMENTS
    + rb"(?s:/\*.*?\*/\s*)?(?i:(?:strict\s+)?(?:di)?graph\b)[^{\n,]*\s*\{(?!['}])",
    "UCINET DL": rb"\s*(?i:dl[\s,]+(?:n[rcm]?\s*=|n\s+\d+\s+(?:format|data|labels)|format\b))",
    "DIMACS": rb"(?:\s*+c\b.*+)*+\s*+p\s+(?:edges?|col|sp|max|min|tw|td|cep|ds)\s+\d+\s+\d+",
    "GDF": rb"\s*nodedef>",
    "LEDA": _COMMENTS + rb"LEDA\.GRAPH",
    "Netdraw VNA": rb"\s*(?i:\*(?:node|tie) data)",
    "Tulip": rb"\s*\(tlp\s",
    "Infomap multilayer": _COMMENTS + rb"(?i:\*(?:intra|inter|multilayer|multiplex)\b)",
    "Git LFS pointer": rb"version https://git-lfs",
    "HTML": rb"\s*(?i:<!doctype html|<html)",
}
_REMEDY = "save the graph as CSV with the columns source and target, or as GraphML"


def format_of(path: Path) -> str:
    suffix = "parquet" if path.is_dir() else _suffix(path)
    for name, suffixes in _UNREAD_SUFFIXES.items():
        remedy = "unpack it first" if name in ("Zip", "Compressed") else _REMEDY
        require(suffix not in suffixes.split(), f"{name} files (.{suffix}) are not read; {remedy}")
    return suffix if suffix in FORMATS else _SUFFIXES.get(suffix, "edgelist")


def check_is_table(data: bytes, path: Path, options: Options) -> None:
    """Refuse text of another format, unless the user says where a table starts in it."""
    if options.skip_rows:
        return
    start = data[:20_000]
    for name, opening in _OPENINGS.items():
        if re.match(opening, start):
            raise InputError(f"line 1: this is no table; pass --format {name} to read it")
    for name, opening in _UNREAD_OPENINGS.items():
        require(not re.match(opening, start), f"{name} files are not read; {_REMEDY}")
    require(not _is_metis(data, _suffix(path) == "graph"), f"METIS files are not read; {_REMEDY}")


def _is_metis(data: bytes, likely: bool) -> bool:
    """Whether a line that counts the nodes and the edges stands above a line for each node."""
    sizes = re.match(rb"(?:%.*\n)*+ *(\d{1,9}) +(\d{1,12})( +[01]{1,3}( +\d+)?)? *\n", data)
    if not sizes:
        return False
    nodes, edges, start = int(sizes[1]), int(sizes[2]), sizes.end()
    # An empty line is a node without edges, or only the end of the file.
    lines = data.count(b"\n", start) + 1
    if not lines - (len(end := data[-1000:]) - len(end.rstrip())) <= nodes <= lines:
        return False
    widths = [len(row.split()) for row in data[start:].splitlines() if row.strip()]
    # A list of edges under such a line has rows of one width.
    if len(set(widths)) == 1:
        return likely and len(widths) == nodes and sum(widths) == 2 * edges
    return likely or sum(widths) == 2 * edges


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix[1:]

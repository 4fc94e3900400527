"""Tables that say whose they are, and so how they are read: KONECT, BioGRID and NodeXL."""

import re
from dataclasses import replace

from silencer.io.edge_list import EdgeList
from silencer.io.options import Options
from silencer.io.tables.readings import judge, propose
from silencer.io.tables.table import Table

_KONECT = re.compile(r"%\s*(sym|asym|bip)\b\s*(\w*)")
_KONECT_EDGES: dict = {"sym": {"undirected": True}, "asym": {"direction": "declared"}, "bip": {}}
_BIOGRID = ["Official Symbol Interactor A", "Official Symbol Interactor B"]
_NODEXL = ["Vertex 1", "Vertex 2"]


def table_edges(table: Table, options: Options) -> EdgeList:
    """The edges of any table. What its maker implies holds where the user gives no option."""
    konect = table.comments and _KONECT.match(table.comments[0][1])
    if konect:
        weighted = konect[2] != "unweighted" and len(table.columns) > 2
        options = _implying(options, ["1", "2"], "3" if weighted else None)
        if options.two_mode is None:
            options = replace(options, two_mode=konect[1] == "bip")
    elif set(_BIOGRID) <= set(table.head[0]):
        # Its scores come from different experiments, and most rows have none.
        options = _implying(options, _BIOGRID, None)
    elif len(table) > 1 and table.head[1][:2] == _NODEXL:
        weight = "Edge Weight" if "Edge Weight" in table.head[1] else None
        options = _implying(options, _NODEXL, weight)
    edges = judge(table, propose(table, options))
    return replace(edges, **_KONECT_EDGES[konect[1]]) if konect else edges


def _implying(options: Options, ends: list[str], weight: str | None) -> Options:
    if options.source is None and options.layout in (None, "edges"):
        options = replace(options, source=ends[0], target=ends[1])
    if options.weight is None and not options.ignore_weights:
        options = replace(options, weight=weight, ignore_weights=weight is None)
    return options

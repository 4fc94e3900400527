"""A result as DataFrames."""

import numpy as np
import pandas as pd

from silencer.core.adjacency import Array
from silencer.results.columns import EdgeTable, arc_table, node_table
from silencer.results.communities import CENTRAL_NODES, rank_communities
from silencer.results.findings import Findings
from silencer.results.memberships import membership_columns
from silencer.results.node_attributes import describing
from silencer.results.traits import distinctive, in_words


def node_frame(result: Findings) -> pd.DataFrame:
    columns, sentences = node_table(result)
    frame = pd.DataFrame({"node": result.nodes} | columns).infer_objects()
    if sentences:
        frame["reason"] = pd.Categorical.from_codes(frame["reason"], sentences)
    return frame


def edge_frame(result: Findings) -> pd.DataFrame:
    edges = arc_table(result)
    ends = {"source": result.nodes[edges.sources], "target": result.nodes[edges.targets]}
    frame = pd.DataFrame(ends | edges.columns, copy=False)
    if "reason" in frame:
        frame["reason"] = pd.Categorical.from_codes(frame["reason"], edges.sentences)
    return frame


def pair_frame(result: Findings, pairs: EdgeTable, check: list[str]) -> pd.DataFrame:
    ends = {"source": result.nodes[pairs.sources], "target": result.nodes[pairs.targets]}
    frame = pd.DataFrame(ends | pairs.columns | {"reason": pd.array(pairs.sentences, "str")})
    frame.attrs["check"] = " ".join(check)
    return frame.infer_objects()


def membership_frame(result: Findings) -> pd.DataFrame:
    columns = membership_columns(result)
    return pd.DataFrame(columns | {"node": result.nodes[columns["node"]]}).infer_objects()


def community_frame(result: Findings) -> pd.DataFrame:
    graph = result.given_graph()
    ranked = rank_communities(graph.sparse("communities"), np.asarray(result.labels))
    stability: Array | float = np.nan
    if result.hierarchy:
        stability = result.hierarchy[result.level].community_stability[ranked.labels]
    central = (ranked.members(rank)[:CENTRAL_NODES] for rank in range(len(ranked)))
    columns = {
        "size": ranked.sizes,
        "inside": ranked.cohesion[: len(ranked)],
        "stability": stability,
        "central": [result.nodes[members].tolist() for members in central],
    }
    if attributes := describing(graph):
        found = distinctive(*attributes, np.asarray(result.labels))
        traits = [found[label] for label in ranked.labels.tolist()]
        columns["distinctive"] = [[trait.name for trait in each] for each in traits]
        columns["description"] = list(map(in_words, traits))
    return pd.DataFrame(columns, pd.Index(ranked.labels, name="community"))

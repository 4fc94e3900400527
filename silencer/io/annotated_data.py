"""The cells of an AnnData as nodes. anndata is never imported."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import coo_array

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.wording import listed
from silencer.io.edge_list import EdgeList, objects
from silencer.io.options import Options


def from_anndata(data: Any, options: Options) -> EdgeList:
    """Its neighbour graph; or, as features, its principal components or else its `X`."""
    options.refuse("an AnnData", "source", "two_mode")
    require(options.layout in (None, "features"), "an AnnData takes no layout but 'features'")
    if options.layout:
        from silencer.io.features.graph import neighbour_graph

        reduced = "X_pca" in data.obsm
        require(reduced or data.X is not None, "this AnnData has neither X nor obsm['X_pca']")
        edges = neighbour_graph(data.obsm["X_pca"] if reduced else data.X[:])
        edges = edges.noting("features from " + ("obsm['X_pca']" if reduced else "X"))
    else:
        key = _graph_key(data, options.weight)
        entries = coo_array(data.obsp[key])
        # The larger a distance, the weaker the tie, so it cannot serve as a weight.
        weights = None if key.endswith("distances") else entries.data.astype(np.float64)
        edges = EdgeList(np.arange(data.n_obs), entries.row, entries.col, weights, direction="none")
        edges = edges.noting(f"edges from obsp[{key!r}]")
    of_nodes = {str(name): column.to_numpy() for name, column in data.obs.items()}
    return replace(edges, nodes=cell_names(data), node_data=of_nodes, geometric=True)


def cell_names(data: Any) -> Array:
    """`obs_names`, or positions where names repeat, as they do after samples are concatenated."""
    return objects(data.obs_names) if data.obs_names.is_unique else np.arange(data.n_obs)


def _graph_key(data: Any, named: str | int | None) -> str:
    keys = list(data.obsp)
    require(
        keys,
        "this AnnData has no neighbour graph in obsp; run scanpy.pp.neighbors first, "
        "or pass layout='features'",
    )
    usual = data.uns.get("neighbors", {}).get("connectivities_key", "connectivities")
    fitting = [key for key in keys if key.endswith("connectivities")] or keys
    key = named or (usual if usual in keys else fitting[0] if len(fitting) == 1 else None)
    require(key in keys, f"obsp holds {listed(keys)}; pass the graph's key as weight=")
    return str(key)

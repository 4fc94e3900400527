"""Measure the noise, silence it, detect."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array

from silencer.auto.louvain import Network, compact, louvain
from silencer.graph import Graph, edge_list, from_edges
from silencer.method import Callback, Progress
from silencer.metrics import modularity
from silencer.result import Result
from silencer.seeds import stream


@dataclass(frozen=True)
class Auto:
    """`silence=False` keeps every edge at full weight, to show what silencing adds."""

    silence: bool = True

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        A, n, rng = graph.sparse("auto"), graph.n_nodes, stream(seed, "auto")
        sources, targets, weights = edge_list(A)
        B = A.sign()
        noise = 1 / (2 + B[sources].multiply(B[targets]).sum(axis=1))
        muted = noise * self.silence
        callback(Progress("silence", 1, 2, {}, lambda: from_edges(n, sources, targets, muted)))
        network = Network.of(from_edges(n, sources, targets, weights * (1 - muted)))
        linked = network.mass > 0
        for resolution in [1.0] if k is None else np.geomspace(0.1, 1e4, 30):
            labels = louvain(network, resolution, rng)
            if k is None or len(np.unique(labels[linked])) >= k:
                break
        if k is not None:
            rank = np.argsort(np.argsort(-np.bincount(labels, network.mass), kind="stable"))
            labels = rank[labels] % k
        labels[linked], labels[~linked] = compact(labels[linked]), -1
        inside = weights * (labels[sources] == labels[targets])
        held = from_edges(n, sources, targets, inside).sum(axis=1)
        ends = rng.permutation(A.indices).reshape(2, -1)
        null = from_edges(n, *ends[:, ends[0] != ends[1]])
        chance = modularity(null, louvain(Network.of(null), 1, rng)) if null.nnz else 0.0
        found = modularity(B, louvain(Network.of(B), 1, rng))
        callback(Progress("detect", 2, 2, {"modularity": modularity(A, labels)}))
        return Result(
            graph.nodes,
            labels,
            confidence=held / np.where(linked, A.sum(axis=1), 1),
            edge_noise=coo_array((noise, (sources, targets)), A.shape),
            noise_share=float(noise.mean()),
            has_structure=bool(found > 1.1 * chance),
        )

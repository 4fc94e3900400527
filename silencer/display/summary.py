"""What a result says, in words."""

import numpy as np

from silencer.core.adjacency import Array
from silencer.core.graph import Graph
from silencer.core.metrics import agreement, modularity
from silencer.core.result import Result
from silencer.core.words import counted

#: An edge is suspect when it is more likely noise than not.
SUSPECT = 0.5


def suspects(result: Result) -> tuple[Array, Array]:
    """The two ends of each suspect edge."""
    noise = result.edge_noise
    if noise is None:
        return np.empty(0, int), np.empty(0, int)
    chosen = noise.data > SUSPECT
    return noise.row[chosen], noise.col[chosen]


def verdict(graph: Graph, result: Result) -> list[str]:
    """Sentences on the communities, whether to believe them, and the noise."""
    found = "1 community" if result.n_communities == 1 else f"{result.n_communities:,} communities"
    sentences = [f"Found {found} (modularity {modularity(graph.adjacency, result.labels):z.2f})."]
    if result.has_structure:
        sentences.append("The structure is stronger than a random graph's with the same degrees.")
    elif result.has_structure is not None:
        sentences.append(
            "The structure is no stronger than a random graph's with the same degrees, "
            "so do not rely on it."
        )
    if result.noise_share is not None:
        suspect = counted(len(suspects(result)[0]), "suspect edge")
        sentences.append(f"Estimated noise: {result.noise_share:.0%} of the edges; {suspect}.")
    return sentences


def scores(truth: Array, result: Result) -> str:
    values = agreement(truth, result.labels)
    return ", ".join(f"{name.upper()} {value:z.3f}" for name, value in values.items())

"""Mixed noise (the paper's Definition 4): another noise, then the graph's NMF in its place."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from silencer.core.adjacency import SparseLowRank
from silencer.core.errors import InputError
from silencer.core.graph import Graph
from silencer.core.progress import ignore
from silencer.core.seeds import stream
from silencer.method import check_task
from silencer.noise.changes import Noise, Noisy
from silencer.noise.outside import apply_noise
from silencer.noise.random import RandomFlips
from silencer.paper.models import Training


@dataclass(frozen=True)
class Mixed:
    """Replace the noisy A by (UV + VᵀUᵀ) / 2, which is dense and so stays factored.

    Parameters
    ----------
    first : Noise, default=RandomFlips()
        The noise that comes before the factorisation.
    rank : int or "classes", default="classes"
        The rank of U and V. The paper gives none, and we read it as the number of classes.

    Examples
    --------
    >>> import silencer
    >>> karate = silencer.load_dataset("karate")
    >>> blurred = Mixed(rank=3).apply(karate, seed=0).graph.adjacency
    >>> blurred.shape, blurred.left.shape
    ((34, 34), (34, 6))
    """

    first: Noise = field(default_factory=RandomFlips)
    rank: int | Literal["classes"] | None = "classes"

    def apply(self, graph: Graph, seed: int) -> Noisy:
        """Return the `Noisy` copy of `graph` that `seed` gives."""
        rank = self.rank if isinstance(self.rank, int) else graph.n_classes
        if rank is None:
            raise InputError("mixed noise needs k or noise.rank on a graph without classes")
        noisy = apply_noise(self.first, graph, seed)
        check_task(noisy.graph, rank)
        A = noisy.graph.sparse("mixed noise")
        # A seed of its own, or a method with the same seed would start where this NMF started.
        own_seed = int(stream(seed, "mixed noise").integers(2**63))
        nmf = Training(pretraining="plain")
        (U,), H = nmf.pretrained((A / A.max()).astype(np.float32), [rank], own_seed, ignore)
        left, right = U, csr_array(H)
        if (sides := noisy.graph.sides) is not None:  # keep the blocks of UV between the sides
            first, second = (diags_array(sides == side, dtype=np.float32) for side in (0, 1))
            left, right = hstack([first @ U, second @ U]), hstack([second @ right, first @ right])
        blurred = SparseLowRank(
            csr_array(A.shape), hstack([left, right], "csr") / 2, hstack([right, left], "csr")
        )
        return replace(noisy, graph=replace(noisy.graph, adjacency=blurred.astype(np.float64)))

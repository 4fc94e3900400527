"""The settings of the two base models, and how each starts on a graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from math import inf
from numbers import Integral

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.hashing import fingerprint
from silencer.compute.limits import require_memory
from silencer.compute.reuse import remember
from silencer.compute.threads import serial_blas
from silencer.core.adjacency import Adjacency, Array, SparseLowRank, degrees
from silencer.core.errors import require, require_choice
from silencer.core.progress import Callback
from silencer.core.seeds import stream
from silencer.paper.models.convergence import Convergence
from silencer.paper.models.deep import DeepFactors
from silencer.paper.models.pretraining import PRETRAININGS, pretrain
from silencer.paper.models.shallow import ShallowFactors
from silencer.paper.models.strengths import even_strengths

# Pre-training starts from two dense factors of the first layer, with their indices and a copy.
_BYTES_PER_FIRST_LAYER_ENTRY = 32
# The default first layer narrows on large graphs, to hold at most this many entries.
_FIRST_LAYER_ENTRIES = 32_000_000


def _is_count(value: object) -> bool:
    return isinstance(value, Integral) and int(value) >= 1


@dataclass(frozen=True)
class Training:
    """How long and in what way any of the factorisations is trained."""

    pretraining: str = "spectral"
    pretrain_iter: int = 100
    rounds: int = 20
    sweeps: int = 20
    #: Pre-training and each round end once the loss changes by less than this share of itself.
    tol: float = 1e-4
    #: Label nodes from the rows of U (Ψ in the deep model) or from the columns of V.
    readout: str = "u"

    def __post_init__(self) -> None:
        require_choice("pretraining", self.pretraining, PRETRAININGS)
        require_choice("readout", self.readout, ("u", "v"))
        for name in ("pretrain_iter", "rounds", "sweeps"):
            value = getattr(self, name)
            require(_is_count(value), f"{name} must be a whole number from 1 up, not {value}")
        require(0 <= self.tol < inf, f"tol must be 0 or more, not {self.tol}")

    @property
    def close_start(self) -> bool:
        return self.pretraining == "spectral"

    def convergence(self) -> Convergence:
        return Convergence(self.tol, self.close_start)

    def prepared(self, A: Adjacency) -> Adjacency:
        """The graph to fit. The paper's starts take it as it is."""
        return even_strengths(A) if self.close_start and isinstance(A, csr_array) else A

    def pretrained(
        self, A: Adjacency, sizes: Sequence[int], seed: int, callback: Callback
    ) -> tuple[list[csr_array], Array]:
        """The layers and the last H. They depend on neither λ nor η, so a memo may hold them."""
        recipe = (tuple(sizes), self.pretraining, self.pretrain_iter)
        # The spectral start holds no wide layer densely, but about twice k eigenvectors.
        width = 2 * sizes[-1] + 8 if self.close_start else sizes[0]
        size = A.shape[0] * width * _BYTES_PER_FIRST_LAYER_ENTRY
        require_memory(size, f"a first layer of {sizes[0]}")
        rng = stream(seed, "pretraining")
        fit = partial(pretrain, A, *recipe, self.convergence, rng, callback)
        with serial_blas():
            return remember((fingerprint(A), recipe, self.tol, seed), fit)


@dataclass(frozen=True)
class _Regularised(Training):
    #: λ, the weight of the graph term. Left out, it follows the graph.
    lam: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.lam is None or 0 <= self.lam < inf, f"lam must be 0 or more, not {self.lam}")

    def lam_on(self, A: Adjacency) -> float:
        """λ. The graph term grows with the degree and the encoder's does not, hence the default."""
        return float(1 / degrees(A).mean() if self.lam is None else self.lam)


@dataclass(frozen=True)
class ShallowNMF(_Regularised):
    def start(self, A: Adjacency, k: int, seed: int, callback: Callback) -> ShallowFactors:
        A = self.prepared(A)
        # The first gamma is set for a largest weight of 1.
        A = (A if isinstance(A, SparseLowRank) else A / A.data.max()).astype(np.float32)
        (U,), H = self.pretrained(A, [k], seed, callback)
        return ShallowFactors(A, U.toarray(), H, self.lam_on(A), self.readout)


@dataclass(frozen=True)
class DeepNMF(_Regularised):
    #: The hidden sizes, to which k is appended. Left out, they are chosen from n and k.
    layers: Sequence[int] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.layers is not None:
            require(
                np.ndim(self.layers) == 1 and all(map(_is_count, self.layers)),
                f"layers must list whole numbers from 1 up, not {self.layers}",
            )
            object.__setattr__(self, "layers", tuple(map(int, self.layers)))

    def sizes(self, n: int, k: int) -> list[int]:
        """The widths of U₁ … U_p."""
        if self.layers is None:
            first = min(256, n // 2, max(_FIRST_LAYER_ENTRIES // n, 32))
            return [size for size in (first, first // 4) if size > k] + [k]
        require(
            all(wide >= narrow for wide, narrow in pairwise([n, *self.layers, k])),
            f"layers must not grow from the {n} nodes down to k={k}, "
            f"but they are {list(self.layers)}",
        )
        return [*self.layers, k]

    def start(self, A: Adjacency, k: int, seed: int, callback: Callback) -> DeepFactors:
        sizes, A = self.sizes(A.shape[0], k), self.prepared(A)
        A = (A if isinstance(A, SparseLowRank) else A / A.data.mean()).astype(np.float32)
        layers, H = self.pretrained(A, sizes, seed, callback)
        return DeepFactors(A, layers, H, self.lam_on(A), self.readout, self.close_start)


MODELS: dict[str, type[DeepNMF | ShallowNMF]] = {"danmf": DeepNMF, "nmf": ShallowNMF}

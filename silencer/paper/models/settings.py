"""The settings of the two base models, and how each starts on a graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from numbers import Integral

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.limits import require_memory
from silencer.compute.reuse import remember
from silencer.compute.threads import serial_blas
from silencer.core.adjacency import Adjacency, Array, SparseLowRank, fingerprint
from silencer.core.errors import require, require_choice
from silencer.core.protocol import Callback
from silencer.core.seeds import stream
from silencer.paper.models.deep import DeepFactors
from silencer.paper.models.pretraining import PRETRAININGS, pretrain
from silencer.paper.models.shallow import ShallowFactors

# Pre-training starts from two dense factors of the first layer, with their indices and a copy.
_BYTES_PER_FIRST_LAYER_ENTRY = 32
# The default first layer narrows on large graphs, to hold at most this many entries.
_FIRST_LAYER_ENTRIES = 32_000_000


def _is_count(value: object) -> bool:
    return isinstance(value, Integral) and int(value) >= 1


@dataclass(frozen=True)
class Training:
    """How long and in what way any of the factorisations is trained."""

    pretraining: str = "plain"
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

    def pretrained(
        self, A: Adjacency, sizes: Sequence[int], seed: int, callback: Callback
    ) -> tuple[list[csr_array], Array]:
        """The layers and the last H. They depend on neither λ nor η, so a memo may hold them."""
        recipe = (tuple(sizes), self.pretraining, self.pretrain_iter, self.tol)
        needed = A.shape[0] * sizes[0] * _BYTES_PER_FIRST_LAYER_ENTRY
        require_memory(needed, f"a first layer of {sizes[0]}")
        with serial_blas():
            return remember(
                (fingerprint(A), recipe, seed),
                lambda: pretrain(A, *recipe, stream(seed, "pretraining"), callback),
            )


@dataclass(frozen=True)
class _Regularised(Training):
    lam: float = 0.01

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 <= self.lam < inf, f"lam must be 0 or more, not {self.lam}")


@dataclass(frozen=True)
class ShallowNMF(_Regularised):
    def start(self, A: Adjacency, k: int, seed: int, callback: Callback) -> ShallowFactors:
        # The first gamma is set for a largest weight of 1.
        A = (A if isinstance(A, SparseLowRank) else A / A.data.max()).astype(np.float32)
        (U,), H = self.pretrained(A, [k], seed, callback)
        return ShallowFactors(A, U.toarray(), H, float(self.lam), self.readout)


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
        sizes = self.sizes(A.shape[0], k)
        A = (A if isinstance(A, SparseLowRank) else A / A.data.mean()).astype(np.float32)
        layers, H = self.pretrained(A, sizes, seed, callback)
        return DeepFactors(A, layers, H, float(self.lam), self.readout)


MODELS: dict[str, type[DeepNMF | ShallowNMF]] = {"danmf": DeepNMF, "nmf": ShallowNMF}

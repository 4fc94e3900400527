"""NMF under weights (Eq. 3-7). H stands for Vᵀ.

    Σ W ⊙ (A - UV)² + λ tr(V L Vᵀ)

W is n x n, but C = 1 - W is sparse, so each weighted product is the plain one less C's share.
"""

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.products import multiply, multiply_transposed, sample_product
from silencer.core.adjacency import Adjacency, Array, SparseLowRank, degrees, parts, squared_norm
from silencer.paper.models.residuals import large_residuals
from silencer.paper.models.updates import inner, rescale, squared_error

# A float32 difference below this share of its terms is rounding error, so no denominator is less.
_ROUNDING = 1e-5


class ShallowFactors:
    # C, C ⊙ A and C ⊙ UV share one pattern; `_UV` holds the entries of UV there.
    _C: csr_array
    _CA: csr_array
    _CUV: csr_array
    _UV: Array

    def __init__(self, A: Adjacency, U: Array, H: Array, lam: float, readout: str) -> None:
        self.A, self.U, self.H, self.lam, self.readout = A, U.copy(), H.copy(), lam, readout
        self.n_pixels = len(H) ** 2
        self._norm = squared_norm(A)
        self._degrees = degrees(A).astype(np.float32)[:, None]
        self._AH = multiply(A, H)
        self._hard = csr_array(A.shape, dtype=np.float32)
        self.weigh(self._hard.data)

    def step(self) -> None:
        U, H, lam = self.U, self.H, self.lam

        # Eq. 6.
        numerator = _less(self._AH, multiply(self._CA, H), 0)
        self._CUV.data = self._C.data * self._UV
        rescale(U, numerator, _less(U @ (H.T @ H), multiply(self._CUV, H), _ROUNDING))

        # Eq. 7.
        numerator = _less(multiply(self.A, U), multiply_transposed(self._CA, U), 0)
        self._CUV.data = self._C.data * sample_product(self._C, U, H)
        denominator = _less(H @ (U.T @ U), multiply_transposed(self._CUV, U), _ROUNDING)
        rescale(H, numerator + lam * self._AH, denominator + lam * self._degrees * H)
        self._AH, self._UV = multiply(self.A, H), sample_product(self._C, U, H)

    def first_gamma(self) -> float:
        # On a sparse graph every edge has a loss near 1, so the deep model's rule, the root mean
        # loss, would silence them all. Under mixed noise that mean is often zero.
        mixed = isinstance(self.A, SparseLowRank)
        return self._norm**0.5 / len(self.H) if mixed else 2.0

    def pixel_loss(self, above: float) -> Array:
        self._hard = large_residuals(self.A, *self._balanced(), above**0.5)
        return np.square(self._hard.data)

    def weigh(self, weights: Array) -> None:
        hard = self._hard
        self._UV = sample_product(hard, self.U, self.H)
        self._A_at_C = np.maximum(hard.data + self._UV, 0)
        self._C, self._CA, self._CUV = (
            csr_array((data, hard.indices, hard.indptr), hard.shape)
            for data in (1 - weights, (1 - weights) * self._A_at_C, self._UV)
        )

    def weights(self) -> csr_array:
        """W on the edges."""
        edges = parts(self.A)[0].sign()
        return edges - edges * self.silenced()

    def silenced(self) -> csr_array:
        return self._C.sorted_indices()

    def _fit_loss(self) -> float:
        return squared_error(self._norm, self.U, self.H, inner(self._AH, self.U))

    def loss_terms(self) -> dict[str, float]:
        return {
            "decoder": self._fit_loss() - inner(self._C.data, np.square(self._A_at_C - self._UV)),
            "graph": self.lam * inner(self.H, self._degrees * self.H - self._AH),
        }

    def _balanced(self) -> tuple[Array, Array]:
        """U and H with each component's free scale shared equally between them."""
        u, h = np.linalg.norm(self.U, axis=0), np.linalg.norm(self.H, axis=0)
        alive = (u > 0) & (h > 0)
        scale = np.sqrt(np.divide(h, u, out=np.ones_like(u), where=alive))
        return self.U * (scale * alive), self.H * (alive / scale)

    def memberships(self) -> Array:
        return self._balanced()[0 if self.readout == "u" else 1]

    def errors(self) -> dict[str, float]:
        return {"decoder_error": self._fit_loss() ** 0.5 / len(self.H)}


def _less(whole: Array, silenced: Array, least_share: float) -> Array:
    return np.maximum(whole - silenced, least_share * whole)

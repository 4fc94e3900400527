"""Deep autoencoder-like NMF under weights (Eq. 8-14). H stands for Vᵀ, and W is held as n x k.

    Σⱼ gⱼ ‖(A - ΨV)ⱼ‖² + Σ W ⊙ (V - ΨᵀA)² + λ tr(V L Vᵀ),    Ψ = U₁ … U_p

One sweep serves four models: Silencer (g = 1), DANMF (g = W = 1), DNMF (g = 1, W = 0) and
DRANMF (g and W per node). Every product is k wide and touches only the layers' non-zeros.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.products import drop_zeros, multiply, multiply_transposed, sample_product
from silencer.core.adjacency import Adjacency, Array, degrees, squared_norm
from silencer.paper.models.updates import FLOOR, inner, rescale, squared_error

_SWEEPS_PER_PRUNING = 25


class DeepFactors:
    def __init__(
        self,
        A: Adjacency,
        layers: Sequence[csr_array],
        H: Array,
        lam: float,
        readout: str,
        close_start: bool = False,
    ) -> None:
        self.A, self.lam, self.readout = A, lam, readout
        self.close_start = close_start
        self.layers, self.H = [U.copy() for U in layers], H.copy()
        self.n_pixels = H.size
        self.W = np.ones_like(H)
        self.g = np.ones_like(H)
        self._norm, self._sweeps = squared_norm(A), 0
        self._degrees = np.repeat(degrees(A).astype(np.float32)[:, None], H.shape[1], axis=1)
        self._identity = np.eye(H.shape[1], dtype=np.float32)
        self._AH = multiply(A, H)
        self._encode(self.layers, self._identity)

    def on(self, A: Adjacency) -> "DeepFactors":
        """A copy that goes on from these factors, on another graph of the same nodes."""
        return DeepFactors(A.astype(np.float32), self.layers, self.H, self.lam, self.readout)

    def _encode(self, layers: Sequence[csr_array], rest: Array) -> None:
        """Refresh Ψ = layers · rest and AΨ."""
        for U in reversed(layers):
            rest = multiply(U, rest)
        self.Psi, self.APsi = rest, multiply(self.A, rest)

    def step(self) -> None:
        A, H, W, lam = self.A, self.H, self.W, self.lam
        gH, WH = self.g * H, W * H
        HtgH = H.T @ gH

        # Eq. 13. The layers after U_i are still the old ones, so every Φ can be formed first.
        Phis = [self._identity]
        for U in reversed(self.layers[1:]):
            Phis.insert(0, multiply(U, Phis[0]))
        numerator = multiply(A, gH + WH)
        for i, (U, Phi) in enumerate(zip(self.layers, Phis, strict=True)):
            denominator = multiply(A, W * self.APsi)
            denominator += self.Psi @ HtgH
            for earlier in self.layers[:i]:
                denominator = multiply_transposed(earlier, denominator)
            if i:
                numerator = multiply_transposed(self.layers[i - 1], numerator)
            rescale(U.data, sample_product(U, numerator, Phi), sample_product(U, denominator, Phi))
            self._encode(self.layers[: i + 1], Phi)

        # Eq. 14.
        rescale(
            H,
            (self.g + W) * self.APsi + lam * self._AH,
            gH @ (self.Psi.T @ self.Psi) + WH + lam * self._degrees * H,
        )
        self._AH = multiply(A, H)

        # An entry that has reached 0 stays there, so it need not be visited again.
        self._sweeps += 1
        if not self._sweeps % _SWEEPS_PER_PRUNING:
            for U in self.layers:
                drop_zeros(U)

    def first_gamma(self) -> float:
        # The authors' code takes the mean loss. After the spectral start that mean is tiny, and
        # would silence the most central nodes, so the largest loss is taken instead.
        loss = self.pixel_loss()
        level = loss.max() if self.close_start else loss.mean(dtype=np.float64)
        return max(float(np.sqrt(level)), FLOOR)

    def pixel_loss(self, above: float = 0.0) -> Array:
        return np.square(self.H - self.APsi)

    def weigh(self, weights: Array) -> None:
        self.W[:] = weights

    def weights(self) -> Array:
        return self.W.T

    def silenced(self) -> csr_array:
        return csr_array(1 - self.W.T)

    def _decoder_loss(self) -> float:
        return squared_error(self._norm, self.Psi, self.H, inner(self.APsi, self.H))

    def loss_terms(self) -> dict[str, float]:
        return {
            "decoder": self._decoder_loss(),
            "encoder": inner(self.W, self.pixel_loss()),
            "graph": self.lam * inner(self.H, self._degrees * self.H - self._AH),
        }

    def memberships(self) -> Array:
        return self.Psi if self.readout == "u" else self.H

    def errors(self) -> dict[str, float]:
        n, residual = len(self.H), self.H - self.APsi
        return {
            "decoder_error": self._decoder_loss() ** 0.5 / n,
            "encoder_error": inner(residual, residual) ** 0.5 / n,
        }

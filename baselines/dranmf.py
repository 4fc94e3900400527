"""DRANMF: DANMF with the l2,1 norm on both terms, by iteratively reweighted least squares.

    Σⱼ ‖(A - ΨV)ⱼ‖ + Σⱼ ‖(V - ΨᵀA)ⱼ‖ + λ tr(V L Vᵀ)

The updates are derived from this objective, not read from the method's own paper or code.
"""

from dataclasses import dataclass, field

import numpy as np

from silencer.compute.threads import serial_blas
from silencer.core.adjacency import Adjacency, Array, squared_rows
from silencer.core.progress import Callback
from silencer.paper.loop import Factorisation
from silencer.paper.models import BaseModel, DeepNMF
from silencer.paper.models.deep import DeepFactors

_SMALLEST_RESIDUAL = 1e-6


class RobustFactors(DeepFactors):
    def __init__(self, start: DeepFactors) -> None:
        super().__init__(start.A, start.layers, start.H, start.lam, start.readout)
        self._squared_columns = squared_rows(start.A)
        self._residuals = self._column_residuals()

    def _column_residuals(self) -> tuple[Array, Array]:
        Psi, H = self.Psi.astype(np.float64), self.H.astype(np.float64)
        decoder = self._squared_columns + np.einsum(
            "jc,jc->j", H, H @ (Psi.T @ Psi) - 2 * self.APsi
        )
        return np.sqrt(np.maximum(decoder, 0)), np.sqrt(np.einsum("jc->j", self.pixel_loss()))

    def step(self) -> None:
        self.g[:], self.W[:] = (
            0.5 / np.maximum(residual, _SMALLEST_RESIDUAL)[:, None] for residual in self._residuals
        )
        super().step()
        self._residuals = self._column_residuals()

    def loss_terms(self) -> dict[str, float]:
        decoder, encoder = (float(norms.sum(dtype=np.float64)) for norms in self._residuals)
        return super().loss_terms() | {"decoder": decoder, "encoder": encoder}


@dataclass(frozen=True)
class DRANMF(Factorisation):
    """DANMF in which each node weighs by the inverse of its residual.

    Parameters
    ----------
    model : DeepNMF, optional
        The layers, λ and training.

    Examples
    --------
    >>> from silencer import load_dataset
    >>> from silencer.method import run_method
    >>> run_method(DRANMF(), load_dataset("karate"), k=2, seed=0).n_communities
    2
    """

    model: DeepNMF = field(default_factory=DeepNMF)

    def start(self, A: Adjacency, k: int, seed: int, callback: Callback) -> BaseModel:
        factors = self.model.start(A, k, seed, callback)
        # Reweighting starts from the least-squares fit. Straight from pre-training it locks in
        # the encoder's first residuals, and ends with a higher objective.
        with serial_blas():
            for _ in range(self.model.sweeps):
                factors.step()
        return RobustFactors(factors)

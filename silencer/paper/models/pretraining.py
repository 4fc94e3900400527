"""Layer-wise pre-training: A ≈ U₁V₁, V₁ ≈ U₂V₂ and so on. H stands for Vᵀ."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from math import inf

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.products import full_csr, multiply
from silencer.core.adjacency import Adjacency, Array, SparseLowRank, degrees, squared_norm
from silencer.core.protocol import Callback, Progress
from silencer.paper.models.descent import descend
from silencer.paper.models.updates import inner, rescale

Iterates = Iterator[tuple[csr_array, csr_array, float]]


def plain(X: Adjacency, rank: int, rng: np.random.Generator) -> Iterates:
    """Minimise ``‖X - UV‖²`` from scikit-learn's random start, as the authors' code does."""
    scale = float(np.sqrt(degrees(X).mean() / X.shape[1] / rank))
    start = (np.abs(rng.standard_normal((size, rank), np.float32)) * scale for size in X.shape)
    return descend(X, *map(full_csr, start))


def autoencoder(X: Adjacency, rank: int, rng: np.random.Generator) -> Iterates:
    """Minimise ``‖X - UV‖² + ‖V - UᵀX‖²`` from a uniform start, as the paper's text does."""
    U, H = (rng.random((size, rank), np.float32) for size in X.shape)
    Xt = X if isinstance(X, SparseLowRank) else X.T.tocsr()
    views = full_csr(U), full_csr(H)  # they follow the updates, which are in place
    norm, XtU, HtH = squared_norm(X), multiply(Xt, U), H.T @ H
    while True:
        rescale(U, 2 * multiply(X, H), U @ HtH + multiply(X, XtU))
        XtU, UtU = multiply(Xt, U), U.T @ U
        rescale(H, 2 * XtU, H @ UtU + H)
        HtH = H.T @ H
        loss = norm - 4 * inner(XtU, H) + inner(UtU, HtH) + inner(H, H) + inner(XtU, XtU)
        yield *views, loss


PRETRAININGS: dict[str, Callable[[Adjacency, int, np.random.Generator], Iterates]] = {
    "plain": plain,
    "autoencoder": autoencoder,
}


def pretrain(
    A: Adjacency,
    sizes: Sequence[int],
    kind: str,
    iterations: int,
    tol: float,
    rng: np.random.Generator,
    callback: Callback,
) -> tuple[list[csr_array], Array]:
    """The layers U₁ … U_p and the last H."""
    layers, X = [], A
    for depth, rank in enumerate(sizes, 1):
        previous = inf
        for done, state in enumerate(islice(PRETRAININGS[kind](X, rank, rng), iterations), 1):
            U, H, loss = state
            stage = f"pre-training layer {depth}"
            callback(Progress(stage, done, iterations, {f"pretrain_loss_{depth}": loss}))
            if converged(previous, loss, tol):
                break
            previous = loss
        layers.append(U)
        X = H.T.tocsr()
    return layers, H.toarray(order="C")


def converged(previous: float, loss: float, tol: float) -> bool:
    return abs(previous - loss) < tol * abs(loss)

"""Pre-training. H stands for Vᵀ.

The paper's goes layer by layer from random factors: A ≈ U₁V₁, V₁ ≈ U₂V₂ and so on. The spectral
one fits A ≈ ΨV at once, and then splits Ψ into the layers.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.products import full_csr, multiply
from silencer.core.adjacency import Adjacency, Array, SparseLowRank, degrees, squared_norm
from silencer.core.progress import Callback, Progress
from silencer.paper.models.convergence import Convergence
from silencer.paper.models.descent import descend
from silencer.paper.models.spectral import spectral_partition
from silencer.paper.models.updates import FLOOR, inner, rescale

Iterates = Iterator[tuple[csr_array, csr_array, float]]

# In the spectral start, a node's own cluster counts as much as this many of its neighbours.
_OWN_VOTES = 3


def plain(X: Adjacency, rank: int, rng: np.random.Generator) -> Iterates:
    """Minimise ``‖X - UV‖²`` from scikit-learn's random start, as the authors' code does."""
    scale = float(np.sqrt(degrees(X).mean() / X.shape[1] / rank))
    start = [rng.standard_normal((size, rank), np.float32) for size in X.shape]
    for factor in start:
        np.abs(factor, out=factor)
        factor *= scale
    return descend(X, *map(full_csr, start))


def autoencoder(X: Adjacency, rank: int, rng: np.random.Generator) -> Iterates:
    """Minimise ``‖X - UV‖² + ‖V - UᵀX‖²`` from a uniform start, as the paper's text does."""
    return _autoencode(X, *(rng.random((size, rank), np.float32) for size in X.shape))


def _autoencode(X: Adjacency, U: Array, H: Array) -> Iterates:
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


def spectral(A: Adjacency, rank: int, rng: np.random.Generator) -> Iterates:
    """Minimise the same as `autoencoder`, from a spectral clustering of the graph."""
    Z = spectral_partition(A, rank, rng)
    # The updates keep zeros, so each node starts with a share in its neighbours' communities.
    U = _OWN_VOTES * Z + multiply(A, Z)
    U /= np.maximum(np.linalg.norm(U, axis=0), FLOOR)
    return _autoencode(A, U, multiply(A, U))


PRETRAININGS: dict[str, Callable[[Adjacency, int, np.random.Generator], Iterates]] = {
    "spectral": spectral,
    "plain": plain,
    "autoencoder": autoencoder,
}


def pretrain(
    A: Adjacency,
    sizes: Sequence[int],
    kind: str,
    iterations: int,
    convergence: Callable[[], Convergence],
    rng: np.random.Generator,
    callback: Callback,
) -> tuple[list[csr_array], Array]:
    """The layers U₁ … U_p and the last H."""
    layers, X = [], A
    # The spectral start fits rank k only: a wider layer would fit the hubs and lose the clusters.
    ranks = sizes[-1:] if kind == "spectral" else sizes
    for depth, rank in enumerate(ranks, 1):
        test = convergence()
        for done, state in enumerate(islice(PRETRAININGS[kind](X, rank, rng), iterations), 1):
            U, H, loss = state
            stage = f"pre-training layer {depth}"
            callback(Progress(stage, done, iterations, {f"pretrain_loss_{depth}": loss}))
            if test.reached(loss):
                break
        layers.append(U)
        X = H.T.tocsr()
    if len(layers) < len(sizes):
        layers = split_into_layers(layers[0], sizes, rng)
    return layers, H.toarray(order="C")


def split_into_layers(
    Psi: csr_array, sizes: Sequence[int], rng: np.random.Generator
) -> list[csr_array]:
    """Layers of these widths whose product is Ψ.

    In every layer, unit j serves community j mod k. Each row hands its share in a community to
    one of that community's units in the next layer, drawn at random.
    """
    k, layers = sizes[-1], []
    shares = csr_array(Psi.toarray())
    for size in sizes:
        served = np.arange(size, dtype=np.int32) % k
        units = shares.indices + k * rng.integers(np.bincount(served)[shares.indices])
        layer = csr_array(
            (shares.data, units.astype(np.int32), shares.indptr), (shares.shape[0], size)
        )
        layers.append(layer.sorted_indices())
        shares = csr_array(np.eye(k, dtype=np.float32)[served])
    return layers

"""The paper's equations, transcribed literally with dense float64 matrices. The tests' oracle."""

from functools import reduce

import numpy as np


def soft(loss, gamma):
    with np.errstate(divide="ignore"):
        middle = 1 / np.sqrt(loss) - 1 / gamma
    return np.where(loss <= (gamma / (gamma + 1)) ** 2, 1, np.where(loss >= gamma**2, 0, middle))


def hard(loss, gamma):
    return (loss < gamma**2).astype(float)


def over(numerator, denominator):
    return numerator / np.maximum(denominator, 1e-10)


def product(matrices, size):
    return reduce(np.matmul, matrices) if matrices else np.eye(size)


def smoothness(A, V):
    return np.trace(V @ (np.diag(A.sum(axis=1)) - A) @ V.T)


def shallow_sweep(A, U, V, W, lam):
    U = U * over((W * A) @ V.T, (W * (U @ V)) @ V.T)  # Eq. 6
    D = np.diag(A.sum(axis=1))
    return U, V * over(U.T @ (W * A) + lam * V @ A, U.T @ (W * (U @ V)) + lam * V @ D)  # Eq. 7


def deep_sweep(A, Us, V, W, lam, G=None):
    """Eq. 13 and 14. The diagonal G weighs the decoder's columns, which only DRANMF does."""
    Us, (k, n) = list(Us), V.shape
    G = np.eye(n) if G is None else G
    for i in range(len(Us)):
        Psi, Phi = product(Us[:i], n), product(Us[i + 1 :], k)
        Pi = Psi.T @ Psi @ Us[i] @ Phi @ V @ G @ V.T @ Phi.T
        Pi += Psi.T @ A @ (W * (Phi.T @ Us[i].T @ Psi.T @ A)).T @ Phi.T
        Us[i] = Us[i] * over(Psi.T @ (A @ G @ V.T + A @ (W * V).T) @ Phi.T, Pi)
    Psi, D = product(Us, n), np.diag(A.sum(axis=1))
    numerator = Psi.T @ A @ G + W * (Psi.T @ A) + lam * V @ A
    return Us, V * over(numerator, Psi.T @ Psi @ V @ G + W * V + lam * V @ D)


def shallow_fit(A, U, V, lam, weigh, gamma, eta, rounds, sweeps):
    """The factors, the last W, and Eq. 3 without f after every sweep."""
    losses = []
    for _ in range(rounds):
        W = weigh((A - U @ V) ** 2, gamma)
        for _ in range(sweeps):
            U, V = shallow_sweep(A, U, V, W, lam)
            losses.append(np.sum(W * (A - U @ V) ** 2) + lam * smoothness(A, V))
        gamma *= eta
    return U, V, W, losses


def deep_fit(A, Us, V, lam, weigh, eta, rounds, sweeps):
    """Ψ, V, the last W, and Eq. 10 after every sweep."""
    losses, Psi = [], product(Us, len(A))
    gamma = np.sqrt(np.mean((V - Psi.T @ A) ** 2))
    for _ in range(rounds):
        W = weigh((V - Psi.T @ A) ** 2, gamma)
        for _ in range(sweeps):
            Us, V = deep_sweep(A, Us, V, W, lam)
            Psi = product(Us, len(A))
            fit = np.sum((A - Psi @ V) ** 2) + np.sum(W * (V - Psi.T @ A) ** 2)
            losses.append(fit + lam * smoothness(A, V))
        gamma *= eta
    return Psi, V, W, losses

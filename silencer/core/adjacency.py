"""A symmetric adjacency: CSR, or an operator that is sparse plus low rank."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.sparse import csr_array

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class SparseLowRank:
    """The symmetric, non-negative matrix ``sparse + left @ right.T``, never multiplied out."""

    sparse: csr_array
    left: csr_array
    right: csr_array

    @property
    def shape(self) -> tuple[int, int]:
        return self.sparse.shape

    def __matmul__(self, other: Any) -> Any:
        return self.sparse @ other + self.left @ (self.right.T @ other)

    def astype(self, dtype: DTypeLike) -> "SparseLowRank":
        return SparseLowRank(*(part.astype(dtype) for part in parts(self)))

    def toarray(self) -> Array:
        return (self.sparse + self.left @ self.right.T).toarray()


Adjacency: TypeAlias = csr_array | SparseLowRank


def parts(A: Adjacency) -> tuple[csr_array, ...]:
    return (A.sparse, A.left, A.right) if isinstance(A, SparseLowRank) else (A,)


def degrees(A: Adjacency) -> Array:
    """The weighted degree of each node."""
    return A @ np.ones(A.shape[1])


def squared_rows(A: Adjacency) -> Array:
    """The squared length of each row."""
    if not isinstance(A, SparseLowRank):
        squares = np.square(A.data, dtype=np.float64)
        return degrees(csr_array((squares, A.indices, A.indptr), A.shape))
    S, L, R = parts(A.astype(np.float64))
    return squared_rows(S) + degrees(L * (2 * (S @ R) + L @ (R.T @ R)))


def squared_norm(A: Adjacency) -> float:
    """The squared Frobenius norm."""
    return float(squared_rows(A).sum())

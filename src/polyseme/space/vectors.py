"""A vector space: nouns by contexts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import PolysemeError
from polyseme.space.contexts import Context, Contexts
from polyseme.space.weighting import Floats, Weighting, weigh

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_OVERSAMPLING = 20


@dataclass(frozen=True)
class Space:
    """`matrix` has a row for each of `nouns` and a column for each of `columns`."""

    nouns: Sequence[str]
    frequency: NDArray[np.int64]
    columns: Sequence[Context]
    matrix: csr_array
    contexts: Contexts
    weighting: Weighting = "raw"

    def weighted(self, weighting: Weighting) -> Space:
        """The space with `raw`, `loglikelihood` or `ppmi` weights in place of its counts."""
        if self.weighting != "raw":
            raise ValueError(f"this space is already weighted by {self.weighting}")
        return replace(self, matrix=weigh(self.matrix, weighting), weighting=weighting)

    def reduced(self, dimensions: int, *, seed: int = 0) -> Floats:
        """Dense vectors of shape (nouns, dimensions) by truncated SVD."""
        if not self.matrix.nnz:
            raise PolysemeError("Every vector is zero, so none can be reduced. Add text or nouns.")
        return reduce(self.matrix, dimensions, seed=seed)


def row_lengths(vectors: Floats | csr_array) -> Floats:
    """Euclidean lengths, never quite zero so that an empty row can be divided by its own."""
    return np.maximum(np.sqrt((vectors**2).sum(axis=-1)), 1e-12)


def unit(vectors: Floats) -> Floats:
    return vectors / row_lengths(vectors)[..., None]


def unit_rows(matrix: csr_array) -> csr_array:
    scaled = matrix.copy()
    scaled.data /= np.repeat(row_lengths(matrix), np.diff(matrix.indptr))
    return scaled


def reduce(matrix: csr_array, dimensions: int, *, seed: int = 0, power: float = 1) -> Floats:
    """Rows in the leading singular directions, weighted by the singular values to a `power`.

    This is Halko's randomised SVD. It orthogonalises through small Gram matrices, which takes a
    third of the time of scikit-learn's LU and QR steps on matrices this tall.
    """
    if not matrix.nnz:
        return np.zeros((matrix.shape[0], 0), np.float32)
    dimensions = min(dimensions, *matrix.shape)
    shape = (matrix.shape[0], dimensions + _OVERSAMPLING)
    sketch = np.random.default_rng(seed).standard_normal(shape, np.float32)
    for _ in range(2):
        sketch, _ = _principal_axes(matrix @ (matrix.T @ sketch))
    right, values = _principal_axes(matrix.T @ sketch)
    return matrix @ right[:, :dimensions] * values[:dimensions] ** np.float32(power - 1)


def _principal_axes(tall: Floats) -> tuple[Floats, Floats]:
    """The left singular vectors and the singular values, less those that are rounding noise."""
    precise = tall.astype(np.float64)
    squares, axes = np.linalg.eigh(precise.T @ precise)
    kept = np.flatnonzero(squares > squares[-1] * 1e-13)[::-1]
    values = np.sqrt(squares[kept])
    return (precise @ (axes[:, kept] / values)).astype(np.float32), values.astype(np.float32)

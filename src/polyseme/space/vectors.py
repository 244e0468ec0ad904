"""A vector space: nouns by contexts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from polyseme.space.contexts import Context, Contexts
from polyseme.space.weighting import Floats, Weighting, weigh

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Space:
    """`matrix` has a row for each of `nouns` and a column for each of `columns`."""

    nouns: Sequence[str]
    frequency: NDArray[np.int64]
    columns: Sequence[Context]
    matrix: csr_array
    contexts: Contexts
    weighting: Weighting = "raw"

    def weighted(self, weighting: Weighting) -> "Space":
        """The space with `raw`, `loglikelihood` or `ppmi` weights in place of its counts."""
        if self.weighting != "raw":
            raise ValueError(f"this space is already weighted by {self.weighting}")
        return replace(self, matrix=weigh(self.matrix, weighting), weighting=weighting)

    def reduced(self, dimensions: int, *, seed: int = 0) -> Floats:
        """Dense vectors of shape (nouns, dimensions) by truncated SVD."""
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


def reduce(matrix: csr_array, dimensions: int, *, seed: int = 0) -> Floats:
    from sklearn.utils.extmath import randomized_svd

    left, values, _ = randomized_svd(
        matrix, min(dimensions, *matrix.shape), n_iter=2, random_state=seed
    )
    return left * values

"""Association weights for a matrix of counts. Margins are the matrix's own; zeros stay zero."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Weighting = Literal["raw", "loglikelihood", "ppmi"]
Floats = NDArray[np.floating]

_ROWS_AT_ONCE = 512


def log_likelihood(cell: Floats, row: Floats, column: Floats, total: float) -> Floats:
    """Dunning's G² for the 2 × 2 table that a cell and its margins define."""
    observed = (cell, row - cell, column - cell, total - row - column + cell)
    margins = (row, total - row, column, total - column)
    entropy = sum(map(_x_log_x, observed)) - sum(map(_x_log_x, margins)) + _x_log_x(np.array(total))
    return np.maximum(2 * entropy, 0)


def ppmi(cell: Floats, row: Floats, column: Floats, total: float) -> Floats:
    return np.maximum(np.log(cell * total / (row * column)), 0)


def weigh(counts: csr_array, weighting: Weighting) -> csr_array:
    if weighting == "raw":
        return counts
    measure = {"loglikelihood": log_likelihood, "ppmi": ppmi}[weighting]
    columns = np.bincount(counts.indices, counts.data, counts.shape[1])
    weighted, total = counts.copy(), columns.sum()
    for begin in range(0, counts.shape[0], _ROWS_AT_ONCE):
        block = counts[begin : begin + _ROWS_AT_ONCE].astype(np.float64)
        rows = np.repeat(block.sum(axis=1), np.diff(block.indptr))
        cells = slice(counts.indptr[begin], counts.indptr[begin] + block.nnz)
        weighted.data[cells] = measure(block.data, rows, columns[block.indices], total)
    weighted.eliminate_zeros()
    return weighted


def _x_log_x(values: Floats) -> Floats:
    return values * np.log(np.maximum(values, 1))

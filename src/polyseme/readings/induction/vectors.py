"""Arithmetic on one vector a mention, whether the vectors are dense or sparse."""

from typing import Any

import numpy as np
from scipy import sparse

from polyseme.space import vectors as space

# A NumPy array or a SciPy CSR array of shape (mentions, dimensions).
Vectors = Any


def dense(matrix: Vectors) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def squared_lengths(vectors: Vectors) -> np.ndarray:
    if isinstance(vectors, np.ndarray):
        return np.einsum("ij,ij->i", vectors, vectors)
    return (vectors * vectors).sum(axis=1)


def unit(vectors: Vectors) -> Vectors:
    """Rows scaled to length 1. A row of zeros stays as it is."""
    return space.unit(vectors) if isinstance(vectors, np.ndarray) else space.unit_rows(vectors)


def membership(labels: np.ndarray, k: int) -> Vectors:
    """Shape (k, mentions), with a 1 where a mention is in a cluster."""
    ones = np.ones(len(labels), np.float32)
    return sparse.csr_array((ones, (labels, np.arange(len(labels)))), shape=(k, len(labels)))


def centroids(vectors: Vectors, labels: np.ndarray) -> np.ndarray:
    """The mean vector of each cluster, for labels that run from 0 with no gap."""
    sizes = np.bincount(labels).astype(np.float32)
    return dense(membership(labels, len(sizes)) @ vectors) / sizes[:, None]


def cosines(vectors: Vectors, centres: np.ndarray) -> np.ndarray:
    """Shape (mentions, centres)."""
    return unit(vectors) @ unit(centres).T

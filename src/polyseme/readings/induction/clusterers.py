"""The ways to group mentions. Any object with scikit-learn's `fit_predict` is one too."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from polyseme.readings.induction.vectors import Vectors


class Clusterer(Protocol):
    def fit_predict(self, vectors: Vectors, /) -> np.ndarray:
        """A cluster number for each row. A negative one leaves the row out of every cluster."""


@dataclass(frozen=True)
class KMeans:
    """Euclidean k-means: the best of several restarts."""

    k: int
    seed: int = 0
    restarts: int = 10

    def fit_predict(self, vectors: Vectors) -> np.ndarray:
        from sklearn import cluster

        return cluster.KMeans(self.k, n_init=self.restarts, random_state=self.seed).fit_predict(
            vectors
        )

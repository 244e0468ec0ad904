"""The ways to group mentions. Any object with scikit-learn's `fit_predict` is one too."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from polyseme.errors import PolysemeError
from polyseme.readings.induction.vectors import Vectors, centroids, cosines, dense, squared_lengths

_MAX_ITERATIONS = 300
_SETTLED = 1e-3  # a restart ends when no more than this share of the mentions moves
_DISTANCES_AT_ONCE = 1 << 24
_JUDGED = 2000  # mentions, since a silhouette takes every pair


class Clusterer(Protocol):
    def fit_predict(self, vectors: Vectors, /) -> np.ndarray:
        """A cluster number for each row. A negative one leaves the row out of every cluster."""


@dataclass(frozen=True)
class KMeans:
    """Euclidean k-means from k-means++ starts: the best of several restarts.

    The restarts run side by side, so that one pass over the vectors serves them all. On the
    paper's sparse vectors, scikit-learn's takes four to six times as long.
    """

    k: int
    seed: int = 0
    restarts: int = 10

    def fit_predict(self, vectors: Vectors) -> np.ndarray:
        """A cluster number for each row of `vectors`."""
        random = np.random.default_rng(self.seed)
        together = max(1, _DISTANCES_AT_ONCE // (vectors.shape[0] * self.k))
        results = [
            result
            for done in range(0, self.restarts, together)
            for result in _lloyd(
                vectors, _starts(vectors, self.k, min(together, self.restarts - done), random)
            )
        ]
        return min(results, key=lambda result: result[0])[1]


def find_centres(vectors: Vectors, clusterer: Clusterer) -> np.ndarray:
    """The clusters' mean vectors, largest cluster first once mentions are assigned by cosine."""
    labels = np.asarray(clusterer.fit_predict(vectors))
    grouped = np.flatnonzero(labels >= 0)
    if not len(grouped):
        raise PolysemeError("The clusterer put no mention in any cluster.")
    centres = centroids(vectors[grouped], np.unique(labels[grouped], return_inverse=True)[1])
    sizes = np.bincount(cosines(vectors, centres).argmax(axis=1))
    return centres[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]]


def best_centres(vectors: Vectors, clusterers: Sequence[Clusterer], seed: int) -> np.ndarray:
    """Those of the clusterer whose clusters have the greatest mean silhouette, by cosine."""
    found = [find_centres(vectors, clusterer) for clusterer in clusterers]
    if len(found) == 1:
        return found[0]
    from sklearn.metrics import pairwise_distances, silhouette_score

    judged = vectors[np.random.default_rng(seed).permutation(vectors.shape[0])[:_JUDGED]]
    distances = pairwise_distances(judged, metric="cosine")

    def silhouette(centres: np.ndarray) -> float:
        labels = cosines(judged, centres).argmax(axis=1)
        if not 1 < len(set(labels)) < len(labels):
            return -1
        return silhouette_score(distances, labels, metric="precomputed")

    return max(found, key=silhouette)


def _starts(vectors: Vectors, k: int, restarts: int, random: np.random.Generator) -> np.ndarray:
    """Shape (restarts, k, dimensions). Each start is the best of a few drawn by k-means++."""
    size, trials = vectors.shape[0], 2 + int(np.log(k))
    lengths = squared_lengths(vectors)
    starts = np.empty((restarts, k), np.int64)
    nearest = np.full((restarts, size), 4 * lengths.max() + 1)
    for number in range(k):
        reach = nearest.cumsum(axis=1, dtype=np.float64)
        drawn = np.array([own.searchsorted(random.random(trials) * own[-1]) for own in reach])
        distances = _distances(vectors, dense(vectors[drawn.ravel()])) + lengths
        distances = distances.reshape(restarts, trials, size).clip(0, nearest[:, None])
        # The first is drawn blindly, or every restart would begin near the middle.
        best = np.arange(restarts), distances.sum(axis=2).argmin(axis=1) * (number > 0)
        starts[:, number], nearest = drawn[best], distances[best]
    return dense(vectors[starts.ravel()]).reshape(restarts, k, -1)


def _lloyd(vectors: Vectors, centres: np.ndarray) -> list[tuple[float, np.ndarray]]:
    """Each restart's objective, less a constant, and its labels."""
    (restarts, k, width), size = centres.shape, vectors.shape[0]
    labels = np.full((restarts, size), k)  # k holds the mentions that are not yet assigned
    sums, sizes = np.zeros((restarts, k, width)), np.zeros((restarts, k, 1))
    running = np.arange(restarts)
    for _ in range(_MAX_ITERATIONS):
        distances = _distances(vectors, centres[running].reshape(-1, width))
        unsettled = []
        for run, own in zip(running, distances.reshape(-1, k, size), strict=True):
            nearest = _least(own)
            moved = np.flatnonzero(nearest != labels[run])
            change = (np.eye(k + 1)[nearest[moved]] - np.eye(k + 1)[labels[run, moved]])[:, :k]
            sums[run] += change.T.astype(vectors.dtype) @ vectors[moved]
            sizes[run, :, 0] += change.sum(axis=0)
            labels[run] = nearest
            unsettled.append(len(moved) > _SETTLED * size)
        np.divide(sums, sizes, out=centres, where=sizes > 0, casting="same_kind")
        running = running[unsettled]
        if not len(running):
            break
    return list(zip(-(sums * centres).sum(axis=(1, 2)), labels, strict=True))


def _distances(vectors: Vectors, centres: np.ndarray) -> np.ndarray:
    """Shape (centres, mentions): squared distances, less each mention's own squared length."""
    distances = np.ascontiguousarray(-2 * centres @ vectors.T)
    distances += squared_lengths(centres)[:, None]
    return distances


def _least(distances: np.ndarray) -> np.ndarray:
    """`argmin(axis=0)`, which is several times slower for a few long rows."""
    least, found = distances.min(axis=0), np.zeros(distances.shape[1], np.int16)
    for row, own in enumerate(distances):
        np.maximum(found, (own == least) * np.int16(row), out=found)
    return found

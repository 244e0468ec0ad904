"""Logistic regression from mentions' vectors to their readings."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

from polyseme.encoders.senses import softmax
from polyseme.lexicon.dot_types import COPREDICATION, READINGS

CLASSES = (*READINGS, COPREDICATION)
FOLDS = 5
_JITTER = 1e-4  # keeps repeated examples from making their products singular
_ABSENT = -1e4  # the bias of a reading that has no example

Floats = NDArray[np.floating]
Fit = tuple[Floats, dict[str, Any]]  # the weights, and the settings that gave them


class Design:
    """Standardised vectors, in the span of the examples: far fewer dimensions, and the same fit."""

    def __init__(self, vectors: Floats) -> None:
        variance = vectors.var(axis=0)
        # A handful of examples gives a poor estimate of each dimension's spread.
        variance += np.median(variance) * 10 / len(vectors) + 1e-12
        self.centre, self.scale = vectors.mean(axis=0), np.sqrt(variance * vectors.shape[1])
        self.points = (vectors - self.centre) / self.scale
        self.standardised = None
        if len(vectors) < vectors.shape[1]:
            self.standardised = self.points
            products = self.points @ self.points.T + _JITTER * np.eye(len(vectors))
            self.points = np.linalg.cholesky(products)

    def weights(self, labels: NDArray[np.int64], strength: float) -> Floats:
        """Shape (dimensions + 1, readings), for the vectors as the encoder gives them."""
        slopes, bias = _fit(self.points, labels, strength)
        if self.standardised is not None:
            slopes = self.standardised.T @ solve_triangular(self.points.T, slopes)
        slopes /= self.scale[:, None]
        return np.vstack([slopes, bias - self.centre @ slopes])

    def held_out(self, labels: NDArray[np.int64], strength: float, seed: int) -> Floats:
        """Each mention's probabilities under a model that was fitted without it."""
        scores = np.empty((len(labels), len(CLASSES)))
        for seen, unseen in KFold(FOLDS, shuffle=True, random_state=seed).split(labels):
            slopes, bias = _fit(self.points[seen], labels[seen], strength)
            scores[unseen] = self.points[unseen] @ slopes + bias
        return softmax(scores)


def threads_for(labels: NDArray[np.int64]) -> threadpool_limits:
    """On small matrices, BLAS's threads cost far more than they give."""
    return threadpool_limits(1 if len(labels) < 4000 else None)


def _fit(points: Floats, labels: NDArray[np.int64], strength: float) -> tuple[Floats, Floats]:
    slopes, bias = np.zeros((points.shape[1], len(CLASSES))), np.full(len(CLASSES), _ABSENT)
    present = np.unique(labels)
    bias[present] = 0
    if len(present) > 1:
        model = LogisticRegression(C=strength, max_iter=1000).fit(points, labels)
        columns = present[-len(model.intercept_) :]
        slopes[:, columns], bias[columns] = model.coef_.T, model.intercept_
    return slopes, bias


def cross_validated(
    vectors: Floats,
    labels: NDArray[np.int64],
    used: Mapping[str, NDArray[np.bool_]],
    strengths: Sequence[float],
    seed: int,
) -> Fit:
    """On the `used` columns, and at the strength, that make held-out mentions likeliest."""
    rows, weights = np.arange(len(labels)), np.zeros((vectors.shape[1] + 1, len(CLASSES)))
    with threads_for(labels):
        designs = {name: Design(vectors[:, columns]) for name, columns in used.items()}
        trials = {
            (name, strength): designs[name].held_out(labels, strength, seed)
            for name, strength in product(designs, strengths)
        }
        name, strength = max(trials, key=lambda key: np.log(trials[key][rows, labels] + 1e-6).sum())
        weights[np.append(used[name], True)] = designs[name].weights(labels, strength)
    accuracy = round(float((trials[name, strength].argmax(axis=1) == labels).mean()), 4)
    settings = {"slots": name, "strength": strength, "cross_validated_accuracy": accuracy}
    return weights, settings

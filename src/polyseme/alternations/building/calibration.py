"""From regression scores to probabilities, by a small logistic model for each meta sense."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from polyseme.space.occurrences import Integers
from polyseme.space.weighting import Floats

# The weights under which a score is taken as it is. A sense with few nouns stays near them.
_FACE_VALUE = np.array([0, 1, 3, 0], np.float32)
_PRIOR_STRENGTH, _NEWTON_STEPS = 2.0, 8


def calibrated(
    scores: Floats,
    frequency: Integers,
    fitted: Integers,
    labels: NDArray[np.bool_],
    wanted: Integers,
) -> Floats:
    """Log odds for the `wanted` rows, from the `fitted` rows' held-out scores and their labels."""
    log_frequency = np.log(np.maximum(frequency, 1), dtype=np.float32)
    log_frequency -= log_frequency.mean()
    terms = _terms(scores[fitted], log_frequency[fitted])
    weights = _fit_logistic(terms, labels.T, _FACE_VALUE, _PRIOR_STRENGTH)
    return (weights[:, None] @ _terms(scores[wanted], log_frequency[wanted]))[:, 0].T


def _fit_logistic(
    terms: Floats, labels: NDArray[np.bool_], prior: Floats, strength: float
) -> Floats:
    """Many logistic regressions at once, by Newton's method, each drawn towards `prior`.

    `terms` has shape (models, terms, rows), `labels` (models, rows), the result (models, terms).
    """
    weights = np.tile(prior, (len(terms), 1))
    for _ in range(_NEWTON_STEPS):
        probability = expit(weights[:, None] @ terms)
        slope = ((probability - labels[:, None]) @ terms.mT)[:, 0] + strength * (weights - prior)
        curvature = (terms * (probability * (1 - probability))) @ terms.mT + strength * np.eye(
            len(prior)
        )
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        weights -= step / np.maximum(np.abs(step).max(axis=1, keepdims=True) / 2, 1)
    return weights


def _terms(scores: Floats, log_frequency: Floats) -> Floats:
    """A score is near its probability but may be negative, so its logarithm is softened."""
    scores = np.ascontiguousarray(scores.T)
    softened = np.log((scores + np.sqrt(scores**2 + 0.0004)) / 2 + 0.0002)
    return np.stack(np.broadcast_arrays(np.float32(1), softened, scores, log_frequency), axis=1)

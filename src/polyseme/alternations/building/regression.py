"""Each noun's meta senses, predicted by kernel ridge regression that never saw its entry."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve, lapack
from scipy.special import expit

from polyseme.errors import PolysemeError
from polyseme.space.occurrences import Integers
from polyseme.space.weighting import Floats

FOLDS = 10
# Time grows with the cube of this. The listed nouns beyond it still serve to calibrate.
MAX_TRAINING_NOUNS = 12_000
MIN_TRAINING_NOUNS = 20
_SHARPNESS, _RIDGE = 2.0, 0.5
_ROWS_AT_ONCE = 2048
# The weights under which a score is taken as it is. A sense with few nouns stays near them.
_FACE_VALUE = np.array([0, 1, 3, 0], np.float32)
_PRIOR_STRENGTH, _NEWTON_STEPS = 2.0, 8


def held_out_logits(
    features: Floats,
    known: NDArray[np.bool_],
    frequency: Integers,
    groups: Integers,
    *,
    monosemous: bool = False,
) -> Floats:
    """Calibrated log odds of shape (nouns, meta senses), from unit-length `features`.

    Nouns with the same number in `groups` share a fold, and no label from a noun's fold reaches
    its regression or its calibration. With `monosemous`, only one-sense nouns are learned from.
    """
    labelled = np.flatnonzero(known.sum(axis=1) == 1 if monosemous else known.any(axis=1))
    fold = groups % FOLDS
    if len(labelled) < MIN_TRAINING_NOUNS or len(set(fold[labelled])) < 2:
        raise PolysemeError(
            f"The inventory lists only {len(labelled)} of the frequent nouns, and learning "
            f"needs {MIN_TRAINING_NOUNS}. Add text, lower --min-count, or give an --inventory in "
            "the corpus's language (in Python, min_count= and inventory=)."
        )
    labelled = labelled[np.argsort(-frequency[labelled], kind="stable")]
    training = labelled[:MAX_TRAINING_NOUNS]
    labels, examples = known[training].astype(np.float32), features[training]
    inverse = _inverse_kernel(examples)
    fits = [_without(inverse, labels, fold[training] == number) for number in range(FOLDS)]
    del inverse
    weights, means, left_out = map(np.array, zip(*fits, strict=True))
    scores = _predict(features, examples, weights) + means
    logits = np.empty(known.shape, np.float32)
    for number in range(FOLDS):
        held, seen = fold == number, fold[training] != number
        # A fold is calibrated on the other folds' nouns, each left out of the regression in turn.
        scores[training[seen], number] = left_out[number][seen]
        others = labelled[fold[labelled] != number]
        logits[held] = calibrated(
            scores[:, number], frequency, others, known[others], np.flatnonzero(held)
        )
    return logits


def _kernel(rows: Floats, examples: Floats) -> Floats:
    """A Gaussian kernel, written for vectors of length one."""
    kernel = rows @ examples.T
    kernel -= 1
    kernel *= _SHARPNESS
    return np.exp(kernel, out=kernel)


def _inverse_kernel(examples: Floats) -> Floats:
    kernel = _kernel(examples, examples)
    kernel[np.diag_indices_from(kernel)] += _RIDGE
    factor, _ = cho_factor(kernel.T, overwrite_a=True, check_finite=False)
    inverse = lapack.spotri(factor, overwrite_c=True)[0].T
    # LAPACK fills one triangle. Mirroring it in strips needs no second matrix.
    for begin in range(0, len(inverse), 256):
        strip = slice(begin, begin + 256)
        corner = np.tril(inverse[strip, strip])
        inverse[strip, begin:] = inverse[begin:, strip].T
        inverse[strip, strip] = corner + np.tril(corner, -1).T
    return inverse


def _without(
    inverse: Floats, labels: Floats, held: NDArray[np.bool_]
) -> tuple[Floats, Floats, Floats]:
    """The regression on all but the `held` examples: its weights, mean and leave-one-out scores.

    The inverse of the smaller kernel is a Schur complement of `inverse`, so one inversion serves
    every fold.
    """
    mean = labels[~held].mean(axis=0)
    weights = inverse @ np.where(held[:, None], 0, labels - mean)
    diagonal = inverse.diagonal()
    if held.any():
        border = inverse[held]
        solved = cho_solve(cho_factor(border[:, held]), border, check_finite=False)
        weights -= solved.T @ weights[held]
        diagonal = diagonal - np.einsum("ij,ij->j", border, solved)
    weights[held] = 0
    return weights, mean, labels - weights / np.where(held, 1, diagonal)[:, None]


def _predict(features: Floats, examples: Floats, weights: Floats) -> Floats:
    """Scores of shape (nouns, folds, meta senses)."""
    side_by_side = np.concatenate(weights, axis=1)
    scores = [
        _kernel(features[begin : begin + _ROWS_AT_ONCE], examples) @ side_by_side
        for begin in range(0, len(features), _ROWS_AT_ONCE)
    ]
    return np.concatenate(scores).reshape(len(features), len(weights), -1)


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
    weights = _fit_logistic(_terms(scores[fitted], log_frequency[fitted]), labels.T)
    return (weights[:, None] @ _terms(scores[wanted], log_frequency[wanted]))[:, 0].T


def _fit_logistic(terms: Floats, labels: NDArray[np.bool_]) -> Floats:
    """Many logistic regressions at once, by Newton's method, each drawn towards face value.

    `terms` has shape (models, terms, rows), `labels` (models, rows), the result (models, terms).
    """
    weights = np.tile(_FACE_VALUE, (len(terms), 1))
    stiffness = _PRIOR_STRENGTH * np.eye(len(_FACE_VALUE))
    for _ in range(_NEWTON_STEPS):
        probability = expit(weights[:, None] @ terms)
        slope = ((probability - labels[:, None]) @ terms.mT)[:, 0]
        slope += _PRIOR_STRENGTH * (weights - _FACE_VALUE)
        curvature = (terms * (probability * (1 - probability))) @ terms.mT + stiffness
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        weights -= step / np.maximum(np.abs(step).max(axis=1, keepdims=True) / 2, 1)
    return weights


def _terms(scores: Floats, log_frequency: Floats) -> Floats:
    """A score is near its probability but may be negative, so its logarithm is softened."""
    scores = np.ascontiguousarray(scores.T)
    softened = np.log((scores + np.sqrt(scores**2 + 0.0004)) / 2 + 0.0002)
    return np.stack(np.broadcast_arrays(np.float32(1), softened, scores, log_frequency), axis=1)

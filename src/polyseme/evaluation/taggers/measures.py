"""Measures that readings and senses share."""

import numpy as np
from scipy.stats import binomtest

from polyseme.tables import Row

CALIBRATION_BINS = 10


def accuracy(right: np.ndarray) -> Row:
    """With Wilson's 95% interval, which stays wide for a few mentions that are all right."""
    low, high = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    bounds = {"low": float(low), "high": float(high)}
    return {"mentions": len(right), "accuracy": float(right.mean()), **bounds}


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """Expected calibration error: how far confidence is from accuracy, over bins of equal width."""
    bins = np.minimum((confidence * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))

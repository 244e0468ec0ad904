"""Intervals and tests by resampling."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 2000


def bootstrap_interval(
    statistic: Callable[[NDArray[np.int64]], float], n_items: int, seed: int = 0
) -> tuple[float, float]:
    """The 95% percentile interval of a statistic, which is given resampled row numbers."""
    random = np.random.default_rng(seed)
    values = [statistic(random.integers(n_items, size=n_items)) for _ in range(RESAMPLES)]
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return float(low), float(high)


def mean_interval(values: ArrayLike, seed: int = 0) -> tuple[float, float]:
    items = np.asarray(values)
    return bootstrap_interval(lambda rows: items[rows].mean(), len(items), seed)


def bootstrap_p(ours: ArrayLike, theirs: ArrayLike, seed: int = 0) -> float:
    """One-sided paired test: how often a resample's mean fails to exceed the other's."""
    differences = np.asarray(ours) - np.asarray(theirs)
    resampled = np.random.default_rng(seed).choice(differences, (RESAMPLES, len(differences)))
    return float(((resampled.mean(axis=1) <= 0).sum() + 1) / (RESAMPLES + 1))

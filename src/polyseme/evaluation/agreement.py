"""How well clusters agree with labels, and annotators with each other."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import entropy, random_table
from scipy.stats.contingency import crosstab


class VMeasure(NamedTuple):
    """Rosenberg and Hirschberg's scores, each from 0 to 1."""

    homogeneity: float
    completeness: float
    v_measure: float


class Chance(NamedTuple):
    """A V-measure set against random clusterings with the same cluster sizes."""

    chance: float  # their mean V-measure
    adjusted: float  # 0 at chance and 1 for a perfect match, whatever k is
    p_value: float  # how often they do at least as well


def v_measure(labels: ArrayLike, clusters: ArrayLike) -> VMeasure:
    """Homogeneity, completeness and their harmonic mean."""
    return VMeasure(*map(float, _scores(crosstab(labels, clusters).count)))


def against_chance(
    labels: ArrayLike, clusters: ArrayLike, *, draws: int = 9999, seed: int = 0
) -> Chance:
    """The random baseline. The adjusted V-measure estimates adjusted mutual information."""
    counts = crosstab(labels, clusters).count
    if 1 in counts.shape:
        return Chance(v_measure(labels, clusters).v_measure, 0.0, 1.0)
    tables = random_table(counts.sum(axis=1), counts.sum(axis=0), seed=seed).rvs(draws)
    observed, by_chance = _scores(counts)[2], _scores(tables)[2]
    expected = by_chance.mean()
    as_good = np.count_nonzero(by_chance >= observed - 1e-12)
    adjusted = (observed - expected) / max(1 - expected, 1e-12)
    return Chance(float(expected), float(adjusted), float((as_good + 1) / (draws + 1)))


def v_measure_errors(labels: ArrayLike, clusters: ArrayLike, weights: np.ndarray) -> np.ndarray:
    """How far the V-measure moves under each row of `weights`, a bootstrap's counts of the items.

    Resampling raises a V-measure on average, so the errors are centred.
    """
    by_item = crosstab(np.arange(weights.shape[1]), labels, clusters).count
    scores = _scores(np.tensordot(weights, by_item, 1))[2]
    return scores - scores.mean()


def observed_agreement(judgements: Sequence[Sequence[Hashable]]) -> float:
    """The share of pairs of annotators who agree, averaged over items (one sequence each)."""
    counts = _votes(judgements)
    sizes = counts.sum(axis=1)
    return float(np.mean((counts * (counts - 1)).sum(axis=1) / (sizes * (sizes - 1))))


def krippendorff_alpha(judgements: Sequence[Sequence[Hashable]]) -> float:
    """Krippendorff's α for nominal labels. Items may have different numbers of judgements."""
    counts = _votes(judgements)
    sizes, totals = counts.sum(axis=1), counts.sum(axis=0)
    observed = ((sizes**2 - (counts**2).sum(axis=1)) / (sizes - 1)).sum()
    expected = (totals.sum() ** 2 - (totals**2).sum()) / (totals.sum() - 1)
    return float(1 - observed / expected) if expected else 1.0


def _votes(judgements: Sequence[Sequence[Hashable]]) -> np.ndarray:
    """Shape (items, labels), for the items with two judgements or more."""
    items = [item for item in judgements if len(item) > 1]
    if not items:
        raise ValueError("agreement needs an item with at least two judgements")
    numbers = np.repeat(np.arange(len(items)), [len(item) for item in items])
    return crosstab(numbers, [label for item in items for label in item]).count


def _scores(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The three scores of a contingency table, or of each in a stack of them."""
    labels, clusters = (entropy(counts.sum(axis=axis), axis=-1) for axis in (-1, -2))
    shared = np.maximum(labels + clusters - entropy(counts, axis=(-2, -1)), 0)

    def share_of(whole: np.ndarray) -> np.ndarray:
        return np.divide(shared, whole, out=np.ones_like(shared), where=whole > 0)

    return share_of(labels), share_of(clusters), share_of((labels + clusters) / 2)

"""From counts of verdicts to shares and rates, with intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from polyseme.lexicon.dot_types import OTHER
from polyseme.tables import Row

RESAMPLES = 1000
STEPS = 200
_Z = 1.96
_TINY = 1e-100
_LEAST_VERDICTS = 3
_UNSEEN_ERROR = 0.25  # the count given to a confusion that the labelled sample happens to lack

Floats = NDArray[np.float64]


class Estimate(NamedTuple):
    share: float | None = None
    low: float | None = None
    high: float | None = None


class Tally(NamedTuple):
    """Turns counts of verdicts into shares. The label `other` is counted, and has no share."""

    labels: Sequence[str]
    confusions: Floats | None = None
    seed: int = 0

    def of(self, verdicts: pl.DataFrame) -> dict[str, Row]:
        """A row for each label."""
        counts = count_table(verdicts, self.labels)
        counted, totals = np.array([own != OTHER for own in self.labels], bool), counts.sum(axis=0)
        estimates = iter(estimate(counts, counted, self.confusions, self.seed))
        return {
            label: {
                **(Estimate() if label == OTHER else next(estimates))._asdict(),
                "count": count,
                "mentions": int(totals[counted].sum()),
                "other": int(totals[~counted].sum()),
                "documents": len(counts),
                "corrected": self.confusions is not None,
            }
            for label, count in zip(self.labels, totals.tolist(), strict=True)
        }


def count_table(verdicts: pl.DataFrame, labels: Sequence[str]) -> NDArray[np.int64]:
    """Shape (documents, labels), from rows of `document`, `label` and, unless it is 1, `count`."""
    documents, rows = np.unique(verdicts["document"].to_numpy(), return_inverse=True)
    columns = verdicts["label"].cast(pl.Enum(labels)).to_physical().to_numpy()
    counts = np.zeros((len(documents), len(labels)), np.int64)
    np.add.at(counts, (rows, columns), verdicts["count"].to_numpy() if "count" in verdicts else 1)
    return counts


def rate(counts: NDArray[np.integer], words: NDArray[np.integer]) -> Estimate:
    """Mentions per 1,000 words, from each document's. The interval is never under Poisson's."""
    count, size = counts.sum(), max(words.sum(), 1)
    if len(words) == 1:
        return Estimate(float(1000 * count / size))
    residuals = counts - words * (count / size)
    variance = residuals @ residuals * len(words) / (len(words) - 1)
    # The square root of a count is near to normal, even when the count is small.
    reach = _Z / 2 * np.sqrt(max(variance / max(count, 1), 1))
    bounds = count, max(np.sqrt(count) - reach, 0) ** 2, (np.sqrt(count + 1) + reach) ** 2
    return Estimate(*(float(1000 * bound / size) for bound in bounds))


def estimate(
    counts: NDArray[np.int64], counted: NDArray[np.bool_], confusions: Floats | None, seed: int
) -> list[Estimate]:
    """The share of each `counted` reading among them all, from counts by document and verdict.

    `confusions` counts labelled mentions by label and verdict. One document gives no interval.
    """
    unknown = [Estimate()] * int(counted.sum())
    if not len(counts):
        return unknown
    random = np.random.default_rng(seed)
    totals = np.vstack([counts.sum(axis=0), _resampled(counts, random)]).astype(np.float64)
    if confusions is not None:
        totals = _corrected(totals, confusions, random)
    kept = totals[:, counted]
    if not kept[0].any():
        return unknown
    kept = kept[kept.sum(axis=1) > 0]
    parts = kept / kept.sum(axis=1, keepdims=True)
    if len(counts) == 1:
        return [Estimate(float(share)) for share in parts[0]]
    low, high = np.percentile(parts[1:], [2.5, 97.5], axis=0)
    # Resampling alone would call a reading impossible because five mentions lack it.
    least, most = _wilson(parts[0], kept[0].sum())
    bounds = np.column_stack([parts[0], np.minimum(low, least), np.maximum(high, most)])
    return [Estimate(*row) for row in bounds.tolist()]


def _resampled(counts: NDArray[np.int64], random: np.random.Generator) -> NDArray[np.int64]:
    """Totals of resampled documents. Documents with equal counts are drawn as one kind."""
    kinds, sizes = np.unique(counts, axis=0, return_counts=True)
    return random.multinomial(len(counts), sizes / len(counts), RESAMPLES) @ kinds


def _corrected(totals: Floats, confusions: Floats, random: np.random.Generator) -> Floats:
    """The true shares that best explain each row of verdicts, found by expectation-maximisation.

    The first row takes the error rates as they were measured, and each other row a plausible
    draw of them, so that a small labelled sample widens the interval. A verdict that the sample
    hardly has is left as it is. The verdicts then say nothing of that reading, so it keeps its
    share in the sample.
    """
    measured = confusions.sum(axis=0) >= _LEAST_VERDICTS
    evidence = confusions[:, measured]
    evidence = evidence + _UNSEEN_ERROR * evidence.any(axis=1, keepdims=True)
    joint = random.gamma(evidence, size=(len(totals), *evidence.shape))
    joint[0] = evidence
    truth = joint.sum(axis=2)
    rates = joint / np.maximum(truth[:, :, None], _TINY)
    truth /= np.maximum(truth.sum(axis=1, keepdims=True), _TINY)
    free = truth[:, measured].sum(axis=1, keepdims=True)
    verdicts = totals[:, measured]
    for _ in range(STEPS):
        expected = np.maximum(np.einsum("nt,ntv->nv", truth, rates), _TINY)
        better = (truth * np.einsum("ntv,nv->nt", rates, verdicts / expected))[:, measured]
        truth[:, measured] = free * better / np.maximum(better.sum(axis=1, keepdims=True), _TINY)
    return truth * verdicts.sum(axis=1, keepdims=True) + totals * ~measured


def _wilson(share: Floats, n: float) -> tuple[Floats, Floats]:
    centre = (share + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    half = _Z * np.sqrt(share * (1 - share) / n + _Z**2 / (4 * n**2)) / (1 + _Z**2 / n)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)

"""From counts of verdicts to the readings' shares, with intervals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.lexicon.dot_types import OTHER, DotType
from polyseme.tables import Row

RESAMPLES = 1000
STEPS = 200
_Z = 1.96
_TINY = 1e-100
_LEAST_VERDICTS = 3
_STRAY = 0.1  # a dot type this much rarer than a noun's commonest is more likely a slip
_UNSEEN_ERROR = 0.25  # the count given to a confusion that the labelled sample happens to lack

Floats = NDArray[np.float64]


class Estimate(NamedTuple):
    share: float | None = None
    low: float | None = None
    high: float | None = None


class Verdict(NamedTuple):
    """Where a mention stands, and how a tagger read it."""

    source: str
    document: int | str
    dot_type: DotType | None
    reading: str


class Tally(NamedTuple):
    """Turns verdicts into the shares of one dot type. Those of any other count as `other`."""

    dot_type: DotType
    readings: Sequence[str]
    confusions: Floats | None = None
    seed: int = 0

    def of(self, verdicts: Sequence[Verdict]) -> Iterator[Row]:
        """A row for each reading."""
        documents = {key: row for row, key in enumerate(dict.fromkeys(v[:2] for v in verdicts))}
        counts = np.zeros((len(documents), len(self.readings)), np.int64)
        for source, document, dot_type, reading in verdicts:
            own = dot_type and dot_type.name == self.dot_type.name
            counts[documents[source, document], self.readings.index(reading if own else OTHER)] += 1
        counted, totals = np.array(self.readings) != OTHER, counts.sum(axis=0)
        estimates = iter(estimate(counts, counted, self.confusions, self.seed))
        for reading, count in zip(self.readings, totals.tolist(), strict=True):
            yield {
                "dot_type": self.dot_type.name,
                "reading": reading,
                "reading_name": self.dot_type.name_of(reading),
                **(Estimate() if reading == OTHER else next(estimates))._asdict(),
                "count": count,
                "mentions": int(totals[counted].sum()),
                "other": int(totals[~counted].sum()),
                "documents": len(documents),
                "corrected": self.confusions is not None,
            }


def dot_types_in(verdicts: Sequence[Verdict]) -> list[DotType]:
    """Those that the mentions are read under, the commonest first; failing that, those tried."""
    tried = {v.dot_type.name: v.dot_type for v in verdicts if v.dot_type}
    read = Counter(v.dot_type.name for v in verdicts if v.dot_type and v.reading != OTHER)
    least = _STRAY * max(read.values(), default=0)
    return [tried[name] for name, n in read.most_common() if n >= least] or list(tried.values())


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

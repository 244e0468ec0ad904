"""A random sample of a noun's mentions, with their readings."""

from dataclasses import dataclass

import numpy as np

from polyseme.lexicon.dot_types import OTHER, DotType
from polyseme.readings.mentions import Mention
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.usage.estimating import estimate
from polyseme.tables import Table

_READING_COLUMNS = ("reading", "reading_name", "probability")
_SHARE_COLUMNS = ("reading", "reading_name", "count", "share", "low", "high")


@dataclass(frozen=True)
class TaggedConcordance:
    """`lines` have `reading`, `reading_name` and `probability` besides a concordance's columns.

    `shares` has each reading's `count` and `share`, with a 95% interval from `low` to `high`.
    Mentions that are not of the dot type are counted as `other`, and have no share.
    """

    dot_type: DotType
    lines: Table
    shares: Table

    def _repr_html_(self) -> str:
        return self.shares.to_html() + self.lines._repr_html_()


def tag_concordance(lines: Table, tagger: Tagger, *, seed: int = 0) -> TaggedConcordance:
    """The readings of the rows of `concordance`, and their shares of that sample."""
    mentions = [Mention(line["text"], line["start"], line["end"]) for line in lines]
    probabilities = tagger.probabilities(mentions)
    best, readings = probabilities.argmax(axis=1), tagger.readings
    names = [tagger.dot_type.name_of(reading) for reading in readings]
    tagged = [
        line | dict(zip(_READING_COLUMNS, (readings[column], names[column], p), strict=True))
        for line, column, p in zip(lines, best, probabilities.max(axis=1).tolist(), strict=True)
    ]

    documents: dict[tuple[str, str], int] = {}
    which = [documents.setdefault((x["source"], x["document"]), len(documents)) for x in lines]
    counts = np.zeros((len(documents), len(readings)), np.int64)
    np.add.at(counts, (np.array(which, int), best), 1)
    estimates = iter(estimate(counts, np.array(readings) != OTHER, None, seed))
    shares = [
        (reading, name, count, *((None,) * 3 if reading == OTHER else next(estimates)))
        for reading, name, count in zip(readings, names, counts.sum(axis=0).tolist(), strict=True)
    ]
    return TaggedConcordance(
        tagger.dot_type,
        Table((*lines.columns, *_READING_COLUMNS), tagged),
        Table(_SHARE_COLUMNS, (dict(zip(_SHARE_COLUMNS, row, strict=True)) for row in shares)),
    )

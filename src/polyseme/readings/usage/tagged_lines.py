"""A random sample of a noun's mentions, with their readings."""

from dataclasses import dataclass

import polars as pl

from polyseme.errors import StrPath
from polyseme.lexicon.dot_types import DotType
from polyseme.readings.taggers.choosing import as_tagger
from polyseme.readings.taggers.interface import Sentence, Span, Tagger
from polyseme.readings.usage.estimating import Tally
from polyseme.readings.usage.labels import dot_types_in, reading_under
from polyseme.tables import Table

_NAMES = dict.fromkeys(("dot_type", "reading", "reading_name"), str)
_READING_COLUMNS = _NAMES | {"probability": float}
_SHARE_COLUMNS = _NAMES | {"count": int, "share": float, "low": float, "high": float}


@dataclass(frozen=True)
class TaggedConcordance:
    """`lines` gain `dot_type`, `reading`, `reading_name` and `probability`.

    `shares` has each reading's `count` and `share`, with a 95% interval from `low` to `high`,
    for each dot type that occurs. Mentions that are not of that type are counted as `other`, and
    have no share. `dot_type` is the commonest, if any occurs.
    """

    dot_type: DotType | None
    lines: Table
    shares: Table

    def _repr_html_(self) -> str:
        return self.shares.to_html() + self.lines._repr_html_()


def tag_concordance(
    lines: Table, tagger: Tagger | StrPath, *, seed: int = 0, noun: str | None = None
) -> TaggedConcordance:
    """The readings of the rows of `concordance`, and their shares of that sample.

    `noun` is their lemma, for a word that its spelling in a line leaves in doubt (*Turkey*).

    >>> from polyseme import bundled_tagger, concordance
    >>> lines = concordance("lamb", "corpus.index")
    >>> tag_concordance(lines, bundled_tagger(fast=True)).shares.column("reading_name")
    ['animal', 'meat', 'underspecified', 'other']
    """
    tagger = as_tagger(tagger)
    marked = [Sentence(line["text"], [Span(line["start"], line["end"], noun)]) for line in lines]
    tagged, verdicts, documents = [], [], dict[tuple[str, str], int]()
    for line, (tag,) in zip(lines, tagger.tag(marked), strict=True):
        name, chance = tag.dot_type and tag.dot_type.name, tag.probabilities[tag.reading]
        values = name, tag.reading, tag.reading_name, chance
        tagged.append(line | dict(zip(_READING_COLUMNS, values, strict=True)))
        document = documents.setdefault((line["source"], line["document"]), len(documents))
        verdicts.append((document, name, tag.reading))
    frame = pl.DataFrame(verdicts, {"document": int, "dot_type": str, "reading": str}, orient="row")
    found = dot_types_in(frame, tagger) or (tagger.dot_types if len(tagger.dot_types) == 1 else ())
    tally = Tally(tagger.readings, seed=seed)
    rows = (
        {"dot_type": own.name, "reading": reading, "reading_name": own.name_of(reading)} | row
        for own in found
        for reading, row in tally.of(frame.with_columns(label=reading_under(own))).items()
    )
    return TaggedConcordance(
        next(iter(found), None),
        Table(lines.types | _READING_COLUMNS, tagged),
        Table(_SHARE_COLUMNS, ({name: row[name] for name in _SHARE_COLUMNS} for row in rows)),
    )

"""A noun's mentions as the sense encoder reads them. None of this is an input to the scorers."""

from collections.abc import Iterable

from polyseme.corpus.index import Index
from polyseme.lexicon.anchors import corelex_senses
from polyseme.lexicon.meta_senses import MetaSenses
from polyseme.readings.mentions.indexed import Sample
from polyseme.readings.taggers.sense import SenseTagger
from polyseme.readings.usage.examples import clearest_first, tagged_lines
from polyseme.readings.usage.tagged import IndexTagger
from polyseme.space.concordance import COLUMNS
from polyseme.tables import Row

SAMPLE = 100
_CLEAR = 0.7


def can_tag(senses: MetaSenses, index: Index) -> bool:
    """The encoder knows CoreLex's meta senses, in four languages."""
    return senses.codes == corelex_senses().codes and index.language in SenseTagger.languages


def sampled_lines(index: Index, noun: str) -> list[Row]:
    """A seeded sample of a noun's mentions with their senses, the clearest first."""
    sample = Sample.of_nouns(index, [noun]).at_most(SAMPLE, evenly=False, seed=0)
    reader = IndexTagger(index, SenseTagger())
    lines = tagged_lines(reader, reader.mentions(sample)) if len(sample) else []
    return clearest_first(lines, "sense_probability")


def examples_among(lines: Iterable[Row], limit: int) -> list[Row]:
    """The first distinct sentences that leave little doubt of their sense."""
    clear = (line for line in lines if line["sense_probability"] >= _CLEAR)
    return list({own["text"]: {key: own[key] for key in COLUMNS} for own in clear}.values())[:limit]

"""A tagger's errors, counted on mentions that someone has labelled."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from polyseme.errors import InputError, PolysemeError
from polyseme.lexicon.anchors import corelex_senses
from polyseme.lexicon.dot_types import OTHER, READINGS, DotType
from polyseme.readings.mentions.labelled import Item, Labelled
from polyseme.readings.taggers.interface import Sentence, Span, Tagger, tag_mentions
from polyseme.readings.usage.estimating import Floats
from polyseme.readings.usage.labels import Of, synset_named
from polyseme.tables import some_of, tidy

MIN_LABELLED = 20


def sense_pairs(
    labelled: Labelled, tagger: Tagger, noun: str, of: Of, language: str
) -> list[tuple[str, str]]:
    """The label and the verdict of each labelled mention of a noun, if there are enough."""
    unnamed = [item.mention for item in labelled.items if not item.lemma]
    found = (tag.lemma for tag in tag_mentions(tagger, unnamed, language))
    items = [item for item in labelled.items if (item.lemma or next(found)).lower() == noun.lower()]
    if len(items) < MIN_LABELLED:
        return []
    labels = [_sense_label(labelled, item, tagger, of) for item in items]
    marked = [Sentence(item.mention.text, [Span(*item.mention[1:], noun)]) for item in items]
    senses = [tag.sense for (tag,) in tagger.tag(marked, language) if tag.sense]
    verdicts = [(of == "synsets" and sense.synset) or sense.meta_sense for sense in senses]
    return list(zip(labels, verdicts, strict=True))


def confusions_of(pairs: Sequence[tuple[str, str]], labels: Sequence[str]) -> Floats | None:
    counts = Counter(pairs)
    return np.array([[counts[a, b] for b in labels] for a in labels], float) if pairs else None


def _sense_label(labelled: Labelled, item: Item, tagger: Tagger, of: Of) -> str:
    try:
        if of == "synsets" and any(map(str.isdigit, item.label)):
            return synset_named(item.label, tagger)
        return corelex_senses().code(item.label)
    except PolysemeError as error:
        raise InputError(labelled.source, str(error), item.line) from None


def reading_confusions(
    labelled: Labelled, tagger: Tagger, reader: Tagger, language: str
) -> dict[str, Floats]:
    """For each of a reader's dot types, its labelled mentions by label and verdict."""
    items = [item for item in labelled.items if reader in _judges(item, tagger)]
    tags = tag_mentions(reader, [item.mention for item in items], language)
    # A label such as "literal" is of the dot type that its noun is most often given.
    given = Counter((tag.lemma, tag.dot_type) for tag in tags if tag.dot_type)
    usual = dict(pair for pair, _ in reversed(given.most_common()))
    counts: dict[str, Floats] = defaultdict(lambda: np.zeros((len(reader.readings),) * 2))
    for item, tag in zip(items, tags, strict=True):
        for own in _naming(item, reader.dot_types) or filter(None, [usual.get(tag.lemma)]):
            verdict = tag.reading if tag.dot_type and tag.dot_type.name == own.name else OTHER
            cell = labelled.reading(item, own, reader.readings), verdict
            counts[own.name][tuple(map(reader.readings.index, cell))] += 1
    enough = {name: own for name, own in counts.items() if own.sum() >= MIN_LABELLED}
    if not enough:
        names = some_of(list(counts) or [own.name for own in reader.dot_types])
        cause = f"{len(items)} labelled mentions of {names}; a correction needs {MIN_LABELLED}"
        raise InputError(labelled.source, cause)
    return enough


def _judges(item: Item, tagger: Tagger) -> Sequence[Tagger]:
    """A label such as "maker" says nothing of the noun's other dot types."""
    readers = tagger.readers_of(item.lemma or item.mention.noun)
    return [reader for reader in readers if _naming(item, reader.dot_types)] or readers


def _naming(item: Item, dot_types: Sequence[DotType]) -> list[DotType]:
    """The dot types that have the item's label as a name of their own."""
    label = tidy(item.label).casefold()
    return [own for own in dot_types if label in {own.literal, own.metonymic} - set(READINGS)]

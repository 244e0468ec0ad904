"""Taggers that know their dot type by a list of member nouns, alone and together."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from polyseme.lexicon.dot_types import OTHER, READINGS, DotType
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.compounds import begins_compound
from polyseme.readings.mentions.spelling import MentionFinder
from polyseme.readings.taggers.interface import (
    PLACE_ENTITIES,
    Sentence,
    Span,
    Tag,
    Tagger,
    digest,
    keeping,
)
from polyseme.tables import tidy

PLACES = "locorg"
MENTIONS_AT_ONCE = 4096
CONTEXT_CHARACTERS = 600


class MemberTagger(Tagger):
    """One dot type. It finds its members by their spelling, and judges any span it is given."""

    dot_type: DotType

    @abstractmethod
    def probabilities(self, mentions: Sequence[Mention]) -> NDArray[np.floating]:
        """Shape (mentions, readings). Each row sums to 1 and depends on its mention alone."""

    @cached_property
    def dot_types(self) -> tuple[DotType, ...]:  # type: ignore[override]
        return (self.dot_type,)

    @cached_property
    def _alone(self) -> "MemberTaggers":
        return MemberTaggers([self])

    def tag(self, sentences: Sequence[Sentence], language: str | None = None) -> list[list[Tag]]:
        return self._alone.tag(sentences, language)


class MemberTaggers(Tagger):
    """Several as one. A noun of several dot types gets the one where it is least likely `other`."""

    def __init__(self, taggers: Sequence[MemberTagger]) -> None:
        self.taggers = tuple(taggers)
        self.dot_types = tuple(tagger.dot_type for tagger in taggers)
        first = taggers[0]
        self.readings, self.languages, self.fast = first.readings, first.languages, first.fast
        prints = [tagger.fingerprint or "" for tagger in taggers]
        self.fingerprint = digest(" ".join(prints).encode()) if all(prints) else None
        self._places = [tagger for tagger in taggers if tagger.dot_type.name == PLACES]
        self._owners: dict[str, list[MemberTagger]] = defaultdict(list)
        for tagger in taggers:
            for member in tagger.dot_type.members:
                self._owners[member].append(tagger)
        self.finder = MentionFinder(self._owners)

    def tag(self, sentences: Sequence[Sentence], language: str | None = None) -> list[list[Tag]]:
        spans = [self._found(s, language) if s.spans is None else s.spans for s in sentences]
        marked = ((s.text, span) for s, own in zip(sentences, spans, strict=True) for span in own)
        tags: list[Tag] = []
        while batch := list(islice(marked, MENTIONS_AT_ONCE)):
            tags += self._judged(batch)
        in_order = iter(tags)
        return [list(islice(in_order, len(own))) for own in spans]

    def readers_of(self, noun: str) -> list[MemberTagger]:
        """A name that is on no list is tried as a place."""
        if len(self.taggers) == 1:
            return list(self.taggers)
        words = noun.split() or [noun]
        for form in (noun, words[-1], noun.title(), noun.upper()):
            if members := self.finder.members(form):
                return list(dict.fromkeys(t for m in members for t in self._owners[m]))
        return self._places if words[-1][:1].isupper() else []

    @property
    def encoder(self) -> str | None:
        return self.taggers[0].encoder

    def with_encoder(self, encoder: str) -> Self:
        return type(self)([tagger.with_encoder(encoder) for tagger in self.taggers])

    def _found(self, sentence: Sentence, language: str | None) -> list[Span]:
        """The members in a text, and its known places. In English, a snack bar is no snack."""
        text, english = sentence.text, (language or "en") == "en"
        spans = (s for s in self.finder.spans(text) if not (english and begins_compound(text, *s)))
        places = [name for name in sentence.names if self._places and name.entity in PLACE_ENTITIES]
        return keeping(places, (Span(*span) for span in spans))

    def _judged(self, marked: list[tuple[str, Span]]) -> list[Tag]:
        rows_of, tags = defaultdict(list), []
        for row, (text, (start, end, lemma, entity)) in enumerate(marked):
            noun = text[start:end]
            readers = self.readers_of(lemma if lemma and self.finder.members(lemma) else noun)
            if entity:
                readers = self._places if entity in PLACE_ENTITIES else []
            for tagger in readers:
                rows_of[tagger].append(row)
            lemma = lemma or next(iter(self.finder.members(noun)), None) or tidy(noun)
            tags.append(Tag(start, end, lemma, None, {r: float(r == OTHER) for r in READINGS}))
        rivals = defaultdict(list)
        for tagger, rows in rows_of.items():
            table = tagger.probabilities([in_context(*marked[row]) for row in rows])
            for row, values in zip(rows, table.tolist(), strict=True):
                chances = dict(zip(tagger.readings, values, strict=True))
                rivals[row].append(Tag(*tags[row][:3], tagger.dot_type, chances))
        for row, own in rivals.items():
            tags[row] = own[0] if len(own) == 1 else _fittest(own)
        return tags


def _fittest(rivals: list[Tag]) -> Tag:
    """The least likely `other`. A type gives way to a sure reading that it merely includes."""
    labels = {
        f"{tag.dot_type.name}.{tag.reading}" for tag in rivals if tag.dot_type and not tag.unsure
    }

    def misfit(tag: Tag) -> tuple[bool, bool, float, str]:
        assert tag.dot_type
        borrowed = tag.reading in map(tag.dot_type.includes.get, labels)
        return tag.reading == OTHER, borrowed, tag.probabilities[OTHER], tag.dot_type.name

    return min(rivals, key=misfit)


def in_context(text: str, span: Span) -> Mention:
    return Mention.between(*Mention(text, span.start, span.end).parts(CONTEXT_CHARACTERS))


def describe(tagger: MemberTagger) -> dict[str, Any]:
    """What every manifest says of a tagger. The dot type's examples may be private."""
    keys = ("name", "literal", "metonymic", "members", "kind", "alternation", "includes")
    dot_type = {key: getattr(tagger.dot_type, key) for key in keys}
    return {"dot_type": dot_type, "languages": tagger.languages}


def described(fields: Mapping[str, Any]) -> DotType:
    return DotType(**{**fields, "members": tuple(fields["members"])})

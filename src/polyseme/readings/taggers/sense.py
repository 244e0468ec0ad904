"""The default tagger: the sense encoder, for any noun or name."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from polyseme.encoders.entries import entry_key
from polyseme.encoders.senses import Heads, SenseEncoder, bundled_encoder
from polyseme.encoders.words import NEITHER
from polyseme.executor import Executor
from polyseme.lexicon.dot_types import OTHER, READINGS, DotType, built_in_names, load_dot_type
from polyseme.lexicon.lemmas import singulars
from polyseme.readings.taggers.interface import Sentence, Span, Tag, Tagger
from polyseme.tables import tidy

log = logging.getLogger(__name__)

# Whoever marks a noun and names its dot type makes that type so many times likelier.
NAMED_TYPE_ODDS = 20
_RUN = 8  # sentences that a thread takes at a time


@dataclass(frozen=True, eq=False)
class SenseTagger(Tagger):
    """With `only` some dot types, a mention of any other is `other`."""

    only: tuple[DotType, ...] = ()
    jobs: int | None = None

    readings = READINGS
    languages = ("en", "de", "es", "fr")
    gives_senses = True

    @property
    def network(self) -> SenseEncoder:
        return bundled_encoder()

    @cached_property
    def dot_types(self) -> tuple[DotType, ...]:  # type: ignore[override]
        return self.only or tuple(map(load_dot_type, built_in_names()))

    def tag(self, sentences: Sequence[Sentence], language: str | None = None) -> list[list[Tag]]:
        def run(first: int) -> list[list[Tag]]:
            return [self._tags(own, language or "en") for own in sentences[first : first + _RUN]]

        # The first run opens the network, before any thread asks for it.
        tags, rest = run(0), range(_RUN, len(sentences), _RUN)
        return [*tags, *chain.from_iterable(Executor(self.jobs).map(run, rest))] if rest else tags

    def with_jobs(self, jobs: int | None) -> Self:
        return replace(self, jobs=jobs)

    def with_encoder(self, encoder: str) -> Self:
        log.info("The default tagger has its own encoder, so %s is not needed.", encoder)
        return self

    def _tags(self, sentence: Sentence, language: str) -> list[Tag]:
        text, spans, _ = sentence
        if spans is not None and not spans:
            return []
        encoded = self.network.sentences.encode(text, spans and [span[:2] for span in spans])
        if spans is None:
            spans = [Span(*found) for found in self.network.find(text, encoded, language == "en")]
        heads = self.network.heads(encoded.means([span[:2] for span in spans]))
        marked = sentence.spans is not None
        return [
            self._tag(text, span, own, language, marked)
            for span, own in zip(spans, heads, strict=True)
        ]

    def _tag(self, text: str, span: Span, heads: Heads, language: str, marked: bool) -> Tag:
        noun, entries, candidates = tidy(text[span.start : span.end]), self.network.entries, None
        if language == "en":
            given = span.lemma and entry_key(span.lemma)
            keys = [given] if given and entries.rows(given) else entries.keys(span.lemma or noun)
            opens = not any(map(str.isalnum, text[max(0, span.start - 4) : span.start]))
            candidates = entries.candidates(noun, keys, opens)
        sense, listed = self.network.sense(heads, candidates)
        lemma = span.lemma or listed or self._lemma(noun, heads.is_name, language)
        return Tag(span.start, span.end, lemma, *self._reading(heads, marked), sense)

    def _lemma(self, noun: str, is_name: bool, language: str) -> str:
        if is_name or (noun.isupper() and len(noun) > 1):
            return noun
        if language != "en":
            from simplemma import lemmatize

            return lemmatize(noun if language == "de" else noun.lower(), language)
        return (self.network.entries.keys(noun)[::-1] or singulars(noun.lower()) or [noun.lower()])[
            0
        ]

    def _reading(self, heads: Heads, marked: bool) -> tuple[DotType | None, dict[str, float]]:
        owners, readings = self._meanings[marked]
        chances = heads.labels
        if marked and self.only:
            chances = chances * np.where(owners < 0, 1, NAMED_TYPE_ODDS)
        totals = np.bincount(readings, chances / chances.sum(), len(READINGS))
        if marked:
            # The word may be no noun at all, as in "[Book] a flight".
            totals *= 1 - heads.roles[NEITHER]
            totals[READINGS.index(OTHER)] += heads.roles[NEITHER]
        best = owners[(chances * (readings == totals.argmax())).argmax()]
        fallback = self.only[0] if marked and len(self.only) == 1 else None
        dot_type = self.dot_types[best] if best >= 0 else fallback
        return dot_type, dict(zip(READINGS, totals.tolist(), strict=True))

    @cached_property
    def _meanings(self) -> dict[bool, NDArray[np.intp]]:
        """The dot type and reading of each of the network's labels, for found and marked nouns.

        Only a marked noun is taken as literal on the strength of another type's label: otherwise
        every book in a text would be a periodical.
        """
        tables = {}
        for marked in (False, True):
            meanings = {
                label: (number, READINGS.index(reading))
                for number, own in enumerate(self.only)
                for label, reading in own.includes.items()
                if marked or reading != READINGS[0]
            }
            for number, own in enumerate(self.dot_types):
                meanings |= {f"{own.name}.{name}": (number, n) for n, name in enumerate(READINGS)}
            other = -1, READINGS.index(OTHER)
            tables[marked] = np.array([meanings.get(own, other) for own in self.network.labels]).T
        return tables

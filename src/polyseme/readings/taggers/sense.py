"""The default tagger: the sense encoder, for any noun or name."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import chain, starmap
from typing import TYPE_CHECKING, Self

from polyseme.encoders.choosing import Choice, SenseChooser
from polyseme.encoders.entries import FOLDER, Candidates, entry_key
from polyseme.encoders.hyphens import whole_words
from polyseme.encoders.lemmatising import english_lemma, foreign_lemma
from polyseme.encoders.linked import LinkedWordnet
from polyseme.encoders.senses import Heads, SenseEncoder, bundled_encoder, bundled_glosses
from polyseme.encoders.sentences import Encoded
from polyseme.encoders.words import NEITHER
from polyseme.errors import StrPath
from polyseme.executor import Executor
from polyseme.lexicon.dot_types import READINGS, DotType, built_in_names, load_dot_type
from polyseme.readings.taggers.interface import (
    PLACE_ENTITIES,
    Sentence,
    Span,
    Tag,
    Tagger,
    digest,
    keeping,
)
from polyseme.readings.taggers.labels import Labels
from polyseme.readings.taggers.members import in_context
from polyseme.storage import MANIFEST
from polyseme.tables import tidy

if TYPE_CHECKING:
    from polyseme.lexicon.inventory import Inventory

log = logging.getLogger(__name__)

_RUN = 8  # sentences that a thread takes at a time
_LONGEST = 4000  # characters; a longer sentence is read in parts, so that memory stays flat
_PART = re.compile(rf"(?s).{{1,{_LONGEST}}}(?:\s|\Z)|.{{{_LONGEST}}}")
_NOUNS_REMEMBERED = 20_000


@dataclass(frozen=True, eq=False)
class SenseTagger(Tagger):
    """The default tagger, with its settings.

    With `only` some dot types, a mention of any other is `other`. `jobs` is the number of cores,
    all by default. `inventory` is a wordnet of the text's language, to take the synsets from.

    >>> [tags] = SenseTagger(jobs=1).tag([Sentence("The cows slept.")])
    >>> [(tag.lemma, tag.sense.supersense) for tag in tags]
    [('cow', 'animal')]
    """

    only: tuple[DotType, ...] = ()
    jobs: int | None = None
    inventory: "Inventory | StrPath | None" = None

    readings = READINGS
    languages = ("en", "de", "es", "fr")
    gives_senses = True

    @property
    def network(self) -> SenseEncoder:
        return bundled_encoder()

    @cached_property
    def dot_types(self) -> tuple[DotType, ...]:  # type: ignore[override]
        return self.only or tuple(map(load_dot_type, built_in_names()))

    @cached_property
    def fingerprint(self) -> str | None:  # type: ignore[override]
        asked = repr([(own.name, own.includes) for own in self.only]).encode()
        return None if self.inventory else digest((FOLDER / MANIFEST).read_bytes() + asked)

    def gloss_of(self, synset: str) -> str | None:
        return (self._wordnet.glosses if self._wordnet else bundled_glosses()).get(synset)

    def tag(self, sentences: Sequence[Sentence], language: str | None = None) -> list[list[Tag]]:
        self.require_language(language, "The text")

        def run(first: int) -> list[list[Tag]]:
            return [self._tags(own, language or "en") for own in sentences[first : first + _RUN]]

        # The first run opens the network, before any thread asks for it.
        tags, rest = run(0), range(_RUN, len(sentences), _RUN)
        spread = map if self.jobs == 1 or len(rest) < 2 else Executor(self.jobs).map
        return [*tags, *chain.from_iterable(spread(run, rest))]

    def with_jobs(self, jobs: int | None) -> Self:
        twin = replace(self, jobs=jobs)
        vars(twin)["_wordnet"] = self._wordnet  # or each batch of an index would read it again
        return twin

    def with_inventory(self, inventory: "Inventory | StrPath") -> Self:
        return replace(self, inventory=inventory)

    def with_encoder(self, encoder: str) -> Self:
        log.info("The default tagger has its own encoder, so %s is not needed.", encoder)
        return self

    def __reduce__(self) -> tuple[type, tuple]:
        """Another process gets the settings, and opens the network itself."""
        return type(self), (self.only, self.jobs, self.inventory)

    def _tags(self, sentence: Sentence, language: str) -> list[Tag]:
        if len(sentence.text) <= _LONGEST:
            return self._read(sentence, language)
        return [
            tag._replace(start=at + tag.start, end=at + tag.end)
            for at, part in _parts(sentence)
            for tag in self._read(part, language)
        ]

    def _read(self, sentence: Sentence, language: str) -> list[Tag]:
        text, spans, _ = sentence
        if spans is not None and not spans:
            return []
        needed = [span[:2] for span in spans] if spans else None
        encoded = self.network.sentences.encode(text, needed)
        return self.tags_of(sentence, encoded, language)

    def tags_of(self, sentence: Sentence, encoded: Encoded, language: str = "en") -> list[Tag]:
        """The tags of a sentence that the network has read already."""
        text, spans, names = sentence
        marked = spans is not None
        if spans is None:
            found = self.network.find(text, encoded, partial(self._is_compound, language))
            spans = keeping(names, starmap(Span, whole_words(text, found, language)))
        if not spans:
            return []
        tags, heads = [], self.network.heads(encoded.means([span[:2] for span in spans]))
        choices = self._choices(text, spans, heads, language)
        for span, roles, (lemma, choice) in zip(spans, heads.roles, choices, strict=True):
            place = span.entity in PLACE_ENTITIES or (marked and text[span.start].isupper())
            if place and self._labels.asks_for_places:
                reading = self._labels.of_place(choice.labels)
            elif marked:
                reading = self._labels.of_marked(choice.labels, roles[NEITHER])
            else:
                reading = self._labels.of_found(choice.labels)
            sense = self._wordnet.renamed(choice.sense) if self._wordnet else choice.sense
            tags.append(Tag(span.start, span.end, lemma, *reading, sense))
        return tags

    def _choices(
        self, text: str, spans: Sequence[Span], heads: Heads, language: str
    ) -> Iterator[tuple[str, Choice]]:
        """Each span's lemma, with its sense and labels."""
        nouns, candidates, english = [], [], language == "en"
        for span, is_name in zip(spans, heads.are_names.tolist(), strict=True):
            noun, is_name = tidy(text[span.start : span.end]) or "-", is_name or bool(span.entity)
            lemma = span.lemma or (None if english else foreign_lemma(noun, is_name, language))
            opens = not any(map(str.isalnum, text[max(0, span.start - 4) : span.start]))
            nouns.append((noun, is_name, lemma))
            candidates.append(self._candidates(noun, lemma, opens, english))
        chosen = self._chooser.choose(heads, candidates)
        for (noun, is_name, lemma), choice in zip(nouns, chosen, strict=True):
            yield lemma or english_lemma(noun, choice.lemma, is_name, self.network.entries), choice

    @cached_property
    def _chooser(self) -> SenseChooser:
        return SenseChooser(self.network, english=not self._wordnet)

    @cached_property
    def _candidates(self) -> Callable[[str, str | None, bool, bool], Candidates]:
        entries = (self._wordnet or self.network).entries

        @lru_cache(_NOUNS_REMEMBERED)
        def candidates(noun: str, lemma: str | None, opens: bool, english: bool) -> Candidates:
            if not english and not self._wordnet:
                keys = []  # French "pain" is no English noun
            elif lemma and entries.rows(entry_key(lemma)):
                keys = [entry_key(lemma)]
            else:
                keys = entries.keys(lemma or noun) if english else [entry_key(noun)]
            return entries.candidates(noun, keys, opens)

        return candidates

    def _is_compound(self, language: str, phrase: str) -> bool:
        if language == "en":
            return self.network.is_compound(phrase)
        if not self._wordnet:
            return False
        forms = phrase, foreign_lemma(phrase, False, language)
        return any(self._wordnet.entries.rows(entry_key(form)) for form in forms)

    @cached_property
    def _wordnet(self) -> LinkedWordnet | None:
        if self.inventory is None:
            return None
        from polyseme.lexicon.inventory import as_inventory

        inventory = as_inventory(self.inventory)
        return None if inventory.is_bundled else LinkedWordnet.of(inventory, self.network)

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.network.labels, self.only)


def _parts(sentence: Sentence) -> Iterator[tuple[int, Sentence]]:
    """Stretches of a very long sentence, each with its start."""

    def moved(span: Span, at: int) -> Span:
        return span._replace(start=span.start - at, end=span.end - at)

    for span in sentence.spans or ():
        text, start, _ = in_context(sentence.text, span)
        yield span.start - start, Sentence(text, [moved(span, span.start - start)])
    names = sorted(sentence.names, key=lambda name: -name.start)
    for part in _PART.finditer(sentence.text) if sentence.spans is None else ():
        own = []
        while names and names[-1].start < part.end():
            if (name := names.pop()).end <= part.end():
                own.append(moved(name, part.start()))
        yield part.start(), Sentence(part[0], names=own)

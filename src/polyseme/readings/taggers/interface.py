"""What every tagger offers: sentences in, labelled spans out."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

from polyseme.errors import PolysemeError, StrPath
from polyseme.lexicon.dot_types import DotType
from polyseme.lexicon.meta_senses import Sense
from polyseme.readings.mentions import Mention

if TYPE_CHECKING:
    from polyseme.lexicon.inventory import Inventory

SURE = 0.6
PLACE_ENTITIES = ("GPE", "LOC")


class Span(NamedTuple):
    """Characters of a sentence, with the lemma and spaCy's entity label where they are known."""

    start: int
    end: int
    lemma: str | None = None
    entity: str | None = None


class Sentence(NamedTuple):
    """Without `spans`, the tagger finds its own mentions, and keeps any known `names` whole."""

    text: str
    spans: Sequence[Span] | None = None
    names: Sequence[Span] = ()


class Tag(NamedTuple):
    """What was made of a span. `probabilities` are by reading; `dot_type` is None if none fits."""

    start: int
    end: int
    lemma: str
    dot_type: DotType | None
    probabilities: dict[str, float]
    sense: Sense | None = None

    @property
    def reading(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def unsure(self) -> bool:
        """Whether even the likeliest reading is in doubt."""
        return max(self.probabilities.values()) < SURE

    @property
    def reading_name(self) -> str:
        return self.dot_type.name_of(self.reading) if self.dot_type else self.reading


class Tagger(ABC):
    """Finds mentions and gives their readings.

    `languages` are codes such as `en`; a tagger that records none takes any text. `readings` are
    the keys of its tags' probabilities. A `fast` one runs no neural network. One that
    `gives_senses` finds every noun and name, and gives each tag a `Sense`. One that has a
    `fingerprint` gives the same tags as any other that has it, so they may be stored.
    """

    dot_types: tuple[DotType, ...]
    readings: tuple[str, ...]
    languages: tuple[str, ...] = ()
    fast = False
    gives_senses = False
    fingerprint: str | None = None

    @abstractmethod
    def tag(self, sentences: Sequence[Sentence], language: str | None = None) -> list[list[Tag]]:
        """Each sentence's tags in order: one for each span, if it has spans."""

    def readers_of(self, noun: str) -> Sequence["Tagger"]:
        """The taggers that each read every mention of this noun, if it is made of several."""
        return [self]

    def gloss_of(self, synset: str) -> str | None:
        """The definition of a synset that it gives."""
        return None

    def knows(self, language: str | None) -> bool:
        return not self.languages or language is None or language in self.languages

    def require_language(self, language: str | None, source: object) -> None:
        """Refuse text in another language. `source` names the text in the message."""
        if not self.knows(language):
            raise PolysemeError(
                f"{source} is in the language {language!r}, and this tagger knows only "
                f"{', '.join(self.languages)}. If that is not its language, name the right one "
                "with --language (in Python, language=). Otherwise `polyseme train` with a "
                "multilingual --encoder makes a tagger for it."
            )

    @property
    def encoder(self) -> str | None:
        """The name or folder of the Hugging Face encoder that it needs, if any."""
        return None

    def with_jobs(self, jobs: int | None) -> Self:
        """The same tagger on so many threads, if it starts any. None is all cores."""
        return self

    def with_inventory(self, inventory: "Inventory | StrPath") -> Self:
        """The same tagger, taking its synsets from another wordnet."""
        raise PolysemeError("--inventory needs the default tagger: this one gives no synsets.")

    def with_encoder(self, encoder: str) -> Self:
        """The same tagger, reading its Hugging Face encoder from another place."""
        raise PolysemeError("--encoder applies only to taggers that use a Hugging Face encoder.")


def digest(description: bytes) -> str:
    """A tagger's `fingerprint`."""
    return hashlib.sha256(description).hexdigest()[:16]


def keeping(names: Sequence[Span], found: Iterable[Span]) -> list[Span]:
    """The names, and what was found outside them, in order."""
    taken = {at for name in names for at in range(name.start, name.end)}
    free = (span for span in found if not taken or taken.isdisjoint(range(span.start, span.end)))
    return sorted([*names, *free], key=lambda span: span.start)


def tag_mentions(
    tagger: Tagger, mentions: Iterable[Mention], language: str | None = None
) -> list[Tag]:
    sentences = [Sentence(text, [Span(start, end)]) for text, start, end in mentions]
    return [tag for (tag,) in tagger.tag(sentences, language)]

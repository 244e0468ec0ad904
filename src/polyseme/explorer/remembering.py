"""The default tagger, for pages that come back to the same sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from polyseme.readings.taggers.interface import Sentence, Tag
from polyseme.readings.taggers.sense import SenseTagger

_MOST_SENTENCES = 5000  # some 50 MB


@dataclass(frozen=True, eq=False)
class RememberingTagger(SenseTagger):
    """The sentences behind a figure were read for the figure, so they need not be again.

    Only marked ones are kept: those are the index's, and the others are visitors' passages.
    """

    known: dict[tuple, list[Tag]] = field(default_factory=dict)

    def tag(self, sentences: Sequence[Sentence], language: str | None = None) -> list[list[Tag]]:
        if any(own.spans is None for own in sentences):
            return super().tag(sentences, language)
        keys = [(language, own.text, *(own.spans or ())) for own in sentences]
        tags = {key: found for key in keys if (found := self.known.get(key))}
        new = {key: own for key, own in zip(keys, sentences, strict=True) if key not in tags}
        tags.update(zip(new, super().tag(list(new.values()), language), strict=True))
        if len(self.known) > _MOST_SENTENCES:
            self.known.clear()
        self.known.update(tags)
        return [tags[key] for key in keys]

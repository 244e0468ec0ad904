"""A sentence with whatever is known of its nouns."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from training.paths import SHARED

UNKNOWN, EITHER = -1, -2  # the roles of what may be no noun, and of a noun or name
_SHINGLE = 9  # words
_HELD_OUT_ONE_IN = (
    dict.fromkeys(["articles", "passages", "passages-again", "tuning", "events"], 1)
    | dict.fromkeys(["unsure", "weak", "misfits", "common"], 40)
    | {"rarer": 2}
)


@dataclass
class Target:
    """A mention. Any of its `synsets` is right, and so is any of its `supersenses`.

    `reading` is a dot type with its grade, or "-" for `other`. Empty fields are unknown.
    """

    start: int
    end: int
    lemma: str = ""
    synsets: tuple[str, ...] = ()
    supersenses: tuple[str, ...] = ()
    reading: str = ""


@dataclass
class Example:
    """`nouns` are all its nouns and names, as (start, end, role).

    Examples of one `document` share their senses. One that has none was written to show a sense,
    so it says nothing of how common that sense is.
    """

    text: str
    targets: list[Target] = field(default_factory=list)
    nouns: list[tuple[int, int, int]] | None = None
    document: str = ""
    language: str = "en"

    def is_held_out(self, kind: str) -> bool:
        """Whether a sentence from this kind of sheet is kept back for calibration and tests."""
        return zlib.crc32(self.text.encode()) % _HELD_OUT_ONE_IN.get(kind, 8) == 0

    def around(self, target: Target, reach: int) -> "Example":
        """The whole words within so many characters of a mention."""
        left = self.text.rfind(" ", 0, max(0, target.start - reach)) + 1
        right = (self.text + " ").find(" ", min(target.end + reach, len(self.text)))
        targets = [
            replace(t, start=t.start - left, end=t.end - left)
            for t in self.targets
            if left <= t.start and t.end <= right
        ]
        nouns = self.nouns and [(start - left, end - left, role) for start, end, role in self.nouns]
        return replace(self, text=self.text[left:right], targets=targets, nouns=nouns)


def outside_gold(examples: Iterable[Example]) -> list[Example]:
    """Those that share no run of nine words with a gold file."""
    return [own for own in examples if _gold_shingles().isdisjoint(_shingles(own.text))]


def _shingles(text: str) -> Iterator[tuple[str, ...]]:
    words = re.findall(r"[a-z]{2,}", text.lower())
    return zip(*(words[first:] for first in range(_SHINGLE)), strict=False)


@cache
def _gold_shingles() -> set[tuple[str, ...]]:
    texts = [file.read_text(errors="replace") for file in SHARED.glob("gold/dot_types/*.csv")]
    texts.append(re.sub("<[^>]*>", " ", (SHARED / "gold/all_words/ALL.data.xml").read_text()))
    for file in SHARED.glob("gold/*/*_t*.json"):
        texts += [" ".join(row["sentence"]) for row in json.loads(file.read_bytes())]
    return {shingle for text in texts for shingle in _shingles(text)}

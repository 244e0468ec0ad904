"""A noun in its text."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from polyseme.errors import PolysemeError

MAX_NOUN_CHARACTERS = 200
_BRACKETS = re.compile(r"\[([^][]+)\]")
_ROUND = str.maketrans("[]", "()")
_WHOLE_NUMBER = re.compile(r"(-?\d{1,12})(?:[.,]0+)?")


class Mention(NamedTuple):
    """`text[start:end]` is the noun. Offsets count characters, and the end is exclusive."""

    text: str
    start: int
    end: int

    @property
    def noun(self) -> str:
        return self.text[self.start : self.end]

    @classmethod
    def between(cls, left: str, noun: str, right: str) -> "Mention":
        return cls(left + noun + right, len(left), len(left) + len(noun))

    @classmethod
    def from_brackets(cls, sentence: str) -> "Mention":
        """The mention in a sentence such as "The [lamb] was tender."."""
        marked = _BRACKETS.findall(sentence)
        if len(marked) != 1:
            raise PolysemeError(
                f"exactly one noun must stand in [square brackets], and {len(marked)} do"
            )
        return cls.between(*_BRACKETS.split(sentence)).checked()

    def bracketed(self, reach: int = 300) -> str:
        """The noun in square brackets, on one line with up to `reach` characters either side."""
        left = self.text[max(0, self.start - reach) : self.start]
        parts = (left, self.noun, self.text[self.end : self.end + reach])
        return " ".join("{}[{}]{}".format(*(part.translate(_ROUND) for part in parts)).split())

    def checked(self) -> "Mention":
        """The mention itself, if its offsets mark a word."""
        if not 0 <= self.start < self.end <= len(self.text):
            raise PolysemeError(
                f"start {self.start} and end {self.end} mark nothing in a text of "
                f"{len(self.text)} characters (offsets count characters from 0; end is exclusive)"
            )
        if self.end - self.start > MAX_NOUN_CHARACTERS:
            raise PolysemeError(f"the mention is longer than {MAX_NOUN_CHARACTERS} characters")
        if self.noun.isspace():
            raise PolysemeError(f"start {self.start} and end {self.end} mark only white space")
        return self


def mention_in(row: Mapping[str, Any]) -> Mention:
    """The mention that a row marks: by `start` and `end`, or by brackets in its `text`."""
    text = row.get("text", row.get("sentence"))
    if not isinstance(text, str):
        raise PolysemeError('a row needs a "text" that is a string')
    # In the rows for running text, which users correct and train on, offsets count in the file.
    from_running_text = "line" in row and f"[{' '.join(str(row.get('noun')).split())}]" in text
    if from_running_text or (row.get("start") in (None, "") and row.get("end") in (None, "")):
        try:
            return Mention.from_brackets(text)
        except PolysemeError as error:
            raise PolysemeError(f'without "start" and "end", {error}') from None
    return _aligned(Mention(text, _offset(row, "start"), _offset(row, "end")).checked())


def _aligned(mention: Mention) -> Mention:
    """Refuse offsets that have slipped. One end may cut a word, as in a German compound."""
    text, start, end = mention
    pairs = (text[start - 1 : start + 1] if start else "", text[end - 1 : end + 1])
    cuts = sum(len(pair) == 2 and all(c.islower() or c.isupper() for c in pair) for pair in pairs)
    if cuts == 2 or (cuts and mention.noun != mention.noun.strip()):
        raise PolysemeError(
            f"start {start} and end {end} mark {mention.noun!r}, which cuts through a word "
            "(offsets count characters from 0, not bytes or UTF-16 units; end is exclusive)"
        )
    start += len(mention.noun) - len(mention.noun.lstrip())
    return Mention(text, start, start + len(mention.noun.strip()))


def _offset(row: Mapping[str, Any], key: str) -> int:
    # Data frames and spreadsheets save 4 as 4.0.
    if number := _WHOLE_NUMBER.fullmatch(str(row.get(key)).strip()):
        return int(number[1])
    raise PolysemeError(f'"{key}" must be a whole number, not {str(row.get(key))[:40]!r}')

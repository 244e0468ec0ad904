"""A noun in its text."""

from typing import NamedTuple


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

"""Meta senses, and the alternations between them, by code and by name."""

import difflib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from polyseme.errors import PolysemeError

# How a noun comes by two meta senses: from related senses, from probable homonyms, from one
# sense that is filed under both, or from an inventory with no synsets to tell by.
LINKS = RELATED, HOMONYM, ONE_SENSE, UNKNOWN = ("related", "homonym", "one sense", "unknown")
METONYMY, METAPHOR = "metonymy", "metaphor"


class Sense(NamedTuple):
    """A mention's sense. `meta_sense` is a code such as `fod`, and `supersense` is as `food`.

    `probability` is that of the meta sense. `unaided_supersense` is the one that is given with the
    wordnet withheld.
    """

    meta_sense: str
    probability: float
    supersense: str
    synset: str | None = None
    gloss: str | None = None
    unaided_supersense: str | None = None


class Alternation(NamedTuple):
    """An unordered pair of meta senses, held as two codes in alphabetical order.

    >>> str(Alternation.of("fod", "anm"))
    'anm-fod'
    """

    first: str
    second: str

    @classmethod
    def of(cls, one: str, other: str) -> "Alternation":
        return cls(*sorted((one, other)))

    def __str__(self) -> str:
        return f"{self.first}-{self.second}"


@dataclass(frozen=True)
class MetaSenses:
    """The meta senses of an inventory. Arrays over meta senses follow the order of `codes`."""

    names: Mapping[str, str]

    @cached_property
    def codes(self) -> Sequence[str]:
        return sorted(self.names)

    @cached_property
    def column(self) -> Mapping[str, int]:
        return {code: number for number, code in enumerate(self.codes)}

    def code(self, typed: str) -> str:
        """The code of a meta sense given by code or by name."""
        if not isinstance(typed, str):
            raise PolysemeError(f"A meta sense is a string such as 'food', not {typed!r:.60}.")
        if found := self._spellings.get(as_code(typed)):
            return found
        close = difflib.get_close_matches(as_code(typed), self._spellings, n=1)
        hint = f" Did you mean {self.names[self._spellings[close[0]]]!r}?" if close else ""
        choices = ", ".join(f"{code} ({self.names[code]})" for code in self.codes)
        raise PolysemeError(f"There is no meta sense {typed!r}.{hint} The choices are: {choices}")

    def alternation(self, typed: str | Alternation) -> Alternation:
        """Read `anm-fod` or `animal-food`, in either order, or a dot type such as `animeat`."""
        is_pair = isinstance(typed, tuple | list) and len(typed) == 2
        text = "-".join(map(self.code, typed)) if is_pair else str(typed)
        if not any(all(map(self._is_sense, pair)) for pair in _halves(text)):
            from polyseme.lexicon.dot_types import alternation_of

            text = alternation_of(text) or text
        splits = _halves(text)
        if not splits:
            raise PolysemeError(f"{text!r} is not an alternation: join two meta senses with '-'")
        # A name may itself be typed with a hyphen, as in social-group-artifact.
        one, other = max(splits, key=lambda pair: sum(map(self._is_sense, pair)))
        alternation = Alternation.of(self.code(one), self.code(other))
        if alternation.first == alternation.second:
            raise PolysemeError(f"{text!r} names one meta sense twice; an alternation joins two")
        return alternation

    def columns(self, alternation: Alternation) -> tuple[int, int]:
        return self.column[alternation.first], self.column[alternation.second]

    def describe(self, alternation: Alternation) -> str:
        return f"{self.names[alternation.first]} / {self.names[alternation.second]}"

    def _is_sense(self, typed: str) -> bool:
        return as_code(typed) in self._spellings

    @cached_property
    def _spellings(self) -> dict[str, str]:
        by_name = {as_code(name): code for code, name in self.names.items()}
        return by_name | {as_code(code): code for code in self.names}


def _halves(text: str) -> list[tuple[str, str]]:
    return [(text[: dash.start()], text[dash.end() :]) for dash in re.finditer("[-–/]", text)]


def as_code(typed: str) -> str:
    """A name as a code: lower case, with no space and no hyphen, which joins alternations."""
    return re.sub(r"[\s\-–/_]+", "_", unicodedata.normalize("NFKC", typed).strip(" .").lower())

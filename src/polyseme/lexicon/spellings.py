"""What a wordnet lists under every form of a noun: *brussels sprout* is food only in the plural."""

import gzip
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from polyseme.corpus.plurals import plurals, singulars
from polyseme.storage import BUNDLED

if TYPE_CHECKING:
    from polyseme.lexicon.inventory import Inventory

BUNDLED_SPELLINGS = BUNDLED / "inventory" / "spellings.txt.gz"
_MARKS = re.compile(r"[\s\-‐_.'’\u0300-\u036f]")
# What British spelling adds or changes: colour, oesophagus, organisation, centre.
_BRITISH = re.compile(
    r"(?<=\w\wo)u(?=r)|[ao](?=e\w\w)|(?<=\w\w[iy])[sz](?=[aei])|(?<=[bt])(re|er)$"
)


def plain_spelling(noun: str) -> str:
    """What is left without case, accents, spaces, hyphens and British or American habits.

    >>> plain_spelling("Colour-organisation") == plain_spelling("color organization")
    True
    """
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", noun.casefold()))
    return _BRITISH.sub(lambda found: "" if found[0] in "uao" else "*", bare)


@dataclass(frozen=True)
class Spellings:
    """`lines` are sorted, and each has a plain spelling, a tab and its meta senses."""

    lines: Sequence[str]

    @classmethod
    def of(cls, entries: Iterable[tuple[str, Iterable[str]]]) -> "Spellings":
        """From nouns with their meta senses."""
        codes: dict[str, set[str]] = defaultdict(set)
        for noun, own in entries:
            codes[plain_spelling(noun)].update(own)
        return cls(sorted(f"{key}\t{' '.join(sorted(own))}" for key, own in codes.items()))

    @classmethod
    def of_inventory(cls, inventory: "Inventory") -> "Spellings":
        return cls.of(inventory.table.drop_nulls("lemma").select("lemma", "types").iter_rows())

    def senses(self, noun: str) -> set[str]:
        """The meta senses that are listed for the noun in any spelling or number."""
        codes = set()
        for form in {noun, *plurals(noun), *singulars(noun)}:
            start = f"{plain_spelling(form)}\t"
            place = bisect_left(self.lines, start)
            if place < len(self.lines) and self.lines[place].startswith(start):
                codes.update(self.lines[place].removeprefix(start).split())
        return codes


@cache
def bundled_spellings() -> Spellings:
    """WordNet 3.0's, which open without Polars."""
    return Spellings(gzip.decompress(BUNDLED_SPELLINGS.read_bytes()).decode().splitlines())

"""How a noun comes by each two of its meta senses."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from polyseme.lexicon.meta_senses import HOMONYM, METONYMY, ONE_SENSE, RELATED, UNKNOWN, Alternation
from polyseme.lexicon.ties import KINDS, ListedSense, Pair, Tie, find_tie

if TYPE_CHECKING:
    from polyseme.lexicon.inventory import Inventory

_MAX_SENSES = 100
_PLANT, _PRODUCE = "plt", {"fod", "nat", "sub"}


class Link(NamedTuple):
    """`link` is one of `LINKS`. A related pair has a `relation`, and often a `base` meta sense.

    `glosses` are of the two senses that come closest.
    """

    link: str
    relation: str | None = None
    base: str | None = None
    glosses: tuple[str | None, str | None] = (None, None)


def senses_of(inventory: "Inventory", nouns: Sequence[str]) -> list[list[ListedSense]]:
    senses: list[list[ListedSense]] = [[] for _ in nouns]
    for row, *facts in inventory.entries(nouns).select("row", *ListedSense._fields).iter_rows():
        if len(senses[row]) < _MAX_SENSES:
            senses[row].append(ListedSense(*facts))
    return senses


def find_links(
    noun: str, senses: Sequence[ListedSense], only: Alternation | None = None
) -> dict[Alternation, Link]:
    """For each pair of the noun's meta senses, the closest tie between senses that have them."""

    @cache
    def tie(one: int, other: int) -> Tie:
        return find_tie(Pair(noun, senses[one], senses[other], len(senses)))

    def link(pair: Alternation) -> Link:
        ones, others = having[pair.first], having[pair.second]
        apart = [(a, b) for a in sorted(ones - others) for b in sorted(others - ones)]
        if not apart:
            return Link(ONE_SENSE)
        if not (glossed := [(a, b) for a, b in apart if senses[a].gloss and senses[b].gloss]):
            return Link(UNKNOWN)
        one, other = min(glossed, key=lambda both: _distance(tie(*both)))
        (kind, base, _), glosses = tie(one, other), (senses[one].gloss, senses[other].gloss)
        if kind == HOMONYM:
            return Link(HOMONYM, glosses=glosses)
        # A plant is the base of what it yields, though "lettuce" first brings the food to mind.
        if kind == METONYMY and _PLANT in pair and _PRODUCE.intersection(pair):
            return Link(RELATED, kind, _PLANT, glosses)
        return Link(RELATED, kind, None if base is None else pair[base], glosses)

    having: dict[str, set[int]] = {}
    for number, sense in enumerate(senses):
        for code in sense.types:
            having.setdefault(code, set()).add(number)
    pairs = map(Alternation._make, combinations(sorted(having), 2))
    return {pair: link(pair) for pair in pairs if only in (None, pair)}


def _distance(tie: Tie) -> tuple[bool, int, int]:
    return tie.kind == HOMONYM, tie.steps, KINDS.index(tie.kind)

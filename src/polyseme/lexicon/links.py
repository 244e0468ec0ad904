"""Whether the senses that give a noun two meta senses are related, or a chance homonymy."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

import polars as pl

from polyseme.lexicon.inventory import Inventory
from polyseme.lexicon.senses import HOMONYM, ONE_SENSE, RELATED, UNKNOWN

# Two long words or phrases hardly ever coincide by chance.
_LONGEST_HOMONYM = 8
_STEM = 5
_RARE_STEM_SHARE = 0.004
# Other nouns with senses under the same two hypernyms, or under the same two a level higher.
_PARALLELS = (1, 3)
# Under hypernyms as busy as *person* and *device*, a few parallels are chance too.
_PARALLEL_SHARE = 0.015
_FEW_SENSES = 4
_MAX_SENSES = 100


class Sense(NamedTuple):
    synset: str | None
    types: Sequence[str]
    hypernyms: Sequence[str]
    lexfile: str | None
    gloss: str | None


def senses_of(inventory: Inventory, nouns: Sequence[str]) -> list[list[Sense]]:
    senses: list[list[Sense]] = [[] for _ in nouns]
    for row, *facts in inventory.entries(nouns).select("row", *Sense._fields).iter_rows():
        if len(senses[row]) < _MAX_SENSES:
            senses[row].append(Sense(*facts))
    return senses


class Linker:
    """Two senses count as related if their wording overlaps or other nouns repeat the pair."""

    def __init__(self, inventory: Inventory) -> None:
        synsets = inventory.table.drop_nulls("synset").unique("synset")
        self._hypernyms = dict(synsets.select("synset", "hypernyms").iter_rows())
        self._glossed = {
            synset: _stems(gloss) for synset, gloss in synsets.select("synset", "gloss").iter_rows()
        }
        members = (
            inventory.table.drop_nulls("synset")
            .group_by("synset")
            .agg(pl.col("lemma").str.join(" "))
        )
        named = {synset: _stems(lemmas) for synset, lemmas in members.iter_rows()}
        self._stems = {
            synset: stems.union(
                named[synset], *(named.get(parent, ()) for parent in self._hypernyms[synset])
            )
            for synset, stems in self._glossed.items()
        }
        counts = Counter(stem for stems in self._glossed.values() for stem in stems)
        limit = max(_RARE_STEM_SHARE * len(synsets), 2)
        self._common = {stem for stem, count in counts.items() if count > limit}
        self._parallels: dict[tuple[int, str, str], set[tuple[str, str]]] = defaultdict(set)
        lemmas = (
            inventory.table.drop_nulls(["lemma", "synset"])
            .group_by("lemma")
            .agg("synset")["synset"]
        )
        for own in lemmas.filter(lemmas.list.len() > 1).to_list():
            for pair in combinations(sorted(own)[:_MAX_SENSES], 2):
                for pattern in self._patterns(*pair):
                    self._parallels[pattern].add(pair)
        self._pairs_under: Counter[tuple[int, str]] = Counter()
        for (level, *hypernyms), pairs in self._parallels.items():
            self._pairs_under.update({(level, hypernym): len(pairs) for hypernym in hypernyms})

    def links(self, noun: str, senses: Sequence[Sense]) -> Mapping[tuple[str, str], str]:
        """For each pair of the noun's meta senses, the closest tie between senses with them."""
        codes = sorted({code for sense in senses for code in sense.types})
        family = self._families(noun, senses) if len(codes) > 1 else {}
        return {pair: _link(senses, family, *pair) for pair in combinations(codes, 2)}

    def _families(self, noun: str, senses: Sequence[Sense]) -> dict[str, str]:
        """Each synset's family: those that a chain of related senses joins to it."""
        family = {sense.synset: sense.synset for sense in senses if sense.synset}
        for one, other in combinations(family, 2):
            old, new = family[one], family[other]
            if old != new and (
                len(noun) > _LONGEST_HOMONYM
                or self._related(noun, one, other, len(family) <= _FEW_SENSES)
            ):
                family = {synset: new if own == old else own for synset, own in family.items()}
        return family

    def _related(self, noun: str, one: str, other: str, few_senses: bool) -> bool:
        mine, theirs = self._stems[one], self._stems[other]
        if (mine & theirs) - self._common - _stems(noun):
            return True
        # A gloss that uses the noun itself points at another sense, but says not at which.
        if few_senses and _stems(noun) & (self._glossed[one] | self._glossed[other]):
            return True
        for level, first, second in self._patterns(one, other):
            pairs = self._parallels.get((level, first, second), ())
            parallels = sum(one not in pair and other not in pair for pair in pairs)
            busy = (self._pairs_under[level, first] * self._pairs_under[level, second]) ** 0.5
            if parallels >= max(_PARALLELS[level], _PARALLEL_SHARE * busy):
                return True
        return False

    def _patterns(self, one: str, other: str) -> Iterator[tuple[int, str, str]]:
        mine, theirs = [one], [other]
        for level in range(len(_PARALLELS)):
            mine, theirs = (
                [parent for synset in synsets for parent in self._hypernyms.get(synset, ())]
                for synsets in (mine, theirs)
            )
            yield from ((level, min(pair), max(pair)) for pair in product(mine, theirs))


def _link(senses: Sequence[Sense], family: Mapping[str, str], first: str, second: str) -> str:
    ones = [s.synset for s in senses if first in s.types and second not in s.types]
    others = [s.synset for s in senses if second in s.types and first not in s.types]
    if not ones or not others:
        return ONE_SENSE
    if not family:
        return UNKNOWN
    mine, theirs = ({family[synset] for synset in own if synset} for own in (ones, others))
    return RELATED if mine & theirs else HOMONYM


def _stems(text: str | None) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in re.findall(r"\w{3,}", (text or "").lower())}

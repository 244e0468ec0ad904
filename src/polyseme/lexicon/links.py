"""Whether the senses that give a noun two meta senses are related, or a chance homonymy."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import polars as pl

from polyseme.lexicon.inventory import Inventory
from polyseme.lexicon.meta_senses import HOMONYM, ONE_SENSE, RELATED, UNKNOWN

# Two long words or phrases hardly ever coincide by chance.
_LONGEST_HOMONYM = 8
_WORD, _STEM = r"\w{3,}", 5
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
        synsets = (
            inventory.table.drop_nulls("synset")
            .group_by("synset")
            .agg(pl.col("hypernyms", "gloss").first(), pl.col("lemma").str.join(" "))
        )
        self._facts = {synset: facts for synset, *facts in synsets.iter_rows()}
        self._common = _common_stems(synsets["gloss"])
        self._wording = cache(self._find_wording)
        self._ancestors = cache(self._find_ancestors)
        self._parallels: dict[tuple[int, str, str], list[tuple[str, str]]] = defaultdict(list)
        for pair in _synset_pairs(inventory):
            for pattern in self._patterns(*pair):
                self._parallels[pattern].append(pair)
        self._pairs_under: Counter[tuple[int, str]] = Counter()
        for (level, first, second), pairs in self._parallels.items():
            self._pairs_under[level, first] += len(pairs)
            self._pairs_under[level, second] += len(pairs) * (first != second)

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
        (my_gloss, mine), (their_gloss, theirs) = self._wording(one), self._wording(other)
        if (mine & theirs) - self._common - _stems(noun):
            return True
        # A gloss that uses the noun itself points at another sense, but says not at which.
        if few_senses and _stems(noun) & (my_gloss | their_gloss):
            return True
        for level, first, second in self._patterns(one, other):
            pairs = self._parallels.get((level, first, second), ())
            parallels = sum(one not in pair and other not in pair for pair in pairs)
            busy = (self._pairs_under[level, first] * self._pairs_under[level, second]) ** 0.5
            if parallels >= max(_PARALLELS[level], _PARALLEL_SHARE * busy):
                return True
        return False

    def _patterns(self, one: str, other: str) -> set[tuple[int, str, str]]:
        levels = zip(self._ancestors(one), self._ancestors(other), strict=True)
        return {
            (level, first, second) if first < second else (level, second, first)
            for level, (mine, theirs) in enumerate(levels)
            for first in mine
            for second in theirs
        }

    def _find_ancestors(self, synset: str) -> tuple[list[str], list[str]]:
        parents = self._facts[synset][0]
        return parents, [above for p in parents if p in self._facts for above in self._facts[p][0]]

    def _find_wording(self, synset: str) -> tuple[set[str], set[str]]:
        """The stems of the gloss, and those together with the synonyms' and the hypernyms'."""
        parents, gloss, lemmas = self._facts[synset]
        names = [lemmas, *(self._facts[parent][2] for parent in parents if parent in self._facts)]
        return _stems(gloss), _stems(" ".join([gloss or "", *names]))


def _common_stems(glosses: pl.Series) -> set[str]:
    words = glosses.str.to_lowercase().str.extract_all(_WORD)
    stems = words.list.eval(pl.element().str.strip_suffix("s").str.head(_STEM)).list.unique()
    counts = stems.explode().drop_nulls().value_counts()
    return set(counts.filter(pl.col("count") > max(_RARE_STEM_SHARE * len(glosses), 2))["gloss"])


def _synset_pairs(inventory: Inventory) -> set[tuple[str, str]]:
    """Every two synsets that share a lemma."""
    senses = inventory.table.drop_nulls(["lemma", "synset"]).group_by("lemma").agg("synset")
    several = (
        senses["synset"].filter(senses["synset"].list.len() > 1).list.sort().list.head(_MAX_SENSES)
    )
    return {pair for own in several.to_list() for pair in combinations(own, 2)}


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
    return {word.removesuffix("s")[:_STEM] for word in re.findall(_WORD, (text or "").lower())}

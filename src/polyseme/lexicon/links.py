"""Whether the senses that give a noun two meta senses are related, or a chance homonymy."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from polyseme.lexicon.inventory import Inventory
from polyseme.lexicon.senses import HOMONYM, ONE_SENSE, RELATED, UNKNOWN

# Two long words or phrases hardly ever coincide by chance.
_LONGEST_HOMONYM = 8
_STEM = 5
_RARE_STEM_SHARE = 0.004
# Other nouns with senses under the same two hypernyms, or under the same two a level higher.
_PARALLELS = (1, 3)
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
    """Two senses count as related if their glosses overlap or other nouns repeat the pair."""

    def __init__(self, inventory: Inventory) -> None:
        synsets = inventory.table.drop_nulls("synset").unique("synset")
        self._hypernyms = dict(synsets.select("synset", "hypernyms").iter_rows())
        self._stems = {
            synset: _stems(gloss) for synset, gloss in synsets.select("synset", "gloss").iter_rows()
        }
        counts = Counter(stem for stems in self._stems.values() for stem in stems)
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

    def links(self, noun: str, senses: Sequence[Sense]) -> Mapping[tuple[str, str], str]:
        """For each pair of the noun's meta senses, the closest tie between senses with them."""
        codes = sorted({code for sense in senses for code in sense.types})
        return {pair: self._link(noun, senses, *pair) for pair in combinations(codes, 2)}

    def _link(self, noun: str, senses: Sequence[Sense], first: str, second: str) -> str:
        ones = [s.synset for s in senses if first in s.types and second not in s.types]
        others = [s.synset for s in senses if second in s.types and first not in s.types]
        if not ones or not others:
            return ONE_SENSE
        pairs = [(one, other) for one, other in product(ones, others) if one and other]
        if not pairs:
            return UNKNOWN
        related = len(noun) > _LONGEST_HOMONYM or any(self._related(noun, *pair) for pair in pairs)
        return RELATED if related else HOMONYM

    def _related(self, noun: str, one: str, other: str) -> bool:
        mine, theirs = self._stems[one], self._stems[other]
        if (mine & theirs) - self._common or _stems(noun) & (mine | theirs):
            return True
        return any(
            len({pair for pair in self._parallels.get(pattern, ()) if not {one, other} & set(pair)})
            >= _PARALLELS[pattern[0]]
            for pattern in self._patterns(one, other)
        )

    def _patterns(self, one: str, other: str) -> Iterator[tuple[int, str, str]]:
        mine, theirs = [one], [other]
        for level in range(len(_PARALLELS)):
            mine, theirs = (
                [parent for synset in synsets for parent in self._hypernyms.get(synset, ())]
                for synsets in (mine, theirs)
            )
            yield from ((level, min(pair), max(pair)) for pair in product(mine, theirs))


def _stems(text: str | None) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in re.findall(r"\w{3,}", (text or "").lower())}

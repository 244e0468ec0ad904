"""Finds the regular senses that an inventory lacks."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import polars as pl
from numpy.typing import NDArray

from polyseme.alternations.audit.candidates import ASSOCIATION, FILED_NEARBY, MISSING, Gap
from polyseme.alternations.profile import LIKELY
from polyseme.alternations.regularity import expected_pairs, lookalikes, regularity_of
from polyseme.alternations.scorers.learned import probability
from polyseme.lexicon.inventory import Inventory
from polyseme.lexicon.meta_senses import HOMONYM, LINKS, ONE_SENSE
from polyseme.lexicon.ties import ListedSense
from polyseme.space.occurrences import Integers
from polyseme.space.weighting import Floats

_MIN_SCORE = 0.1
# Fewer of the noun's own contexts than this, and it only keeps company with the sense.
_MIN_CONTEXTS, _MIN_SHARE = 3, 0.05
_MIN_SIBLINGS, _SIBLINGS_SHOWN, _SMOOTHING = 2, 6, 10
# A pattern's rate over a whole meta sense says less about a noun than its siblings do.
_OVERALL_DISCOUNT = 10
_VERY_REGULAR = 4


@dataclass(frozen=True)
class Audit:
    """Arrays of shape (nouns, meta senses) are `known`, `logits` and `speaking`."""

    inventory: Inventory
    senses: Sequence[Sequence[ListedSense]]
    known: NDArray[np.bool_]
    logits: Floats
    speaking: Integers  # how many of the noun's contexts speak for the sense
    links: NDArray[np.int32]

    def gaps(self, common: NDArray[np.bool_]) -> list[Gap]:
        """Those of the common nouns, best first."""
        codes, lacking = self.inventory.senses.codes, (self._predicted >= LIKELY) & ~self.known
        found = []
        for row, target in np.argwhere(lacking & common[:, None]).tolist():
            for source in np.flatnonzero(self.known[row]).tolist():
                share, siblings = self._sibling_share(row, source, target)
                if (score := self._score(row, source, target, share)) >= _MIN_SCORE:
                    judged = round(score, 4), self._verdict(row, target), siblings
                    found.append(Gap(row, codes[source], codes[target], *judged))
        return sorted(found, key=lambda gap: -gap.score)

    def _score(self, row: int, source: int, target: int, sibling_share: float) -> float:
        """A geometric mean of what a regular gap needs, in which no factor makes up for another."""
        listed, unlisted = self._predicted[row, [source, target]].tolist()
        where_listed, elsewhere = (rates[source, target] for rates in self._typical)
        factors = (
            unlisted * min(unlisted / where_listed, 1),
            max(listed, LIKELY),
            sibling_share,
            min(self._regularities[source, target] / _VERY_REGULAR, 1),
            ((self.speaking[row, target] + 1) / (self.speaking[row].sum() + _SMOOTHING)) ** 0.5,
            # How well the corpus tells this pair of senses apart at all.
            max(1 - elsewhere / where_listed, 0) ** 3,
            # The more senses a noun has, the likelier one of them already covers the use.
            len(self.senses[row]) ** -0.75,
        )
        return float(math.prod(factors) ** (1 / len(factors)))

    def _verdict(self, row: int, target: int) -> str:
        code, senses = self.inventory.senses.codes[target], self.senses[row]
        if (
            self._lookalikes[self.known[row], target].any()
            or any(self._usual_type.get(sense.lexfile) == code for sense in senses)
            or any(sorted((own, code)) in self._neighbours for s in senses for own in s.types)
        ):
            return FILED_NEARBY
        needed = max(_MIN_CONTEXTS, _MIN_SHARE * self.speaking[row].sum())
        return MISSING if self.speaking[row, target] >= needed else ASSOCIATION

    def _sibling_share(self, row: int, source: int, target: int) -> tuple[float, list[int]]:
        """The largest share of siblings that extend to one kind of `target`, and who they are."""
        overall = self._pair_counts[source, target] / (self._sense_sizes[source] + _SMOOTHING)
        best: tuple[float, list[int]] = (0.0, [])
        for family in self._families_of(row, source):
            for parallels in self._extending.get((family, target), {}).values():
                if len(parallels) >= _MIN_SIBLINGS:
                    share = (len(parallels) - 1) / (self._family_sizes[family] + _SMOOTHING)
                    best = max(best, (share, sorted(set(parallels.values()))[:_SIBLINGS_SHOWN]))
        return min(best[0] + overall / _OVERALL_DISCOUNT, 1), best[1]

    def _families_of(self, row: int, column: int) -> set[str]:
        code = self.inventory.senses.codes[column]
        return {above for own in self.senses[row] if code in own.types for above in own.hypernyms}

    @cached_property
    def _extensions(self) -> set[tuple[int, int, int]]:
        unrelated = (LINKS.index(HOMONYM), LINKS.index(ONE_SENSE))
        related = self.links[~np.isin(self.links[:, 3], unrelated), :3]
        return {*map(tuple, related.tolist()), *map(tuple, related[:, [0, 2, 1]].tolist())}

    @cached_property
    def _extending(self) -> Mapping[tuple[str, int], Mapping[str, dict[str | None, int]]]:
        """By hypernym and target, then by the target's hypernym: a noun for each source synset."""
        codes = self.inventory.senses.codes
        nouns: dict[tuple[str, int], dict[str, dict[str | None, int]]] = defaultdict(
            lambda: defaultdict(dict)
        )
        for row, source, target in sorted(self._extensions):
            for sense in self.senses[row]:
                families = sense.hypernyms if codes[source] in sense.types else ()
                for family, kind in product(families, self._families_of(row, target)):
                    nouns[family, target][kind].setdefault(sense.synset, row)
        return nouns

    @cached_property
    def _pair_counts(self) -> Floats:
        counts = np.zeros((self.known.shape[1],) * 2)
        for _, source, target in self._extensions:
            counts[source, target] += 1
        return counts

    @cached_property
    def _regularities(self) -> Floats:
        expected = expected_pairs(self._sense_sizes, len(self._extensions) // 2)
        return regularity_of(self._pair_counts, expected)

    @cached_property
    def _sense_sizes(self) -> Integers:
        return self.known.sum(axis=0)

    @cached_property
    def _family_sizes(self) -> Counter[str]:
        synsets = {sense.synset: sense.hypernyms for own in self.senses for sense in own}
        return Counter(parent for parents in synsets.values() for parent in parents)

    @cached_property
    def _predicted(self) -> Floats:
        return probability(self.logits)

    @cached_property
    def _typical(self) -> tuple[Floats, Floats]:
        """Among nouns with a sense, another's mean probability where it is listed and where not."""
        both = self.known.T.astype(float) @ self.known
        where_listed = self.known.T @ (self._predicted * self.known)
        elsewhere = self.known.T @ self._predicted - where_listed
        return (where_listed + 1) / (both + 1), elsewhere / (self._sense_sizes[:, None] - both + 1)

    @cached_property
    def _lookalikes(self) -> NDArray[np.bool_]:
        return lookalikes(self.known, self._predicted)

    @cached_property
    def _usual_type(self) -> Mapping[str | None, str]:
        """The meta sense of most synsets in each lexicographer file: a second opinion."""
        filed = self.inventory.table.drop_nulls("lexfile").explode("types")
        counts = filed.group_by("lexfile", "types").len()
        usual = counts.filter(2 * pl.col("len") > pl.col("len").sum().over("lexfile"))
        return dict(usual.select("lexfile", "types").iter_rows())

    @cached_property
    def _neighbours(self) -> list[list[str]]:
        return self.inventory.neighbours()

"""Finds senses that an inventory lacks, by learning what its listed regular senses look like."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from polyseme.alternations.calibration import fit_logistic
from polyseme.alternations.gaps import ASSOCIATION, FILED_NEARBY, MISSING
from polyseme.alternations.learned import probability
from polyseme.alternations.profile import LIKELY
from polyseme.lexicon.inventory import Inventory
from polyseme.lexicon.links import Sense
from polyseme.lexicon.senses import HOMONYM, LINKS, ONE_SENSE
from polyseme.space.occurrences import Integers
from polyseme.space.weighting import Floats

_MIN_SCORE = 0.05
_MIN_CONTEXTS, _MIN_SELECTED = 3, 0.02
_SIBLINGS_SHOWN = 6


@dataclass(frozen=True)
class Audit:
    """Arrays of shape (nouns, meta senses) are `known`, `logits`, `selected` and `contexts`."""

    inventory: Inventory
    nouns: Sequence[str]
    senses: Sequence[Sequence[Sense]]
    frequency: Integers
    known: NDArray[np.bool_]
    logits: Floats
    selected: Floats
    contexts: Integers  # how many are kept as evidence
    links: NDArray[np.int32]

    def gaps(self) -> list[list[object]]:
        """[noun, sense it has, sense it lacks, score, verdict, siblings], by falling score."""
        likely = probability(self.logits) >= LIKELY
        cases = [
            (row, source, target)
            for row, source in np.argwhere(self.known).tolist()
            if self.nouns[row].islower()
            for target in np.flatnonzero(likely[row]).tolist()
            if target != source
        ]
        if not cases:
            return []
        siblings = [self._siblings(*case) for case in cases]
        scores = self._scores(cases, np.array([share for share, _ in siblings]))
        codes = self.inventory.senses.codes
        found: list[list[object]] = []
        for number in np.argsort(-scores, kind="stable").tolist():
            row, source, target = cases[number]
            if not self.known[row, target] and scores[number] >= _MIN_SCORE:
                score, verdict = round(float(scores[number]), 4), self._verdict(row, target)
                found.append(
                    [row, codes[source], codes[target], score, verdict, siblings[number][1]]
                )
        return found

    def _scores(self, cases: Sequence[tuple[int, int, int]], sibling_share: Floats) -> Floats:
        """How likely a noun like this one is to list `target` as an extension of `source`."""
        row, source, target = np.array(cases).T
        extending = np.zeros((self.known.shape[1],) * 2)
        np.add.at(extending, tuple(np.array(list(self._extensions), int).reshape(-1, 3).T[1:]), 1)
        terms = np.array(
            [
                np.ones(len(cases)),
                self.logits[row, target],
                self.logits[row, source],
                np.sqrt(self.selected[row, target]),
                np.sqrt(sibling_share),
                np.log((extending[source, target] + 0.5) / (self.known.sum(axis=0)[source] + 5)),
                np.log(self.frequency[row]),
            ]
        )
        terms[1:] -= terms[1:].mean(axis=1, keepdims=True)
        labels = np.array([case in self._extensions for case in cases])
        weights = fit_logistic(terms[None], labels[None], np.eye(len(terms))[1], 1)
        return probability(weights[0] @ terms)

    def _verdict(self, row: int, target: int) -> str:
        code = self.inventory.senses.codes[target]
        if any(
            self._usual_type.get(sense.lexfile) == code
            or any(frozenset((own, code)) in self._neighbours for own in sense.types)
            for sense in self.senses[row]
        ):
            return FILED_NEARBY
        if self.contexts[row, target] < _MIN_CONTEXTS or self.selected[row, target] < _MIN_SELECTED:
            return ASSOCIATION
        return MISSING

    def _siblings(self, row: int, source: int, target: int) -> tuple[float, list[int]]:
        """The family in which most nouns extend to `target`: their share, and the most frequent."""
        best: tuple[float, list[int]] = (0.0, [])
        for family in self._families_of(row, source):
            extending = [
                other for other in self._extending.get((family, target), ()) if other != row
            ]
            best = max(
                best,
                (len(extending) / (self._family_sizes[family] + 2), extending[:_SIBLINGS_SHOWN]),
            )
        return best

    def _families_of(self, row: int, column: int) -> set[str]:
        code = self.inventory.senses.codes[column]
        return {
            parent
            for sense in self.senses[row]
            if code in sense.types
            for parent in sense.hypernyms
        }

    @cached_property
    def _extensions(self) -> set[tuple[int, int, int]]:
        unrelated = (LINKS.index(HOMONYM), LINKS.index(ONE_SENSE))
        related = self.links[~np.isin(self.links[:, 3], unrelated), :3]
        return {*map(tuple, related.tolist()), *map(tuple, related[:, [0, 2, 1]].tolist())}

    @cached_property
    def _extending(self) -> Mapping[tuple[str, int], list[int]]:
        nouns = defaultdict(list)
        for row, source, target in sorted(self._extensions):
            for family in self._families_of(row, source):
                if row not in nouns[family, target][-1:]:
                    nouns[family, target].append(row)
        return nouns

    @cached_property
    def _family_sizes(self) -> Counter[str]:
        return Counter(
            parent for own in self.senses for parent in {p for s in own for p in s.hypernyms}
        )

    @cached_property
    def _usual_type(self) -> Mapping[str | None, str]:
        """The meta sense of most synsets in each lexicographer file: a second opinion."""
        filed = self.inventory.table.drop_nulls("lexfile").explode("types")
        counts = Counter(filed.select("lexfile", "types").iter_rows())
        sizes = Counter(filed["lexfile"])
        return {lexfile: code for (lexfile, code), n in counts.items() if 2 * n > sizes[lexfile]}

    @cached_property
    def _neighbours(self) -> set[frozenset[str]]:
        """Meta senses of which one lies directly under the other, as act does under event."""
        synsets = self.inventory.table.drop_nulls("synset").unique("synset")
        types = dict(synsets.select("synset", "types").iter_rows())
        return {
            frozenset((code, above))
            for codes, parents in synsets.select("types", "hypernyms").iter_rows()
            for parent in parents
            for above in types.get(parent, ())
            if above not in codes
            for code in codes
        }

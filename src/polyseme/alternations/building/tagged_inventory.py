"""CoreLex's meta senses with no wordnet: a noun has those that its mentions are tagged with."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.stats import betabinom

from polyseme.alternations.building.sampling import GrowingSample
from polyseme.alternations.measuring.shares import FEWEST, tagged_line
from polyseme.corpus.index import Index
from polyseme.executor import Executor
from polyseme.lexicon.anchors import corelex_senses
from polyseme.lexicon.dot_types import LITERAL, METONYMIC, load_dot_type
from polyseme.lexicon.inventory import Inventory, inventory_of_pairs
from polyseme.space.occurrences import Integers
from polyseme.space.weighting import Floats


class _Look(NamedTuple):
    nouns: int
    mentions: int


# The most frequent nouns get a glance, and the likeliest to have two senses a closer look.
# Both grow with the root of the corpus's size beyond so many sentences.
_GLANCE, _CLOSER = _Look(4500, 3), _Look(350, 12)
_SMALL_CORPUS, _MOST_EFFORT = 125_000, 2.5
_LISTED_MENTIONS, _LISTED_SHARE, _MEMBER_SHARE = 2, 0.15, 1 / 3
# Beta distributions of the share that is tagged with a sense, if a noun has it and if not. The
# second has a long tail, since a tagger that mistakes a noun once tends to do so again.
_IF_PRESENT, _IF_ABSENT = (1, 1.5), (0.1, 4)
# A dot type counts if so many of its mentions have one of its two meta senses, which rules out
# "a translation" as an artifact. It counts fully if its rarer reading has this share.
_FITTING, _LIVE = 2 / 3, 0.1


class _Class(NamedTuple):
    """A dot type's two meta senses, each noun's mentions of it, and who has both readings."""

    columns: tuple[int, int]
    weight: float
    mentions: Integers
    alternates: NDArray[np.bool_]


@dataclass(frozen=True)
class TaggedNouns:
    """`rows` are mentions, each with its `noun` by number, `sense`, `dot_type` and `reading`."""

    nouns: Sequence[str]
    rows: pl.DataFrame

    @cached_property
    def counts(self) -> Integers:
        """Shape (nouns, meta senses), as are `known` and `odds`."""
        by_sense = (self.rows.filter(sense=code) for code in corelex_senses().codes)
        return np.column_stack(list(map(self._by_noun, by_sense)))

    @property
    def known(self) -> NDArray[np.bool_]:
        """A member of a dot type that is seen in both readings has both its meta senses."""
        sizes = self._by_noun(self.rows)
        known = self.counts >= np.maximum(_LISTED_MENTIONS, _LISTED_SHARE * sizes)[:, None]
        for own in self._classes():
            members = own.alternates & (own.mentions >= _MEMBER_SHARE * sizes)
            known[:, own.columns] |= members[:, None]
        return known

    @property
    def odds(self) -> Floats:
        """The log likelihood ratio of a noun's tags, if it has a meta sense against if not."""
        return _log_ratio(self.counts, self._by_noun(self.rows)[:, None])

    @property
    def member_odds(self) -> dict[tuple[int, int], Floats]:
        """The same for being in a dot type, by its alternation's columns.

        It speaks for that pair alone: two beers are quantities, but beer is no container.
        """
        sizes = self._by_noun(self.rows)
        found: dict[tuple[int, int], Floats] = {}
        for own in self._classes():
            odds = own.weight * _log_ratio(own.mentions, sizes)
            found[own.columns] = np.maximum(found.get(own.columns, 0), odds)
        return dict(sorted(found.items()))

    def arrays(self) -> dict[str, np.ndarray]:
        members = self.member_odds
        return {
            "tag_odds": self.odds.astype(np.float16),
            "member_pairs": np.array(list(members), np.int32).reshape(-1, 2),
            "member_odds": np.array(list(members.values()), np.float16),
        }

    def inventory(self) -> Inventory:
        senses = corelex_senses()
        pairs = [(self.nouns[row], senses.codes[column]) for row, column in np.argwhere(self.known)]
        return inventory_of_pairs("tagged mentions", pairs, senses.names)

    def shares(self, frequency: Integers) -> list[str]:
        """The lines of the part `tagged`."""
        codes = corelex_senses().codes
        return sorted(
            tagged_line(
                self.nouns[row],
                int(frequency[row]),
                Counter({(code, None): n for code, n in zip(codes, own, strict=True) if n}),
            )
            for row, own in enumerate(self.counts.tolist())
            if sum(own) >= FEWEST
        )

    def _classes(self) -> Iterator[_Class]:
        senses = corelex_senses()
        for (name,), own in self.rows.drop_nulls("dot_type").group_by("dot_type"):
            pair = senses.alternation(str(load_dot_type(name).alternation))
            if own["sense"].is_in(pair).sum() >= _FITTING * len(own):
                first, second = (self._by_noun(own.filter(reading=r)) for r in (LITERAL, METONYMIC))
                weight = min(min(first.sum(), second.sum()) / len(own) / _LIVE, 1)
                both = (first > 0) & (second > 0)
                yield _Class(senses.columns(pair), weight, self._by_noun(own), both)

    def _by_noun(self, rows: pl.DataFrame) -> Integers:
        return np.bincount(rows["noun"], minlength=len(self.nouns))


def tag_nouns(index: Index, nouns: Sequence[str], seed: int, executor: Executor) -> TaggedNouns:
    """`nouns` are in order of frequency."""
    effort = float(np.clip((index.sentences / _SMALL_CORPUS) ** 0.5, 1, _MOST_EFFORT))
    sample = GrowingSample(index, nouns, seed, executor)

    def look(order: Integers, how: _Look) -> TaggedNouns:
        quota = np.zeros(len(nouns), np.int64)
        quota[order[: round(how.nouns * effort)]] = round(how.mentions * effort)
        sample.grow(quota)
        return TaggedNouns(nouns, sample.rows)

    glance = look(np.arange(len(nouns)), _GLANCE)
    promise = np.sort(glance.odds, axis=1)[:, -2]
    promise += np.max([np.zeros(len(nouns)), *glance.member_odds.values()], axis=0)
    unsettled = sample.sizes < np.minimum(sample.available, round(_CLOSER.mentions * effort))
    order = np.argsort(-promise, kind="stable")
    return look(order[unsettled[order]], _CLOSER)


def _log_ratio(hits: Integers, sizes: Integers) -> Floats:
    return betabinom.logpmf(hits, sizes, *_IF_PRESENT) - betabinom.logpmf(hits, sizes, *_IF_ABSENT)

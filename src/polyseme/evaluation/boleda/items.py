"""The experimental items of Boleda et al. (section 4.1), and average precision."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.lexicon.meta_senses import Alternation, MetaSenses
from polyseme.space.weighting import Floats

TARGETS = 10
MIN_MENTIONS = 50
ROLES = ("target", "shares first", "shares second", "shares neither")
# A distractor is drawn from this many nouns, the nearest to its target in frequency.
_NEAREST = 3


@dataclass(frozen=True)
class Vocabulary:
    """Nouns with their corpus frequency and, of shape (nouns, meta senses), their listed senses."""

    nouns: Sequence[str]
    frequency: NDArray[np.int64]
    known: NDArray[np.bool_]
    senses: MetaSenses

    def eligible(self, min_mentions: int = MIN_MENTIONS) -> NDArray[np.bool_]:
        """Listed common nouns that are frequent, alphabetic and of three letters or more."""
        spelled = [len(noun) >= 3 and noun.isalpha() and noun.islower() for noun in self.nouns]
        return np.array(spelled, bool) & (self.frequency >= min_mentions) & self.known.any(axis=1)


class Items(NamedTuple):
    """`rows` has shape (4, 10): the targets, then their distractors of each kind (`ROLES`)."""

    alternation: Alternation
    rows: NDArray[np.int64]


def sample_items(vocabulary: Vocabulary, pool: NDArray[np.bool_], seed: int) -> Iterator[Items]:
    """Items for each alternation that has enough two-sense nouns in `pool`."""
    random = np.random.default_rng(seed)
    disemous = np.flatnonzero(pool & (vocabulary.known.sum(axis=1) == 2))
    known, log_frequency = vocabulary.known[disemous], np.log(vocabulary.frequency[disemous])
    for (one, first), (other, second) in combinations(enumerate(vocabulary.senses.codes), 2):
        has, also = known[:, one], known[:, other]
        groups = [np.flatnonzero(g) for g in (has & also, has & ~also, ~has & also, ~has & ~also)]
        if min(map(len, groups)) >= TARGETS:
            targets = random.choice(groups[0], TARGETS, replace=False)
            matched = [_matched(targets, group, log_frequency, random) for group in groups[1:]]
            yield Items(Alternation(first, second), disemous[np.array([targets, *matched])])


def _matched(
    targets: NDArray[np.int64],
    candidates: NDArray[np.int64],
    log_frequency: Floats,
    random: np.random.Generator,
) -> list[int]:
    chosen = []
    for target in targets:
        distance = np.abs(log_frequency[candidates] - log_frequency[target])
        chosen.append(random.choice(candidates[np.argsort(distance, kind="stable")[:_NEAREST]]))
        candidates = candidates[candidates != chosen[-1]]
    return chosen


def average_precision(scores: Floats, relevant: NDArray[np.bool_], seed: int = 0) -> float:
    """The mean of the precision at each relevant item. Ties are broken at random."""
    shuffled = np.random.default_rng(seed).permutation(len(scores))
    ranks = np.flatnonzero(relevant[shuffled[np.argsort(-scores[shuffled], kind="stable")]]) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks))

"""The learned scorer, which ranks by each noun's predicted meta senses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyseme.alternations.scorers.framework import Scorer
from polyseme.lexicon.meta_senses import Alternation, MetaSenses
from polyseme.space.weighting import Floats


def probability(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-logits.astype(np.float64)))


@dataclass(frozen=True)
class LearnedScorer(Scorer):
    """The probability that a noun has both meta senses or, with `only`, those two and no other."""

    nouns: Sequence[str]
    senses: MetaSenses
    logits: Floats  # (nouns, meta senses)
    only: bool = False

    def represent(self, alternation: Alternation) -> list[int]:
        return list(self.senses.columns(alternation))

    def compatibility(self, representation: list[int]) -> Floats:
        pair = self.logits[:, representation]
        if self.only:
            return np.exp(pair.sum(axis=1, dtype=np.float64) + self._log_none)
        return probability(pair).prod(axis=1)

    @cached_property
    def _log_none(self) -> Floats:
        """The log probability of having no meta sense at all; times two odds, of just those two."""
        return -np.log1p(np.exp(self.logits.astype(np.float32))).sum(axis=1)

"""The framework of Boleda et al. (section 2), which every scorer meets: score = comp ∘ rep."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from polyseme.lexicon.meta_senses import Alternation
from polyseme.space.weighting import Floats


class Scorer(ABC):
    """Says how well an alternation explains each of `nouns`. Subclass it to plug in your own."""

    nouns: Sequence[str]

    @abstractmethod
    def represent(self, alternation: Alternation) -> Any:
        """The paper's rep: whatever stands for the alternation."""

    @abstractmethod
    def compatibility(self, representation: Any) -> Floats:
        """The paper's comp: a number for each noun, higher for a better fit."""

    def score(self, alternation: Alternation) -> Floats:
        return self.compatibility(self.represent(alternation))


@dataclass(frozen=True)
class Baseline(Scorer):
    """A scorer that represents an alternation by the nouns' scores themselves."""

    nouns: Sequence[str]
    scores: Callable[[Alternation], Floats]

    def represent(self, alternation: Alternation) -> Floats:
        return self.scores(alternation)

    def compatibility(self, representation: Floats) -> Floats:
        return representation

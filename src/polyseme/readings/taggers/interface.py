"""What every tagger offers, whether it was trained on examples or induced from a corpus."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from polyseme.lexicon.dot_types import DotType
from polyseme.readings.mentions import Mention

MENTIONS_AT_ONCE = 4096


class Tagger(Protocol):
    """Gives the readings of one dot type's mentions."""

    @property
    def dot_type(self) -> DotType: ...

    @property
    def readings(self) -> tuple[str, ...]:
        """The names of the columns of `probabilities`."""

    def probabilities(self, mentions: Sequence[Mention]) -> NDArray[np.floating]:
        """Shape (mentions, readings). Each row sums to 1 and depends on its mention alone."""


def in_batches(
    probabilities: Callable[[Sequence[Mention]], NDArray[np.float64]],
    mentions: Sequence[Mention],
    readings: int,
) -> NDArray[np.float64]:
    """Keeps the vectors of only so many mentions in memory."""
    starts = range(0, len(mentions), MENTIONS_AT_ONCE)
    parts = [probabilities(mentions[start : start + MENTIONS_AT_ONCE]) for start in starts]
    return np.vstack([np.empty((0, readings)), *parts])


def softmax(scores: NDArray[np.floating]) -> NDArray[np.float64]:
    odds = np.exp(scores.astype(np.float64) - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def describe(dot_type: DotType) -> dict[str, Any]:
    """A dot type as a manifest states it: without the examples, which may be private."""
    names = {key: getattr(dot_type, key) for key in ("name", "literal", "metonymic")}
    return {**names, "members": list(dot_type.members)}


def described(fields: Mapping[str, Any]) -> DotType:
    return DotType(fields["name"], tuple(fields["members"]), fields["literal"], fields["metonymic"])

"""What every tagger offers, whether it was trained on examples or induced from a corpus."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from polyseme.lexicon.dot_types import DotType
from polyseme.readings.mentions import Mention


class Tagger(Protocol):
    """Gives the readings of one dot type's mentions."""

    @property
    def dot_type(self) -> DotType: ...

    @property
    def readings(self) -> tuple[str, ...]:
        """The names of the columns of `probabilities`."""

    def probabilities(self, mentions: Sequence[Mention]) -> NDArray[np.floating]:
        """Shape (mentions, readings). Each row sums to 1 and depends on its mention alone."""

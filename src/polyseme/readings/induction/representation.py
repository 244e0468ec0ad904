"""What the ways of turning mentions into vectors have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from polyseme.readings.induction.bags import Bags
from polyseme.readings.induction.vectors import Vectors
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.indexed import Sample
from polyseme.space.contexts import Context


class Representation(Protocol):
    """Fitted on a sample, it gives new mentions their vectors in the same space.

    The slow step, parsing or encoding, is kept apart: its result does not depend on the fit.
    """

    def observe(self, mentions: Sequence[Mention]) -> Any: ...

    def vectors(self, observed: Any, /) -> Vectors: ...

    def save(self, folder: Path) -> dict[str, Any]:
        """Write any arrays, and give the settings that `load` needs with them."""


@dataclass(frozen=True, eq=False)
class Embedded:
    """A sample ready for clustering: its vectors, and its contexts as people are shown them."""

    sample: Sample
    representation: Representation
    vectors: Vectors
    shown: Bags

    @cached_property
    def described(self) -> Bags:
        """The shown contexts in words, as `lemma`. Those that read the same are one."""
        return self.shown.mapped(lambda context: [Context((), context.describe())])

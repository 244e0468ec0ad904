"""The fast tagger: a linear model on the words around a mention. It needs only NumPy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.encoders.senses import softmax
from polyseme.errors import StrPath
from polyseme.lexicon.dot_types import READINGS, DotType
from polyseme.readings.mentions import Mention
from polyseme.readings.taggers.members import MemberTagger, describe, described
from polyseme.readings.taggers.surface import (
    WordVectors,
    below_zeros,
    look_up,
    numbered,
    packed,
    surface,
    unpacked,
)
from polyseme.storage import saving

WORDS_FILE = "words.npz"


@dataclass(frozen=True, eq=False, repr=False)
class FastTagger(MemberTagger):
    """What `distill` gives.

    `weights` has a column for each reading. Its rows are for the `features`, then for the pooled
    `words`, and last the bias.
    """

    dot_type: DotType
    features: tuple[str, ...]
    words: WordVectors
    weights: NDArray[np.float16]
    training: Mapping[str, Any]
    readings: tuple[str, ...] = READINGS
    languages: tuple[str, ...] = ()
    fast = True

    @cached_property
    def _rows(self) -> dict[str, int]:
        return numbered(self.features)

    @cached_property
    def _table(self) -> NDArray[np.float32]:
        return below_zeros(self.weights)

    def probabilities(self, mentions: Sequence[Mention]) -> NDArray[np.float64]:
        """Shape (mentions, readings)."""
        if not mentions:
            return np.empty((0, len(self.readings)))
        surfaces = list(map(surface, mentions))
        rows = look_up(self._rows, [seen.features for seen in surfaces])
        slopes, bias = self._table[len(self.features) + 1 : -1], self._table[-1]
        # einsum, as BLAS would start threads that cost more than this small product does.
        meanings = np.einsum("md,rd->mr", self.words.pooled(surfaces), slopes.T.copy())
        return softmax(self._table[rows].sum(axis=1) + meanings + bias)

    def save(self, folder: StrPath, *, overwrite: bool = False, words: bool = True) -> None:
        """Without `words` the word vectors are left out, as the bundled taggers share theirs."""
        own = {"method": "fast", "readings": self.readings, "training": self.training}
        manifest = describe(self) | own
        with saving(folder, "tagger", manifest, overwrite=overwrite) as draft:
            features = packed(self.features)
            np.savez_compressed(draft / "model.npz", features=features, weights=self.weights)
            if words:
                self.words.save(draft / WORDS_FILE)

    @classmethod
    def load(cls, folder: Path, manifest: Mapping[str, Any], words: WordVectors) -> "FastTagger":
        with np.load(folder / "model.npz") as arrays:
            features, weights = unpacked(arrays["features"]), arrays["weights"]
        dot_type, readings = described(manifest["dot_type"]), tuple(manifest["readings"])
        languages = tuple(manifest.get("languages", ()))
        return cls(dot_type, features, words, weights, manifest["training"], readings, languages)

    def __repr__(self) -> str:
        return f"<FastTagger for {self.dot_type.name} with {len(self.features):,} features>"

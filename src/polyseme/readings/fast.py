"""The fast tagger: a linear model on the words around a mention. It needs only NumPy."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import StrPath
from polyseme.lexicon.dot_types import READINGS, DotType
from polyseme.readings.mentions import Mention
from polyseme.readings.tagger import describe, described, softmax
from polyseme.storage import saving

WINDOW = 8
_REACH = 12 * WINDOW
_TOKEN = re.compile(r"\w+|'s\b|[^\w\s]")
_EDGE = ["|"] * 3


def features(mention: Mention) -> list[str]:
    """What the model sees of a mention. Saved taggers depend on these exact strings."""
    text, start, end = mention
    noun = " ".join(text[start:end].split())
    before = _tokens(text[max(0, start - _REACH) : start])[: -WINDOW - 1 : -1]
    after = _tokens(text[end : end + _REACH])[:WINDOW]
    left, right = list(map(str.lower, before)), list(map(str.lower, after))
    l1, l2, l3, *_ = left + _EDGE
    r1, r2, r3, *_ = right + _EDGE
    word = noun.lower()
    neighbours = (before[0] if before else "|", noun, after[0] if after else "|")
    capitals = "".join(["A" if w[:1].isupper() else "a" for w in neighbours])
    return [
        *(f"noun {word}", f"ending {word[-1:]}", f"capitals {capitals} {l1 == '|'}"),
        *(f"l1 {l1}", f"l2 {l2}", f"l3 {l3}", f"r1 {r1}", f"r2 {r2}", f"r3 {r3}"),
        *(f"l2l1 {l2} {l1}", f"l1r1 {l1} {r1}", f"r1r2 {r1} {r2}"),
        *(f"l1n {l1} {word}", f"nr1 {word} {r1}"),
        *(f"l1end {l1[-2:]}", f"r1end {r1[-2:]}", f"r2end {r2[-2:]}"),
        *[f"near {w[:5]}" for w in left[:3] + right[:3]],
        *[f"far {w[:5]}" for w in left + right],
    ]


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("’", "'"))


@dataclass(frozen=True, eq=False, repr=False)
class FastTagger:
    """What `distill` gives. `weights` has a row for each of `features`, and then the bias."""

    dot_type: DotType
    features: tuple[str, ...]
    weights: NDArray[np.float16]
    training: Mapping[str, Any]
    readings: tuple[str, ...] = READINGS

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.features, 1)}

    @cached_property
    def _table(self) -> NDArray[np.float32]:
        """The weights below a row of zeros, which stands for every unknown feature."""
        return np.pad(self.weights[:-1].astype(np.float32), ((1, 0), (0, 0)))

    def probabilities(self, mentions: Sequence[Mention]) -> NDArray[np.float64]:
        """Shape (mentions, readings)."""
        if not mentions:
            return np.empty((0, len(self.readings)))
        seen = [features(mention) for mention in mentions]
        rows = np.fromiter(map(self._rows.get, chain.from_iterable(seen), repeat(0)), np.intp)
        starts = np.cumsum([0, *map(len, seen[:-1])])
        return softmax(np.add.reduceat(self._table[rows], starts) + self.weights[-1])

    def save(self, folder: StrPath, *, overwrite: bool = False) -> None:
        manifest = {
            "method": "fast",
            "dot_type": describe(self.dot_type),
            "readings": self.readings,
            "training": self.training,
        }
        listed = np.frombuffer("\n".join(self.features).encode(), np.uint8)
        with saving(folder, "tagger", manifest, overwrite=overwrite) as draft:
            np.savez_compressed(draft / "model.npz", features=listed, weights=self.weights)

    @classmethod
    def load(cls, folder: Path, manifest: Mapping[str, Any]) -> "FastTagger":
        with np.load(folder / "model.npz") as arrays:
            listed, weights = arrays["features"].tobytes().decode(), arrays["weights"]
        dot_type, readings = described(manifest["dot_type"]), tuple(manifest["readings"])
        return cls(dot_type, tuple(listed.split("\n")), weights, manifest["training"], readings)

    def __repr__(self) -> str:
        return f"<FastTagger for {self.dot_type.name} with {len(self.features):,} features>"

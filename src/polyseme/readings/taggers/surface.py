"""What the fast tagger sees of a mention. Saved taggers depend on every detail of this module."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.readings.mentions import Mention

WINDOW = 8
VECTOR_SCALE = 32  # the length of a stored vector
_REACH = 9 * WINDOW
_TOKEN = re.compile(r"\w+|'s\b|[^\w\s]")
_EDGE = [""] * WINDOW


class Surface(NamedTuple):
    """`words` are those to the left and then to the right, nearest first, and last the noun."""

    features: list[str]
    words: list[str]


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFC", text).replace("’", "'"))


def surface(mention: Mention) -> Surface:
    text, start, end = mention
    before = _tokens(text[max(0, start - _REACH) : start])
    after = _tokens(text[end : end + _REACH])
    before, after = (before[::-1] + _EDGE)[:WINDOW], (after + _EDGE)[:WINDOW]
    capitals = before[0].istitle(), text[start].isupper(), after[0].istitle(), not before[0]
    words = "\n".join([*before, *after, " ".join(text[start:end].split())]).lower().split("\n")
    l1, l2, l3, r1, r2, r3, noun = *words[:3], *words[WINDOW : WINDOW + 3], words[-1]
    features = [
        *(f"noun {noun}", f"ending {noun[-1:]}", "capitals {:d}{:d}{:d}{:d}".format(*capitals)),
        *(f"l1 {l1}", f"l2 {l2}", f"l3 {l3}", f"r1 {r1}", f"r2 {r2}", f"r3 {r3}"),
        *(f"l2l1 {l2} {l1}", f"l1r1 {l1} {r1}", f"r1r2 {r1} {r2}"),
        *(f"l1noun {l1} {noun}", f"nounr1 {noun} {r1}", f"l1end {l1[-2:]}", f"r1end {r1[-2:]}"),
    ]
    return Surface(features, words)


def _pooling() -> NDArray[np.float32]:
    """Each row weighs the places of `Surface.words` into one vector."""
    place, nowhere = np.eye(2 * WINDOW + 1), np.zeros(WINDOW)
    fading = np.arange(1, WINDOW + 1) ** -0.5
    nearest = [place[0], place[WINDOW], place[-1]]
    wider = [place[1], place[WINDOW + 1], 1 - place[-1]]
    sides = [np.r_[fading, nowhere, 0], np.r_[nowhere, fading, 0]]
    return np.vstack([1.5 * np.array(nearest), wider, sides]).astype(np.float32)


POOLING = _pooling()


@dataclass(frozen=True, eq=False)
class WordVectors:
    """Small vectors for common words, which carry what is learned of "roast" over to "braise"."""

    words: tuple[str, ...]
    vectors: NDArray[np.int8]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return numbered(self.words)

    @cached_property
    def _table(self) -> NDArray[np.float32]:
        return below_zeros(self.vectors) / np.float32(VECTOR_SCALE)

    def pooled(self, surfaces: Sequence[Surface]) -> NDArray[np.float32]:
        """Shape (mentions, rows of `POOLING` × dimensions)."""
        rows = look_up(self._rows, [seen.words for seen in surfaces])
        return (POOLING @ self._table[rows]).reshape(len(surfaces), -1)

    def save(self, file: Path) -> None:
        np.savez_compressed(file, words=packed(self.words), vectors=self.vectors)

    @classmethod
    def load(cls, file: Path) -> "WordVectors":
        with np.load(file) as arrays:
            return cls(unpacked(arrays["words"]), arrays["vectors"])


def numbered(strings: Sequence[str]) -> dict[str, int]:
    """Rows of a table that is `below_zeros`: row 0 stands for every unknown string."""
    return dict(zip(strings, range(1, len(strings) + 1), strict=True))


def below_zeros(table: NDArray[np.number]) -> NDArray[np.float32]:
    return np.vstack([np.zeros(table.shape[1], table.dtype), table]).astype(np.float32)


def look_up(rows: dict[str, int], lists: Sequence[list[str]]) -> NDArray[np.intp]:
    found = np.fromiter(map(rows.get, chain.from_iterable(lists), repeat(0)), np.intp)
    return found.reshape(len(lists), -1)


def packed(strings: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer("".join(f"{string}\n" for string in strings).encode(), np.uint8)


def unpacked(array: NDArray[np.uint8]) -> tuple[str, ...]:
    return tuple(array.tobytes().decode().split("\n")[:-1])

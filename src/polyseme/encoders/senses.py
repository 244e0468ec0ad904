"""The sense encoder: a sentence's nouns and names, with the sense and reading of each."""

import re
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.encoders.entries import FOLDER, load_entries, stored_lines
from polyseme.encoders.sentences import Encoded, Floats, SentenceEncoder
from polyseme.encoders.words import NAME, NEITHER, NOUN, Offsets, find_words, join_mentions
from polyseme.storage import read_manifest

_NO_NOUN = 0.6  # a missed noun costs users more than a stray row

Table = NDArray[np.float64]


class Heads(NamedTuple):
    """What the network says before any wordnet is asked, with a row for each mention.

    `classes` and `labels` are probabilities, in the order of the encoder's own. `queries` are unit
    vectors to compare with glosses.
    """

    roles: Table
    classes: Table
    labels: Table
    queries: Table

    @property
    def are_names(self) -> NDArray[np.bool_]:
        return self.roles[:, NAME:].sum(axis=1) > self.roles[:, NOUN]


class SenseEncoder:
    """`classes` are pairs of a supersense and a meta sense; `labels` are as `animeat.literal`.

    `fingerprint` changes with the sentences' vectors, and `version` also with the heads.
    """

    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder, "encoder")
        self.folder, self.sentences = folder, SentenceEncoder(folder)
        self.fingerprint = "{crc32:08x}".format(**manifest["files"]["layers.onnx"])
        self.version = "{}-{crc32:08x}".format(self.fingerprint, **manifest["files"]["heads.npz"])
        self.labels = tuple(manifest["labels"])
        self.classes = [tuple(pair) for pair in manifest["classes"]]
        with np.load(folder / "heads.npz") as arrays:
            self.arrays = dict(arrays)
        self._cuts = np.cumsum([4, len(self.classes), len(self.labels)]).tolist()
        self.entries = load_entries(folder)

    @cached_property
    def synsets(self) -> list[str]:
        """Each synset's name and gloss, split by a tab."""
        return stored_lines(self.folder, "synsets")

    def is_compound(self, phrase: str) -> bool:
        """Whether WordNet lists these English words as more than the sum of their parts.

        "Chicken soup" is not: its gloss spells it out, and no sense-tagged text takes it whole.
        """
        for key in self.entries.keys(phrase):
            for row in self.entries.rows(key):
                gloss = self.synsets[self.entries.synsets[row]]
                plain = all(re.search(rf"\b{re.escape(word)}", gloss) for word in key.split())
                if not plain or self.entries.counts[row].any():
                    return True
        return False

    def find(self, text: str, encoded: Encoded, is_listed: Callable[[str], bool]) -> list[Offsets]:
        """The nouns and names. Words that together are listed make one noun."""
        words = find_words(text)
        chances = self._head(encoded.means(words), slice(self._cuts[0]))
        roles = np.where(
            chances[:, NEITHER] > _NO_NOUN, NEITHER, chances[:, NOUN:].argmax(axis=1) + NOUN
        )
        return join_mentions(text, words, roles.tolist(), is_listed)

    def heads(self, vectors: Floats) -> Heads:
        # Unlike BLAS, einsum starts no threads and gives a row the same sums in any company.
        scores = np.einsum("md,hd->mh", vectors, self.arrays["weights"]) + self.arrays["bias"]
        *parts, queries = np.split(scores.astype(np.float64), self._cuts, axis=1)
        roles, classes, labels = map(softmax, parts)
        return Heads(roles, classes, labels, queries / np.linalg.norm(queries, axis=1)[:, None])

    def readings(self, vectors: Floats) -> tuple[Table, Table]:
        """The roles and labels alone, with a row for each vector."""
        roles, labels = slice(self._cuts[0]), slice(*self._cuts[1:])
        return self._head(vectors, roles), self._head(vectors, labels)

    def _head(self, vectors: Floats, rows: slice) -> Table:
        scores = np.einsum("md,hd->mh", vectors, self.arrays["weights"][rows])
        return softmax(scores + self.arrays["bias"][rows])


@cache
def bundled_encoder() -> SenseEncoder:
    return SenseEncoder(FOLDER)


@cache
def bundled_glosses() -> dict[str, str]:
    return dict(line.split("\t") for line in stored_lines(FOLDER, "synsets"))


def softmax(scores: NDArray[np.floating]) -> Table:
    odds = np.exp(scores.astype(np.float64) - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)

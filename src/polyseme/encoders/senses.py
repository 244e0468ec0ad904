"""The sense encoder: a sentence's nouns and names, with the sense and reading of each."""

import gzip
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.encoders.entries import Candidates, Entries
from polyseme.encoders.sentences import Encoded, Floats, SentenceEncoder
from polyseme.encoders.words import NAME, NEITHER, NOUN, Offsets, find_words, join_mentions
from polyseme.lexicon.meta_senses import Sense
from polyseme.storage import BUNDLED, read_manifest

FOLDER = BUNDLED / "encoder"
KEY_SCALE = 400  # the length of a stored gloss vector


class Heads(NamedTuple):
    """What the network says of one mention, before any wordnet is asked.

    `classes` and `labels` are probabilities, in the order of the encoder's own. `query` is a unit
    vector to compare with glosses.
    """

    roles: NDArray[np.float64]
    classes: NDArray[np.float64]
    labels: NDArray[np.float64]
    query: NDArray[np.float64]

    @property
    def is_name(self) -> bool:
        return bool(self.roles[NAME:].sum() > self.roles[NOUN])


class SenseEncoder:
    """`classes` are pairs of a supersense and a meta sense; `labels` are as `animeat.literal`."""

    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder, "encoder")
        self.folder, self.sentences = folder, SentenceEncoder(folder)
        self.fingerprint = "{crc32:08x}".format(**manifest["files"]["layers.onnx"])
        self.languages, self.labels = tuple(manifest["languages"]), tuple(manifest["labels"])
        self.classes = [tuple(pair) for pair in manifest["classes"]]
        self.supersenses, self.meta_senses = (
            np.unique(names, return_inverse=True)[1] for names in zip(*self.classes, strict=True)
        )
        with np.load(folder / "heads.npz") as arrays:
            self.arrays = dict(arrays)
        self._keys = np.load(folder / "glosses.npy", mmap_mode="r").view(np.ndarray)
        self._cuts = np.cumsum([4, len(self.classes), len(self.labels)]).tolist()
        irregular = dict(line.split("\t") for line in self._lines("irregular"))
        self.entries = Entries(
            self._lines("lemmas"), self.arrays["synsets"], self.arrays["counts"], irregular
        )

    @cached_property
    def synsets(self) -> list[str]:
        """Each synset's name and gloss, split by a tab."""
        return self._lines("synsets")

    def find(self, text: str, encoded: Encoded, english: bool) -> list[Offsets]:
        words = find_words(text)
        weights = self.arrays["weights"][: self._cuts[0]]
        scores = np.einsum("wd,rd->wr", encoded.means(words), weights)
        chances = softmax(scores + self.arrays["bias"][: self._cuts[0]])
        roles = np.where(
            chances[:, NEITHER] > 0.5, NEITHER, chances[:, NOUN:].argmax(axis=1) + NOUN
        )
        return join_mentions(
            text, words, roles.tolist(), lambda noun: english and bool(self.entries.keys(noun))
        )

    def heads(self, vectors: Floats) -> list[Heads]:
        # Unlike BLAS, einsum starts no threads and gives a row the same sums in any company.
        scores = np.einsum("md,hd->mh", vectors, self.arrays["weights"]) + self.arrays["bias"]
        *parts, queries = np.split(scores.astype(np.float64), self._cuts, axis=1)
        queries /= np.linalg.norm(queries, axis=1, keepdims=True)
        return list(map(Heads, *map(softmax, parts), queries))

    def evidence(self, heads: Heads, candidates: Candidates) -> NDArray[np.float64]:
        """Shape (candidates, cues): the likeness to its gloss, its class's fit, and its features."""
        glossed = candidates.synsets < len(self._keys)
        likeness = self._keys[candidates.synsets * glossed] @ heads.query * glossed / KEY_SCALE
        fit = np.log(heads.classes[self.arrays["synset_classes"][candidates.synsets]])
        return np.column_stack([likeness, fit, candidates.features()])

    def novelty(self, heads: Heads, candidates: Candidates) -> tuple[NDArray, NDArray]:
        """The probabilities of the classes that a noun is not listed with, and the cues to them."""
        own = self.arrays["synset_classes"][candidates.synsets, None]
        listed = (self.supersenses == self.supersenses[own]) | (
            self.meta_senses == self.meta_senses[own]
        )
        outside = heads.classes * ~listed.any(axis=0)
        odds = np.log((outside.sum() + 1e-9) / (1 - outside.sum() + 1e-9))
        lacks_name = heads.is_name and all(map(str.islower, candidates.lemmas))
        return outside, np.array([odds, heads.is_name, lacks_name, 1])

    def sense(self, heads: Heads, candidates: Candidates | None) -> tuple[Sense, str | None]:
        """The likeliest sense within the likeliest supersense, and its lemma if it is listed."""
        classes, chances, listed = np.arange(len(self.classes)), heads.classes, 0
        unaided = self.classes[self._best(classes, chances)][0]
        if candidates and (listed := len(candidates.lemmas)):
            outside, cues = self.novelty(heads, candidates)
            novel = 1 / (1 + np.exp(-cues @ self.arrays["novelty"]))
            among = softmax(self.evidence(heads, candidates) @ self.arrays["mixture"])
            chances = np.concatenate(
                [among * (1 - novel), outside * novel / (outside.sum() + 1e-30)]
            )
            classes = np.concatenate([self.arrays["synset_classes"][candidates.synsets], classes])
        best = self._best(classes, chances)
        supersense, meta_sense = self.classes[classes[best]]
        alike = self.meta_senses[classes] == self.meta_senses[classes[best]]
        sense = Sense(meta_sense, float(chances[alike].sum()), supersense, None, None, unaided)
        if not candidates or best >= listed:
            return sense, None
        synset, gloss = self.synsets[candidates.synsets[best]].split("\t")
        return sense._replace(synset=synset, gloss=gloss), candidates.lemmas[best]

    def _best(self, classes: NDArray[np.intp], chances: NDArray[np.float64]) -> int:
        supersenses = self.supersenses[classes]
        return int((chances * (supersenses == np.bincount(supersenses, chances).argmax())).argmax())

    def _lines(self, name: str) -> list[str]:
        return gzip.decompress((self.folder / f"{name}.txt.gz").read_bytes()).decode().split("\n")


@cache
def bundled_encoder() -> SenseEncoder:
    return SenseEncoder(FOLDER)


def softmax(scores: NDArray[np.floating]) -> NDArray[np.float64]:
    odds = np.exp(scores.astype(np.float64) - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)

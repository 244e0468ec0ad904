"""The sense encoder: a sentence's nouns and names, with the sense and reading of each."""

import re
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.encoders.entries import FOLDER, Candidates, load_entries, stored_lines
from polyseme.encoders.sentences import Encoded, Floats, SentenceEncoder
from polyseme.encoders.words import NAME, NEITHER, NOUN, Offsets, find_words, join_mentions
from polyseme.lexicon.meta_senses import Sense
from polyseme.storage import read_manifest

KEY_SCALE = 400  # the length of a stored gloss vector
# The readings of a conversion are different senses: lamb that is meat is no young sheep.
_CONTRADICTIONS = {
    "animeat.literal": "fod",
    "animeat.metonymic": "anm",
    "plantfood.literal": "fod",
    "plantfood.metonymic": "plt",
    "treewood.literal": "sub",
    "treewood.metonymic": "plt",
}
_TRUST = 0.95
_NO_NOUN = 0.6  # a missed noun costs users more than a stray row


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
        self.supersenses, self.meta_senses = (
            np.unique(names, return_inverse=True)[1] for names in zip(*self.classes, strict=True)
        )
        with np.load(folder / "heads.npz") as arrays:
            self.arrays = dict(arrays)
        self._keys = np.load(folder / "glosses.npy", mmap_mode="r").view(np.ndarray)
        self._cuts = np.cumsum([4, len(self.classes), len(self.labels)]).tolist()
        self.entries = load_entries(folder)
        codes = np.array([code for _, code in self.classes])
        self._contradicted = np.array(
            [codes == _CONTRADICTIONS.get(label, "") for label in self.labels], float
        )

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

    def heads(self, vectors: Floats) -> list[Heads]:
        # Unlike BLAS, einsum starts no threads and gives a row the same sums in any company.
        scores = np.einsum("md,hd->mh", vectors, self.arrays["weights"]) + self.arrays["bias"]
        *parts, queries = np.split(scores.astype(np.float64), self._cuts, axis=1)
        queries /= np.linalg.norm(queries, axis=1, keepdims=True)
        return list(map(Heads, *map(softmax, parts), queries))

    def readings(self, vectors: Floats) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The roles and labels alone, with a row for each vector."""
        roles, labels = slice(self._cuts[0]), slice(*self._cuts[1:])
        return self._head(vectors, roles), self._head(vectors, labels)

    def _head(self, vectors: Floats, rows: slice) -> NDArray[np.float64]:
        scores = np.einsum("md,hd->mh", vectors, self.arrays["weights"][rows])
        return softmax(scores + self.arrays["bias"][rows])

    def evidence(self, heads: Heads, candidates: Candidates) -> NDArray[np.float64]:
        """Shape (candidates, cues): the likeness to its gloss, its class's fit, its features."""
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

    def sense(
        self, heads: Heads, candidates: Candidates, *, english: bool = True
    ) -> tuple[Sense, str | None]:
        """The likeliest sense in the likeliest supersense, and the likeliest listed lemma."""
        classes, chances, listed = np.arange(len(self.classes)), heads.classes, None
        unaided = self.classes[self._best(classes, chances)][0]
        if candidates.lemmas:
            outside, cues = self.novelty(heads, candidates)
            novel = 1 / (1 + np.exp(-cues @ self.arrays["novelty"]))
            evidence = self.evidence(heads, candidates)
            glossed = candidates.synsets < len(self._keys)
            if not english and glossed.any():
                # Only rivals in English have gloss vectors. To lack one is no mark against a sense.
                evidence[~glossed, 0] = evidence[glossed, 0].mean()
            among = softmax(evidence @ self.arrays["mixture"])
            listed = candidates.lemmas[among.argmax()]
            chances = np.concatenate(
                [among * (1 - novel), outside * novel / (outside.sum() + 1e-30)]
            )
            classes = np.concatenate([self.arrays["synset_classes"][candidates.synsets], classes])
        chances = chances * (1 - _TRUST * heads.labels @ self._contradicted)[classes]
        chances /= chances.sum()
        best = self._best(classes, chances)
        supersense, meta_sense = self.classes[classes[best]]
        alike = self.meta_senses[classes] == self.meta_senses[classes[best]]
        sense = Sense(meta_sense, float(chances[alike].sum()), supersense, None, None, unaided)
        if best >= len(candidates.lemmas):
            return sense, listed
        synset, gloss = self.synsets[candidates.synsets[best]].split("\t")
        # WordNet lists "cows" for cattle, which is still the plural of its usual singular.
        plural = candidates.cues[best, -1] and classes[best] == classes[0]
        return sense._replace(synset=synset, gloss=gloss), candidates.lemmas[0 if plural else best]

    def _best(self, classes: NDArray[np.intp], chances: NDArray[np.float64]) -> int:
        supersenses = self.supersenses[classes]
        return int((chances * (supersenses == np.bincount(supersenses, chances).argmax())).argmax())


@cache
def bundled_encoder() -> SenseEncoder:
    return SenseEncoder(FOLDER)


@cache
def bundled_glosses() -> dict[str, str]:
    return dict(line.split("\t") for line in stored_lines(FOLDER, "synsets"))


def softmax(scores: NDArray[np.floating]) -> NDArray[np.float64]:
    odds = np.exp(scores.astype(np.float64) - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)

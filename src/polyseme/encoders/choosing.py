"""From what the network says and what a wordnet lists, to each mention's sense.

A sentence's mentions are worked on together, since NumPy's calls cost more than its sums here.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.encoders.affinities import Likely, informed_labels
from polyseme.encoders.entries import Candidates
from polyseme.encoders.senses import Heads, SenseEncoder, Table
from polyseme.lexicon.meta_senses import Sense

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


class Evidence(NamedTuple):
    """A row for each candidate of each mention in turn. `owners` are their mentions' numbers.

    `cues` are the likeness to its gloss, its class's fit and its features.
    """

    owners: NDArray[np.intp]
    synsets: NDArray[np.int32]
    classes: NDArray[np.intp]
    cues: Table

    def chances(self, mixture: Table) -> Table:
        """Each candidate's, among those of its mention."""
        odds = np.exp(np.einsum("nc,c->n", self.cues, mixture))
        return odds / np.bincount(self.owners, odds)[self.owners]


class Choice(NamedTuple):
    """A mention's sense, the lemma that is listed for it, and its probability of each label."""

    sense: Sense
    lemma: str | None
    labels: Table


class SenseChooser:
    """Unless the wordnet is `english`, its synsets were only linked to the encoder's."""

    def __init__(self, encoder: SenseEncoder, *, english: bool = True) -> None:
        self._encoder, self._english = encoder, english
        self._keys = np.load(encoder.folder / "glosses.npy", mmap_mode="r").view(np.ndarray)
        self.supersenses, codes = map(np.array, zip(*encoder.classes, strict=True))
        self._siblings = self.supersenses[:, None] == self.supersenses
        self._alike = codes[:, None] == codes
        _, self._firsts = np.unique(self.supersenses, return_index=True)  # classes are sorted
        self._contrary = [encoder.labels.index(label) for label in _CONTRADICTIONS]
        self._contradicted = _TRUST * (np.array([*_CONTRADICTIONS.values()])[:, None] == codes)

    def evidence(self, heads: Heads, candidates: Sequence[Candidates]) -> Evidence:
        owners = np.arange(len(candidates)).repeat([len(own.lemmas) for own in candidates])
        synsets = np.concatenate([own.synsets for own in candidates])
        glossed = synsets < len(self._keys)
        keys = self._keys[synsets * glossed]
        likeness = np.einsum("nd,nd->n", keys, heads.queries[owners]) * glossed / KEY_SCALE
        if not self._english:
            # Only rivals in English have gloss vectors. To lack one is no mark against a sense.
            usual = np.bincount(owners, likeness) / np.bincount(owners, glossed).clip(1)
            likeness = np.where(glossed, likeness, usual[owners])
        classes = self._encoder.arrays["synset_classes"][synsets]
        features = np.concatenate([own.features for own in candidates])
        fit = np.log(heads.classes[owners, classes])
        return Evidence(owners, synsets, classes, np.column_stack([likeness, fit, features]))

    def novelty(
        self, heads: Heads, candidates: Sequence[Candidates], evidence: Evidence
    ) -> tuple[Table, Table]:
        """The probabilities of the classes that a noun is not listed with, and the cues to them."""
        outside = heads.classes.copy()
        rows, related = (self._siblings[evidence.classes] | self._alike[evidence.classes]).nonzero()
        outside[evidence.owners[rows], related] = 0
        mass, names = outside.sum(axis=1), heads.are_names
        odds = np.log((mass + 1e-9) / (1 - mass + 1e-9))
        lacks_name = names & [all(map(str.islower, own.lemmas)) for own in candidates]
        return outside, np.column_stack([odds, names, lacks_name, np.ones_like(odds)])

    def choose(self, heads: Heads, candidates: Sequence[Candidates]) -> Iterator[Choice]:
        """For each, the likeliest sense in the likeliest supersense."""
        evidence, classes = self.evidence(heads, candidates), self._encoder.classes
        likely = self.likely(heads, candidates, evidence)
        labels = informed_labels(heads, likely, self._encoder.arrays)
        best, unaided = self._best(likely.classes), self._best(heads.classes)
        chances = likely.chances * self._siblings[best[evidence.owners], evidence.classes]
        end = 0
        for row, own in enumerate(candidates):
            start, end = end, end + len(own.lemmas)
            kind, synset, gloss = best[row], None, None
            lemma = own.lemmas[likely.among[start:end].argmax()] if own.lemmas else None
            if own.lemmas and chances[start + (chosen := chances[start:end].argmax())]:
                kind = evidence.classes[start + chosen]
                synset, gloss = self._encoder.synsets[own.synsets[chosen]].split("\t")
                # WordNet lists "cows" for cattle, which is still the plural of its usual singular.
                plural = own.cues[chosen, -1] and kind == evidence.classes[start]
                lemma = own.lemmas[0 if plural else chosen]
            supersense, code = classes[kind]
            chance = float(likely.classes[row, self._alike[kind]].sum())
            sense = Sense(code, chance, supersense, synset, gloss, classes[unaided[row]][0])
            yield Choice(sense, lemma, labels[row])

    def likely(self, heads: Heads, candidates: Sequence[Candidates], evidence: Evidence) -> Likely:
        among = evidence.chances(self._encoder.arrays["mixture"])
        outside, cues = self.novelty(heads, candidates, evidence)
        novel = 1 / (1 + np.exp(-np.einsum("mc,c->m", cues, self._encoder.arrays["novelty"])))
        novel[[not own.lemmas for own in candidates]] = 1
        allowed = 1 - np.einsum("ml,lc->mc", heads.labels[:, self._contrary], self._contradicted)
        totals = outside * allowed * (novel / (outside.sum(axis=1) + 1e-30))[:, None]
        places = evidence.owners, evidence.classes
        chances = among * (1 - novel)[evidence.owners] * allowed[places]
        np.add.at(totals, places, chances)
        whole = totals.sum(axis=1)
        chances /= whole[evidence.owners]
        return Likely(totals / whole[:, None], evidence.owners, evidence.synsets, chances, among)

    def _best(self, chances: Table) -> NDArray[np.intp]:
        """Each row's likeliest class in its likeliest supersense."""
        firsts = self._firsts[np.add.reduceat(chances, self._firsts, axis=1).argmax(axis=1)]
        return (chances * self._siblings[firsts]).argmax(axis=1)

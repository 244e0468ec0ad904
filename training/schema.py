"""What the heads choose among, and WordNet's entries with the counts of our examples."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np

from polyseme.encoders.entries import Entries, entry_key
from polyseme.lexicon.dot_types import OTHER, READINGS
from training import wordnet
from training.examples import Example
from training.labelling.sheets import DOT_TYPES

LABELS = (OTHER, *(f"{name}.{reading}" for name in DOT_TYPES for reading in READINGS[:3]))
# A grade's literal, metonymic and underspecified part.
GRADES = {
    "1": (0.98, 0.0, 0.02),
    "2": (0.72, 0.06, 0.22),
    "3": (0.2, 0.2, 0.6),
    "4": (0.06, 0.76, 0.18),
    "5": (0.0, 0.98, 0.02),
}
_USUAL, _USUAL_FOR_NAMES = 0.045, 0.2  # of a supersense's synsets
_NAMESAKES = 3  # a surname with so many bearers in WordNet tells none of them


def reading_shares(label: str) -> np.ndarray:
    shares = np.zeros(len(LABELS), np.float32)
    if label == "-":
        shares[0] = 1
    else:
        first = LABELS.index(f"{label[:-1]}.literal")
        shares[first : first + 3] = GRADES[label[-1]]
    return shares


@cache
def _pairs() -> dict[str, tuple[str, str]]:
    """Each synset's supersense and meta sense: of two, the commoner in that supersense."""
    synsets = wordnet.synsets()
    usual = Counter((own.supersense, code) for own in synsets.values() for code in own.types)
    return {
        name: max(((own.supersense, code) for code in sorted(own.types)), key=usual.__getitem__)
        for name, own in synsets.items()
    }


@cache
def classes() -> list[tuple[str, str]]:
    return sorted(set(_pairs().values()))


@cache
def usual_classes(supersenses: tuple[str, ...], name: bool) -> np.ndarray:
    """Which classes a label with only supersenses stands for. Freak pairs would soak up names."""
    counts = Counter(_pairs().values())
    totals = Counter(supersense for supersense, _ in _pairs().values())
    least = _USUAL_FOR_NAMES if name else _USUAL
    return np.array([c[0] in supersenses and counts[c] >= least * totals[c[0]] for c in classes()])


@cache
def synset_rows() -> dict[str, int]:
    """Those with a gloss vector come first."""
    return {name: row for row, name in enumerate(dict.fromkeys([*wordnet.rivalled(), *_pairs()]))}


@cache
def synset_classes() -> np.ndarray:
    number = {pair: number for number, pair in enumerate(classes())}
    return np.array([number[_pairs()[name]] for name in synset_rows()])


def sense_counts(examples: Iterable[Example]) -> Counter[tuple[str, int]]:
    """By entry and synset. A mention with several senses is shared among them."""
    counts: Counter[tuple[str, int]] = Counter()
    for example in examples:
        for target in example.targets:
            for synset in target.synsets:
                counts[entry_key(target.lemma), synset_rows()[synset]] += 1 / len(target.synsets)
    return counts


def entries(semcor: Iterable[Example], modern: Iterable[Example]) -> Entries:
    rows = {}
    for lemma, names in wordnet.senses().items():
        synsets = {name: wordnet.synsets()[name] for name in names}
        people = [
            name for name, own in synsets.items() if own.instance and own.supersense == "person"
        ]
        for name, own in synsets.items():
            if name not in people or len(people) < _NAMESAKES:
                spelled = max(word for word in own.lemmas if word.lower() == lemma)
                rows.setdefault((entry_key(lemma), synset_rows()[name]), spelled)
    senses = sorted(rows, key=lambda sense: sense[0])
    counts = sense_counts(semcor), sense_counts(modern)
    return Entries(
        [rows[sense] for sense in senses],
        np.array([synset for _, synset in senses], np.int32),
        np.array([[own[sense] for own in counts] for sense in senses], np.float32),
        wordnet.irregular_plurals(),
    )

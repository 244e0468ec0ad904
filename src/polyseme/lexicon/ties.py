"""How two senses of a noun are tied: by metonymy, by metaphor, or not at all.

WordNet's pairs are model-labelled. A synset is known by its gloss, which outlasts its offset in
other editions. Any other pair goes to a linear classifier that was fitted to those labels.
"""

import gzip
import json
import re
import zlib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from polyseme.lexicon.meta_senses import HOMONYM, METAPHOR, METONYMY
from polyseme.storage import BUNDLED

FOLDER = BUNDLED / "relations"
KINDS = (METONYMY, METAPHOR, HOMONYM)
_WORD, _STEM = re.compile(r"\w{3,}"), 5
_OPENING_WORDS = 3

Weights = Mapping[str, Mapping[str, float]]


class ListedSense(NamedTuple):
    synset: str | None
    types: Sequence[str]
    gloss: str | None
    hypernyms: Sequence[str] = ()
    lexfile: str | None = None


class Tie(NamedTuple):
    """`base` is 0 or 1 if the first or the second sense gave rise to the other, in `steps`."""

    kind: str
    base: int | None = None
    steps: int = 1

    def reversed(self) -> "Tie":
        return self if self.base is None else self._replace(base=1 - self.base)


class Pair(NamedTuple):
    """Two senses of a noun that has so many `senses` in all."""

    noun: str
    one: ListedSense
    other: ListedSense
    senses: int


def find_tie(pair: Pair) -> Tie:
    return labelled_tie(pair.one, pair.other) or predicted_tie(pair, _weights())


def labelled_tie(one: ListedSense, other: ListedSense) -> Tie | None:
    key, swapped = table_key(one.gloss or "", other.gloss or "")
    if (row := _table().get(key)) is None:
        return None
    kind, base, steps = row
    tie = Tie(KINDS[kind], None if base < 0 else base, steps)
    return tie.reversed() if swapped else tie


def table_key(one: str, other: str) -> tuple[int, bool]:
    """Two glosses' checksums in one number, and whether the table has them in the other order."""
    first, second = zlib.crc32(one.encode()), zlib.crc32(other.encode())
    return min(first, second) << 32 | max(first, second), first > second


def predicted_tie(pair: Pair, weights: Weights) -> Tie:
    cues = pair_cues(pair)
    if score(weights[HOMONYM], cues) > 0:
        return Tie(HOMONYM)
    first, second = (score(weights["base"], own) for own in base_cues(pair))
    kind = METAPHOR if score(weights[METAPHOR], cues) > 0 else METONYMY
    return Tie(kind, None if first == second else int(second > first))


def score(weights: Mapping[str, float], cues: Sequence[str]) -> float:
    return sum(weights.get(cue, 0) for cue in cues)


def pair_cues(pair: Pair) -> list[str]:
    """The same in either order. Other nouns' parallels count through types and opening words."""
    noun, one, other, senses = pair
    mine, theirs, own = _stems(one.gloss), _stems(other.gloss), set(_stems(noun))
    shared, size = set(mine) & set(theirs) - own, min(senses.bit_length(), 4)
    naming = sum(not own.isdisjoint(gloss) for gloss in (mine, theirs))
    cues = [
        "any",
        f"letters {min(len(noun), 11)}",
        f"ends {noun[-3:]}",
        f"senses {size}",
        f"names the noun {naming} {size}",
        f"shared {min(sum(len(stem) > 3 for stem in shared), 4)}",
        f"same type {not set(one.types).isdisjoint(other.types)}",
        f"fields {sum((sense.gloss or '').startswith('(') for sense in (one, other))}",
    ]
    cues += [f"both {stem}" for stem in sorted(shared)]
    cues += [f"either {stem}" for stem in sorted(set(mine) ^ set(theirs))]
    cues += [f"types {min(a, b)} {max(a, b)}" for a in one.types for b in other.types]
    for sense, gloss in ((one, theirs), (other, mine)):
        cues += [f"type {code}" for code in sense.types]
        cues += [f"{code} with {stem}" for code in sense.types for stem in gloss[:_OPENING_WORDS]]
    return cues


def base_cues(pair: Pair) -> list[list[str]]:
    """What speaks for each of the two senses as the base."""
    own = set(_stems(pair.noun))
    return [
        [
            f"names the noun {not own.isdisjoint(_stems(base.gloss))}",
            f"field {(base.gloss or '').startswith('(')}",
            *(f"{a} to {b}" for a in base.types for b in derived.types),
            *(f"type {code}" for code in base.types),
            *(f"has {stem}" for stem in _stems(base.gloss)),
        ]
        for base, derived in ((pair.one, pair.other), (pair.other, pair.one))
    ]


@lru_cache(maxsize=256)
def _stems(text: str | None) -> list[str]:
    words = _WORD.findall((text or "").lower())
    return list(dict.fromkeys(word.removesuffix("s")[:_STEM] for word in words))


@cache
def _table() -> dict[int, tuple[int, int, int]]:
    with np.load(FOLDER / "ties.npz") as arrays:
        rows = zip(*arrays["ties"].T.tolist(), strict=True)
        return dict(zip(arrays["keys"].tolist(), rows, strict=True))


@cache
def _weights() -> Weights:
    return json.loads(gzip.decompress((FOLDER / "weights.json.gz").read_bytes()))

"""WordNet's nouns as the sense encoder looks them up. They open without Polars, which is slow."""

import gzip
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.plurals import singulars
from polyseme.storage import BUNDLED

FOLDER = BUNDLED / "encoder"
FEATURES = ("semcor share", "modern share", "rank", "lacks capital", "has capital", "plural entry")
_UNSEEN = 0.5  # the count added to every sense
_PLAIN = str.maketrans("-‐‑_’", "    '")


def entry_key(noun: str) -> str:
    return " ".join(noun.split()).lower().translate(_PLAIN)


@dataclass(frozen=True, eq=False)
class Candidates:
    """The senses that a mention may have: for each its lemma as WordNet writes it, and its synset.

    `counts` has a column for SemCor and one for modern text. `cues` are the other `FEATURES`.
    """

    lemmas: list[str]
    synsets: NDArray[np.int32]
    counts: NDArray[np.float32]
    cues: NDArray[np.float32]

    @cached_property
    def features(self) -> NDArray[np.float32]:
        """Shape (candidates, `FEATURES`): all that is known without reading the sentence."""
        smoothed = self.counts + _UNSEEN
        return np.hstack([np.log(smoothed / smoothed.sum(axis=0)), self.cues])


@dataclass(frozen=True, eq=False)
class Entries:
    """A row for each sense, sorted by `entry_key` and then in WordNet's order."""

    lemmas: Sequence[str]
    synsets: NDArray[np.int32]
    counts: NDArray[np.float32]
    irregular: Mapping[str, str]

    @cached_property
    def _keys(self) -> list[str]:
        return "\n".join(self.lemmas).lower().translate(_PLAIN).split("\n")

    def rows(self, key: str) -> range:
        first = bisect_left(self._keys, key)
        listed = self._keys[first : first + 1] == [key]
        return range(first, bisect_right(self._keys, key, first) if listed else first)

    def beginning(self, key: str) -> range:
        """The rows of longer entries whose first words these are."""
        return range(bisect_left(self._keys, f"{key} "), bisect_left(self._keys, f"{key}!"))

    def keys(self, noun: str) -> list[str]:
        """The entries that an English noun may be a form of."""
        key = entry_key(noun)
        if not key.isascii():  # WordNet writes no accents
            key = "".join(
                c for c in unicodedata.normalize("NFD", key) if not unicodedata.combining(c)
            )
        before, space, last = key.rpartition(" ")
        if before and not self._has_prefix(before + space + last[:1]):
            return []
        regular = singulars(key) if key.endswith(("s", "men")) else ()
        forms = (key, before + space + self.irregular.get(last, last), *regular)
        return [form for form in dict.fromkeys(forms) if self.rows(form)]

    def _has_prefix(self, prefix: str) -> bool:
        first = bisect_left(self._keys, prefix)
        return first < len(self._keys) and self._keys[first].startswith(prefix)

    def candidates(self, noun: str, keys: Sequence[str], opens: bool) -> Candidates:
        """The senses of some entries, for a noun that `opens` its sentence or stands within it."""
        rows, cues, seen = [], [], set()
        for number, key in reversed(list(enumerate(keys))):
            for rank, row in enumerate(self.rows(key), 1):
                if self.synsets[row] not in seen:
                    seen.add(self.synsets[row])
                    listed_capital, capital = not self.lemmas[row].islower(), not noun.islower()
                    lacks, has = listed_capital > capital, capital > listed_capital and not opens
                    rows.append(row)
                    cues.append((np.log(rank), lacks, has, number == 0 and len(keys) > 1))
        lemmas, table = [self.lemmas[row] for row in rows], np.array(cues, np.float32)
        return Candidates(lemmas, self.synsets[rows], self.counts[rows], table.reshape(-1, 4))


def load_entries(folder: Path) -> Entries:
    irregular = dict(line.split("\t") for line in stored_lines(folder, "irregular"))
    with np.load(folder / "heads.npz") as arrays:
        return Entries(
            stored_lines(folder, "lemmas"), arrays["synsets"], arrays["counts"], irregular
        )


def stored_lines(folder: Path, name: str) -> list[str]:
    return gzip.decompress((folder / f"{name}.txt.gz").read_bytes()).decode().split("\n")

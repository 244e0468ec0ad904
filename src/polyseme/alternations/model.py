"""A fitted model as it is stored. Its parts load on first use, so that one query stays quick."""

import gzip
import json
import logging
from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from polyseme.alternations.scorers.cam import CentroidAttributeModel
from polyseme.alternations.scorers.framework import Baseline, Scorer
from polyseme.alternations.scorers.learned import LearnedScorer
from polyseme.errors import PolysemeError, StrPath, as_path
from polyseme.lexicon.lemmas import find_lemmas
from polyseme.lexicon.meta_senses import Alternation, MetaSenses
from polyseme.lexicon.spellings import Spellings, bundled_spellings
from polyseme.storage import BUNDLED, read_manifest
from polyseme.tables import Table, table_of

KIND = "model"
BUNDLED_INVENTORY = "WordNet 3.0 (corelex)"
ScorerName = Literal["learned", "cam", "frequency"]
BUNDLED_NEIGHBOURS = BUNDLED / "inventory" / "neighbours.json"
_ARRAYS = "arrays.npz"

log = logging.getLogger(__name__)


class Sampled(NamedTuple):
    """Each of `senses` is a meta sense, a place among the noun's synsets or None, and a count."""

    mentions: int
    senses: Sequence[tuple[str, int | None, int]]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What a corpus says about its nouns' meta senses. See `build_model` and `Model.open`.

    >>> model = Model.open()
    >>> model.language, model.senses.names["fod"]
    ('en', 'food')
    """

    path: Path
    manifest: Mapping[str, Any]

    @classmethod
    def open(cls, path: StrPath | None = None) -> "Model":
        """Open a model's folder, by default the bundled English one."""
        folder = BUNDLED / "model" if path is None else as_path(path, "model")
        manifest = read_manifest(folder, KIND)
        if caution := manifest["summary"]["caution"]:
            log.warning(caution)
        return cls(folder, manifest)

    @cached_property
    def senses(self) -> MetaSenses:
        return MetaSenses(self.manifest["senses"])

    @cached_property
    def nouns(self) -> list[str]:
        """Most frequent first. Arrays over nouns follow this order."""
        return self.lines("nouns")

    @cached_property
    def row(self) -> dict[str, int]:
        return dict(zip(self.nouns, range(len(self.nouns)), strict=True))

    @cached_property
    def by_lower_case(self) -> dict[str, str]:
        """The most frequent noun of each spelling, whatever its capitals."""
        return {noun.lower(): noun for noun in reversed(self.nouns)}

    @property
    def language(self) -> str | None:
        """The code of its corpus's language, if that was known."""
        return self.manifest.get("language", "en" if self.has_english_wordnet else None)

    @property
    def has_english_wordnet(self) -> bool:
        return self.manifest["inputs"]["inventory"].startswith("WordNet 3.0 (")

    @cached_property
    def common(self) -> NDArray[np.bool_]:
        """Which nouns are no names."""
        names = set(self.lines("names") if self.has("names") else ())
        return np.array([noun == noun.lower() and noun not in names for noun in self.nouns], bool)

    @cached_property
    def plural_rows(self) -> dict[int, int]:
        """The rows that only hold another's plural, as *clams* does, each with that other."""
        english = self.nouns if self.language == "en" else ()
        # Searching for every noun's singular would slow each ranking.
        twins = (
            noun
            for noun in english
            if noun.endswith(("s", "men")) and noun.islower()
            if noun[:-1] in self.row or noun[:-2] in self.row or noun[:-2] + "an" in self.row
        )
        bases = ((noun, find_lemmas(noun, self)[0]) for noun in twins)
        return {self.row[n]: self.row[base] for n, base in bases if n != base and base.islower()}

    @cached_property
    def spellings(self) -> Spellings:
        if self.manifest["inputs"]["inventory"] == BUNDLED_INVENTORY:
            return bundled_spellings()
        if self.has("spellings"):
            return Spellings(self.lines("spellings"))
        listed = np.argwhere(self.known).tolist()
        return Spellings.of((self.nouns[row], [self.senses.codes[own]]) for row, own in listed)

    @cached_property
    def neighbours(self) -> list[list[str]]:
        """As `Inventory.neighbours` gives them."""
        if self.manifest["inputs"]["inventory"] == BUNDLED_INVENTORY:
            return json.loads(BUNDLED_NEIGHBOURS.read_bytes())
        return self.manifest.get("neighbours", [])

    def counts(self, lower_case: Collection[str]) -> dict[str, int]:
        """The mentions of each noun that, in lower case, is one of these."""
        rows = (row for key in lower_case for row in self._rows_by_lower_case(key))
        return {self.nouns[row]: int(self.frequency[row]) for row in rows}

    def lemmas_of(self, form: str) -> list[str]:
        """The noun that the corpus gives as the lemma of a lower-case word, if any."""
        return self._filed_under("forms", form)

    def sample_of(self, noun: str) -> Sampled | None:
        """What was tagged of a noun, or of a name that is spelled like one, such as *Apple*."""
        found = self._filed_under("tagged", noun) if self.has("tagged") else []
        return Sampled(*json.loads(found[0])) if found else None

    def is_listed(self, noun: str) -> bool:
        return bool(self.known[self.row[noun]].any())

    @property
    def frequency(self) -> NDArray[np.int64]:
        return self.array("frequency")

    @property
    def known(self) -> NDArray[np.bool_]:
        """What the inventory lists, of shape (nouns, meta senses)."""
        return self.array("known")

    @property
    def logits(self) -> NDArray[np.float16]:
        """The log odds of each meta sense, of shape (nouns, meta senses)."""
        return self.array("logits")

    @cached_property
    def tagged(self) -> NDArray[np.uint8]:
        """Each noun's sampled mentions by meta sense; zeros where none were tagged."""
        counts = np.zeros(self.known.shape, np.uint8)
        for line in self.lines("tagged") if self.has("tagged") else ():
            noun, _, sampled = line.partition("\t")
            for code, _, count in json.loads(sampled)[1] if noun in self.row else ():
                counts[self.row[noun], self.senses.column[code]] += count
        return counts

    def scorer(self, name: ScorerName = "learned", *, only: bool = False) -> Scorer:
        """`only` asks the learned scorer for two senses and no third; the others cannot tell."""
        if name == "learned" and self.manifest["settings"].get("from_tags"):
            return Baseline(self.nouns, lambda pair: self._scores_with_tags(pair, only))
        if name == "learned":
            return LearnedScorer(self.nouns, self.senses, self.logits, only)
        if name == "cam":
            lemmas, centroids, frequency = (
                self.array(f"cam_{part}") for part in ("lemmas", "centroids", "frequency")
            )
            return CentroidAttributeModel(self.nouns, self.senses, lemmas, centroids, frequency)
        if name == "frequency":
            return Baseline(self.nouns, lambda pair: self.frequency.astype(float))
        raise PolysemeError(f"No scorer {name!r}; choose from {', '.join(get_args(ScorerName))}")

    def summary(self) -> Table:
        """The model's size, and how often its first guess at a held-out noun is a listed sense."""
        return table_of([self.manifest["summary"]])

    def array(self, name: str) -> NDArray[Any]:
        if name not in self._loaded:
            with np.load(self.path / _ARRAYS) as arrays:
                self._loaded[name] = arrays[name]
        return self._loaded[name]

    def has(self, name: str) -> bool:
        """Whether it has a text part that not every model has."""
        return (self.path / f"{name}.txt.gz").exists()

    def lines(self, name: str) -> list[str]:
        if name not in self._loaded:
            text = gzip.decompress((self.path / f"{name}.txt.gz").read_bytes()).decode()
            self._loaded[name] = text.split("\n")[:-1]
        return self._loaded[name]

    def record(self, name: str, row: int) -> Any:
        """One line of a part that holds JSON."""
        return json.loads(self.lines(name)[row])

    def records(self, name: str) -> list[Any]:
        return json.loads(f"[{','.join(self.lines(name))}]")

    def _scores_with_tags(self, pair: Alternation, only: bool) -> NDArray[np.floating]:
        """With no wordnet there is no entry to withhold, and a noun's own tags count too."""
        logits, columns = self.logits + self.array("tag_odds"), self.senses.columns(pair)
        for odds in self.array("member_odds")[(self.array("member_pairs") == columns).all(axis=1)]:
            logits[:, columns] += odds[:, None]
        return LearnedScorer(self.nouns, self.senses, logits, only).score(pair)

    def _filed_under(self, name: str, key: str) -> list[str]:
        """The rest of the first line of a sorted part that begins with the key and a tab."""
        lines, start = self.lines(name), f"{key}\t"
        place = bisect_left(lines, start)
        return [own[len(start) :] for own in lines[place : place + 1] if own.startswith(start)]

    def _rows_by_lower_case(self, key: str) -> list[int]:
        return [self.row[noun] for noun in (key, *self._names.get(key, ())) if noun in self.row]

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for noun in filterfalse(str.islower, self.nouns):
            names.setdefault(noun.lower(), []).append(noun)
        return names

    @cached_property
    def _loaded(self) -> dict[str, Any]:
        return {}

    def __repr__(self) -> str:
        return f"<Model of {len(self.nouns):,} nouns at {self.path}>"


def as_model(model: Model | StrPath | None) -> Model:
    return model if isinstance(model, Model) else Model.open(model)


def write_parts(
    folder: Path, arrays: Mapping[str, Any], texts: Mapping[str, Sequence[object]]
) -> None:
    # Unpacking these would take most of the time that a query has.
    np.savez(folder / _ARRAYS, allow_pickle=False, **arrays)
    write_texts(folder, texts)


def write_texts(folder: Path, texts: Mapping[str, Sequence[object]]) -> None:
    """Strings are stored a line each, and anything else as a line of JSON."""
    for name, items in texts.items():
        (folder / f"{name}.txt.gz").write_bytes(gzip.compress(_text(items).encode(), mtime=0))


def _text(items: Iterable[object]) -> str:
    lines = (i if isinstance(i, str) else json.dumps(i, ensure_ascii=False) for i in items)
    return "".join(f"{line}\n" for line in lines)

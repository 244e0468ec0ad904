"""Vectors from selectional preferences: a context stands for the nouns that fill it elsewhere.

*Roast ~* and *~ casserole* share no word, but both take names of food, so they come out close.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from polyseme.corpus.index import Index
from polyseme.executor import Executor
from polyseme.readings.induction.representation import Bags, Embedded, parsed_bags, sample_bags
from polyseme.readings.induction.vectors import unit
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.indexed import Sample
from polyseme.space.contexts import Context, Contexts
from polyseme.space.counting import count_spaces, frequent_nouns
from polyseme.space.vectors import Space, reduce
from polyseme.space.weighting import weigh

POSITIONS = Contexts("position", window=3, columns=60_000)
DEPENDENCIES = Contexts("syntax", max_path=1, columns=60_000)
DIMENSIONS = 50
_NOUNS = 10_000
_MAX_TOKENS = 50_000_000
_COMMON = 1e-4  # contexts found with a larger share of nouns' mentions count for less
_DAMPING = 0.12
# How many different nouns it takes, in a context and in the corpus, to half trust a preference.
_ENOUGH_FILLERS, _ENOUGH_NOUNS = 3, 100
_COMPANY_DIMENSIONS = 14
_HEAD_WEIGHT = 2


@dataclass(frozen=True, eq=False)
class ContextTable:
    """A vector for each known context of one kind."""

    kind: Contexts
    contexts: Sequence[Context]
    vectors: np.ndarray

    def counts(self, bags: Bags) -> sparse.csr_array:
        """Shape (mentions, this table's contexts)."""
        known = bags.mapped(lambda own: filter(self._rows.__contains__, _generalised(own)))
        columns = np.array([self._rows[context] for context in known.contexts], np.int32)
        cells = known.counts.data, columns[known.counts.indices], known.counts.indptr
        return sparse.csr_array(cells, (bags.counts.shape[0], len(self.contexts)))

    def sums(self, bags: Bags) -> np.ndarray:
        return unit(self.counts(bags) @ self.vectors)

    @cached_property
    def _rows(self) -> dict[Context, int]:
        return {context: row for row, context in enumerate(self.contexts)}


@dataclass(frozen=True, eq=False)
class Preferences:
    """A mention's vector is the sum of its contexts' vectors, less the class's mean."""

    tables: Sequence[ContextTable]
    centre: np.ndarray
    pipeline: str | None

    def observe(self, mentions: Sequence[Mention], language: str | None) -> list[Bags]:
        return parsed_bags(mentions, [table.kind for table in self.tables], self.pipeline, language)

    def vectors(self, bags: Sequence[Bags]) -> np.ndarray:
        sums = _sums(self.tables, bags)
        return unit(sums - self.centre * sums.any(axis=1, keepdims=True))

    def save(self, folder: Path) -> dict[str, Any]:
        np.save(folder / "centre.npy", self.centre)
        for table in self.tables:
            name = folder / f"{table.kind.kind}_contexts"
            np.save(name.with_suffix(".npy"), table.vectors.astype(np.float16))
            name.with_suffix(".json").write_text(json.dumps(table.contexts), "utf-8")
        kinds = [asdict(table.kind) for table in self.tables]
        return {"name": "preferences", "kinds": kinds, "pipeline": self.pipeline}

    @classmethod
    def load(cls, folder: Path, settings: dict[str, Any]) -> "Preferences":
        tables = []
        for kind in settings["kinds"]:
            name = folder / f"{kind['kind']}_contexts"
            named = json.loads(name.with_suffix(".json").read_bytes())
            contexts = [Context(tuple(path), lemma) for path, lemma in named]
            vectors = np.load(name.with_suffix(".npy")).astype(np.float32)
            tables.append(ContextTable(Contexts(**kind), contexts, vectors))
        return cls(tables, np.load(folder / "centre.npy"), settings["pipeline"])


@dataclass(frozen=True, eq=False)
class CorpusPreferences:
    """What a corpus says of its contexts, whichever class is then clustered."""

    tables: Sequence[ContextTable]
    weights: Sequence[np.ndarray]

    @classmethod
    def learn(
        cls, index: Index, kinds: Sequence[Contexts], executor: Executor
    ) -> "CorpusPreferences":
        nouns = frequent_nouns(index, min_count=1)[:_NOUNS]
        part = replace(index, shards=index.shards[:: 1 + index.tokens // _MAX_TOKENS])
        spaces = count_spaces(part, kinds, nouns, executor=executor)
        return cls(*zip(*map(_learn_table, spaces), strict=True))

    def embed(self, sample: Sample, pipeline: str | None, executor: Executor) -> Embedded:
        bags = [sample_bags(sample, table.kind, executor) for table in self.tables]
        tables = list(map(_for_class, self.tables, self.weights, bags))
        sums = _sums(tables, bags)
        # Mentions with no known context would make a cluster of their own, with no direction.
        kept = np.flatnonzero(sums.any(axis=1))
        fitted = Preferences(tables, sums.sum(axis=0) / max(len(kept), 1), pipeline)
        return Embedded(sample.take(kept), fitted, fitted.vectors(bags)[kept], bags[0].take(kept))


def _learn_table(space: Space) -> tuple[ContextTable, np.ndarray]:
    """Each context's direction among the nouns, and how much it counts in a mention."""
    fillers = Bags(space.matrix, space.columns).mapped(_generalised)
    directions = _directions(weigh(fillers.counts, "ppmi"), DIMENSIONS, power=0)
    others = np.bincount(fillers.counts.indices, minlength=len(fillers.contexts)) - 1
    trust = others / (others + _ENOUGH_FILLERS) / (1 + _ENOUGH_NOUNS / len(space.nouns))
    share = fillers.counts.sum(axis=0) / space.frequency.sum()
    weights = (_COMMON / (_COMMON + share)) ** _DAMPING * list(map(_nearness, fillers.contexts))
    return ContextTable(space.contexts, fillers.contexts, directions * trust[:, None]), weights


def _for_class(table: ContextTable, weights: np.ndarray, bags: Bags) -> ContextTable:
    """Where the corpus says little of a context, its company in the class's mentions stands in."""
    company = _directions(table.counts(bags), _COMPANY_DIMENSIONS, power=2)
    doubt = (1 - np.linalg.norm(table.vectors, axis=1, keepdims=True)) ** 2
    vectors = np.hstack([table.vectors, doubt * company]) * weights[:, None]
    # Rounded as it will be saved, so that the tagger is the same once it is opened again.
    return replace(table, vectors=vectors.astype(np.float16).astype(np.float32))


def _directions(matrix: sparse.csr_array, dimensions: int, power: int) -> np.ndarray:
    """A unit vector for each column, by SVD, with the singular values raised to `power`."""
    return unit(reduce(unit(matrix).T, dimensions, power=power))


def _sums(tables: Sequence[ContextTable], bags: Sequence[Bags]) -> np.ndarray:
    return np.hstack([table.sums(own) for table, own in zip(tables, bags, strict=True)])


def _generalised(context: Context) -> list[Context]:
    """A dependency also counts without its word, which may be too rare to be known."""
    step = context.path[0]
    if step[0] in "←→" or step == "↓form":
        return [context]
    return [context, Context(context.path, "")]


def _nearness(context: Context) -> float:
    """The word that governs a noun, or stands next to it, does most to select its reading."""
    direction, link = context.path[0][0], context.path[0][1:]
    if direction in "←→":
        return 1 / int(link)
    return _HEAD_WEIGHT if direction == "↑" else 1

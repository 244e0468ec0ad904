"""From an index to counts, in two passes: choose the columns, then count only those."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl
from numba import njit
from scipy.sparse import csr_array

from polyseme.corpus.compiled import compiled
from polyseme.corpus.index import Index, Shard, as_index
from polyseme.errors import InputError, StrPath
from polyseme.executor import Executor
from polyseme.space.contexts import Contexts, unpack
from polyseme.space.occurrences import Integers, NounFinder, find_nouns
from polyseme.space.tally import Counts, Tally, add_counts, count_keys
from polyseme.space.vectors import Space
from polyseme.space.walks import index_relations, tokens_of, walk

MAX_NOUNS = 60_000
_MENTIONS_AT_ONCE = 1 << 17
_COLUMN_BITS = 32
_SCRAMBLE = 0x2545F4914F6CDD1D


def suitable_min_count(tokens: int) -> int:
    """A floor on a noun's mentions that leaves a small corpus enough nouns to learn from."""
    return min(max(round(tokens**0.5 / 900), 3), 20)


def frequent_nouns(index: Index, min_count: int | None = None) -> list[str]:
    """The most frequent one-word nouns and names, most frequent first."""
    min_count = min_count or suitable_min_count(index.tokens)
    frequent = index.lemmas.filter(pl.col("noun_count") >= min_count)
    ordered = frequent.sort(["noun_count", "lemma"], descending=[True, False])
    return ordered["lemma"].head(MAX_NOUNS).to_list()


def count_space(
    index: Index | StrPath,
    contexts: Contexts | None = None,
    nouns: Sequence[str] | None = None,
    *,
    executor: Executor | None = None,
) -> Space:
    """Raw counts of nouns (by default the frequent ones) in their most frequent contexts.

    >>> count_space("corpus.index", Contexts("syntax", max_path=1), "lamb").nouns
    ['lamb']
    """
    nouns = [nouns] if isinstance(nouns, str) else nouns
    return count_spaces(as_index(index), [contexts or Contexts()], nouns, executor=executor)[0]


def count_spaces(
    index: Index,
    kinds: Sequence[Contexts],
    nouns: Sequence[str] | None = None,
    *,
    executor: Executor | None = None,
) -> list[Space]:
    """Several spaces over the same nouns, in the same two passes over the index."""
    executor = executor or Executor()
    nouns = frequent_nouns(index) if nouns is None else list(dict.fromkeys(nouns))
    if not nouns:
        raise InputError(index.path, "no noun is frequent enough; lower --min-count or add text")
    if not index.parsed and any(kind.needs_parse for kind in kinds):
        raise InputError(index.path, "the corpus is not parsed; use --contexts window")
    survey = _Pass(find_nouns(index, nouns), len(nouns), index_relations(index), kinds)
    _, tallies = survey.run(index, executor, "Choosing contexts")
    columns = [
        tally.most_frequent(kind.columns, executor.jobs)
        for tally, kind in zip(tallies, kinds, strict=True)
    ]
    count = replace(survey, tables=[_hash_table(keys) for keys in columns])
    frequency, tallies = count.run(index, executor, "Counting")
    lemmas = index.lemmas["lemma"]
    return [
        Space(
            nouns,
            frequency,
            [unpack(key, kind.kind, survey.relations, lemmas) for key in keys.tolist()],
            _matrix(tally.parts(executor.jobs), len(nouns), len(keys)),
            kind,
        )
        for kind, keys, tally in zip(kinds, columns, tallies, strict=True)
    ]


def count_mentions(
    index: Index, nouns: Sequence[str], *, executor: Executor | None = None
) -> Integers:
    """How often each noun occurs, phrases included."""
    count = partial(_count_mentions, find_nouns(index, nouns), len(nouns))
    return sum((executor or Executor()).map(count, index.shards), np.zeros(len(nouns), np.int64))


def _count_mentions(finder: NounFinder, size: int, shard: Shard) -> Integers:
    mentions = np.bincount(finder.find(shard, longest=False).noun, minlength=size)
    shard.release()
    return mentions


@dataclass(frozen=True)
class _Pass:
    """Counts each kind's contexts or, given `tables` of its columns, the cells of its matrix."""

    finder: NounFinder
    size: int  # the number of nouns
    relations: Sequence[str]
    kinds: Sequence[Contexts]
    tables: Sequence[Integers] = ()

    def run(self, index: Index, executor: Executor, title: str) -> tuple[Integers, list[Tally]]:
        """Each noun's frequency, and a tally for each kind."""
        scale = index.tokens / max(shard.tokens for shard in index.shards)
        frequency, tallies = np.zeros(self.size, np.int64), [Tally(scale) for _ in self.kinds]
        for mentions, result in executor.map(self.count, index.shards, description=title):
            frequency += mentions
            for tally, counts in zip(tallies, result, strict=True):
                tally.add(counts)
        return frequency, tallies

    def count(self, shard: Shard) -> tuple[Integers, list[Counts]]:
        hits, tokens = self.finder.find(shard, longest=False), tokens_of(shard, self.relations)
        parts: list[list[Counts]] = [[] for _ in self.kinds]
        for begin in range(0, len(hits.noun), _MENTIONS_AT_ONCE):
            rows, first, last = (column[begin : begin + _MENTIONS_AT_ONCE] for column in hits)
            walked = None
            for number, kind in enumerate(self.kinds):
                # The paper's kinds share one walk.
                route = replace(kind, kind="gramlex") if kind.kind in ("gram", "lex") else kind
                if route != walked:
                    walked, (contexts, sizes) = route, walk(tokens, first, last, route)
                keys = contexts & kind.mask
                if self.tables:
                    keys = _cells(rows, keys, sizes, self.tables[number])
                parts[number].append(count_keys(keys))
        shard.release()
        return np.bincount(hits.noun, minlength=self.size), [add_counts(part) for part in parts]


def _matrix(parts: Iterator[Counts], height: int, width: int) -> csr_array:
    columns, values, lengths = [], [], np.zeros(height, np.int64)
    for cells, counts in parts:
        lengths += np.diff(cells.searchsorted(np.arange(height + 1) << _COLUMN_BITS))
        columns.append(cells.astype(np.int32))
        values.append(counts.astype(np.float32))
    starts = np.concatenate([[0], lengths.cumsum()]).astype(np.int32)
    return csr_array((np.concatenate(values), np.concatenate(columns), starts), (height, width))


@compiled
def _hash_table(keys: Integers) -> Integers:
    """Rows of (key, column), -1 where empty, mostly empty so that a miss ends at once."""
    table = np.full((1 << int(np.log2(len(keys) + 1) + 3), 2), -1, np.int64)
    for column, key in enumerate(keys):
        slot = _slot(table, key)
        table[slot, 0], table[slot, 1] = key, column
    return table


@njit(inline="always")
def _slot(table: Integers, key: int) -> int:
    slot = ((key ^ key >> 29) * _SCRAMBLE >> 32) & (len(table) - 1)
    while table[slot, 0] != key and table[slot, 0] != -1:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@compiled
def _cells(rows: Integers, keys: Integers, sizes: Integers, table: Integers) -> Integers:
    cells = np.empty_like(keys)
    used = position = 0
    for mention in range(len(rows)):
        for _ in range(sizes[mention]):
            column = table[_slot(table, keys[position]), 1]
            cells[used] = rows[mention] << _COLUMN_BITS | column
            used, position = used + (column >= 0), position + 1
    return cells[:used]

"""Seeded samples of many nouns' mentions, drawn shard by shard so that no list of all is held."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

import numpy as np
import polars as pl

from polyseme.alternations.audit.attesting import Read, read_line
from polyseme.corpus.index import Index, Shard
from polyseme.executor import Executor
from polyseme.space.concordance import lines_of
from polyseme.space.occurrences import Mentions, NounFinder, find_nouns
from polyseme.tables import Row

_LINES_A_TASK = 100

Choice = Callable[[pl.DataFrame], pl.DataFrame]


def draw(
    index: Index, nouns: Sequence[str], choice: Choice, seed: int, executor: Executor
) -> pl.DataFrame:
    """What `choice` keeps of each shard's mentions, in the order of their lots.

    A mention's `lot`, from 0 to 1, is its sentence's. Nouns that each take their lowest lots get
    fair samples, and share as many sentences as they can.
    """
    job = partial(_drawn, find_nouns(index, nouns), choice, seed)
    parts = enumerate(executor.map(job, index.shards))
    numbered = (own.with_columns(shard=pl.lit(number, pl.Int64)) for number, own in parts)
    return pl.concat(numbered).sort("lot", "shard", "last")


def turn(*groups: str) -> pl.Expr:
    """How many earlier rows are in a row's group."""
    return pl.int_range(pl.len()).over(groups)


def of_noun(values: np.ndarray) -> pl.Expr:
    return pl.lit(pl.Series(values)).gather(pl.col("noun"))


def read_drawn(index: Index, chosen: pl.DataFrame, executor: Executor) -> dict[int, list[Read]]:
    """By noun, with the wordnet withheld."""
    chosen = chosen.sort("shard", "last")
    mentions = Mentions(*(chosen[name].to_numpy() for name in Mentions._fields))
    lines = lines_of(index, mentions, np.arange(len(chosen)))
    tasks = [lines[first : first + _LINES_A_TASK] for first in range(0, len(lines), _LINES_A_TASK)]
    job = partial(_read_lines, index.language)
    done = executor.map(job, tasks, description=f"Reading {len(chosen):,} mentions")
    reads = defaultdict(list)
    for row, read in zip(chosen["noun"], chain.from_iterable(done), strict=True):
        reads[row].append(read)
    return reads


def _read_lines(language: str, lines: Sequence[Row]) -> list[Read]:
    return [read_line(line, language) for line in lines]


def _drawn(finder: NounFinder, choice: Choice, seed: int, shard: Shard) -> pl.DataFrame:
    hits = finder.find(shard)
    sentences = shard.sentence_of(hits.first)
    lots = np.random.default_rng([seed, shard.tokens]).random(len(shard.sentence_document))
    placed = {"document": shard.document_of(sentences), "lot": lots[sentences]}
    return choice(pl.DataFrame(hits._asdict() | placed))

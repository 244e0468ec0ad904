"""Tagging a few mentions of many nouns in as few sentences as will serve."""

import logging
from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl

from polyseme.alternations.measuring.drawing import draw
from polyseme.corpus.index import Index
from polyseme.executor import Executor
from polyseme.readings.mentions.indexed import Sample
from polyseme.readings.taggers.sense import SenseTagger
from polyseme.readings.usage.tagged import TAG, IndexTagger
from polyseme.space.occurrences import Integers

MOST_MENTIONS = 50
_POOL = 600_000  # sentences; of a larger corpus, a random part is drawn from

log = logging.getLogger(__name__)


class GrowingSample:
    """`rows` has the `noun` and the tags of each mention that has been read so far."""

    def __init__(self, index: Index, nouns: Sequence[str], seed: int, executor: Executor) -> None:
        self._reader, self._nouns = IndexTagger(index, SenseTagger(), executor), tuple(nouns)
        pool = draw(index, nouns, partial(_below, _POOL / max(index.sentences, 1)), seed, executor)
        self._pool = pool.with_columns(sentence=pl.col("lot").rank("dense") - 1)
        self._read = np.zeros(len(pool), bool)
        self.available = np.bincount(pool["noun"], minlength=len(nouns))
        self.rows = pl.DataFrame(schema={"noun": pl.Int64, **TAG})

    @property
    def sizes(self) -> Integers:
        return np.bincount(self.rows["noun"], minlength=len(self._nouns))

    def grow(self, quota: Integers) -> None:
        """Read on until each noun has its quota, or has no more mentions."""
        noun, sentence = (self._pool[name].to_numpy() for name in ("noun", "sentence"))
        added = covering(noun, sentence, quota, self._read)
        self._read |= added
        room = pl.lit(pl.Series(MOST_MENTIONS - self.sizes)).gather(pl.col("noun"))
        new = self._pool.filter(added[sentence])
        new = new.filter(pl.int_range(pl.len()).over("noun") < room).sort("shard", "last")
        if len(new):
            log.info(f"Tagging the nouns of {added.sum():,} sentences.")
            columns = (new[name].to_numpy() for name in ("shard", "noun", "first", "last"))
            sample = Sample(self._reader.index, self._nouns, self.available, *columns)
            tags = self._reader.mentions(sample).select(new["noun"].cast(pl.Int64), *TAG)
            self.rows = pl.concat([self.rows, tags])


def covering(noun: Integers, sentence: Integers, quota: Integers, read: np.ndarray) -> np.ndarray:
    """The sentences to add to those `read`. Each noun takes its mentions in the order given.

    A sentence serves all its nouns, so the rarest choose first and the frequent seldom need to.
    """
    sizes = np.bincount(noun, minlength=len(quota))
    by_noun = np.split(sentence[np.argsort(noun, kind="stable")], sizes.cumsum())
    chosen = read.copy()
    for row in sorted(np.flatnonzero(quota).tolist(), key=sizes.__getitem__):
        own = by_noun[row]
        lacking = max(quota[row] - chosen[own].sum(), 0)
        chosen[own[~chosen[own]][:lacking]] = True
    return chosen & ~read


def _below(rate: float, mentions: pl.DataFrame) -> pl.DataFrame:
    return mentions.filter(pl.col("lot") < rate)

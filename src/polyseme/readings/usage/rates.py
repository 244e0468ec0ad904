"""How often a whole dot type or kind occurs, whatever the noun."""

import logging

import numpy as np
import polars as pl

from polyseme.corpus.groups import SOURCE, Groups
from polyseme.corpus.index import Index, as_index
from polyseme.corpus.tags import POS
from polyseme.errors import StrPath
from polyseme.executor import Executor
from polyseme.lexicon.dot_types import OTHER
from polyseme.readings.taggers.choosing import choose_tagger
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.usage.estimating import Tally, rate
from polyseme.readings.usage.labels import check_sample, classes_named
from polyseme.readings.usage.tagged import (
    IndexTagger,
    Sentences,
    all_sentences,
    count_sentences,
    draw_sentences,
)
from polyseme.tables import Row, Table

log = logging.getLogger(__name__)

_RATE = ("per_1000_words", "rate_low", "rate_high")
COLUMNS: dict[str, type] = {
    **dict.fromkeys(("dot_type", "kind", SOURCE, "reading", "reading_name"), str),
    **dict.fromkeys((*_RATE, "share", "low", "high"), float),
    **dict.fromkeys(("count", "mentions", "words", "documents"), int),
    "mentions_per_1000_words": float,
    "sampled": bool,
}


def rates(
    index: Index | StrPath,
    dot_type: str | None = None,
    *,
    kind: str | None = None,
    by: str = SOURCE,
    tagger: Tagger | StrPath | None = None,
    sample: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
) -> Table:
    """A row for each source and reading of a dot type, of a `kind`, or else of every dot type.

    `count` and `per_1000_words` are the reading's, with a 95% interval from `rate_low` to
    `rate_high`. `mentions` and `mentions_per_1000_words` are the whole class's. `words` leave out
    punctuation. `sample` reads at most so many random sentences. The rest is as for `shares`.

    >>> from polyseme import bundled_tagger
    >>> row = rates("corpus.index", "animeat", tagger=bundled_tagger(fast=True))[0]
    >>> row["source"], row["words"]
    ('all', 1140)
    """
    index, tagger = as_index(index), choose_tagger(None, tagger)
    check_sample(sample)
    classes, groups = classes_named(tagger, dot_type, kind), Groups.of(index, by)
    everything = all_sentences(index)
    drawn = draw_sentences(everything, sample, seed)
    tagged = IndexTagger(index, tagger, executor or Executor()).sentences(drawn)
    counts = pl.concat(
        own.group_by("document", "dot_type", "reading").len("count") for own in tagged
    )
    sizes, sampled = groups.split(_words(index, drawn)), drawn is not everything
    names = {own.name: own.name_of for own in tagger.dot_types}
    tally = Tally([own for own in tagger.readings if own != OTHER], seed=seed)
    rows: list[Row] = []
    for named, reading in classes:
        verdicts = counts.with_columns(label=reading).filter(pl.col("label") != OTHER)
        parts = groups.split(verdicts)
        for group, words in sizes.items():
            part = parts.get(group, verdicts.clear())
            whole = named | {SOURCE: group, "words": words["words"].sum(), "sampled": sampled}
            whole["mentions_per_1000_words"] = _rate(part, words)["per_1000_words"]
            for label, figures in tally.of(part).items():
                own = {"reading": label, "reading_name": names.get(named["dot_type"], str)(label)}
                rows.append(whole | own | figures | _rate(part.filter(label=label), words))
    if sampled:
        total = count_sentences(everything)
        log.info(f"From a sample of {sample:,} of {total:,} sentences, seed {seed}.")
    log.info("The intervals leave out the tagger's errors.")
    return groups.table(COLUMNS, rows)


def _rate(verdicts: pl.DataFrame, words: pl.DataFrame) -> Row:
    places = np.searchsorted(words["document"].to_numpy(), verdicts["document"].to_numpy())
    counts = np.bincount(places, verdicts["count"].to_numpy(), len(words)).astype(np.int64)
    return dict(zip(_RATE, rate(counts, words["words"].to_numpy()), strict=True))


def _words(index: Index, sentences: Sentences) -> pl.DataFrame:
    """How many `words` of each `document` are in these sentences."""
    parts = []
    for number, own in sentences.items():
        shard = index.shards[number]
        is_word = (shard.word_pos != POS.index("PUNCT"))[shard.word]
        words = np.add.reduceat(is_word, shard.sentence_starts[:-1], dtype=np.int64)
        parts.append(pl.DataFrame({"document": shard.document_of(own), "words": words[own]}))
    return pl.concat(parts).group_by("document").sum().sort("document")

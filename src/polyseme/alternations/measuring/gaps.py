"""A model's likeliest gaps, each checked against some of its noun's mentions."""

import logging
from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
import polars as pl

from polyseme.alternations.audit.attesting import attest_entry, attest_sense
from polyseme.alternations.audit.candidates import may_be_a_new_noun, worth_checking
from polyseme.alternations.entries import known_senses
from polyseme.alternations.measuring.drawing import draw, of_noun, read_drawn, turn
from polyseme.alternations.model import Model
from polyseme.corpus.index import Index
from polyseme.corpus.languages import ENGLISH
from polyseme.encoders.senses import bundled_encoder
from polyseme.executor import Executor

_FOR_A_SENSE, _FOR_AN_ENTRY = 20, 8  # mentions
_ENTRIES_PART = 0.35
_MOSTLY_A_NOUN = 0.6

log = logging.getLogger(__name__)


def attested_gaps(
    model: Model, index: Index, sentences: int, seed: int, executor: Executor
) -> list[list[object]]:
    """The lines of the part `attested`, from at most so many sentences."""
    entries = int(_ENTRIES_PART * sentences) // _FOR_AN_ENTRY
    senses = (sentences - entries * _FOR_AN_ENTRY) // _FOR_A_SENSE
    lacking = dict(islice(worth_checking(model).items(), senses))
    sizes = np.zeros(len(model.nouns), int)
    sizes[list(lacking)], sizes[list(_unlisted(model, index))] = _FOR_A_SENSE, _FOR_AN_ENTRY
    drawn = draw(index, model.nouns, partial(_spread, sizes), seed, executor)
    by_noun = drawn.unique(["noun", "shard"]).group_by("noun").agg(pl.sum("documents"))
    documents = dict(by_noun.sort(-pl.col("documents").cast(int), "noun").iter_rows())
    unlisted = [row for row in documents if row not in lacking][:entries]
    chosen = _first(sizes, drawn.filter(pl.col("noun").is_in([*lacking, *unlisted])))
    log.info(f"Checking the gaps of {len(lacking) + len(unlisted):,} nouns against sentences.")
    reads = read_drawn(index, chosen, executor)
    found = [(row, attest_entry(model, row, reads[row], documents[row])) for row in unlisted]
    for row, codes in lacking.items():
        has = known_senses(model, row)
        found += [(row, attest_sense(reads[row], has, code)) for code in codes]
    return [[row, *attested] for row, attested in sorted(found)]


def _unlisted(model: Model, index: Index) -> Iterator[int]:
    """Many are a tagger's slips, or plurals such as *larvae* that the lemmatiser missed."""
    part = pl.col("noun_count").sum() / pl.col("count").sum()
    lemmas = index.lemmas.group_by(pl.col("lemma").str.to_lowercase()).agg(part)
    nouns = set(lemmas.filter(pl.col("noun_count") > _MOSTLY_A_NOUN)["lemma"])
    plurals = bundled_encoder().entries.irregular if index.language == ENGLISH else {}
    for row in np.flatnonzero(model.common & ~model.known.any(axis=1)).tolist():
        noun = model.nouns[row]
        if noun in nouns and noun not in plurals and may_be_a_new_noun(model, noun):
            yield row


def _spread(sizes: np.ndarray, mentions: pl.DataFrame) -> pl.DataFrame:
    wanted = mentions.filter(of_noun(sizes) > 0).sort("lot", "last")
    return _first(sizes, wanted.with_columns(documents=pl.n_unique("document").over("noun")))


def _first(sizes: np.ndarray, mentions: pl.DataFrame) -> pl.DataFrame:
    """Each noun's, from one document after another while they last."""
    spread = mentions.sort(turn("noun", "document"), maintain_order=True)
    return spread.filter(turn("noun") < of_noun(sizes))

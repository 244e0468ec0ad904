"""Lemmas for the English plurals of a corpus that gives none."""

from functools import cache

import numpy as np
import polars as pl

from polyseme.corpus.languages import ENGLISH, detect_language
from polyseme.corpus.plurals import NO_PLURAL, singulars
from polyseme.corpus.tags import NOUN
from polyseme.storage import BUNDLED

_TELLING_TOKENS = 2_000


def singular_keys(words: pl.DataFrame, tokens: np.ndarray) -> pl.Series:
    """The `key` of each of `words`. `tokens` are their rows in running text, to tell English by."""
    numberless = pl.col("xpos").is_in(["_", "NOUN"]) & (pl.col("feats") == "_")
    wanted = pl.col("missing") & (pl.col("pos") == NOUN) & (pl.col("plural") | numberless)
    keys, rows = words["key"], words.select(wanted).to_series().arg_true()
    if not len(rows):
        return keys
    sample = words["form"].gather(tokens[:: len(tokens) // _TELLING_TOKENS + 1])
    if detect_language(" ".join(sample)) != ENGLISH:
        return keys
    return keys.clone().scatter(rows, [_singular(key) for key in keys[rows]])


def _singular(word: str) -> str:
    """WordNet decides between *box* and *boxe*. A new word is trusted if it has one reading."""
    listed, guesses = _listed_nouns(), singulars(word)
    if word in listed and NO_PLURAL.fullmatch(word):
        return word
    if known := next((guess for guess in guesses if guess in listed), None):
        return known
    new = word.isalpha() and word not in listed and not NO_PLURAL.fullmatch(word)
    return guesses[0] if new and len(guesses) == 1 else word


@cache
def _listed_nouns() -> frozenset[str]:
    table = pl.read_parquet(BUNDLED / "inventory" / "wordnet-3.0.parquet", columns=["lemma"])
    return frozenset(table["lemma"].drop_nulls())

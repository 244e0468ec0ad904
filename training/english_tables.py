"""Remakes two small tables: `python -m training.english_tables INDEX`, with the corpus's index.

One has WordNet's meta senses by plain spelling, and the other the form that a word usually has
in each slot of a context's phrase.
"""

import gzip
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from polyseme import Index, Shard, load_inventory
from polyseme.lexicon.spellings import BUNDLED_SPELLINGS, Spellings
from polyseme.space.wording import ENGLISH_FORMS

_FEWEST = 4


def slot_counts(shard: Shard, lemmas: pl.Series) -> pl.DataFrame:
    def having(*labels: str) -> np.ndarray:
        return np.isin(shard.relations, labels)[shard.relation]

    def tagged(tag: str) -> np.ndarray:
        return (shard.words["xpos"] == tag).to_numpy()[shard.word]

    prepositions = np.flatnonzero(having("prep", "agent"))
    slots = {
        "modifier": having("amod", "compound", "nmod"),
        "clause": having("acl"),
        "governed": having("pobj"),
        "governor": prepositions + shard.head[prepositions],
        "finite": tagged("VBZ"),
        "participle": tagged("VBN"),
    }
    words = shard.words.select("form", lemma=lemmas.gather(shard.word_lemma))
    return pl.concat(
        words.with_columns(slot=pl.lit(slot), n=np.bincount(shard.word[own], minlength=len(words)))
        for slot, own in slots.items()
    ).filter(pl.col("n") > 0, pl.col("form").str.contains(r"^\p{L}+$"))


def usual_forms(index: Index) -> list[str]:
    counts = pl.concat(slot_counts(shard, index.lemmas["lemma"]) for shard in index.shards)
    totals = counts.group_by("slot", "lemma", "form").agg(pl.col("n").sum())
    usual = totals.sort("n", "form").unique(["slot", "lemma"], keep="last")
    changed = usual.filter(pl.col("n") >= _FEWEST, pl.col("form") != pl.col("lemma"))
    return sorted(f"{slot} {lemma}\t{form}" for slot, lemma, form, _ in changed.iter_rows())


def write(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes(gzip.compress("".join(f"{line}\n" for line in lines).encode(), mtime=0))


if __name__ == "__main__":
    write(BUNDLED_SPELLINGS, Spellings.of_inventory(load_inventory()).lines)
    write(ENGLISH_FORMS, usual_forms(Index.open(sys.argv[1])))

"""Remakes three small tables: `python -m training.english_tables INDEX`, with the corpus's index.

They have WordNet's meta senses by plain spelling, its neighbouring meta senses, and the form that
a word usually has in each slot of a context's phrase.
"""

import gzip
import json
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from polyseme import Index, Shard, load_inventory
from polyseme.alternations.model import BUNDLED_NEIGHBOURS
from polyseme.lexicon.spellings import BUNDLED_SPELLINGS, Spellings
from polyseme.space.wording import ENGLISH_FORMS

_FEWEST, _STRAY = 4, 20


def slot_counts(shard: Shard, lemmas: pl.Series) -> pl.DataFrame:
    def having(*labels: str) -> np.ndarray:
        return np.isin(shard.relations, labels)[shard.relation]

    def tagged(tag: str) -> np.ndarray:
        return (shard.words["xpos"] == tag).to_numpy()[shard.word]

    prepositions = np.flatnonzero(having("prep", "agent"))
    heads = prepositions + shard.head[prepositions]
    is_of = (shard.words["form"] == "of").to_numpy()[shard.word[prepositions]]
    slots = {
        "any": slice(None),
        "whole": heads[is_of],
        "modifier": having("amod", "compound", "nmod"),
        "clause": having("acl"),
        "governed": having("pobj"),
        "governor": heads[~is_of],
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
    # Outside a slot a lemma gives way only if it is hardly a word, as *specie* is.
    as_lemma = (pl.col("n") * (pl.col("form") == pl.col("lemma"))).sum().over("slot", "lemma")
    totals = totals.filter((pl.col("slot") != "any") | (pl.col("n") > _STRAY * as_lemma))
    usual = totals.sort("n", "form").unique(["slot", "lemma"], keep="last")
    changed = usual.filter(pl.col("n") >= _FEWEST, pl.col("form") != pl.col("lemma"))
    return sorted(f"{slot} {lemma}\t{form}" for slot, lemma, form, _ in changed.iter_rows())


def write(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes(gzip.compress("".join(f"{line}\n" for line in lines).encode(), mtime=0))


if __name__ == "__main__":
    write(BUNDLED_SPELLINGS, Spellings.of_inventory(load_inventory()).lines)
    BUNDLED_NEIGHBOURS.write_text(json.dumps(load_inventory().neighbours()) + "\n")
    write(ENGLISH_FORMS, usual_forms(Index.open(sys.argv[1])))

"""One-edge dependency counts for nouns, as a one-off Polars query over CoNLL-U files."""

import sys
from pathlib import Path

import polars as pl

COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "relation", "deps", "misc"]
SCHEMA = dict.fromkeys(COLUMNS, pl.String) | {"id": pl.Int32, "head": pl.Int32}


def edges(path):
    tokens = (
        pl.scan_csv(
            path,
            separator="\t",
            has_header=False,
            schema=SCHEMA,
            comment_prefix="#",
            quote_char=None,
        )
        .drop_nulls("id")
        .select(
            "relation",
            "head",
            lemma=pl.col("lemma").str.to_lowercase(),
            noun=pl.col("upos").is_in(["NOUN", "PROPN"]),
            above=pl.int_range(pl.len())
            + pl.when(pl.col("head") > 0).then(pl.col("head") - pl.col("id")).otherwise(0),
        )
        .with_columns(
            head_lemma=pl.col("lemma").gather("above"), head_noun=pl.col("noun").gather("above")
        )
        .filter(pl.col("head") > 0, pl.col("relation") != "punct")
        .collect()
        .lazy()
    )
    up = tokens.filter("noun").select("relation", word="lemma", other="head_lemma", up=True)
    down = tokens.filter("head_noun").select("relation", word="head_lemma", other="lemma", up=False)
    return pl.concat([up, down]).group_by("word", "relation", "up", "other").len().collect()


parts = pl.concat(edges(path) for path in sorted(Path(sys.argv[1]).glob("*.conllu")))
counts = parts.lazy().group_by("word", "relation", "up", "other").agg(pl.col("len").sum()).collect()
print(len(counts), counts["len"].sum())

"""Stores a folder of CoNLL-U files as coded columns with one Polars query, and checks nothing."""

import sys

import polars as pl

NAMES = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "relation", "deps", "misc"]

(
    pl.scan_csv(
        f"{sys.argv[1]}/*.conllu",
        separator="\t",
        has_header=False,
        comment_prefix="#",
        quote_char=None,
        schema=dict.fromkeys(NAMES, pl.String),
    )
    .with_columns(pl.col("id", "head").cast(pl.Int16, strict=False))
    .drop_nulls("id")
    .select("id", "head", pl.col(*NAMES[1:6], "relation", "misc").cast(pl.Categorical))
    .sink_parquet(f"{sys.argv[2]}/tokens.parquet", compression="lz4", mkdir=True)
)

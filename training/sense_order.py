"""Remakes the table of first senses: `python -m training.sense_order WORDNET/index.sense`."""

import sys
from pathlib import Path

import polars as pl

from polyseme.evaluation.taggers.senses import SENSE_ORDER


def sense_order(index: Path) -> pl.DataFrame:
    """The noun senses that come first among several, or that SemCor has."""
    lines = map(str.split, index.read_text().splitlines())
    rows = [(key, rank == "1", count != "0") for key, _, rank, count in lines if "%1" in key]
    senses = pl.DataFrame(rows, ["sense_key", "first", "in_semcor"], orient="row")
    several = pl.col("sense_key").str.split("%").list.first().is_duplicated()
    return senses.filter((pl.col("first") & several) | pl.col("in_semcor"))


if __name__ == "__main__":
    sense_order(Path(sys.argv[1])).write_parquet(SENSE_ORDER, compression_level=19)

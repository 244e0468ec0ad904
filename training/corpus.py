"""The development corpus and novels as numbered sentences, which labels point into."""

import json
import lzma
import re
from functools import cache

import polars as pl

from training import public
from training.paths import SHARED

SENTENCE = 1  # the least that a token ends, in the `ends` column
NOVELS = {"de": "de_novels", "es": "es_novels", "fr": "fr_novels"}
_NOVEL_BREAK = re.compile(r"(?<=[^\W\d_]{4}[.!?])\s+(?=[«»„¿¡—]?[A-ZÀ-Þ])|\n+")


def sources() -> list[str]:
    """All but `oanc_*`, from which the gold dot types were drawn."""
    names = sorted(file.name.split(".")[0] for file in SHARED.glob("corpus/*.tokens.parquet"))
    return [name for name in names if not name.startswith("oanc")]


@cache
def _entries() -> pl.DataFrame:
    return pl.read_parquet(SHARED / "corpus" / "entries.parquet")


def tokens(source: str, sentences: list[int] | None = None) -> pl.DataFrame:
    """A source's tokens, each with its `sentence` and its `start` and `end` in that sentence."""
    packed = pl.read_parquet(SHARED / "corpus" / f"{source}.tokens.parquet")
    ends = _entries()["ends"].gather(packed["entry"])
    packed = packed.with_columns(sentence=(ends >= SENTENCE).shift(fill_value=False).cum_sum())
    if sentences is not None:
        packed = packed.filter(pl.col("sentence").is_in(sentences))
    table = _entries()[packed["entry"]].with_columns(packed["head_offset"], packed["sentence"])
    length = pl.col("form").str.len_chars()
    before = (length + pl.col("space")).cum_sum().shift(fill_value=0)
    opens = pl.col("ends").shift(fill_value=SENTENCE) >= SENTENCE
    start = before - pl.when(opens).then(before).forward_fill()
    return table.with_columns(start=start, end=start + length)


def texts(source: str, sentences: list[int]) -> dict[int, str]:
    """The text of some sentences of a source."""
    if source in public.TREEBANKS.values():
        own = public.treebank_sentences(source)
        return {number: own[number].metadata["text"] for number in sentences}
    if source in NOVELS.values():
        return {number: novel_sentences(source)[number] for number in sentences}
    spaced = pl.col("form") + pl.when("space").then(pl.lit(" ")).otherwise(pl.lit(""))
    joined = tokens(source, sentences).group_by("sentence").agg(spaced.str.join())
    return {number: text.rstrip() for number, text in joined.iter_rows()}


@cache
def novel_sentences(source: str) -> list[str]:
    with lzma.open(SHARED / "texts" / f"{source}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [part for line in lines for part in _NOVEL_BREAK.split(json.loads(line)["text"])]


def mentions(table: pl.DataFrame) -> pl.DataFrame:
    """The parser's nouns, and its runs of proper nouns as one name each, with their neighbours."""
    name, lemma = pl.col("upos") == "PROPN", pl.col("lemma").str.to_lowercase()
    sentence, head = pl.col("sentence"), pl.int_range(pl.len()) + pl.col("head_offset")
    joined = name & (name & (pl.col("deprel") == "compound") & (pl.col("ends") == 0)).shift(
        fill_value=False
    )
    opens = ~joined
    before = pl.col("form").str.to_lowercase().shift()
    return (
        table.with_columns(
            name=name,
            start=pl.when(opens).then("start").forward_fill(),
            before=pl.when(opens).then(before).forward_fill(),
            governor=lemma.gather(head),
            length=pl.len().over(sentence),
            verbs=pl.col("upos").is_in(["VERB", "AUX"]).sum().over(sentence),
            run=opens.cum_sum(),
        )
        .filter(pl.col("upos").is_in(["NOUN", "PROPN"]))
        .with_columns(first=pl.col("form").shift(), same=pl.col("run") == pl.col("run").shift())
        .filter(pl.col("run").ne_missing(pl.col("run").shift(-1)))
        .with_columns(
            lemma=pl.when("same")
            .then(pl.col("first") + " " + pl.col("form"))
            .when("name")
            .then("form")
            .otherwise(lemma)
        )
        .select(
            *("sentence", "start", "end", "lemma", "name", "xpos", "deprel"),
            *("before", "governor", "length", "verbs"),
        )
    )

"""Sentences that have been read, and how they become the arrays of a shard."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from polyseme.corpus.arrays import Arrays, pack_strings, string_starts
from polyseme.corpus.formats.documents import Document
from polyseme.corpus.formats.lemma_marks import plain_lemmas
from polyseme.corpus.formats.missing_lemmas import singular_keys
from polyseme.corpus.formats.vocabulary import Vocabulary
from polyseme.corpus.limits import MAX_RELATIONS
from polyseme.corpus.shard import WORD_COLUMNS
from polyseme.corpus.tags import NOUN, POS, PROPN, Patterns, is_claws, is_plural, part_of_speech
from polyseme.errors import PolysemeError

_NO_LEMMA = ["", "_", "-", "--", "<unknown>", "<UNKNOWN>"]


class Contractions(NamedTuple):
    """Runs of tokens that are written as one word, like Spanish `del` for `de el`."""

    first: np.ndarray
    last: np.ndarray
    text: np.ndarray  # packed strings


@dataclass
class Batch:
    """Sentences as columns. Most fields are those of `Shard`."""

    words: pl.DataFrame
    word: np.ndarray
    head: np.ndarray
    relations: pl.Series
    relation: np.ndarray
    space: np.ndarray
    sentence_starts: np.ndarray
    documents: list[Document]  # those that start in this batch, even if they have no sentence
    sentence_document: np.ndarray  # -1 for a document that started in an earlier batch
    contractions: Contractions
    skipped: int
    first_fault: str | None


def encode(batch: Batch, patterns: Patterns = ()) -> tuple[Arrays, dict[str, Any]]:
    """A shard's arrays, and the facts about it that the manifest is made from."""
    if len(batch.relations) > MAX_RELATIONS:
        raise PolysemeError(f"More than {MAX_RELATIONS:,} relation labels: is the column right?")
    counts = np.bincount(batch.word, minlength=len(batch.words))
    words = _analysed(batch.words.with_columns(count=counts), patterns)
    lemmas, keys = Vocabulary(), pack_strings(singular_keys(words, batch.word))
    word_lemma = lemmas.add(keys, string_starts(keys))
    word_pos = words["pos"].fill_null(POS.index("X")).to_numpy().astype(np.uint8)
    used, sentence_document = np.unique(batch.sentence_document, return_inverse=True)
    documents = [batch.documents[row] if row >= 0 else Document("", "") for row in used]
    named = pl.DataFrame(documents, dict.fromkeys(Document._fields, pl.String), orient="row")
    arrays: Arrays = {
        "word": batch.word.astype(np.int32, copy=False),
        "head": batch.head.astype(np.int16, copy=False),
        "relation": batch.relation.astype(np.uint16),
        "space": batch.space,
        "sentence_starts": batch.sentence_starts.astype(np.int32),
        "sentence_document": sentence_document.astype(np.int32),
        "word_lemma": word_lemma,
        "word_pos": word_pos,
        "word_plural": words["plural"].to_numpy().astype(bool),
        "lemmas": lemmas.packed,
        "lemma_counts": np.bincount(word_lemma, counts, lemmas.size).astype(np.int32),
        "relations": pack_strings(batch.relations.replace("", "_")),
        **{f"document_{column.name}": pack_strings(column) for column in named},
        "contraction_first": batch.contractions.first.astype(np.int32),
        "contraction_last": batch.contractions.last.astype(np.int32),
        "contraction": batch.contractions.text,
        **{f"words.{name}": pack_strings(words[name]) for name in WORD_COLUMNS},
        **_postings(batch.word, word_lemma, word_pos, lemmas.size),
    }
    for name in ("words.form", "document_name", "document_source", "contraction"):
        arrays[f"{name}.starts"] = string_starts(arrays[name])
    return arrays, _facts(batch, words, used) | {
        "lemmas": lemmas.size,
        "nouns": len(arrays["postings"]),
    }


def _analysed(words: pl.DataFrame, patterns: Patterns) -> pl.DataFrame:
    """Words with their part of speech, number and lemma key."""
    words = words.with_columns(pl.col("upos", "xpos", "feats").replace("", "_"))
    tags = words.select("upos", "xpos", "feats").unique()
    claws = is_claws(tags["xpos"])
    found = [part_of_speech(upos, xpos, patterns, claws=claws) for upos, xpos, _ in tags.rows()]
    tags = tags.with_columns(
        pos=pl.Series([pos and POS.index(pos) for pos in found], dtype=pl.UInt8),
        plural=pl.Series([is_plural(*row[1:]) for row in tags.rows()], dtype=pl.Boolean),
    )
    words = words.with_columns(plain=plain_lemmas(words["form"], words["lemma"]))
    form, lemma = pl.col("form"), pl.col("plain")
    missing = lemma.is_in(_NO_LEMMA) & (lemma != form)
    key = pl.when(missing).then(form).otherwise(lemma)
    key = pl.when(pl.col("pos") == PROPN).then(key).otherwise(key.str.to_lowercase())
    words = words.join(tags, ["upos", "xpos", "feats"], how="left", maintain_order="left")
    words = words.with_columns(
        missing=missing & pl.col("pos").ne_missing(POS.index("PUNCT")), key=key
    )
    return words.with_columns(_composed(words["key"]))


def _composed(strings: pl.Series) -> pl.Series:
    """In Unicode's form NFC, which is slow to reach even for ASCII."""
    others = (strings.str.len_bytes() != strings.str.len_chars()).arg_true()
    return strings.scatter(others, strings[others].str.normalize("NFC")) if len(others) else strings


def _postings(word: np.ndarray, word_lemma: np.ndarray, word_pos: np.ndarray, size: int) -> Arrays:
    nouns = np.flatnonzero(((word_pos == NOUN) | (word_pos == PROPN)).take(word))
    lemmas = word_lemma.take(word[nouns]).astype(np.int64)
    starts = np.append(0, np.cumsum(np.bincount(lemmas, minlength=size)))
    # Sorting lemma and position as one number is several times quicker than a stable argsort.
    postings = np.sort(lemmas << 32 | nouns).astype(np.int32)
    return {"postings": postings, "posting_starts": starts.astype(np.int32)}


def _facts(batch: Batch, words: pl.DataFrame, used: np.ndarray) -> dict[str, Any]:
    tag = pl.when(pl.col("xpos") == "_").then("upos").otherwise("xpos").alias("tag")
    unknown = words.filter(pl.col("pos").is_null()).group_by(tag).agg(pl.sum("count"))
    return {
        "tokens": len(batch.word),
        "sentences": len(batch.sentence_document),
        "documents": len(used),
        "parsed": bool(batch.head.any()),
        "continues": bool(len(used) and used[0] < 0),
        "last_document": list(batch.documents[-1]) if batch.documents else None,
        "last_document_used": bool(len(used) and used[-1] == len(batch.documents) - 1),
        "sources": list(dict.fromkeys(batch.documents[row].source for row in used if row >= 0)),
        "missing_lemmas": int(words.filter("missing")["count"].sum()),
        "unknown_tokens": int(unknown["count"].sum()),
        "unknown_tags": dict(unknown.sort("count", "tag", descending=True).head(20).rows()),
        "skipped_sentences": batch.skipped,
        "first_fault": batch.first_fault,
    }

"""Scoring a tagger's senses against sense-tagged text, beside each noun's first sense."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from polyseme.errors import InputError
from polyseme.evaluation.all_words import AllWords
from polyseme.evaluation.taggers.measures import accuracy, calibration_error
from polyseme.lexicon.meta_senses import Sense
from polyseme.lexicon.wordnets import BUNDLED_TABLE
from polyseme.readings.taggers.interface import Tagger
from polyseme.tables import Row

SENSE_ORDER = BUNDLED_TABLE.with_name("sense-order.parquet")
MEASURES = ("supersense", "synset", "supersense, no wordnet", "meta sense")


class _Entry(NamedTuple):
    synset: str
    supersense: str
    types: list[str]
    in_semcor: bool


def sense_rows(gold: AllWords, tagger: Tagger) -> Iterator[Row]:
    """Each measure on all of the nouns, on their rare senses, and on each part."""
    if not tagger.gives_senses:
        raise InputError(gold.source, "this file has senses, and this tagger gives only readings")
    tagger.require_language(gold.language, gold.source)
    tags = tagger.tag([item.sentence for item in gold.sentences], gold.language)
    entries, first = _wordnet()
    part, confidence, is_first, in_semcor, ours, theirs = [], [], [], [], [], []
    for item, own in zip(gold.sentences, tags, strict=True):
        for keys, tag in zip(item.keys, own, strict=True):
            if unknown := [key for key in keys if key not in entries]:
                raise InputError(gold.source, f"{unknown[0]} is no noun's key in WordNet 3.0")
            right, usual = [entries[key] for key in keys], first[keys[0].partition("%")[0]]
            sense = tag.sense or Sense("", 0, "")
            meta_sense = next(iter(usual.types), "")
            baseline = Sense(meta_sense, 1, usual.supersense, usual.synset, None, usual.supersense)
            part.append(item.part)
            confidence.append(sense.probability)
            is_first.append(usual in right)
            in_semcor.append(any(entry.in_semcor for entry in right))
            ours.append(_judged(sense, right))
            theirs.append(_judged(baseline, right))
    subsets = {
        "all": np.ones(len(part), bool),
        "not the first sense": ~np.array(is_first),
        "not in SemCor": ~np.array(in_semcor),
    }
    if len(set(part)) > 1:
        subsets |= {name: np.array(part) == name for name in dict.fromkeys(part)}
    for subset, rows in subsets.items():
        for column, measure in enumerate(MEASURES if rows.any() else ()):
            hits = np.array(ours)[rows, column]
            row = {"subset": subset, "measure": measure, **accuracy(hits)}
            row["baseline_accuracy"] = float(np.array(theirs)[rows, column].mean())
            # `sense_probability` is that of the meta sense.
            if measure == "meta sense":
                row["calibration_error"] = calibration_error(np.array(confidence)[rows], hits)
            yield row


def _judged(sense: Sense, right: list[_Entry]) -> tuple[bool, ...]:
    """Whether the sense is right by each of `MEASURES`. No answer is a wrong one."""
    supersenses = {entry.supersense.lower() for entry in right}
    return (
        sense.supersense.lower() in supersenses,
        any(sense.synset == entry.synset for entry in right),
        (sense.unaided_supersense or "").lower() in supersenses,
        any(sense.meta_sense in entry.types for entry in right),
    )


@cache
def _wordnet() -> tuple[dict[str, _Entry], dict[str, _Entry]]:
    """The entry of each sense key, and that of each lemma's first sense."""
    order = pl.read_parquet(SENSE_ORDER)
    first_keys, tagged = (set(order.filter(name)["sense_key"]) for name in ("first", "in_semcor"))
    table = pl.read_parquet(BUNDLED_TABLE, columns=["sense_key", "synset", "lexfile", "types"])
    entries, first = {}, {}
    for key, synset, lexfile, types in table.drop_nulls("sense_key").iter_rows():
        entries[key], lemma = _Entry(synset, lexfile, types, key in tagged), key.partition("%")[0]
        if key in first_keys or lemma not in first:
            first[lemma] = entries[key]
    return entries, first

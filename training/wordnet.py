"""What training needs of WordNet 3.0 beyond the bundled inventory."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import polars as pl

from polyseme.storage import BUNDLED
from training.paths import WORDNET


class Synset(NamedTuple):
    lemmas: list[str]
    hypernyms: list[str]
    instance: bool
    supersense: str
    gloss: str
    types: list[str]


@cache
def table() -> pl.DataFrame:
    return pl.read_parquet(BUNDLED / "inventory" / "wordnet-3.0.parquet").drop_nulls("lemma")


@cache
def synsets() -> dict[str, Synset]:
    own = pl.col("hypernyms", "instance", "lexfile", "gloss", "types").first()
    grouped = table().group_by("synset").agg("lemma", own).sort("synset")
    return {row[0]: Synset(*row[1:]) for row in grouped.iter_rows()}


@cache
def _sense_index() -> list[list[str]]:
    lines = (WORDNET / "index.sense").read_text().splitlines()
    return sorted((line.split() for line in lines if "%1" in line), key=lambda row: int(row[2]))


@cache
def synset_of_key() -> dict[str, str]:
    return dict(table().select("sense_key", "synset").iter_rows())


@cache
def senses() -> dict[str, list[str]]:
    """Each lower-case lemma's synsets, in WordNet's order."""
    listed = defaultdict(list)
    for key, *_ in _sense_index():
        if key in synset_of_key():
            listed[lemma_of_key(key)].append(synset_of_key()[key])
    return dict(listed)


def lemma_of_key(key: str) -> str:
    return key.split("%")[0].replace("_", " ")


@cache
def examples() -> dict[str, list[str]]:
    """The example sentences of each synset."""
    found = {}
    for line in (WORDNET / "data.noun").read_text().splitlines():
        if quoted := re.findall(r'"([^"]+)"', line.partition(" | ")[2]):
            words = line.split()
            key = f"{words[4].lower()}%1:{words[1]}:{int(words[5], 16):02}::"
            if key in synset_of_key():
                found[synset_of_key()[key]] = quoted
    return found


@cache
def lineage(synset: str) -> frozenset[str]:
    """The synset and all that are above it."""
    return frozenset([synset]).union(*map(lineage, synsets()[synset].hypernyms))


def first_senses_under(*keys: str) -> set[str]:
    """The lemmas, as written, whose first sense lies below one of these sense keys."""
    tops = {synset_of_key()[key] for key in keys}
    return {
        written
        for lemma, (first, *_) in senses().items()
        if tops & lineage(first)
        for written in synsets()[first].lemmas
        if written.lower() == lemma
    }


@cache
def irregular_plurals() -> dict[str, str]:
    lines = (WORDNET / "noun.exc").read_text().splitlines()
    pairs = ([word.replace("_", " ") for word in line.split()[:2]] for line in lines)
    return {plural: singular for plural, singular in pairs if singular in senses()}


@cache
def rivalled() -> list[str]:
    """The synsets that some form of a noun shares with another. Only these need a vector."""
    found = set()
    for form in {*senses(), *irregular_plurals()}:
        lemmas = {form, form.removesuffix("s"), irregular_plurals().get(form, form)}
        own = {synset for lemma in lemmas for synset in senses().get(lemma, ())}
        found |= own if len(own) > 1 else set()
    return sorted(found)

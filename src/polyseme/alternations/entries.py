"""What a model holds of one noun: its listed senses, their links, its evidence and its likes."""

from collections import Counter

import numpy as np

from polyseme.alternations.model import Model
from polyseme.lexicon.links import Link, find_links
from polyseme.lexicon.meta_senses import Alternation
from polyseme.lexicon.ties import ListedSense
from polyseme.space.wording import in_english
from polyseme.tables import Row


def known_senses(model: Model, row: int) -> list[str]:
    return [model.senses.codes[column] for column in model.known[row].nonzero()[0]]


def listed_senses(model: Model, row: int) -> list[ListedSense]:
    """An inventory without synsets has one sense for each meta sense."""
    synsets = [ListedSense(*synset) for synset in model.record("synsets", row)]
    return synsets or [ListedSense(None, [code], None) for code in known_senses(model, row)]


def synsets_of(model: Model, row: int) -> list[Row]:
    return [as_row(sense) for sense in listed_senses(model, row) if sense.synset]


def as_row(sense: ListedSense) -> Row:
    return {"synset": sense.synset, "types": sense.types, "gloss": sense.gloss}


def link_of(model: Model, row: int, pair: Alternation) -> Link:
    """Of a noun that is listed with both. It is found afresh, so that older models gain by it."""
    return find_links(model.nouns[row], listed_senses(model, row), pair)[pair]


def evidence_for(model: Model, row: int, code: str) -> list[Row]:
    """The contexts that speak for one of a noun's meta senses, best first."""
    starts = model.array("evidence_starts")
    senses, contexts, mentions = model.array("evidence")[:, starts[row] : starts[row + 1]].tolist()
    found: Counter[str | None] = Counter()
    for sense, context, count in zip(senses, contexts, mentions, strict=True):
        if sense == model.senses.column[code]:
            found[in_english(model.lines("contexts")[context], model.language)] += count
    return [{"context": phrase, "mentions": count} for phrase, count in found.items() if phrase]


def similar_nouns(model: Model, row: int, count: int = 10) -> list[str]:
    vectors = model.array("vectors")
    similarity = np.einsum("ij,j->i", vectors, vectors[row].astype(np.float32))
    nearest = np.argsort(-similarity, kind="stable")[: count + 1].tolist()
    return [model.nouns[other] for other in nearest if other != row][:count]

"""Sentences of an index that show a noun's sense. The index's code loads only when one is given."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from polyseme.alternations.entries import listed_senses
from polyseme.alternations.model import Model
from polyseme.errors import StrPath
from polyseme.tables import Row

if TYPE_CHECKING:
    from polyseme.corpus.index import Index

EXAMPLES = 3


class Usage(NamedTuple):
    """A noun's tagged mentions, counted by meta sense and by gloss, and each sense's clearest."""

    senses: Counter[str]
    glosses: Counter[str | None]
    examples: dict[str, list[Row]]


def optional_index(index: Index | StrPath | None) -> Index | None:
    if index is None:
        return None
    from polyseme.corpus.index import as_index

    return as_index(index)


def is_taggable(model: Model, index: Index | None) -> bool:
    if index is None:
        return False
    from polyseme.alternations.tagged import can_tag

    return can_tag(model.senses, index)


def usage_of(model: Model, index: Index | None, noun: str) -> Usage:
    """In the index if it has the noun, and otherwise as the model's build measured it."""
    if index and is_taggable(model, index):
        from polyseme.alternations.tagged import examples_among, sampled_lines

        if lines := sampled_lines(index, noun):
            senses = Counter(line["sense"] for line in lines)
            examples = {
                code: examples_among((own for own in lines if own["sense"] == code), EXAMPLES)
                for code in senses
            }
            return Usage(senses, Counter(line["gloss"] for line in lines), examples)
    usage, sampled = Usage(Counter(), Counter(), {}), model.sample_of(noun)
    for code, place, count in sampled.senses if sampled else ():
        usage.senses[code] += count
        if place is not None:
            usage.glosses[listed_senses(model, model.row[noun])[place].gloss] += count
    return usage


def in_contexts(index: Index, noun: str, contexts: Sequence[str]) -> list[Row]:
    """For meta senses that the encoder does not know: sentences with the telling contexts."""
    from polyseme.space.concordance import illustrate

    return illustrate(index, noun, contexts, EXAMPLES)

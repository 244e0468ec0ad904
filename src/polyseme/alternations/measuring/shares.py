"""How often each noun of a model has each sense, on a sample."""

import json
import logging
from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl

from polyseme.alternations.entries import known_senses, listed_senses
from polyseme.alternations.measuring.drawing import draw, of_noun, read_drawn, turn
from polyseme.alternations.model import Model
from polyseme.corpus.index import Index, Shard
from polyseme.corpus.tags import PROPN
from polyseme.executor import Executor
from polyseme.readings.mentions.indexed import Sample
from polyseme.readings.taggers.sense import SenseTagger
from polyseme.readings.usage.tagged import IndexTagger
from polyseme.space.occurrences import Integers, NounFinder, find_nouns

FEWEST, _USUAL, _MOST = 10, 20, 100  # mentions of a noun
# This part of the sentences is a plain sample, which gives the frequent nouns more for nothing.
_SHARED = 0.3
# A name that is spelled like a common noun must stand alone so often.
_NAME_MENTIONS, _NAME_PART = 100, 0.25  # the second is of that noun's mentions
_NAMED = ("grs", "hum", "log")

log = logging.getLogger(__name__)


def tagged_nouns(
    model: Model, index: Index, sentences: int, seed: int, executor: Executor
) -> list[str]:
    """The lines of the part `tagged`, from at most so many sentences."""
    names = _namesakes(model, index, executor)
    nouns = [*model.nouns, *names]
    frequency = np.array([*model.frequency, *names.values()])
    sought = np.array([*(model.known.sum(axis=1) > 1), *[True] * len(names)])
    sizes = sample_sizes(frequency, sought, _SHARED * sentences / index.sentences)
    sizes[len(model.nouns) :] = _USUAL
    # A shard keeps more than its part, as a noun's mentions may lie anywhere.
    rates = 3 * sizes / np.maximum(frequency, 1)
    drawn = draw(index, nouns, partial(_below, rates), seed, executor)
    drawn = drawn.filter(turn("noun") < of_noun(sizes))
    drawn = within(drawn, frequency, sentences).sort("shard", "last")
    if drawn.is_empty():
        return []
    log.info(f"Measuring the shares of {drawn['noun'].n_unique():,} nouns.")
    is_name, tagger = pl.col("noun") >= len(model.nouns), SenseTagger()
    columns = (
        drawn.filter(~is_name)[name].to_numpy() for name in ("shard", "noun", "first", "last")
    )
    sample = Sample(index, tuple(nouns), frequency, *columns)
    tagged = IndexTagger(index, tagger, executor).mentions(sample)
    found: dict[str, Counter[tuple[str, str | None]]] = {}
    for noun, code, synset in tagged.select("lemma", "sense", "synset").iter_rows():
        found.setdefault(noun, Counter())[code, synset and tagger.gloss_of(synset)] += 1
    # The wordnet would offer a name only the senses of the common noun.
    for row, reads in read_drawn(index, drawn.filter(is_name), executor).items():
        codes = [own.senses.most_common(1)[0][0] for own in reads]
        if _is_another_noun(model, nouns[row], codes):
            found[nouns[row]] = Counter((code, None) for code in codes)
    return sorted(_line(model, noun, counts, names.get(noun)) for noun, counts in found.items())


def sample_sizes(frequency: Integers, sought: np.ndarray, shared_part: float) -> Integers:
    """The nouns that are not `sought` get just what the plain sample has of them."""
    free = np.minimum(frequency * shared_part, _MOST).astype(int)
    sizes = np.where(sought, np.maximum(free, np.minimum(frequency, _USUAL)), free)
    return sizes * (sizes >= np.where(sought, FEWEST, _USUAL))


def within(drawn: pl.DataFrame, frequency: Integers, sentences: int) -> pl.DataFrame:
    """The whole samples of the most frequent nouns that fit into so many sentences."""
    ordered = drawn.sort(-of_noun(frequency), "noun")
    needed = pl.col("lot").is_first_distinct().cum_sum()
    return ordered.with_columns(needed=needed).filter(pl.max("needed").over("noun") <= sentences)


def _below(rates: np.ndarray, mentions: pl.DataFrame) -> pl.DataFrame:
    return mentions.filter(pl.col("lot") < of_noun(rates))


def _namesakes(model: Model, index: Index, executor: Executor) -> dict[str, int]:
    """Names such as *Apple*, which the model lacks for being spelled like a commoner noun."""
    frequent = index.lemmas.filter(pl.col("noun_count") >= _NAME_MENTIONS)
    named = [model.senses.column[code] for code in _NAMED]
    names = {
        name: count
        for name, count in frequent.select("lemma", "noun_count").iter_rows()
        if name.istitle() and name not in model.row and name.lower() in model.row
        if model.is_listed(name.lower()) and not model.known[model.row[name.lower()], named].any()
    }
    job = partial(_standing_alone, find_nouns(index, list(names)), len(names))
    alone = np.sum(list(executor.map(job, index.shards)), axis=0).tolist() if names else []
    return {
        name: names[name]
        for name, count in zip(names, alone, strict=True)
        if count >= max(_NAME_MENTIONS, _NAME_PART * model.frequency[model.row[name.lower()]])
    }


def _standing_alone(finder: NounFinder, names: int, shard: Shard) -> np.ndarray:
    """*River* is mostly part of a longer name."""
    hits = finder.find(shard)
    beside = shard.word.take([hits.first - 1, hits.last + 1], mode="clip")
    return np.bincount(hits.noun[(shard.word_pos[beside] != PROPN).all(axis=0)], minlength=names)


def _is_another_noun(model: Model, name: str, codes: Sequence[str]) -> bool:
    """*Chicken* in a recipe's title is not, nor is the *Moon*."""
    listed = known_senses(model, model.row[name.lower()])
    named, usual = (sum(code in own for code in codes) for own in (_NAMED, listed))
    return named > max(usual, _NAME_PART * len(codes))


def _line(
    model: Model, noun: str, counts: Counter[tuple[str, str | None]], mentions: int | None
) -> str:
    glosses: Sequence[str | None] = ()
    if mentions is None:
        mentions = int(model.frequency[model.row[noun]])
        glosses = [sense.gloss for sense in listed_senses(model, model.row[noun])]
    return tagged_line(noun, mentions, counts, glosses)


def tagged_line(
    noun: str,
    mentions: int,
    counts: Counter[tuple[str, str | None]],
    glosses: Sequence[str | None] = (),
) -> str:
    """`counts` are by meta sense and gloss, and `glosses` are those of the noun's synsets."""
    senses = [
        (code, glosses.index(gloss) if gloss and gloss in glosses else None, count)
        for (code, gloss), count in counts.most_common()
    ]
    return f"{noun}\t{json.dumps([mentions, senses], separators=(',', ':'))}"

"""A noun's mentions as the sense encoder reads them. None of this is an input to the scorers."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.index import Index
from polyseme.corpus.shard import Shard
from polyseme.encoders.senses import bundled_encoder
from polyseme.encoders.words import NOUN
from polyseme.executor import Executor
from polyseme.lexicon.anchors import corelex_senses
from polyseme.lexicon.meta_senses import MetaSenses
from polyseme.readings.mentions.indexed import Sample, turns
from polyseme.readings.taggers.sense import SenseTagger
from polyseme.readings.usage.examples import clearest_first, tagged_lines
from polyseme.readings.usage.tagged import IndexTagger
from polyseme.space.concordance import COLUMNS, lines_of, with_context
from polyseme.space.occurrences import Integers, NounFinder, find_nouns, mentions_of
from polyseme.tables import Row

SAMPLE = 100
_CLEAR = 0.6
# A gap is looked for in so many mentions, some of them from each context that speaks for it.
_SEARCHED, _FROM_A_CONTEXT = 24, 3
# A build tags a tenth as many mentions as there are sentences, within these bounds for a noun.
_BUILD_PART, _FEWEST, _MOST = 0.1, 10, 50


def can_tag(senses: MetaSenses, index: Index) -> bool:
    """The encoder knows CoreLex's meta senses, in four languages."""
    return senses.codes == corelex_senses().codes and index.language in SenseTagger.languages


def sampled_lines(index: Index, noun: str) -> list[Row]:
    """A seeded sample of a noun's mentions with their senses, the clearest first."""
    sample = Sample.of_nouns(index, [noun]).at_most(SAMPLE, evenly=False, seed=0)
    reader = IndexTagger(index, SenseTagger())
    lines = tagged_lines(reader, reader.mentions(sample)) if len(sample) else []
    return clearest_first(lines, "sense_probability")


def unaided_lines(index: Index, noun: str, code: str, contexts: Sequence[str]) -> list[Row]:
    """Some mentions, with the probability that each is a common noun in this meta sense.

    The wordnet is withheld, as it would speak against the very sense that it lacks. Stored rows
    were tagged with it, so they do not serve.
    """
    mentions, network = mentions_of(index, noun), bundled_encoder()
    if not len(mentions.shard):
        return []
    telling = [row for own in contexts for row in with_context(index, noun, own)[:_FROM_A_CONTEXT]]
    others = np.random.default_rng(0).permutation(len(mentions.shard))[:_SEARCHED]
    chosen = np.sort(list(dict.fromkeys([*telling, *others]))[:_SEARCHED])
    wanted = np.array([meta_sense == code for _, meta_sense in network.classes])

    def judged(line: Row) -> Row:
        spans = [(line["start"], line["end"])]
        [heads] = network.heads(network.sentences.encode(line["text"], spans).means(spans))
        return line | {"sense_probability": heads.classes[wanted].sum() * heads.roles[NOUN]}

    lines = Executor().map(judged, lines_of(index, mentions, chosen))
    return clearest_first(list(lines), "sense_probability")


def examples_among(lines: Iterable[Row], limit: int) -> list[Row]:
    """The first distinct sentences that leave little doubt of their sense."""
    clear = (line for line in lines if line["sense_probability"] >= _CLEAR)
    return list({own["text"]: {key: own[key] for key in COLUMNS} for own in clear}.values())[:limit]


def sample_sizes(frequency: Integers, known: NDArray[np.bool_], sentences: int) -> Integers:
    """How many mentions of each noun to tag. Frequent nouns with several meta senses come first."""
    budget, several = int(_BUILD_PART * sentences), known.sum(axis=1) > 1
    sizes = np.minimum(frequency, np.clip(budget // max(several.sum(), 1), _FEWEST, _MOST))
    sizes[sizes < _FEWEST] = 0
    order = np.lexsort((-frequency, ~several))
    sizes[order[sizes[order].cumsum() > budget]] = 0
    return sizes


class Quota(NamedTuple):
    """How many of each noun's `frequency` mentions to draw."""

    nouns: Sequence[str]
    frequency: Integers
    sizes: Integers


def count_senses(
    index: Index, quota: Quota, senses: MetaSenses, seed: int, executor: Executor
) -> NDArray[np.uint8]:
    """Shape (nouns, meta senses): how many of each noun's sampled mentions have the sense."""
    # Each shard keeps more than its part, so that no list of all mentions is ever held.
    rates = 2 * quota.sizes / np.maximum(quota.frequency, 1)
    draw = partial(_draw, find_nouns(index, quota.nouns), rates, seed)
    parts = list(executor.map(draw, index.shards))
    rows, first, last = map(np.concatenate, zip(*parts, strict=True))
    shard = np.repeat(np.arange(len(parts)), [len(own[0]) for own in parts])
    drawn = Sample(index, tuple(quota.nouns), quota.frequency, shard, rows, first, last)
    order = np.random.default_rng(seed).permutation(len(drawn))
    kept = np.sort(order[turns(rows[order]) < quota.sizes[rows[order]]])
    counts = np.zeros((len(quota.nouns), len(senses.codes)), np.uint8)
    if len(kept):
        tagged = IndexTagger(index, SenseTagger(), executor).mentions(drawn.take(kept))
        np.add.at(counts, (rows[kept], [senses.column[code] for code in tagged["sense"]]), 1)
    return counts


def _draw(finder: NounFinder, rates: np.ndarray, seed: int, shard: Shard) -> list[Integers]:
    hits = finder.find(shard)
    kept = np.random.default_rng([seed, shard.tokens]).random(len(hits.noun)) < rates[hits.noun]
    return [column[kept] for column in hits]

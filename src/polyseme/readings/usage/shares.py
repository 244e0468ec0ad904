"""How often each reading of a noun occurs in a corpus."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import polars as pl

from polyseme.corpus.index import Index, Shard, as_index
from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.executor import Executor
from polyseme.lexicon.dot_types import OTHER
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.indexed import Sample, find_mentions, turns
from polyseme.readings.mentions.labelled import Labelled, read_labelled
from polyseme.readings.taggers.choosing import Taggers, choose_taggers
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.usage.estimating import estimate
from polyseme.tables import Row, Table, tidy

log = logging.getLogger(__name__)

ALL = "all"
MIN_LABELLED = 20
COLUMNS = (
    *("noun", "dot_type", "source", "reading", "reading_name", "share", "low", "high"),
    *("count", "mentions", "other", "documents", "corrected"),
)


def shares(
    nouns: str | Sequence[str],
    index: Index | StrPath,
    dot_type: str | None = None,
    *,
    tagger: Tagger | StrPath | None = None,
    fast: bool = False,
    encoder: str | None = None,
    sample: int | None = None,
    labelled: Labelled | StrPath | None = None,
    seed: int = 0,
    executor: Executor | None = None,
) -> Table:
    """A row for each noun, source and reading. The source "all" is the whole index.

    `share` is the reading's part of the `mentions`, which leave out those counted in `other`.
    `low` and `high` bound a 95% interval that resamples documents. `sample` tags at most so many
    mentions of each noun, drawn at random. With `labelled`, the rows of `to_label` once their
    readings are filled in, shares and intervals allow for the tagger's errors.
    """
    executor = executor or Executor()
    taggers = choose_taggers(dot_type, tagger, fast=fast, encoder=encoder)
    labels = labelled if isinstance(labelled, Labelled | None) else read_labelled(labelled)
    work = list(_samples(nouns, index, taggers, executor))
    errors = {own: _confusions(labels, taggers, own) if labels else None for own, _ in work}
    rows: list[Row] = []
    for own, found in work:
        order = np.random.default_rng(seed).permutation(len(found))
        drawn = found.take(np.sort(order[turns(found.member[order]) < (sample or len(found))]))
        tagged = _tag(drawn, own, executor)
        for number, noun in enumerate(drawn.members):
            rows += _rows(noun, own, tagged.filter(member=number), errors[own], seed)
    if labelled is None:
        log.info(
            "The intervals leave out the tagger's errors; a labelled sample corrects for them."
        )
    return Table(COLUMNS, rows)


def to_label(
    nouns: str | Sequence[str],
    index: Index | StrPath,
    size: int = 200,
    *,
    seed: int = 0,
    executor: Executor | None = None,
) -> Table:
    """Random mentions of the nouns, as many of each as can be, with `reading` left to fill in."""
    found = _found(_listed(nouns, choose_taggers(fast=True)), index, executor or Executor())
    passages = found.at_most(size, evenly=True, seed=seed).passages()
    rows = [
        {"reading": None, "text": Mention(*passage[:3]).bracketed(), "source": passage.source}
        for passage in passages
    ]
    order = np.random.default_rng(seed).permutation(len(rows))
    return Table(("reading", "text", "source"), (rows[number] for number in order))


def _listed(nouns: str | Sequence[str], taggers: Taggers) -> list[str]:
    """The nouns as they were typed, except that a member's plural stands for the member."""
    typed = [tidy(noun) for noun in ([nouns] if isinstance(nouns, str) else nouns)]
    if not typed or not all(typed):
        raise PolysemeError("Name at least one noun, and no empty one.")
    return list(dict.fromkeys(next(iter(taggers.finder.members(noun)), noun) for noun in typed))


def _samples(
    nouns: str | Sequence[str], index: Index | StrPath, taggers: Taggers, executor: Executor
) -> Iterator[tuple[Tagger, Sample]]:
    candidates = {noun: taggers.candidates(noun) for noun in _listed(nouns, taggers)}
    if unknown := [noun for noun, own in candidates.items() if not own]:
        raise PolysemeError(
            f"{unknown[0]!r} is in no built-in dot type. Say which one fits with --type, "
            "or give your own with --tagger."
        )
    found = _found(list(candidates), index, executor)
    for tagger in dict.fromkeys(tagger for own in candidates.values() for tagger in own):
        members = [n for n, noun in enumerate(found.members) if tagger in candidates[noun]]
        own = found.take(np.flatnonzero(np.isin(found.member, members)))
        if len(own):
            yield tagger, own


def _found(nouns: list[str], index: Index | StrPath, executor: Executor) -> Sample:
    found = find_mentions(as_index(index), nouns, executor, any_case=True)
    absent = ", ".join(n for n, total in zip(found.members, found.totals, strict=True) if not total)
    if not len(found):
        raise PolysemeError(f"The index has no mention of {absent} as a noun.")
    if absent:
        log.warning("The index has no mention of %s as a noun.", absent)
    return found


def _tag(sample: Sample, tagger: Tagger, executor: Executor) -> pl.DataFrame:
    """Each mention's `member`, `source`, `document` and `reading`."""
    description = f"Tagging {len(sample):,} mentions of {tagger.dot_type.name}"
    parts = executor.map(
        partial(_tag_shard, tagger), list(sample.by_shard()), description=description
    )
    return pl.concat(parts).with_columns(member=sample.member)


def _tag_shard(tagger: Tagger, work: tuple[Shard, np.ndarray, np.ndarray]) -> pl.DataFrame:
    shard, first, last = work
    passages = shard.passages(first, last)
    sentences = np.searchsorted(shard.sentence_starts, first, "right") - 1
    probabilities = tagger.probabilities([Mention(*passage[:3]) for passage in passages])
    columns = {
        "source": [passage.source for passage in passages],
        "document": shard.sentence_document[sentences].astype(np.int64) + shard.first_document,
        "reading": probabilities.argmax(axis=1),
    }
    return pl.DataFrame(columns)


def _confusions(labelled: Labelled, taggers: Taggers, tagger: Tagger) -> np.ndarray:
    """Counts of the labelled mentions of this tagger's nouns, by their label and its verdict."""
    items = [item for item in labelled.items if tagger in taggers.candidates(item.mention.noun)]
    if len(items) < MIN_LABELLED:
        cause = f"{len(items)} labelled mentions of {tagger.dot_type.name}"
        raise InputError(labelled.source, f"{cause}; a correction needs at least {MIN_LABELLED}")
    labels = [labelled.reading(item, tagger.dot_type, tagger.readings) for item in items]
    verdicts = tagger.probabilities([item.mention for item in items]).argmax(axis=1)
    counts = np.zeros((len(tagger.readings),) * 2)
    np.add.at(counts, ([tagger.readings.index(label) for label in labels], verdicts), 1)
    return counts


def _rows(
    noun: str, tagger: Tagger, tagged: pl.DataFrame, confusions: np.ndarray | None, seed: int
) -> Iterator[Row]:
    by_source = sorted(tagged.partition_by("source", as_dict=True).items())
    parts = [(f"{name} (source)" if name == ALL else name, part) for (name,), part in by_source]
    counted = np.array(tagger.readings) != OTHER
    for source, part in [(ALL, tagged), *parts] if parts else []:
        documents, which = np.unique(part["document"].to_numpy(), return_inverse=True)
        counts = np.zeros((len(documents), len(tagger.readings)), np.int64)
        np.add.at(counts, (which, part["reading"].to_numpy()), 1)
        totals = counts.sum(axis=0)
        estimates = estimate(counts, counted, confusions, seed)
        for column, (share, low, high) in zip(np.flatnonzero(counted), estimates, strict=True):
            reading = tagger.readings[column]
            values = (
                *(noun, tagger.dot_type.name, source, reading, tagger.dot_type.name_of(reading)),
                *(share, low, high, int(totals[column]), int(totals[counted].sum())),
                *(int(totals[~counted].sum()), len(documents), confusions is not None),
            )
            yield dict(zip(COLUMNS, values, strict=True))

"""How often each reading of a noun occurs in a corpus."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from polyseme.corpus.index import Index, Shard, as_index
from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.executor import Executor
from polyseme.lexicon.dot_types import OTHER, DotType
from polyseme.lexicon.lemmas import as_words
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.indexed import Sample, turns
from polyseme.readings.mentions.labelled import Labelled, read_labelled
from polyseme.readings.taggers.choosing import choose_tagger
from polyseme.readings.taggers.interface import Sentence, Span, Tagger, tag_mentions
from polyseme.readings.usage.estimating import Floats, Tally, Verdict, dot_types_in
from polyseme.space.occurrences import indexed_nouns
from polyseme.tables import Row, Table

log = logging.getLogger(__name__)

ALL = "all"
MIN_LABELLED = 20
COLUMNS = {
    **dict.fromkeys(("noun", "dot_type", "source", "reading", "reading_name"), str),
    **dict.fromkeys(("share", "low", "high"), float),
    **dict.fromkeys(("count", "mentions", "other", "documents"), int),
    "corrected": bool,
}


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
    """A row for each noun, dot type, source and reading. The source "all" is the whole index.

    `share` is the reading's part of the `mentions`, which leave out those counted in `other`.
    `low` and `high` bound a 95% interval that resamples documents. `sample` tags at most so many
    mentions of each noun, drawn at random. With `labelled`, the rows of `to_label` once their
    readings are filled in, shares and intervals allow for the tagger's errors.

    >>> shares("lambs", "corpus.index", fast=True).column("reading_name")[:3]
    ['animal', 'meat', 'underspecified']
    """
    tagger, index = choose_tagger(dot_type, tagger, fast=fast, encoder=encoder), as_index(index)
    labels = labelled if isinstance(labelled, Labelled | None) else read_labelled(labelled)
    found = _mentions(nouns, index)
    if unknown := [noun for noun in found.members if not tagger.dot_types_of(noun)]:
        raise PolysemeError(
            f"{unknown[0]!r} is in no built-in dot type. Name the one that fits (--type), "
            "or give a tagger of your own (--tagger)."
        )
    confusions = _confusions(labels, tagger, index.language) if labels else {}
    order = np.random.default_rng(seed).permutation(len(found))
    drawn = found.take(np.sort(order[turns(found.member[order]) < (sample or len(found))]))
    rows: list[Row] = []
    for noun, verdicts in _tagged(drawn, tagger, executor or Executor()).items():
        for place, own in enumerate(dot_types_in(verdicts)):
            known = confusions.get(own.name, np.zeros(0))
            enough = known.sum() >= MIN_LABELLED
            if labels and not enough and not place:
                cause = f"{known.sum():.0f} labelled mentions of {own.name}; a correction needs"
                raise InputError(labels.source, f"{cause} at least {MIN_LABELLED}")
            tally = Tally(own, tagger.readings, known if enough else None, seed)
            rows += ({"noun": noun} | row for row in _by_source(verdicts, tally))
    if labelled is None:
        log.info(
            "The intervals leave out the tagger's errors; a labelled sample corrects for them."
        )
    return Table(COLUMNS, ({name: row[name] for name in COLUMNS} for row in rows))


def to_label(
    nouns: str | Sequence[str],
    index: Index | StrPath,
    size: int = 200,
    *,
    seed: int = 0,
    executor: Executor | None = None,
) -> Table:
    """Random mentions of the nouns, as many of each as can be, with `reading` left to fill in.

    >>> to_label(["lamb", "duck"], "corpus.index", 50)
    <Table of 50 rows: reading, text, source>
    """
    if size < 1:
        raise PolysemeError("The sample needs at least one mention.")
    passages = _mentions(nouns, as_index(index)).at_most(size, evenly=True, seed=seed).passages()
    rows = [
        {"reading": None, "text": Mention(*passage[:3]).bracketed(), "source": passage.source}
        for passage in passages
    ]
    order = np.random.default_rng(seed).permutation(len(rows))
    return Table(dict.fromkeys(rows[0], str), (rows[number] for number in order))


def _mentions(words: str | Sequence[str], index: Index) -> Sample:
    """Those that a concordance of each word has."""
    nouns, absent = [], []
    for word in as_words(words):
        try:
            nouns.append(indexed_nouns(index, word)[0])
        except PolysemeError as error:
            absent.append(str(error))
    if not nouns:
        raise PolysemeError("\n".join(absent) or "Name at least one noun.")
    for message in absent:
        log.warning(message)
    return Sample.of_nouns(index, nouns)


def _tagged(sample: Sample, tagger: Tagger, executor: Executor) -> dict[str, list[Verdict]]:
    nouns, work = np.array(sample.members, object)[sample.member], []
    for shard, first, last in sample.by_shard():
        own, nouns = np.split(nouns, [len(first)])
        work.append((shard, first, last, own))
    job = partial(_tag_shard, tagger, sample.index.language)
    parts = executor.map(job, work, description=f"Tagging {len(sample):,} mentions")
    by_noun: dict[str, list[Verdict]] = {noun: [] for noun in sample.members}
    for (*_, own), verdicts in zip(work, parts, strict=True):
        for noun, verdict in zip(own, verdicts, strict=True):
            by_noun[noun].append(verdict)
    return by_noun


def _tag_shard(
    tagger: Tagger, language: str, work: tuple[Shard, np.ndarray, np.ndarray, np.ndarray]
) -> list[Verdict]:
    shard, first, last, nouns = work
    passages = shard.passages(first, last)
    marked = [
        Sentence(text, [Span(start, end, noun)])
        for (text, start, end, *_), noun in zip(passages, nouns, strict=True)
    ]
    sentences = np.searchsorted(shard.sentence_starts, first, "right") - 1
    documents = shard.sentence_document[sentences].astype(np.int64) + shard.first_document
    return [
        Verdict(passage.source, document, tag.dot_type, tag.reading)
        for passage, document, (tag,) in zip(
            passages, documents.tolist(), tagger.tag(marked, language), strict=True
        )
    ]


def _confusions(labelled: Labelled, tagger: Tagger, language: str) -> dict[str, Floats]:
    """For each dot type, counts of its nouns' labelled mentions by label and verdict."""
    tags = tag_mentions(tagger, labelled.mentions, language)
    types_of: dict[str, dict[str, DotType]] = defaultdict(dict)
    for tag in tags:
        if tag.dot_type:
            types_of[tag.lemma][tag.dot_type.name] = tag.dot_type
    counts: dict[str, Floats] = defaultdict(lambda: np.zeros((len(tagger.readings),) * 2))
    for item, tag in zip(labelled.items, tags, strict=True):
        own = types_of[tag.lemma]
        # A label such as "institution" is a reading of one dot type, and `other` to the rest.
        named = [name for name in own if own[name].reading_named(item.label)] or list(own)
        for name, dot_type in own.items():
            label = labelled.reading(item, dot_type, tagger.readings) if name in named else OTHER
            verdict = tag.reading if tag.dot_type and tag.dot_type.name == name else OTHER
            counts[name][tagger.readings.index(label), tagger.readings.index(verdict)] += 1
    return counts


def _by_source(verdicts: list[Verdict], tally: Tally) -> Iterator[Row]:
    parts = defaultdict(list)
    for verdict in verdicts:
        parts[f"{ALL} (source)" if verdict.source == ALL else verdict.source].append(verdict)
    for source, part in [(ALL, verdicts), *sorted(parts.items())]:
        yield from (row | {"source": source} for row in tally.of(part) if row["reading"] != OTHER)

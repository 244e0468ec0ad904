"""How often each reading of a noun occurs in a corpus."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from polyseme.corpus.index import Index, Shard, as_index
from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.executor import Executor
from polyseme.lexicon.dot_types import OTHER, READINGS, DotType
from polyseme.lexicon.lemmas import as_words, pointer
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.indexed import Sample, turns
from polyseme.readings.mentions.labelled import Item, Labelled, read_labelled
from polyseme.readings.taggers.choosing import choose_tagger
from polyseme.readings.taggers.interface import Sentence, Span, Tagger, tag_mentions
from polyseme.readings.usage.estimating import Floats, Tally, Verdict, dot_types_in
from polyseme.space.occurrences import indexed_nouns
from polyseme.tables import Row, Table, some_of, tidy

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
    exact: bool = False,
    seed: int = 0,
    executor: Executor | None = None,
) -> Table:
    """A row for each noun, dot type, source and reading. The source "all" is the whole index.

    `share` is the reading's part of the `mentions`, which leave out those counted in `other`.
    `low` and `high` bound a 95% interval that resamples documents. `sample` tags at most so many
    mentions of each noun, drawn at random. With `labelled`, the rows of `to_label` once their
    readings are filled in, shares and intervals allow for the tagger's errors. `exact` takes the
    nouns as they are spelled, plurals too.

    >>> shares("lambs", "corpus.index", fast=True).column("reading_name")[:3]
    ['animal', 'meat', 'underspecified']
    """
    tagger, index = choose_tagger(dot_type, tagger, fast=fast, encoder=encoder), as_index(index)
    tagger.require_language(index.language, index.path)
    labels = labelled if isinstance(labelled, Labelled | None) else read_labelled(labelled)
    found, executor = _mentions(nouns, index, exact), executor or Executor()
    readers = {noun: tagger.readers_of(noun) for noun in found.members}
    if unknown := [noun for noun, own in readers.items() if not own]:
        raise PolysemeError(
            f"{unknown[0]!r} is in no built-in dot type. Name the one that fits (--type), "
            "or give a tagger of your own (--tagger)."
        )
    everyone = dict.fromkeys(reader for own in readers.values() for reader in own)
    errors = {reader: _confusions(labels, tagger, reader) if labels else {} for reader in everyone}
    order = np.random.default_rng(seed).permutation(len(found))
    drawn = found.take(np.sort(order[turns(found.member[order]) < (sample or len(found))]))
    rows: list[Row] = []
    for reader, confusions in errors.items():
        wanted = np.array([reader in own for own in readers.values()])[drawn.member]
        for noun, verdicts in _tagged(drawn.take(np.flatnonzero(wanted)), reader, executor).items():
            for own in dot_types_in(verdicts):
                tally = Tally(own, reader.readings, confusions.get(own.name), seed)
                rows += ({"noun": noun} | row for row in _by_source(verdicts, tally))
    if unread := [noun for noun in readers if all(row["noun"] != noun for row in rows)]:
        log.warning(f"No mention of {some_of(unread)} is read under any dot type.")
    if labels and (plain := {row["dot_type"] for row in rows if not row["corrected"]}):
        log.warning(f"Too few labels to correct the shares of {', '.join(sorted(plain))}.")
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
    exact: bool = False,
    seed: int = 0,
    executor: Executor | None = None,
) -> Table:
    """Random mentions of the nouns, as many of each as can be, with `reading` left to fill in.

    >>> to_label(["lamb", "duck"], "corpus.index", 50)
    <Table of 50 rows: reading, text, source>
    """
    if size < 1:
        raise PolysemeError("The sample needs at least one mention.")
    passages = (
        _mentions(nouns, as_index(index), exact).at_most(size, evenly=True, seed=seed).passages()
    )
    rows = [
        {"reading": None, "text": Mention(*passage[:3]).bracketed(), "source": passage.source}
        for passage in passages
    ]
    order = np.random.default_rng(seed).permutation(len(rows))
    return Table(dict.fromkeys(rows[0], str), (rows[number] for number in order))


def _mentions(words: str | Sequence[str], index: Index, exact: bool) -> Sample:
    """Those that a concordance of each word has."""
    nouns, absent = [], []
    for word in as_words(words):
        try:
            found = indexed_nouns(index, word, exact)
        except PolysemeError as error:
            absent.append(str(error))
        else:
            nouns.append(found[0])
            if not exact and (message := pointer(word, found)):
                log.info(message)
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
    job = partial(_tag_shard, tagger.with_jobs(1) if work[1:] else tagger, sample.index.language)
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


def _confusions(labelled: Labelled, tagger: Tagger, reader: Tagger) -> dict[str, Floats]:
    """For each of a reader's dot types, its labelled mentions by label and verdict."""
    items = [item for item in labelled.items if reader in _judges(item, tagger)]
    tags = tag_mentions(reader, [item.mention for item in items])
    # A label such as "literal" is of the dot type that its noun is most often given.
    given = Counter((tag.lemma, tag.dot_type) for tag in tags if tag.dot_type)
    usual = dict(pair for pair, _ in reversed(given.most_common()))
    counts: dict[str, Floats] = defaultdict(lambda: np.zeros((len(reader.readings),) * 2))
    for item, tag in zip(items, tags, strict=True):
        for own in _naming(item, reader.dot_types) or filter(None, [usual.get(tag.lemma)]):
            verdict = tag.reading if tag.dot_type and tag.dot_type.name == own.name else OTHER
            cell = labelled.reading(item, own, reader.readings), verdict
            counts[own.name][tuple(map(reader.readings.index, cell))] += 1
    enough = {name: own for name, own in counts.items() if own.sum() >= MIN_LABELLED}
    if not enough:
        names = some_of(list(counts) or [own.name for own in reader.dot_types])
        cause = f"{len(items)} labelled mentions of {names}; a correction needs {MIN_LABELLED}"
        raise InputError(labelled.source, cause)
    return enough


def _judges(item: Item, tagger: Tagger) -> Sequence[Tagger]:
    """A label such as "maker" says nothing of the noun's other dot types."""
    readers = tagger.readers_of(item.lemma or item.mention.noun)
    return [reader for reader in readers if _naming(item, reader.dot_types)] or readers


def _naming(item: Item, dot_types: Sequence[DotType]) -> list[DotType]:
    """The dot types that have the item's label as a name of their own."""
    label = tidy(item.label).casefold()
    return [own for own in dot_types if label in {own.literal, own.metonymic} - set(READINGS)]


def _by_source(verdicts: list[Verdict], tally: Tally) -> Iterator[Row]:
    parts = defaultdict(list)
    for verdict in verdicts:
        parts[f"{ALL} (source)" if verdict.source == ALL else verdict.source].append(verdict)
    for source, part in [(ALL, verdicts), *sorted(parts.items())]:
        yield from (row | {"source": source} for row in tally.of(part) if row["reading"] != OTHER)

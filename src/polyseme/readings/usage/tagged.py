"""The tags of an index's mentions: from stored rows where there are any, else from the tagger.

Either way a mention is read in its whole sentence, with the index's own lemma, so both agree.
"""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import groupby, islice

import numpy as np
import polars as pl

from polyseme.corpus.arrays import ranges, unpack_strings
from polyseme.corpus.index import Index, Shard
from polyseme.corpus.tags import NOUN, PROPN
from polyseme.executor import Executor
from polyseme.readings.mentions.indexed import Sample
from polyseme.readings.taggers.interface import Sentence, Span, Tag, Tagger
from polyseme.readings.usage.stored import Store

log = logging.getLogger(__name__)

SPAN = pl.Schema({"lemma": pl.String, "first": pl.Int32, "last": pl.Int32})
TAG = pl.Schema(
    {
        **dict.fromkeys(("dot_type", "reading", "sense", "supersense", "synset"), pl.String),
        **dict.fromkeys(("probability", "sense_probability"), pl.Float64),
    }
)
# What a task takes: little enough that every core has work until near the end.
_MENTIONS_A_TASK, _FAST_MENTIONS_A_TASK, _SENTENCES_A_TASK = 50, 4096, 500
_TASKS_WORTH_PROCESSES = 20
_LONG_WAIT = 50_000  # sentences

# The ascending numbers of some sentences, by the number of their shard.
Sentences = Mapping[int, np.ndarray]


@dataclass(frozen=True, eq=False)
class IndexTagger:
    """Gives frames with the columns of `SPAN` and `TAG`, and `shard`, `sentence` and `document`."""

    index: Index
    tagger: Tagger
    executor: Executor = field(default_factory=Executor)

    def __post_init__(self) -> None:
        self.tagger.require_language(self.index.language, self.index.path)

    @cached_property
    def store(self) -> Store | None:
        return Store.of(self.index, self.tagger)

    def has_stored(self, shard: int) -> bool:
        return bool(self.store and self.store.file(shard))

    @property
    def all_stored(self) -> bool:
        return all(map(self.has_stored, range(len(self.index.shards))))

    def mentions(self, sample: Sample) -> pl.DataFrame:
        """A row for each mention, in order."""
        rows = sample.frame().with_row_index("row")
        known = self._stored(rows)
        missing = rows.join(known, on="row", how="anti", maintain_order="left")
        size = _FAST_MENTIONS_A_TASK if self.tagger.fast else _MENTIONS_A_TASK
        pieces = [(self.index.shards[n], own) for n, own in _by_shard(missing)]
        tasks = list(_bundled(pieces, size))
        job = partial(_tag_pieces, self._for(len(tasks)), self.index.language)
        shown = f"Tagging {len(missing):,} mentions" if tasks[1:] else None
        tags = pl.concat([TAG.to_frame(), *self.executor.map(job, tasks, description=shown)])
        return pl.concat([known, missing.hstack(tags)]).sort("row").drop("row")

    def sentences(self, chosen: Sentences, *, parts: bool = False) -> Iterator[pl.DataFrame]:
        """For each shard, the rows of every noun and name in the chosen sentences.

        With `parts`, each word of a longer name has a row too.
        """
        runs = {
            number: np.split(own, range(_SENTENCES_A_TASK, len(own), _SENTENCES_A_TASK))
            for number, own in chosen.items()
            if not self.has_stored(number)
        }
        tasks = [(self.index.shards[number], run) for number, own in runs.items() for run in own]
        size = sum(len(run) for _, run in tasks)
        if size > _LONG_WAIT and not (parts or self.tagger.fast):
            log.info(f"Tagging {size:,} sentences. Try --sample, or `tag --index` once for all.")
        results = self.executor.map(
            partial(_tag_sentences, self._for(len(tasks)), self.index.language),
            tasks,
            description=f"Tagging {size:,} sentences" if tasks[1:] else None,
            processes=len(tasks) > _TASKS_WORTH_PROCESSES and not self.tagger.encoder,
        )
        with closing(results):
            for number, own in chosen.items():
                stored = None if number in runs or not self.store else self.store.read(number)
                if stored is None:
                    rows = pl.concat(islice(results, len(runs[number])))
                else:
                    rows = stored.select(*SPAN, "part", *TAG).collect()
                shard = self.index.shards[number]
                sentences = shard.sentence_of(rows["first"].to_numpy())
                rows = rows.with_columns(
                    shard=pl.lit(number, pl.Int64),
                    sentence=sentences,
                    document=shard.document_of(sentences),
                )
                rows = rows.filter(np.isin(sentences, own)).sort("first", "last")
                yield rows if parts else rows.filter(~pl.col("part")).drop("part")

    def _stored(self, rows: pl.DataFrame) -> pl.DataFrame:
        found = [pl.DataFrame(schema={"shard": pl.Int64, **SPAN, **TAG}).lazy()]
        for number, own in _by_shard(rows):
            if self.store and (stored := self.store.read(number)) is not None:
                wanted = stored.filter(pl.col("lemma").is_in(own["lemma"].unique().to_list()))
                found.append(wanted.select(pl.lit(number, pl.Int64).alias("shard"), *SPAN, *TAG))
        return rows.join(pl.concat(found).collect(), on=["shard", *SPAN])

    def _for(self, tasks: int) -> Tagger:
        return self.tagger.with_jobs(1 if tasks > 1 else self.executor.jobs)


def all_sentences(index: Index) -> Sentences:
    sizes = (len(shard.sentence_document) for shard in index.shards)
    return {number: np.arange(size, dtype=np.int32) for number, size in enumerate(sizes) if size}


def in_documents(index: Index, sentences: Sentences, kept: np.ndarray) -> Sentences:
    """Those of the documents whose ids are true in `kept`."""
    found = {n: own[kept[index.shards[n].document_of(own)]] for n, own in sentences.items()}
    return {number: own for number, own in found.items() if len(own)}


def count_sentences(sentences: Sentences) -> int:
    return sum(map(len, sentences.values()))


def pick_sentences(sentences: Sentences, places: np.ndarray) -> Sentences:
    """Those at some places, counted through all the shards."""
    picked, done = {}, 0
    for number, own in sentences.items():
        here = np.sort(places[(places >= done) & (places < done + len(own))]) - done
        picked[number], done = own[here], done + len(own)
    return {number: own for number, own in picked.items() if len(own)}


def draw_sentences(sentences: Sentences, size: int | None, seed: int) -> Sentences:
    if size is None or size >= (total := count_sentences(sentences)):
        return sentences
    return pick_sentences(sentences, np.random.default_rng(seed).choice(total, size, replace=False))


def _by_shard(rows: pl.DataFrame) -> list[tuple[int, pl.DataFrame]]:
    return [(own["shard"][0], own) for own in rows.partition_by("shard")]


Piece = tuple[Shard, pl.DataFrame]


def _bundled(pieces: Sequence[Piece], size: int) -> Iterator[list[Piece]]:
    """Shards' mentions, cut and joined into tasks of about `size`."""
    task: list[Piece] = []
    for shard, spans in pieces:
        for own in spans.iter_slices(size):
            task.append((shard, own))
            if sum(len(spans) for _, spans in task) > size // 2:
                yield task
                task = []
    if task:
        yield task


def _tag_pieces(tagger: Tagger, language: str, pieces: Sequence[Piece]) -> pl.DataFrame:
    marked = []
    for shard, spans in pieces:
        first, last = spans["first"].to_numpy(), spans["last"].to_numpy()
        found = zip(
            shard.sentence_of(first), shard.passages(first, last), spans["lemma"], strict=True
        )
        for (_, text), own in groupby(found, lambda item: (item[0], item[1].text)):
            marked.append(Sentence(text, [Span(at.start, at.end, lemma) for _, at, lemma in own]))
    rows = [_row(tag) for tags in tagger.tag(marked, language) for tag in tags]
    chances = pl.col("probability", "sense_probability")
    # To the whole percent, as they are stored.
    return pl.DataFrame(rows, TAG, orient="row").with_columns((chances * 100).round() / 100)


def _row(tag: Tag) -> tuple:
    reading, sense = tag.reading, tag.sense
    names = (sense.meta_sense, sense.supersense, sense.synset) if sense else (None,) * 3
    chances = tag.probabilities[reading], sense and sense.probability
    return tag.dot_type and tag.dot_type.name, reading, *names, *chances


def _tag_sentences(tagger: Tagger, language: str, task: tuple[Shard, np.ndarray]) -> pl.DataFrame:
    spans = _nouns_and_names(*task)
    if not tagger.gives_senses:
        members = [member for own in tagger.dot_types for member in own.members]
        spans = spans.filter(pl.col("lemma").is_in(members))
    return spans.hstack(_tag_pieces(tagger, language, [(task[0], spans)]))


def _nouns_and_names(shard: Shard, sentences: np.ndarray) -> pl.DataFrame:
    """Each noun token, and each run of proper nouns, whose tokens are then `part` of it."""
    opening = shard.sentence_starts[sentences]
    tokens = ranges(opening, shard.sentence_starts[sentences + 1])
    pos = shard.word_pos[shard.word[tokens]]
    goes_on = (pos == PROPN) & (np.roll(pos, 1) == PROPN) & ~np.isin(tokens, opening)
    nouns = (pos == NOUN) | (pos == PROPN)
    lemmas = shard.arrays["word_lemma"][shard.word[tokens[nouns]]]
    words = pl.DataFrame(
        {
            "lemma": unpack_strings(shard.arrays["lemmas"]).gather(lemmas),
            "first": tokens[nouns],
            "last": tokens[nouns],
            "run": np.cumsum(~goes_on)[nouns],
        }
    ).with_columns(part=pl.len().over("run") > 1)
    names = (
        words.filter("part")
        .group_by("run")
        .agg(pl.col("lemma").str.join(" "), pl.min("first"), pl.max("last"), part=pl.lit(False))
    )
    both = pl.concat([words, names], how="diagonal").cast(SPAN)
    return both.select(*SPAN, "part").sort("first", "last")

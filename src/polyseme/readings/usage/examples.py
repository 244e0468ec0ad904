"""The sentences in which a noun, or any noun, has a sense or a reading."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from polyseme.corpus.groups import documents_with
from polyseme.corpus.index import Index, as_index
from polyseme.errors import PolysemeError, StrPath
from polyseme.executor import Executor, progress
from polyseme.lexicon.anchors import corelex_senses
from polyseme.lexicon.dot_types import OTHER
from polyseme.readings.mentions.indexed import Sample
from polyseme.readings.taggers.choosing import choose_tagger
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.usage import labels
from polyseme.readings.usage.tagged import (
    IndexTagger,
    all_sentences,
    count_sentences,
    draw_sentences,
    in_documents,
    pick_sentences,
)
from polyseme.space import concordance
from polyseme.space.occurrences import Mentions, indexed_nouns
from polyseme.tables import Row, Table, tidy

log = logging.getLogger(__name__)

COLUMNS = concordance.COLUMNS | {
    **dict.fromkeys(("lemma", "dot_type", "reading", "reading_name"), str),
    "probability": float,
}
SENSE_COLUMNS = {
    **dict.fromkeys(("sense", "supersense", "synset", "gloss"), str),
    "sense_probability": float,
}
# The clearest lines are the best of so many times as many, and of no fewer than this.
_CHOICE, _LEAST_CHOICE = 3, 60
_SHORTEST, _LONGEST = 30, 250  # characters of a sentence that is easy to read
_PATIENCE, _LEAST_PATIENCE = 20, 2000  # how many are tagged for each line wanted, and at least
_LARGEST_BATCH = 512  # beyond the number of lines wanted, while there is tagging to do


@dataclass(frozen=True)
class Having:
    """What a mention must have. `fields` are its document's, such as `{"genre": "news"}`.

    A `sense` is a meta sense's code or name. A `reading` is general, or a dot type's own ("meat").
    """

    sense: str | None = None
    synset: str | None = None
    reading: str | None = None
    dot_type: str | None = None
    kind: str | None = None
    context: str | None = None
    fields: Mapping[str, object] = field(default_factory=dict, hash=False)


def examples(
    noun: str | None,
    index: Index | StrPath,
    having: Having | None = None,
    *,
    clearest: bool = False,
    limit: int | None = 20,
    sample: int | None = None,
    tagger: Tagger | StrPath | None = None,
    exact: bool = False,
    seed: int = 0,
    executor: Executor | None = None,
) -> Table:
    """The rows of `concordance` with their tags: a seeded sample of the mentions that pass.

    With no `noun`, those of any noun. Mentions are tagged in random order until there are enough,
    or thousands have given too few. `clearest` draws three times as many, and puts first the
    distinct, readable sentences that the tagger is surest of. `sample` looks at just what `shares`
    or `rates` draws with it and `seed`.

    >>> examples("lamb", "corpus.index", Having(reading="meat"), limit=2).column("reading")
    ['metonymic', 'metonymic']
    """
    index, having = as_index(index), having or Having()
    if limit is not None and limit < 0:
        raise PolysemeError(f"A limit is 0 or more, not {limit}; None gives every mention.")
    labels.check_sample(sample)
    # As in `shares`: naming a noun's dot type has every mention judged under it.
    tagger = choose_tagger(having.dot_type if noun and tagger is None else None, tagger)
    reader = IndexTagger(index, tagger, executor or Executor())
    passes = _test(having, reader, noun)
    wanted = limit and (max(_CHOICE * limit, _LEAST_CHOICE) if clearest else limit)
    search = _Search(reader, documents_with(index, having.fields), wanted, sample, seed)
    if noun is None and having.context:
        raise PolysemeError("A context needs a noun.")
    batches = search.of_any() if noun is None else search.of_noun(noun, having.context, exact)
    found: list[pl.DataFrame] = []
    with progress("Finding examples" if wanted else None, wanted) as advance:
        for batch in batches:
            found.append(batch.filter(passes))
            advance(len(found[-1]))
            if wanted is not None and sum(map(len, found)) >= wanted:
                break
    rows = tagged_lines(reader, pl.concat(found)[:wanted]) if found else []
    if clearest:
        by_reading = having.reading or having.dot_type or having.kind or not tagger.gives_senses
        by_sense = having.sense or having.synset or not by_reading
        rows = clearest_first(rows, "sense_probability" if by_sense else "probability")
    return Table(COLUMNS | (SENSE_COLUMNS if tagger.gives_senses else {}), rows[:limit])


def tagged_lines(reader: IndexTagger, tagged: pl.DataFrame) -> list[Row]:
    """Rows of an `IndexTagger` with their sentences, in corpus order."""
    tagged, tagger = tagged.sort("shard", "last", "first"), reader.tagger
    mentions = Mentions(*(tagged[name].to_numpy() for name in Mentions._fields))
    lines = concordance.lines_of(reader.index, mentions, np.arange(len(tagged)))
    names = {own.name: own.name_of for own in tagger.dot_types}
    columns, rows = COLUMNS | (SENSE_COLUMNS if tagger.gives_senses else {}), []
    for line, tag in zip(lines, tagged.iter_rows(named=True), strict=True):
        row = tag | line | {"reading_name": names.get(tag["dot_type"], str)(tag["reading"])}
        row["gloss"] = tag["synset"] and tagger.gloss_of(tag["synset"])
        rows.append({name: row[name] for name in columns})
    return rows


def clearest_first(rows: list[Row], chance: str) -> list[Row]:
    """Headings and run-on sentences are often tagged surely and show little, so they go last."""
    texts: set[str] = set()
    ranks = []
    for row in rows:
        awkward = not _SHORTEST <= len(row["text"]) <= _LONGEST
        ranks.append((row["text"] in texts, awkward, -row[chance]))
        texts.add(row["text"])
    return [row for _, row in sorted(zip(ranks, rows, strict=True), key=lambda pair: pair[0])]


@dataclass(frozen=True)
class _Search:
    """Tagged mentions in a seeded order, which does not depend on the size of the batches."""

    reader: IndexTagger
    documents: np.ndarray
    wanted: int | None
    sample: int | None
    seed: int

    def of_noun(self, word: str, context: str | None, exact: bool) -> Iterator[pl.DataFrame]:
        index = self.reader.index
        found = Sample.of_nouns(index, indexed_nouns(index, word, exact)[:1])
        mentions, rows = concordance.matching(word, index, context, exact)
        rows = concordance.in_documents(index, mentions, rows, self.documents)
        rows = np.intersect1d(rows, found.rows_of_each(self.sample, self.seed))
        for places in self._batches(len(rows)):
            tagged = self.reader.mentions(found.take(rows[np.sort(places)]))
            yield tagged[np.argsort(np.argsort(places))]

    def of_any(self) -> Iterator[pl.DataFrame]:
        index = self.reader.index
        drawn = draw_sentences(all_sentences(index), self.sample, self.seed)
        sentences = in_documents(index, drawn, self.documents)
        for places in self._batches(count_sentences(sentences)):
            picked = pick_sentences(sentences, places)
            order = pl.concat(
                pl.DataFrame({"sentence": own}, {"sentence": pl.Int64}).with_columns(
                    shard=pl.lit(number, pl.Int64)
                )
                for number, own in picked.items()
            )[np.argsort(np.argsort(places))]
            tagged = pl.concat(self.reader.sentences(picked))
            yield order.join(tagged, on=["shard", "sentence"], maintain_order="left_right")

    def _batches(self, total: int) -> Iterator[np.ndarray]:
        order, done = np.random.default_rng(self.seed).permutation(total), 0
        stored = self.reader.all_stored
        patient = stored or self.reader.tagger.fast or self.sample or self.wanted is None
        most = total if patient else max(_PATIENCE * (self.wanted or 0), _LEAST_PATIENCE)
        while done < total:
            if done >= most:
                log.warning(
                    f"Such lines are rare: gave up after tagging {done:,} of {total:,} at random. "
                    "To look further, give --sample N or --limit 0, or run `tag --index`."
                )
                return
            size = max(self.wanted or 0, min(done // 2, _LARGEST_BATCH), 1)
            size = total if self.wanted is None else 50 * max(done, size) if stored else size
            yield order[done : done + size]
            done += size


def _test(having: Having, reader: IndexTagger, noun: str | None) -> pl.Expr:
    tagger, language, tests = reader.tagger, reader.index.language, [pl.lit(True)]
    if having.sense:
        labels.check_of("senses", tagger)
        tests.append(pl.col("sense") == corelex_senses().code(having.sense))
    if having.synset:
        labels.check_of("synsets", tagger)
        labels.check_synsets(tagger, language)
        tests.append(pl.col("synset") == labels.synset_named(having.synset, tagger))
    if having.reading or having.dot_type or having.kind:
        tests.append(_reading_test(having, tagger, noun))
    return pl.all_horizontal(tests)


def _reading_test(having: Having, tagger: Tagger, noun: str | None) -> pl.Expr:
    classes = labels.classes_named(tagger, having.dot_type, having.kind)
    known = {own.name: own for own in tagger.dot_types}
    if noun and having.dot_type:  # a noun's shares keep its dot types apart
        classes = [(own, labels.reading_under(known[own["dot_type"]])) for own, _ in classes]
    if not having.reading:
        return pl.any_horizontal(reading != OTHER for _, reading in classes)
    typed = tidy(str(having.reading)).casefold()
    if general := {name.casefold(): name for name in tagger.readings}.get(typed):
        combine = pl.all_horizontal if general == OTHER else pl.any_horizontal
        return combine(reading == general for _, reading in classes)
    if having.kind:
        classes = [
            own for own in labels.classes_named(tagger, None, None) if own[0]["kind"] == having.kind
        ]
    own_names = [(known[named["dot_type"]], reading) for named, reading in classes]
    tests = [reading == name for own, reading in own_names if (name := own.reading_named(typed))]
    if not tests:
        names = sorted({name for own, _ in own_names for name in (own.literal, own.metonymic)})
        choices = ", ".join(dict.fromkeys([*tagger.readings, *names]))
        raise PolysemeError(f"There is no reading {having.reading!r}. The choices are: {choices}")
    return pl.any_horizontal(tests)

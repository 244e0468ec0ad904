"""How often each reading or sense of a noun occurs in a corpus."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from polyseme.corpus.groups import SOURCE, Groups
from polyseme.corpus.index import Index, as_index
from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.executor import Executor
from polyseme.lexicon.dot_types import OTHER
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.indexed import Sample, typed_mentions
from polyseme.readings.mentions.labelled import Labelled, read_labelled
from polyseme.readings.taggers.choosing import choose_tagger
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.usage import labels
from polyseme.readings.usage.correcting import (
    MIN_LABELLED,
    confusions_of,
    reading_confusions,
    sense_pairs,
)
from polyseme.readings.usage.estimating import Tally
from polyseme.readings.usage.labels import Of
from polyseme.readings.usage.tagged import IndexTagger
from polyseme.tables import Row, Table, some_of

log = logging.getLogger(__name__)

_NAMES = {
    "readings": ("noun", "dot_type", SOURCE, "reading", "reading_name"),
    "senses": ("noun", SOURCE, "sense", "sense_name", "gloss"),
    "synsets": ("noun", SOURCE, "synset", "sense", "sense_name", "gloss"),
}
_FIGURES: dict[str, type] = {
    **dict.fromkeys(("share", "low", "high"), float),
    **dict.fromkeys(("count", "mentions", "other", "documents"), int),
    **dict.fromkeys(("corrected", "sampled"), bool),
    "in_index": int,
}


def shares(
    nouns: str | Sequence[str],
    index: Index | StrPath,
    dot_type: str | None = None,
    *,
    of: Of | None = None,
    by: str = SOURCE,
    tagger: Tagger | StrPath | None = None,
    fast: bool = False,
    encoder: str | None = None,
    sample: int | None = None,
    labelled: Labelled | StrPath | None = None,
    exact: bool = False,
    seed: int = 0,
    executor: Executor | None = None,
) -> Table:
    """A row for each noun, source and reading. The source "all" is the whole index.

    `of` is "readings", "senses" or "synsets": by default readings, unless a noun has no dot type.
    `by` is a field of the documents to group by instead, such as "genre".

    `share` is a part of the `mentions`, which leave out those counted in `other`. `low` and `high`
    bound a 95% interval that resamples documents. `sample` tags at most so many mentions of each
    noun, drawn at random. With `labelled`, the rows of `to_label` once they are filled in, shares
    and intervals allow for the tagger's errors. `exact` takes the nouns as spelled, plurals too.

    >>> shares("lambs", "corpus.index", fast=True).column("reading_name")[:3]
    ['animal', 'meat', 'underspecified']
    >>> shares("garlic", "corpus.index", of="senses", sample=5)[0]["sense_name"]
    'food'
    """
    tagger, index = choose_tagger(dot_type, tagger, fast=fast, encoder=encoder), as_index(index)
    labels.check_of(of, tagger)
    labels.check_sample(sample)
    if of == "synsets":
        labels.check_synsets(tagger, index.language)
    reader, groups = IndexTagger(index, tagger, executor or Executor()), Groups.of(index, by)
    known = labelled if isinstance(labelled, Labelled | None) else read_labelled(labelled)
    found = typed_mentions(nouns, index, exact)
    count = _Count(reader, groups, found, found.each_at_most(sample, seed), known, seed)
    if not tagger.gives_senses:
        of, rows = "readings", list(count.members())
    else:
        tagged = reader.mentions(count.drawn)
        of = of or ("readings" if dot_type else _suited(tagged, tagger))
        rows = list(
            count.readings(tagged, tagger) if of == "readings" else count.senses(tagged, of)
        )
    _report(rows, found.members, known)
    if len(count.drawn) < len(found):
        log.info(f"From a sample of {len(count.drawn):,} of {len(found):,} mentions, seed {seed}.")
    return groups.table(dict.fromkeys(_NAMES[of], str) | _FIGURES, rows)


def to_label(
    nouns: str | Sequence[str],
    index: Index | StrPath,
    size: int = 200,
    *,
    of: Of | None = None,
    exact: bool = False,
    seed: int = 0,
    executor: Executor | None = None,
) -> Table:
    """Random mentions of the nouns, as many of each as can be, with `reading` left to fill in.

    For shares `of` senses or synsets the column is `sense`.

    >>> to_label(["lamb", "duck"], "corpus.index", 50)
    <Table of 50 rows: reading, text, source>
    """
    if size < 1:
        raise PolysemeError("The sample needs at least one mention.")
    drawn = typed_mentions(nouns, as_index(index), exact).at_most(size, evenly=True, seed=seed)
    rows = [
        ({"reading": None} if of in (None, "readings") else {"sense": None, "lemma": noun})
        | {"text": Mention(*passage[:3]).bracketed(), "source": passage.source}
        for noun, passage in zip(drawn.frame()["lemma"], drawn.passages(), strict=True)
    ]
    order = np.random.default_rng(seed).permutation(len(rows))
    return Table(dict.fromkeys(rows[0], str), (rows[number] for number in order))


@dataclass(frozen=True)
class _Count:
    """The mentions that were `found` and those `drawn` from them, and how to count them."""

    reader: IndexTagger
    groups: Groups
    found: Sample
    drawn: Sample
    labelled: Labelled | None
    seed: int

    def members(self) -> Iterator[Row]:
        """For a tagger made of several, each of which reads all the mentions of its own nouns."""
        tagger = self.reader.tagger
        readers = {noun: tagger.readers_of(noun) for noun in self.found.members}
        if unknown := [noun for noun, own in readers.items() if not own]:
            raise PolysemeError(
                f"{unknown[0]!r} is in no dot type of this tagger. The default tagger gives any "
                "noun's senses. Or name the type that fits (--type)."
            )
        for own in dict.fromkeys(one for several in readers.values() for one in several):
            theirs = [own in several for several in readers.values()]
            alone = all(len(several) == 1 for several in readers.values() if own in several)
            # Only the whole tagger's rows are stored.
            stored = alone and self.reader.all_stored
            reader = self.reader if stored else replace(self.reader, tagger=own)
            wanted = self.drawn.take(np.flatnonzero(np.array(theirs)[self.drawn.member]))
            yield from self.readings(reader.mentions(wanted), own)

    def readings(self, tagged: pl.DataFrame, reader: Tagger) -> Iterator[Row]:
        known, whole, language = self.labelled, self.reader.tagger, self.found.index.language
        errors = reading_confusions(known, whole, reader, language) if known else {}
        for noun, rows in self._by_noun(tagged):
            for own in labels.dot_types_in(rows, reader):
                names = {
                    name: {"dot_type": own.name, "reading": name, "reading_name": own.name_of(name)}
                    for name in reader.readings
                    if name != OTHER
                }
                tally = Tally(reader.readings, errors.get(own.name), self.seed)
                verdicts = rows.with_columns(label=labels.reading_under(own))
                yield from self._by_group(noun, verdicts, tally, names)

    def senses(self, tagged: pl.DataFrame, of: Of) -> Iterator[Row]:
        known, tagger, language = self.labelled, self.reader.tagger, self.found.index.language
        for noun, rows in self._by_noun(tagged):
            pairs = sense_pairs(known, tagger, noun, of, language) if known else []
            names = labels.senses_in(rows, of, tagger, (own for pair in pairs for own in pair))
            tally = Tally(list(names), confusions_of(pairs, list(names)), self.seed)
            verdicts = rows.with_columns(label=labels.sense_label(of))
            yield from self._by_group(noun, verdicts, tally, names)

    def _by_noun(self, tagged: pl.DataFrame) -> list[tuple[str, pl.DataFrame]]:
        parts = tagged.partition_by("lemma", as_dict=True)
        return [(noun, parts[noun,]) for noun in self.found.members if (noun,) in parts]

    def _by_group(
        self, noun: str, verdicts: pl.DataFrame, tally: Tally, names: dict[str, Row]
    ) -> Iterator[Row]:
        own = np.flatnonzero(self.found.member == self.found.members.index(noun))
        everything = self.groups.split(self.found.take(own).frame())
        for group, part in self.groups.split(verdicts).items():
            figures, size = tally.of(part), len(everything[group])
            whole = {"noun": noun, SOURCE: group, "sampled": len(part) < size, "in_index": size}
            yield from (whole | named | figures[label] for label, named in names.items())


def _suited(tagged: pl.DataFrame, tagger: Tagger) -> Of:
    """Readings, if each noun is mostly read under a dot type, or under one that lists it."""
    read = pl.col("reading") != OTHER
    members = [f"{own.name} {noun}" for own in tagger.dot_types for noun in own.members]
    listed = read & pl.concat_str("dot_type", "lemma", separator=" ").is_in(members)
    nouns = tagged.group_by("lemma").agg(typed=(read.mean() >= 0.5) | listed.any())
    plain = nouns.filter(~pl.col("typed"))["lemma"].sort().to_list()
    if not plain:
        log.info("These are readings; --of senses counts every use.")
    elif len(plain) < len(nouns):
        log.info(f"These are senses, since most mentions of {some_of(plain)} have no dot type.")
    return "senses" if plain else "readings"


def _report(rows: list[Row], nouns: Sequence[str], labelled: Labelled | None) -> None:
    if unread := [noun for noun in nouns if all(row["noun"] != noun for row in rows)]:
        log.warning(f"No mention of {some_of(unread)} is read under a dot type; try --of senses.")
    if labelled is None:
        log.info(
            "The intervals leave out the tagger's errors; a labelled sample corrects for them."
        )
    elif plain := {row.get("dot_type") or row["noun"] for row in rows if not row["corrected"]}:
        names = some_of(sorted(plain))
        if not any(row["corrected"] for row in rows):
            cause = f"a correction needs {MIN_LABELLED} labelled mentions of {names}"
            raise InputError(labelled.source, cause)
        log.warning(f"Too few labels to correct the shares of {names}.")

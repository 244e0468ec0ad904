"""The mentions of a class in an index, or a seeded sample of them."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import polars as pl

from polyseme.corpus.index import Index, Shard
from polyseme.corpus.shard import Passage
from polyseme.errors import PolysemeError
from polyseme.executor import Executor
from polyseme.lexicon.lemmas import as_words, pointer
from polyseme.readings.mentions import Mention
from polyseme.space.occurrences import IndexedNouns, find_nouns, indexed_nouns, mentions_of
from polyseme.tables import some_of

log = logging.getLogger(__name__)

_ENOUGH_FOR_A_MAJORITY = 3
_STRAY_SHARE = 0.1  # a spelling with less of a member's mentions may be a mistake of tagging


@dataclass(frozen=True, eq=False)
class Sample:
    """Mentions in corpus order. `member` is a place in `members`, and so is a row of `totals`."""

    index: Index
    members: tuple[str, ...]
    totals: np.ndarray  # each member's mentions in the whole index
    shard: np.ndarray
    member: np.ndarray
    first: np.ndarray
    last: np.ndarray

    @classmethod
    def of_nouns(cls, index: Index, nouns: Sequence[str]) -> "Sample":
        """Every mention of nouns that are spelled as the index spells them."""
        found = {noun: mentions_of(index, noun) for noun in nouns}
        totals = np.array([len(own.shard) for own in found.values()])
        shard, first, last = map(np.concatenate, zip(*found.values(), strict=True))
        member = np.repeat(np.arange(len(found)), totals)
        by_noun = cls(index, tuple(found), totals, shard, member, first, last)
        return by_noun.take(np.lexsort((last, shard)))

    def __len__(self) -> int:
        return len(self.member)

    def take(self, rows: np.ndarray) -> "Sample":
        """The mentions at these row numbers, which must give corpus order."""
        columns = ("shard", "member", "first", "last")
        return replace(self, **{name: getattr(self, name)[rows] for name in columns})

    def by_shard(self) -> Iterator[tuple[Shard, np.ndarray, np.ndarray]]:
        """Each shard that has mentions, with their first and last tokens."""
        bounds = np.searchsorted(self.shard, np.arange(len(self.index.shards) + 1))
        for shard, (begin, end) in zip(self.index.shards, pairwise(bounds), strict=True):
            if end > begin:
                yield shard, self.first[begin:end], self.last[begin:end]

    def passages(self) -> list[Passage]:
        return [found for shard, *span in self.by_shard() for found in shard.passages(*span)]

    def marked(self) -> list[Mention]:
        return [Mention(*passage[:3]) for passage in self.passages()]

    def frame(self) -> pl.DataFrame:
        """Each mention's `lemma`, its `first` and `last` tokens, and where they stand."""
        sentences, documents = np.zeros((2, len(self)), np.int64)
        done = 0
        for shard, first, _ in self.by_shard():
            rows, done = slice(done, done + len(first)), done + len(first)
            sentences[rows] = shard.sentence_of(first)
            documents[rows] = shard.document_of(sentences[rows])
        return pl.DataFrame(
            {
                "lemma": pl.Series(self.members, dtype=pl.String).gather(self.member),
                "first": self.first.astype(np.int32),
                "last": self.last.astype(np.int32),
                "shard": self.shard.astype(np.int64),
                "sentence": sentences,
                "document": documents,
            }
        )

    def each_at_most(self, size: int | None, seed: int) -> "Sample":
        """A random sample of each member's mentions."""
        return self.take(self.rows_of_each(size, seed))

    def rows_of_each(self, size: int | None, seed: int) -> np.ndarray:
        order = np.random.default_rng(seed).permutation(len(self))
        return np.sort(order[turns(self.member[order]) < (size or len(self))])

    def at_most(self, size: int, *, evenly: bool, seed: int) -> "Sample":
        """A random sample. Drawn `evenly`, it takes from each member in turn while they last."""
        if len(self) <= size:
            return self
        order = np.random.default_rng(seed).permutation(len(self))
        if evenly:
            order = order[np.argsort(turns(self.member[order]), kind="stable")]
        return self.take(np.sort(order[:size]))


def turns(groups: np.ndarray) -> np.ndarray:
    """For each item, how many earlier items are in its group."""
    order = np.argsort(groups, kind="stable")
    result = np.empty(len(groups), np.int64)
    result[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return result


def typed_mentions(words: str | Sequence[str], index: Index, exact: bool = False) -> Sample:
    """Those that a concordance of each word has."""
    nouns, others, absent = [], [], []
    for word in as_words(words):
        try:
            found = indexed_nouns(index, word, exact)
        except PolysemeError as error:
            absent.append(str(error))
        else:
            nouns.append(found[0])
            if word == found[0]:
                others += found[1:]
            elif message := pointer(word, found, index.language):
                log.info(message)
    if not nouns:
        raise PolysemeError("\n".join(absent) or "Name at least one noun.")
    if others := [other for other in others if other not in nouns]:
        log.info(f"Other spellings are not counted unless you name them: {some_of(others)}.")
    for message in absent:
        log.warning(message)
    return Sample.of_nouns(index, nouns)


def find_mentions(
    index: Index, members: Sequence[str], executor: Executor, *, any_case: bool = False
) -> Sample:
    """Every use of a member as a noun. How the members are capitalised makes no difference.

    Unless `any_case`, a class of common nouns leaves out names (*Turkey*), and a class of names
    leaves out common nouns (*china*).
    """
    members = tuple({member.lower(): member for member in members}.values())
    spellings = _spellings(index, members)
    if not any_case:
        spellings = _like_the_class(spellings)
    finder = find_nouns(index, spellings["noun"].to_list())
    hits = list(executor.map(finder.find, index.shards))
    noun, first, last = map(np.concatenate, zip(*hits, strict=True))
    member = spellings["member"].to_numpy()[noun]
    shard = np.repeat(np.arange(len(hits)), [len(found.noun) for found in hits])
    totals = np.bincount(member, minlength=len(members))
    return Sample(index, members, totals, shard, member, first, last)


def _spellings(index: Index, members: Sequence[str]) -> pl.DataFrame:
    """The ways in which the index spells each member."""
    place = {member.lower(): number for number, member in enumerate(members)}
    counts = IndexedNouns(index).counts(place)
    rows = sorted(
        (place[noun.lower()], noun, n, noun != noun.lower()) for noun, n in counts.items()
    )
    columns = {"member": int, "noun": str, "noun_count": int, "is_name": bool}
    return pl.DataFrame(rows, columns, orient="row")


def _like_the_class(spellings: pl.DataFrame) -> pl.DataFrame:
    """Names or common nouns, whichever the members mostly are, but for a member that is not."""
    if spellings["member"].n_unique() < _ENOUGH_FOR_A_MAJORITY:
        return spellings
    share = (pl.col("noun_count") / pl.col("noun_count").sum()).over("member")
    shares = spellings.with_columns(share=share)
    of_names = shares.filter("is_name")["share"].sum() > shares["share"].sum() / 2
    alike = pl.col("is_name") == of_names
    return shares.filter(alike | ((pl.col("share") * alike).sum().over("member") < _STRAY_SHARE))

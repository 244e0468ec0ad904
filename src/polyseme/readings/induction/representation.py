"""What all kinds of mention vector share: bags of contexts, from an index or from new text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import polars as pl
from scipy import sparse

from polyseme.corpus.index import Shard
from polyseme.errors import PolysemeError
from polyseme.executor import Executor
from polyseme.readings.induction.vectors import Vectors
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.indexed import Sample
from polyseme.space.contexts import Context, Contexts, unpack
from polyseme.space.parses import labels_of
from polyseme.space.walks import index_relations, tokens_of, walk

PARSED_CHARACTERS = 400  # on either side of a mention in new text
# A preposition becomes a relation only if its lemma's number is low, so shards are kept small.
_TEXTS_PER_SHARD = 64


@dataclass(frozen=True, eq=False)
class Bags:
    """`counts` has a row for each mention and a column for each of `contexts`."""

    counts: Vectors
    contexts: Sequence[Context]

    def take(self, rows: np.ndarray) -> "Bags":
        return Bags(self.counts[rows], self.contexts)

    def mapped(self, replacements: Callable[[Context], Iterable[Context]]) -> "Bags":
        """The bags with each context replaced by any number of others. Equal ones are joined."""
        columns: dict[Context, int] = {}
        cells = [
            (row, columns.setdefault(other, len(columns)))
            for row, context in enumerate(self.contexts)
            for other in replacements(context)
        ]
        old, new = np.array(cells, np.int32).reshape(-1, 2).T
        shape = len(self.contexts), len(columns)
        mapping = sparse.csr_array((np.ones(len(cells), np.float32), (old, new)), shape=shape)
        return Bags(self.counts @ mapping, list(columns))


class Representation(Protocol):
    """Fitted on a sample, it gives new mentions their vectors in the same space.

    The slow step, parsing or encoding, is kept apart: its result does not depend on the fit.
    """

    def observe(self, mentions: Sequence[Mention], language: str | None, /) -> Any: ...

    def vectors(self, observed: Any, /) -> Vectors: ...

    def save(self, folder: Path) -> dict[str, Any]:
        """Write any arrays, and give the settings that `load` needs with them."""


@dataclass(frozen=True, eq=False)
class Embedded:
    """A sample ready for clustering: its vectors, and its contexts as people are shown them."""

    sample: Sample
    representation: Representation
    vectors: Vectors
    shown: Bags

    @cached_property
    def described(self) -> Bags:
        """The shown contexts in words, as `lemma`. Those that read the same are one."""
        return self.shown.mapped(lambda context: [Context((), context.describe())])


def sample_bags(sample: Sample, kind: Contexts, executor: Executor) -> Bags:
    """The contexts of mentions in an index."""
    relations = index_relations(sample.index)
    walked = executor.map(partial(_walk, kind, relations), sample.by_shard())
    keys, sizes = map(np.concatenate, zip(*walked, strict=True))
    return _bags(keys, sizes, kind, relations, sample.index.lemmas["lemma"])


def parsed_bags(
    mentions: Sequence[Mention],
    kinds: Sequence[Contexts],
    pipeline: str | None,
    language: str | None,
) -> list[Bags]:
    """The contexts of mentions in raw text, one `Bags` for each kind."""
    from polyseme.corpus.parsing.pipeline import pipeline_for, shard_of

    pipeline = pipeline or (language and pipeline_for(language))
    if not pipeline:
        raise PolysemeError("This tagger does not record its corpus's language. Induce it again.")
    parts: list[list[Bags]] = [[] for _ in kinds]
    for begin in range(0, len(mentions), _TEXTS_PER_SHARD):
        batch = [cropped(m, PARSED_CHARACTERS) for m in mentions[begin : begin + _TEXTS_PER_SHARD]]
        texts, starts, ends = zip(*batch, strict=True)
        shard = shard_of(texts, pipeline)
        first, last = shard.token_at(np.arange(len(batch)), starts, ends)
        relations, found = sorted(set(labels_of(shard))), first >= 0
        for kind, part in zip(kinds, parts, strict=True):
            sizes = np.zeros(len(batch), np.int64)
            keys, sizes[found] = _walk(kind, relations, (shard, first[found], last[found]))
            part.append(_bags(keys, sizes, kind, relations, shard.lemmas["lemma"]))
    return [_stacked(part) for part in parts]


def cropped(mention: Mention, reach: int) -> Mention:
    """The mention with at most `reach` characters on either side, cut between words."""
    left, noun, right = mention.parts(reach)
    if mention.start > reach:
        left = left[left.find(" ") + 1 :]
    if len(mention.text) > mention.end + reach and " " in right:
        right = right[: right.rfind(" ")]
    return Mention.between(left, noun[:reach], right)


def _walk(
    kind: Contexts, relations: Sequence[str], spans: tuple[Shard, np.ndarray, np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    shard, first, last = spans
    keys, sizes = walk(tokens_of(shard, relations), first, last, kind)
    return keys & kind.mask, sizes


def _bags(
    keys: np.ndarray, sizes: np.ndarray, kind: Contexts, relations: Sequence[str], lemmas: pl.Series
) -> Bags:
    distinct, columns = np.unique(keys, return_inverse=True)
    starts = np.append(0, sizes.cumsum()).astype(np.int32)
    cells = np.ones(len(keys), np.float32), columns.astype(np.int32), starts
    contexts = [unpack(key, kind.kind, relations, lemmas) for key in distinct.tolist()]
    return Bags(sparse.csr_array(cells, (len(sizes), len(distinct))), contexts)


def _stacked(parts: Sequence[Bags]) -> Bags:
    counts = sparse.csr_array(sparse.block_diag([part.counts for part in parts]))
    contexts = list(chain.from_iterable(part.contexts for part in parts))
    return Bags(counts, contexts).mapped(lambda context: [context])

"""Every mention of a class in an index, as the vector that its clustering would give it."""

from collections.abc import Iterator

import numpy as np

from polyseme.executor import Executor, progress
from polyseme.readings.induction.preferences import Preferences
from polyseme.readings.induction.random_indexing import RandomIndexing
from polyseme.readings.induction.representation import Representation, sample_bags
from polyseme.readings.induction.vectors import Vectors
from polyseme.readings.mentions.indexed import Sample

_MENTIONS_AT_ONCE = 5000


def indexed_vectors(
    representation: Representation, mentions: Sample, executor: Executor
) -> Iterator[tuple[Sample, Vectors]]:
    """Batches of mentions with their vectors. The index's parse is used, and none is made anew."""
    with progress("Reading mentions", len(mentions)) as advance:
        for first in range(0, len(mentions), _MENTIONS_AT_ONCE):
            batch = mentions.take(np.arange(first, min(first + _MENTIONS_AT_ONCE, len(mentions))))
            yield _embedded(representation, batch, executor)
            advance(len(batch))


def _embedded(own: Representation, batch: Sample, executor: Executor) -> tuple[Sample, Vectors]:
    if isinstance(own, RandomIndexing):
        embedded = own.embed(batch, executor)
        return embedded.sample, embedded.vectors
    if isinstance(own, Preferences):
        vectors = own.vectors([sample_bags(batch, table.kind, executor) for table in own.tables])
        known = np.flatnonzero(vectors.any(axis=1))
        return batch.take(known), vectors[known]
    return batch, own.vectors(own.observe(batch.marked(), batch.index.language))

"""Exact counts of integer keys, in memory that does not grow with their number."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from itertools import pairwise
from threading import Lock
from typing import NamedTuple

import numpy as np

from polyseme.corpus.compiled import compiled
from polyseme.errors import InputError
from polyseme.executor import Executor
from polyseme.space.occurrences import Integers

_FENCE_STEP = 512
_PART_SIZE = 1 << 20


class Counts(NamedTuple):
    """Distinct keys in ascending order, and how often each occurs."""

    keys: Integers
    counts: Integers


def count_keys(keys: Integers) -> Counts:
    return Counts(*np.unique_counts(keys))


def add_counts(parts: Sequence[Counts]) -> Counts:
    if len(parts) < 2:
        return parts[0] if parts else count_keys(np.empty(0, np.int64))
    half = len(parts) // 2
    return Counts(*_merge(*add_counts(parts[:half]), *add_counts(parts[half:])))


class Tally:
    """Keeps each shard's counts in a temporary file, then sums them a range of keys at a time.

    `shards` is about how many will come, so that a lack of room is told after the first.
    """

    def __init__(self, shards: float = 1) -> None:
        self._shards = shards
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (`parts` closes it)
        self._reading = Lock()
        self._runs: list[tuple[int, int, Integers]] = []  # offset, length, every 512th key

    def add(self, counts: Counts) -> None:
        # Shards differ, so only a lack of half the expected room is sure enough to stop for.
        needed = 0 if self._runs else counts.keys.nbytes * self._shards
        if needed > shutil.disk_usage(tempfile.gettempdir()).free:
            raise _no_room(f"about {2 * needed / 1e6:,.0f} MB are needed")
        self._runs.append((self._file.tell(), len(counts.keys), counts.keys[::_FENCE_STEP].copy()))
        try:
            self._file.write(counts.keys.data)
            self._file.write(counts.counts.data)
            self._file.flush()
        except OSError as error:
            raise _no_room(str(error.strerror).lower()) from error

    def parts(self, jobs: int | None) -> Iterator[Counts]:
        """The totals, in ascending order of key. This uses the tally up."""
        fences = np.sort(np.concatenate([fence for *_, fence in self._runs]))
        step = _PART_SIZE // _FENCE_STEP
        bounds = [0, *np.unique(fences[step::step]).tolist(), np.iinfo(np.int64).max]
        with self._file:
            yield from Executor(jobs).map(self._total, pairwise(bounds))

    def most_frequent(self, limit: int, jobs: int | None) -> Integers:
        """Keys by falling count. Ties go to the lower key, whatever the shards were."""
        keys = counts = np.empty(0, np.int64)
        for part in self.parts(jobs):
            floor = counts[-1] if len(counts) == limit else 0
            if len(part.counts) > limit:
                floor = max(floor, np.partition(part.counts, -limit)[-limit] - 1)
            contenders = np.flatnonzero(part.counts > floor)
            keys = np.concatenate([keys, part.keys[contenders]])
            counts = np.concatenate([counts, part.counts[contenders]])
            best = np.argsort(-counts, kind="stable")[:limit]
            keys, counts = keys[best], counts[best]
        return keys

    def _total(self, bounds: tuple[int, int]) -> Counts:
        pieces = []
        for offset, length, fence in self._runs:
            before, after = fence.searchsorted(bounds)
            begin, end = max(before - 1, 0) * _FENCE_STEP, min(after * _FENCE_STEP, length)
            keys, counts = np.empty((2, end - begin), np.int64)
            with self._reading:
                for column, position in ((keys, begin), (counts, length + begin)):
                    self._file.seek(offset + 8 * position)
                    self._file.readinto(column.data)
            low, high = keys.searchsorted(bounds)
            pieces.append(Counts(keys[low:high], counts[low:high]))
        return add_counts(pieces)


def _no_room(cause: str) -> InputError:
    advice = "free some, or set TMPDIR to another folder"
    return InputError(tempfile.gettempdir(), f"no room for temporary files ({cause}); {advice}")


@compiled
def _merge(
    keys: Integers, counts: Integers, other_keys: Integers, other_counts: Integers
) -> tuple[Integers, Integers]:
    merged = np.empty(len(keys) + len(other_keys), np.int64)
    totals = np.empty_like(merged)
    here = there = size = 0
    while here < len(keys) and there < len(other_keys):
        # Arithmetic in place of branches, which the processor would guess wrong half the time.
        mine, theirs = keys[here] <= other_keys[there], other_keys[there] <= keys[here]
        merged[size] = min(keys[here], other_keys[there])
        totals[size] = counts[here] * mine + other_counts[there] * theirs
        here, there, size = here + mine, there + theirs, size + 1
    for rest in range(here, len(keys)):
        merged[size], totals[size], size = keys[rest], counts[rest], size + 1
    for rest in range(there, len(other_keys)):
        merged[size], totals[size], size = other_keys[rest], other_counts[rest], size + 1
    return merged[:size], totals[:size]

"""Numbers distinct strings without making a Python object for any."""

import numpy as np
from numba import njit, uint64
from numpy.lib.stride_tricks import as_strided

from polyseme.corpus.compiled import compiled

PADDING = 16  # spare bytes after packed strings, which are read and written eight bytes at a time
_FIRST_SLOTS = 1 << 12
# Numba turns a mix of signed and unsigned integers into a float.
_ONE, _EIGHT, _HALF, _LOW, _MIXER = map(np.uint64, (1, 8, 32, 0xFFFFFFFF, 0x9E3779B97F4A7C15))


@njit
def eight_at_a_time(data: np.ndarray) -> np.ndarray:
    """A view whose item `i` is the eight bytes from `i` on."""
    return as_strided(data[:8].view(np.uint64), (len(data) - 7,), (1,))


class Vocabulary:
    """Packed strings in, their numbers out, in order of first appearance."""

    def __init__(self) -> None:
        self.size = 0
        self._text = np.empty(0, np.uint8)
        self._starts = np.zeros(_FIRST_SLOTS // 2 + 1, np.int64)
        self._slots = np.zeros(_FIRST_SLOTS, np.uint64)

    @property
    def packed(self) -> np.ndarray:
        return self._text[: self._starts[self.size]]

    def add(self, packed: np.ndarray, starts: np.ndarray) -> np.ndarray:
        ids = np.empty(len(starts) - 1, np.int32)
        if len(packed) < starts[-1] + PADDING or not packed.flags.writeable:
            packed = _grown(packed, len(packed) + PADDING)
        used = len(self.packed)
        if used + len(packed) > len(self._text):
            self._text = _grown(self.packed, 2 * used + len(packed))
        codes, done = _hashes(packed, starts), 0
        while True:
            table = self._slots, self._text, self._starts
            _prefetch(codes[done:], *table)
            done, self.size = _intern(packed, starts, codes, ids, done, *table, self.size)
            if done == len(ids):
                return ids
            self._slots = _rehashed(self._slots)
            self._starts = _grown(self._starts, len(self._slots) // 2 + 1)


def _grown(array: np.ndarray, size: int) -> np.ndarray:
    larger = np.empty(size, array.dtype)
    larger[: len(array)] = array
    return larger


@njit
def _measure(starts: np.ndarray, row: int) -> tuple[int, int, int]:
    """A string's start, its bytes before the last eight or fewer, and the bits that those lack."""
    start, length = uint64(starts[row]), uint64(starts[row + 1] - starts[row])
    whole = (length - _ONE) & ~uint64(7)
    return start, whole, _EIGHT * (whole + _EIGHT - length)


@compiled
def _hashes(packed: np.ndarray, starts: np.ndarray) -> np.ndarray:
    source, codes = eight_at_a_time(packed), np.empty(len(starts) - 1, np.uint64)
    for row in range(len(codes)):
        start, whole, spare = _measure(starts, row)
        code, i = (source[start + whole] << spare) * _MIXER, uint64(0)
        while i < whole:
            code = (code ^ code >> uint64(29) ^ source[start + i]) * _MIXER
            i += _EIGHT
        codes[row] = (code ^ code >> _HALF) * _MIXER >> _HALF
    return codes


@compiled
def _prefetch(codes: np.ndarray, slots: np.ndarray, text: np.ndarray, starts: np.ndarray) -> int:
    """Touch what `_intern` will read. With no branch between them, many reads wait at once."""
    total, mask = 0, uint64(len(slots) - 1)
    for code in codes:
        number = max(slots[code & mask] & _LOW, _ONE) - _ONE
        total += text[uint64(starts[number])]
    return total


@compiled
def _intern(
    packed: np.ndarray,
    starts: np.ndarray,
    codes: np.ndarray,
    ids: np.ndarray,
    done: int,
    slots: np.ndarray,
    text: np.ndarray,
    text_starts: np.ndarray,
    size: int,
) -> tuple[int, int]:
    """Go on from string `done` until the table is half full. A slot is a hash and an id + 1."""
    mask = uint64(len(slots) - 1)
    source, stored = eight_at_a_time(packed), eight_at_a_time(text)
    for row in range(done, len(ids)):
        start, whole, spare = _measure(starts, row)
        slot = codes[row] & mask
        while slots[slot]:
            if slots[slot] >> _HALF == codes[row]:
                known, i = uint64(text_starts[(slots[slot] & _LOW) - _ONE]), uint64(0)
                while i < whole and stored[known + i] == source[start + i]:
                    i += _EIGHT
                # A string's only newline is its last byte, so equal bytes mean equal lengths.
                if i == whole and not (stored[known + i] ^ source[start + i]) << spare:
                    break
            slot = (slot + _ONE) & mask
        if not slots[slot]:
            if 2 * size == len(slots):
                return row, size
            for i in range(uint64(0), whole + _ONE, _EIGHT):
                stored[uint64(text_starts[size]) + i] = source[start + i]
            text_starts[size + 1] = text_starts[size] + starts[row + 1] - starts[row]
            size += 1
            slots[slot] = codes[row] << _HALF | uint64(size)
        ids[row] = (slots[slot] & _LOW) - _ONE
    return len(ids), size


@compiled
def _rehashed(slots: np.ndarray) -> np.ndarray:
    larger = np.zeros(2 * len(slots), np.uint64)
    mask = uint64(len(larger) - 1)
    for entry in slots:
        if entry:
            slot = entry >> _HALF & mask
            while larger[slot]:
                slot = (slot + _ONE) & mask
            larger[slot] = entry
    return larger

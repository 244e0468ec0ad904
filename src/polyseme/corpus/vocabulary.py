"""Numbers distinct strings without making a Python object for any."""

import numpy as np
from numba import njit, uint64
from numpy.lib.stride_tricks import as_strided

PADDING = 16  # spare bytes after packed strings, which are read and written eight bytes at a time
_FIRST_SLOTS = 1 << 12
_MIXER = np.uint64(0x9E3779B97F4A7C15)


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
        done = 0
        while True:
            done, self.size = _intern(
                packed, starts, ids, done, self._text, self._starts, self._slots, self.size
            )
            if done == len(ids):
                return ids
            self._slots = _rehashed(self._slots)
            self._starts = _grown(self._starts, len(self._slots) // 2 + 1)


def _grown(array: np.ndarray, size: int) -> np.ndarray:
    larger = np.empty(size, array.dtype)
    larger[: len(array)] = array
    return larger


@njit(cache=True, nogil=True)
def _intern(
    packed: np.ndarray,
    starts: np.ndarray,
    ids: np.ndarray,
    done: int,
    text: np.ndarray,
    text_starts: np.ndarray,
    slots: np.ndarray,
    size: int,
) -> tuple[int, int]:
    """Go on from string `done` until the table is half full. A slot is a hash and an id + 1."""
    mask = uint64(len(slots) - 1)
    source, stored = eight_at_a_time(packed), eight_at_a_time(text)
    eight = uint64(8)
    for row in range(done, len(ids)):
        start, length = uint64(starts[row]), uint64(starts[row + 1] - starts[row])
        whole = (length - uint64(1)) & ~uint64(7)
        spare = eight * (
            whole + eight - length
        )  # bits of the last eight bytes that are not its own
        tail = source[start + whole] << spare
        code, i = tail * _MIXER, uint64(0)
        while i < whole:
            code = (code ^ code >> uint64(29) ^ source[start + i]) * _MIXER
            i += eight
        code = (code ^ code >> uint64(32)) * _MIXER
        code >>= uint64(32)
        slot = code & mask
        while slots[slot]:
            if slots[slot] >> uint64(32) == code:
                number = (slots[slot] & uint64(0xFFFFFFFF)) - uint64(1)
                known, i = uint64(text_starts[number]), uint64(0)
                while i < whole and stored[known + i] == source[start + i]:
                    i += eight
                # A string's only newline is its last byte, so equal bytes mean equal lengths.
                if i == whole and stored[known + i] << spare == tail:
                    break
            slot = (slot + uint64(1)) & mask
        if not slots[slot]:
            if 2 * size == len(slots):
                return row, size
            for i in range(length):
                text[uint64(text_starts[size]) + i] = packed[start + i]
            text_starts[size + 1] = text_starts[size] + np.int64(length)
            size += 1
            slots[slot] = code << uint64(32) | uint64(size)
        ids[row] = (slots[slot] & uint64(0xFFFFFFFF)) - uint64(1)
    return len(ids), size


@njit(cache=True, nogil=True)
def _rehashed(slots: np.ndarray) -> np.ndarray:
    larger = np.zeros(2 * len(slots), np.uint64)
    mask = uint64(len(larger) - 1)
    for entry in slots:
        if entry:
            slot = entry >> uint64(32) & mask
            while larger[slot]:
                slot = (slot + uint64(1)) & mask
            larger[slot] = entry
    return larger

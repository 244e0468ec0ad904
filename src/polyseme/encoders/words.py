"""A sentence's words, their word pieces, and the mentions that the words' roles make."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

ROLES = NEITHER, NOUN, NAME, CONTINUES = range(4)
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])++")
_LONGEST_COMPOUND = 4  # words
_LONGEST_MENTION = 12
_JOINT = re.compile(r"\s{1,20}|[-‐‑./&'’]|\. | & |['’] ")
_ABBREVIATION = re.compile(r"(?:\w\.)+\w|Mrs?|Ms|Dr|Jr|Sr|St|Inc|Corp|Ltd|Co")

Offsets = tuple[int, int]


def find_words(text: str) -> list[Offsets]:
    return [word.span() for word in _WORD.finditer(text)]


def piece_ranges(pieces: Sequence[Offsets], spans: Sequence[Offsets]) -> NDArray[np.intp]:
    """Shape (spans, 2): each span's first piece and the one past its last. None is empty."""
    pieces_at, spans_at = (np.array(offsets).reshape(-1, 2) for offsets in (pieces, spans))
    first = np.minimum(np.searchsorted(pieces_at[:, 1], spans_at[:, 0], "right"), len(pieces) - 1)
    last = np.searchsorted(pieces_at[:, 0], spans_at[:, 1])
    return np.column_stack([first, np.maximum(last, first + 1)])


def join_mentions(
    text: str, words: Sequence[Offsets], roles: Sequence[int], is_listed: Callable[[str], bool]
) -> list[Offsets]:
    """The nouns and names. A noun takes in the words before it if together they are listed."""
    runs: list[list[int]] = []
    for number, role in enumerate(roles):
        follows = bool(runs) and 0 < number - runs[-1][0] < _LONGEST_MENTION
        follows = follows and runs[-1][1] == number - 1 and _joined(text, words, number)
        if role == CONTINUES and follows:
            runs[-1][1] = number
        elif role != NEITHER:
            runs.append([number, number])
    found: list[Offsets] = []
    for first, last in runs:
        start, end = words[first][0], words[last][1]
        for earlier in range(max(0, last - _LONGEST_COMPOUND + 1), first):
            opening = words[earlier][0]
            cuts = any(left < opening < right for left, right in found[-_LONGEST_COMPOUND:])
            if not cuts and text[opening:start].lower() != "the " and is_listed(text[opening:end]):
                start = opening
                break
        while found and found[-1][0] >= start:
            found.pop()
        last_word = text[start:end].rpartition(" ")[2]
        dotted = text.startswith(".", end) and bool(_ABBREVIATION.fullmatch(last_word))
        found.append((start, end + dotted))
    return found


def _joined(text: str, words: Sequence[Offsets], number: int) -> bool:
    return bool(_JOINT.fullmatch(text, words[number - 1][1], words[number][0]))

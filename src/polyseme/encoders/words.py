"""A sentence's words, their word pieces, and the mentions that the words' roles make."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

ROLES = NEITHER, NOUN, NAME, CONTINUES = range(4)
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])++")
_LONGEST_COMPOUND = 4  # words
_LONGEST_MENTION = 12
_LONGEST_WORD = 70  # characters
_JOINT = re.compile(r"\s{1,20}|[-‐‑./&'’]|\.\s{1,20}| & |['’] ")
_ABBREVIATION = re.compile(r"(?:\w\.)+\w|Mrs?|Ms|Dr|Jr|Sr|St|Inc|Corp|Ltd|Co")
_MODEL_NUMBER = re.compile(r"[-‐‑]\d{1,4}(?!\w)")
_REST_OF_WORD = re.compile(r"['’][a-zà-ÿ]{3,20}(?!\w)")  # as in "aujourd'hui"
_ADDRESS = re.compile(r"\b(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]++@[\w-]++\.[\w.-]+")
# These may stand inside a mention, but neither open nor close one.
_LINKS = frozenset(
    {"a", "an", "and", "at", "by", "for", "in", "of", "on", "or", "the", "to", "with"}
    | {"das", "der", "des", "und", "von", "de", "del", "du", "el", "et", "la", "le", "y"}
)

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
    found: list[Offsets] = []
    for first, last in _runs(text, words, roles):
        start, end = words[first][0], words[last][1]
        for opening, closing in words[max(0, last - _LONGEST_COMPOUND + 1) : first]:
            cuts = any(left < opening < right for left, right in found[-_LONGEST_COMPOUND:])
            if not cuts and not _is_link(text[opening:closing]) and is_listed(text[opening:end]):
                start = opening
                break
        while found and found[-1][0] >= start:
            found.pop()
        last_word = text[start:end].split()[-1]
        if text.startswith(".", end) and _ABBREVIATION.fullmatch(last_word):
            end += 1
        elif last_word.isupper() and (number := _MODEL_NUMBER.match(text, end)):
            end = number.end()
        elif rest := _REST_OF_WORD.match(text, end):
            end = rest.end()
        if not found or found[-1][1] <= start:
            found.append((start, end))
    return found


def _runs(text: str, words: Sequence[Offsets], roles: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The first and last word of each noun or name that the roles give."""
    addresses = {at for found in _ADDRESS.finditer(text) for at in range(*found.span())}
    runs: list[list[int]] = []
    for number, ((start, end), role) in enumerate(zip(words, roles, strict=True)):
        if role == NEITHER or start in addresses or end - start > _LONGEST_WORD:
            continue
        follows = bool(runs) and runs[-1][-1] == number - 1 and len(runs[-1]) < _LONGEST_MENTION
        if role == CONTINUES and follows and _JOINT.fullmatch(text, words[number - 1][1], start):
            runs[-1].append(number)
        else:
            runs.append([number])
    for run in runs:
        spellings = {number: text[slice(*words[number])] for number in run}
        kept = [number for number, word in spellings.items() if word not in _LINKS and word != "s"]
        if kept and not all(map(str.isdigit, spellings.values())):
            yield kept[0], kept[-1]


def _is_link(word: str) -> bool:
    """Capitals make "La Paz" and "The Hague" names, but "The man" is no compound."""
    return word in _LINKS or word in ("The", "A", "An")

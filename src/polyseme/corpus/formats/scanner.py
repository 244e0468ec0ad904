"""The compiled loop that cuts the lines of every one-token-a-line format into fields."""

from enum import IntEnum

import numpy as np
from numba import int64, njit, uint64

from polyseme.corpus.compiled import compiled
from polyseme.corpus.formats.vocabulary import PADDING, eight_at_a_time
from polyseme.corpus.limits import MAX_LINE_BYTES

ROLES = ("form", "lemma", "upos", "xpos", "feats", "relation", "id", "head", "misc")
_FORM, _FEATS, _RELATION, _ID, _HEAD, _MISC = 0, 4, 5, 6, 7, 8
_TAB, _NEWLINE, _RETURN, _SPACE = 9, 10, 13, 32
_HASH, _DASH, _DOT, _SLASH, _ZERO, _OPEN, _CLOSE, _BLANK = b"#-./0<>_"
_NO_SPACE = tuple(b"SpaceAfter=No")
_NEWDOC = tuple(b"newdoc")
_MARK = tuple("\ufeff".encode())
_FINAL = tuple(b".!?")
_NOT_A_NUMBER = -1

Span = tuple[int, int]

inner = njit(forceinline=True)


class Line(IntEnum):
    """What a line is. Those from COLUMNS on are faults.

    Numba's cache of other modules holds these numbers, so they must not change.
    """

    TOKEN = 0
    FINAL = 1  # a token that ends a sentence where nothing else marks the end
    OTHER = 2
    BLANK = 3
    RANGE = 4
    DOCUMENT = 5
    SENTENCE = 6
    PARAGRAPH = 7
    GLUE = 8
    COLUMNS = 9
    LONG_LINE = 10
    NO_FORM = 11
    BAD_ID = 12
    BAD_HEAD = 13
    ORDER = 14
    OUTSIDE = 15
    CYCLE = 16
    LONG_SENTENCE = 17
    SEGMENT = 18  # no fault: becomes SENTENCE in a file that has no other, and else OTHER


def _names(*names: str) -> tuple[int, ...]:
    return tuple(int.from_bytes(name.encode(), "big") for name in names)


_DOCUMENT_TAGS = _names("doc", "text", "file", "article")
_SENTENCE_TAGS = _names("s", "sent", "sentence")
_SEGMENT_TAGS = _names("seg")
_PARAGRAPH_TAGS = _names("p", "head", "u", "div")
_GLUE_TAGS = _names("g")


@compiled
def split_lines(
    data: np.ndarray, columns: np.ndarray, least: int, most: int, vertical: bool
) -> tuple[np.ndarray, ...]:
    """Cut lines into fields. `columns` has each role's column, or -1.

    `data` is whole lines and then padding. Gives each line's start, kind, id, head and space, then
    the tokens' words and relations as packed strings with their starts.
    """
    breaks, line_breaks = _find_breaks(data)
    lines = len(line_breaks) - 1
    starts = breaks[line_breaks] + np.int32(1)
    kinds = np.empty(lines, np.uint8)
    ids, heads = np.zeros(lines, np.int32), np.zeros(lines, np.int32)
    spaces = np.ones(lines, np.bool_)
    words, word_starts = np.empty(len(data) + 6 * lines, np.uint8), np.zeros(lines + 1, np.int32)
    labels, label_starts = np.empty(len(data) + lines, np.uint8), np.zeros(lines + 1, np.int32)
    wide, wide_words, wide_labels = (
        eight_at_a_time(data),
        eight_at_a_time(words),
        eight_at_a_time(labels),
    )
    tokens, word_end, label_end = 0, 0, 0
    for line in range(lines):
        row = int64(line_breaks[line])
        count = int64(line_breaks[line + 1]) - row
        start, end = int64(starts[line]), int64(starts[line + 1]) - 1
        while data[start] == _MARK[0] and _has(data, start, _MARK):
            start += len(_MARK)
        while end > start and (data[end - 1] == _RETURN or data[end - 1] == _SPACE):
            end -= 1
        while count > most and breaks[row + count - 1] == end - 1:
            count, end = count - 1, end - 1
        breaks[row], breaks[row + count] = start - 1, end
        text = start
        while text < end and data[text] in (_SPACE, _TAB, _RETURN):
            text += 1

        kind = Line.TOKEN
        if end - start > MAX_LINE_BYTES:
            kind = Line.LONG_LINE
        elif text == end:
            kind = Line.BLANK
        elif data[start] == _HASH and (columns[_ID] == 0 or (not vertical and count == 1)):
            kind = _comment(data, start, end)
        elif (
            vertical
            and data[text] == _OPEN
            and data[end - 1] == _CLOSE
            and breaks[row + count - 1] < text
        ):
            kind = _tag(data, text)
        elif not least <= count <= most:
            kind = Line.COLUMNS
        else:
            first, last = _field(breaks, row, columns[_ID])
            if columns[_ID] >= 0:
                kind, ids[line], heads[line] = _identifier(data, first, last)
            if kind == Line.TOKEN:
                kind, heads[line] = _head(data, _field(breaks, row, columns[_HEAD]))
            if columns[_MISC] < count:
                spaces[line] = _space_follows(data, _field(breaks, row, columns[_MISC]))
            first, last = _field(breaks, row, columns[_FORM])
            if kind == Line.TOKEN and first >= last:
                kind = Line.NO_FORM
            if kind == Line.TOKEN and vertical and last - first == 1 and data[first] in _FINAL:
                kind = Line.FINAL
        kinds[line] = kind.value
        if kind != Line.TOKEN and kind != Line.FINAL:
            continue

        for role in range(_FEATS + 1):
            word_end = _copy(wide, _field(breaks, row, columns[role]), wide_words, word_end)
            words[uint64(word_end - 1)] = _NEWLINE if role == _FEATS else _TAB
        label_end = _copy(wide, _field(breaks, row, columns[_RELATION]), wide_labels, label_end)
        labels[uint64(label_end - 1)] = _NEWLINE
        tokens += 1
        word_starts[tokens], label_starts[tokens] = word_end, label_end
    return (
        *(starts, kinds, ids, heads, spaces),
        *(words, word_starts[: tokens + 1]),
        *(labels, label_starts[: tokens + 1]),
    )


@njit
def _find_breaks(data: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the tabs and newlines are, after a first break at -1, and which breaks end a line."""
    breaks, count = np.empty(len(data), np.int32), 1
    breaks[0] = -1
    # Storing always and counting sometimes leaves the processor no branch to guess.
    for at in range(len(data) - PADDING):
        breaks[uint64(count)] = at
        count += uint64(int64(data[uint64(at)]) - _TAB) <= uint64(_NEWLINE - _TAB)
    line_breaks, lines = np.zeros(count + 1, np.int32), 1
    for place in range(1, count):
        line_breaks[uint64(lines)] = place
        lines += data[uint64(breaks[uint64(place)])] == _NEWLINE
    return breaks, line_breaks[:lines]


@inner
def _field(breaks: np.ndarray, row: int, column: int) -> Span:
    if column < 0:
        return 0, 0
    return breaks[uint64(row + column)] + 1, int64(breaks[uint64(row + column + 1)])


@inner
def _copy(wide: np.ndarray, span: Span, into: np.ndarray, at: int) -> int:
    """Copy a field and some bytes after it. Gives the place after the field and one separator."""
    start, length = span[0], span[1] - span[0]
    into[uint64(at)], into[uint64(at + 8)] = wide[uint64(start)], wide[uint64(start + 8)]
    done = 16
    while done < length:
        into[uint64(at + done)] = wide[uint64(start + done)]
        done += 8
    return at + length + 1


@inner
def _identifier(data: np.ndarray, start: int, end: int) -> tuple[Line, int, int]:
    """Reads `3`, the range `3-4` or the empty node `3.1`."""
    first, stop = _number(data, start, end)
    if first == _NOT_A_NUMBER:
        return Line.BAD_ID, 0, 0
    if stop == end:
        return Line.TOKEN, first, 0
    second, last = _number(data, stop + 1, end)
    if second == _NOT_A_NUMBER or last < end or data[stop] not in (_DASH, _DOT):
        return Line.BAD_ID, 0, 0
    return (Line.RANGE if data[stop] == _DASH else Line.OTHER), first, second


@inner
def _head(data: np.ndarray, span: Span) -> tuple[Line, int]:
    start, end = span
    head, stop = _number(data, start, end)
    if stop >= end or (end - start == 1 and data[start] in (_BLANK, _DASH)):
        return Line.TOKEN, max(head, 0)
    return Line.BAD_HEAD, 0


@inner
def _space_follows(data: np.ndarray, span: Span) -> bool:
    at, last = span[0], span[1] - len(_NO_SPACE)
    while at <= last and not _has(data, at, _NO_SPACE):
        at += 1
    return at > last


@inner
def _number(data: np.ndarray, start: int, end: int) -> tuple[int, int]:
    """The digits at `start` as a number, and where they stop."""
    value, at = 0, start
    while at < end and at < start + 9 and _ZERO <= data[uint64(at)] <= _ZERO + 9:
        value = 10 * value + data[uint64(at)] - _ZERO
        at += 1
    return (value if at > start else _NOT_A_NUMBER), at


@inner
def _has(data: np.ndarray, at: int, text: tuple[int, ...]) -> bool:
    same = True
    for i in range(len(text)):
        same &= data[uint64(at + i)] == text[i]
    return same


@inner
def _comment(data: np.ndarray, start: int, end: int) -> Line:
    start += 1
    while data[start] == _SPACE:
        start += 1
    after = start + len(_NEWDOC)
    opens = after <= end and _has(data, start, _NEWDOC) and data[after] <= _SPACE
    return Line.DOCUMENT if opens else Line.OTHER


@inner
def _tag(data: np.ndarray, start: int) -> Line:
    closing = data[start + 1] == _SLASH
    first = at = start + 1 + closing
    name = 0
    while data[at] not in (_SPACE, _SLASH, _CLOSE):
        name = name << 8 | data[at] | 32
        at += 1
    if at - first > 8:
        return Line.OTHER
    if name in _DOCUMENT_TAGS:
        return Line.SENTENCE if closing else Line.DOCUMENT
    if name in _SENTENCE_TAGS:
        return Line.SENTENCE
    if name in _SEGMENT_TAGS:
        return Line.SEGMENT
    if name in _PARAGRAPH_TAGS:
        return Line.PARAGRAPH
    return Line.GLUE if name in _GLUE_TAGS else Line.OTHER

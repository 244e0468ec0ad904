"""The compiled loops that read every format with one token a line."""

from enum import IntEnum

import numpy as np
from numba import njit, uint64

from polyseme.corpus.limits import MAX_COLUMNS, MAX_LINE_BYTES, MAX_SENTENCE_TOKENS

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


class Line(IntEnum):
    """What a line is. Those from COLUMNS on are faults."""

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


def _names(*names: str) -> tuple[int, ...]:
    return tuple(int.from_bytes(name.encode(), "big") for name in names)


_DOCUMENT_TAGS = _names("doc", "text", "file", "article")
_SENTENCE_TAGS = _names("s", "seg", "sent", "sentence")
_PARAGRAPH_TAGS = _names("p", "head", "u", "div")
_GLUE_TAGS = _names("g")


@njit(cache=True, nogil=True)
def split_lines(
    data: np.ndarray, lines: int, columns: np.ndarray, least: int, most: int, vertical: bool
) -> tuple[np.ndarray, ...]:
    """Cut lines into fields. `columns` has each role's column, or -1; `data` ends in a newline.

    Gives each line's start, kind, id, head and space, then the tokens' words and relations as
    packed strings with their starts.
    """
    starts = np.empty(lines + 1, np.int32)
    kinds = np.empty(lines, np.uint8)
    ids, heads = np.zeros(lines, np.int32), np.zeros(lines, np.int32)
    spaces = np.ones(lines, np.bool_)
    words, word_starts = np.empty(len(data) + 6 * lines, np.uint8), np.zeros(lines + 1, np.int32)
    labels, label_starts = np.empty(len(data) + lines, np.uint8), np.zeros(lines + 1, np.int32)
    edges = np.empty(MAX_COLUMNS + 2, np.int64)
    at, tokens, word_end, label_end = 0, 0, 0, 0
    for line in range(lines):
        starts[line] = at
        while data[at] == _MARK[0] and data[at + 1] == _MARK[1] and data[at + 2] == _MARK[2]:
            at += 3
        start, count = at, 1
        edges[0] = at - 1
        while data[uint64(at)] != _NEWLINE:
            edges[uint64(count)] = at
            count += (data[uint64(at)] == _TAB) & (count <= MAX_COLUMNS)
            at += 1
        end = at
        at += 1
        while end > start and (data[end - 1] == _RETURN or data[end - 1] == _SPACE):
            end -= 1
        while count > most and edges[count - 1] == end - 1:
            count, end = count - 1, end - 1
        edges[count] = end

        kind = Line.TOKEN
        if at - start > MAX_LINE_BYTES:
            kind = Line.LONG_LINE
        elif data[start] <= _SPACE and _is_blank(data, start, end):
            kind = Line.BLANK
        elif data[start] == _HASH and columns[_ID] == 0:
            kind = _comment(data, start, end)
        elif vertical and count == 1 and data[start] == _OPEN and data[end - 1] == _CLOSE:
            kind = _tag(data, start, end)
        elif not least <= count <= most:
            kind = Line.COLUMNS
        else:
            first, last = _field(edges, columns[_ID])
            if columns[_ID] >= 0:
                kind, ids[line], heads[line] = _identifier(data, first, last)
            if kind == Line.TOKEN:
                kind, heads[line] = _head(data, _field(edges, columns[_HEAD]))
            if columns[_MISC] < count:
                spaces[line] = _space_follows(data, _field(edges, columns[_MISC]))
            first, last = _field(edges, columns[_FORM])
            if kind == Line.TOKEN and first >= last:
                kind = Line.NO_FORM
            if kind == Line.TOKEN and vertical and last - first == 1 and data[first] in _FINAL:
                kind = Line.FINAL
        kinds[line] = kind.value
        if kind != Line.TOKEN and kind != Line.FINAL:
            continue

        for role in range(_FEATS + 1):
            word_end = _copy(data, _field(edges, columns[role]), words, word_end, _TAB)
        words[word_end - 1] = _NEWLINE
        label_end = _copy(data, _field(edges, columns[_RELATION]), labels, label_end, _NEWLINE)
        tokens += 1
        word_starts[tokens], label_starts[tokens] = word_end, label_end
    starts[lines] = at
    return (
        *(starts, kinds, ids, heads, spaces),
        *(words[:word_end], word_starts[: tokens + 1]),
        *(labels[:label_end], label_starts[: tokens + 1]),
    )


@njit
def _field(edges: np.ndarray, column: int) -> Span:
    return (edges[uint64(column)] + 1, edges[uint64(column + 1)]) if column >= 0 else (0, 0)


@njit
def _copy(data: np.ndarray, span: Span, into: np.ndarray, at: int, separator: int) -> int:
    source = span[0]
    # A `for` loop would be vectorised, which costs more than it saves on a few bytes.
    while source < span[1] and data[uint64(source)] != _NEWLINE:
        into[uint64(at)] = data[uint64(source)]
        source, at = source + 1, at + 1
    into[uint64(at)] = separator
    return at + 1


@njit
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


@njit
def _head(data: np.ndarray, span: Span) -> tuple[Line, int]:
    start, end = span
    head, stop = _number(data, start, end)
    if stop >= end or (end - start == 1 and data[start] in (_BLANK, _DASH)):
        return Line.TOKEN, max(head, 0)
    return Line.BAD_HEAD, 0


@njit
def _space_follows(data: np.ndarray, span: Span) -> bool:
    at, last = span[0], span[1] - len(_NO_SPACE)
    while at <= last and not _has(data, at, _NO_SPACE):
        at += 1
    return at > last


@njit
def _number(data: np.ndarray, start: int, end: int) -> tuple[int, int]:
    """The digits at `start` as a number, and where they stop."""
    value, at = 0, start
    while at < end and at < start + 9 and _ZERO <= data[uint64(at)] <= _ZERO + 9:
        value = 10 * value + data[uint64(at)] - _ZERO
        at += 1
    return (value if at > start else _NOT_A_NUMBER), at


@njit
def _has(data: np.ndarray, at: int, text: tuple[int, ...]) -> bool:
    same = True
    for i in range(len(text)):
        same &= data[uint64(at + i)] == text[i]
    return same


@njit
def _is_blank(data: np.ndarray, start: int, end: int) -> bool:
    while start < end and data[start] in (_SPACE, _TAB, _RETURN):
        start += 1
    return start >= end


@njit
def _comment(data: np.ndarray, start: int, end: int) -> Line:
    start += 1
    while data[start] == _SPACE:
        start += 1
    after = start + len(_NEWDOC)
    opens = after <= end and _has(data, start, _NEWDOC) and data[after] <= _SPACE
    return Line.DOCUMENT if opens else Line.OTHER


@njit
def _tag(data: np.ndarray, start: int, end: int) -> Line:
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
    if name in _PARAGRAPH_TAGS:
        return Line.PARAGRAPH
    return Line.GLUE if name in _GLUE_TAGS else Line.OTHER


@njit(cache=True, nogil=True)
def find_sentences(
    kinds: np.ndarray,
    ids: np.ndarray,
    heads: np.ndarray,
    spaces: np.ndarray,
    numbered: bool,
    marked: bool,
) -> tuple[np.ndarray, ...]:
    """Group lines into sentences. `marked` says that tags, and nothing else, end them.

    Gives each token's line and head offset, then each sentence's first token and its first
    faulty line, or -1. Faults found here are written to `kinds`, and glue to `spaces`.
    """
    token_lines, offsets = np.empty(len(kinds), np.int32), np.zeros(len(kinds), np.int16)
    starts, faults = np.zeros(len(kinds) + 1, np.int32), np.empty(len(kinds), np.int32)
    visits = np.zeros(len(kinds), np.int32)
    tokens, sentences, fault, ended = 0, 0, -1, False
    for line in range(len(kinds) + 1):
        kind = kinds[line] if line < len(kinds) else Line.SENTENCE.value
        first = starts[sentences]
        is_token = kind <= Line.FINAL.value
        if is_token and numbered:
            boundary = ids[line] == 1 and tokens > first
        elif is_token:
            boundary = ended and not marked and tokens > first and spaces[token_lines[tokens - 1]]
        elif kind == Line.BLANK.value or kind == Line.PARAGRAPH.value:
            boundary = not marked
        else:
            boundary = kind == Line.SENTENCE.value or kind == Line.DOCUMENT.value
        if boundary and (tokens > first or fault >= 0):
            if fault < 0:
                fault = _link(token_lines, first, tokens, kinds, heads, offsets, visits)
            faults[sentences] = fault
            sentences += 1
            starts[sentences] = first = tokens
            fault, ended = -1, False
        if is_token:
            ended |= kind == Line.FINAL.value
            token_lines[tokens] = line
            tokens += 1
            if numbered and ids[line] != tokens - first:
                kinds[line] = kind = Line.ORDER.value
            elif tokens - first > MAX_SENTENCE_TOKENS:
                kinds[line] = kind = Line.LONG_SENTENCE.value
        elif kind == Line.GLUE.value and tokens > first:
            spaces[token_lines[tokens - 1]] = False
        if kind >= Line.COLUMNS.value and fault < 0:
            fault = line
    return token_lines[:tokens], offsets[:tokens], starts[: sentences + 1], faults[:sentences]


@njit
def _link(
    lines: np.ndarray,
    first: int,
    end: int,
    kinds: np.ndarray,
    heads: np.ndarray,
    offsets: np.ndarray,
    visits: np.ndarray,
) -> int:
    """Fill in one sentence's head offsets. Gives the line that keeps it from being a forest."""
    for token in range(first, end):
        head = heads[lines[token]]
        if head > end - first or head == token - first + 1:
            kinds[lines[token]] = (Line.OUTSIDE if head > end - first else Line.CYCLE).value
            return lines[token]
        offsets[token] = first + head - 1 - token if head else 0
    for token in range(first, end):
        at = np.int64(token)
        while not visits[at]:
            visits[at] = token + 1
            at += offsets[at]
        if visits[at] == token + 1 and offsets[at]:
            kinds[lines[at]] = Line.CYCLE.value
            return lines[at]
    return -1

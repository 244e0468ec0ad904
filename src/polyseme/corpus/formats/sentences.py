"""The compiled loop that groups scanned lines into sentences and checks their trees."""

import numpy as np

from polyseme.corpus.compiled import compiled
from polyseme.corpus.formats.scanner import Line, inner
from polyseme.corpus.limits import MAX_SENTENCE_TOKENS


@compiled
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
    visits = np.zeros(MAX_SENTENCE_TOKENS, np.int32)  # the token that came by, from 1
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


@inner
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
        while visits[at - first] <= first:
            visits[at - first] = token + 1
            at += offsets[at]
        if visits[at - first] == token + 1 and offsets[at]:
            kinds[lines[at]] = Line.CYCLE.value
            return lines[at]
    return -1

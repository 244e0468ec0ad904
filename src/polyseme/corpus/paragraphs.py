"""Cuts plain text into the paragraphs that are parsed, whether or not it is hard-wrapped."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from polyseme.corpus.limits import MAX_SENTENCE_TOKENS

_WIDEST_WRAP = 140
_RUN_CHARACTERS = 200_000
# No more characters than a sentence may have tokens, so that no parse can pass that limit.
_PARAGRAPH_CHARACTERS = MAX_SENTENCE_TOKENS
_CLOSED = re.compile(r"""[.!?:…。！？]["'”’»)\]]*$""")
_BREAKS = (re.compile(r""".*(?:\w{4}[.!?]["'”’»)]* |[。！？])"""), re.compile(r".*[.!?;] |.* "))


def paragraphs(lines: Iterable[str], *, join: bool = True) -> Iterator[str]:
    """Paragraphs with single spaces. Without `join`, each line is one."""
    for run in _runs(lines):
        for paragraph in _unwrapped(run) if join else run:
            yield from _shortened(paragraph)


def _runs(lines: Iterable[str]) -> Iterator[list[str]]:
    """The lines between empty ones. An endless run is cut, at a sentence's end if one comes."""
    run, size = [], 0
    for line in lines:
        if line := " ".join(line.replace("\ufeff", "").split()):
            run.append(line)
            size += len(line)
        long = size > _RUN_CHARACTERS and (_is_closed(line) or size > 2 * _RUN_CHARACTERS)
        if run and (long or not line):
            yield run
            run, size = [], 0
    if run:
        yield run


def _unwrapped(run: list[str]) -> Iterator[str]:
    """Lines are wrapped prose unless some are too wide for that, or most end a sentence."""
    closed = sum(map(_is_closed, run[:-1]))
    wrapped = max(map(len, run)) <= _WIDEST_WRAP and (closed < 3 or 3 * closed < 2 * len(run[1:]))
    parts = [run[0]]
    for before, line in pairwise(run):
        if wrapped or (line[0].islower() and not _is_closed(before)):
            hyphenated = before[-1] == "-" and before[-2:-1].isalnum()
            parts.append(line if hyphenated else f" {line}")
        else:
            yield "".join(parts)
            parts = [line]
    yield "".join(parts)


def _shortened(paragraph: str) -> Iterator[str]:
    start = 0
    while len(paragraph) - start > _PARAGRAPH_CHARACTERS:
        limit = start + _PARAGRAPH_CHARACTERS
        found = (pattern.match(paragraph, start, limit) for pattern in _BREAKS)
        end = next((match.end() for match in found if match), limit)
        yield paragraph[start:end].strip()
        start = end
    yield paragraph[start:].strip()


def _is_closed(line: str) -> bool:
    return bool(_CLOSED.search(line[-8:]))

"""Cuts plain text into paragraphs, whether or not it is hard-wrapped."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from polyseme.corpus.limits import MAX_SENTENCE_TOKENS

_WIDEST_WRAP = 140
_RUN_CHARACTERS = 200_000
# No more characters than a sentence may have tokens, so that no parse can pass that limit.
_PARAGRAPH_CHARACTERS = MAX_SENTENCE_TOKENS
_CLOSED = re.compile(r"""[.!?:…。！？]["'”’»)\]]*$""")
_ITEM = re.compile(r"""[-*•] |\d+[.)] |["'“‘«]?[A-Z]""")
_ENDS = (r"""\w{4}[.!?]["'”’»)]*\s|[。！？]""", r"[.!?;]\s", r"\s")
_BREAKS = [re.compile(f"(?s:.*)(?:{end})") for end in _ENDS]
_BROKEN_AT_HYPHEN = re.compile(r"-(?<=[^\W_]-)[ \t]*[\r\n]\s*")


class Paragraph(NamedTuple):
    """A stretch of the input as it stands, with its line breaks."""

    text: str
    start: int  # characters before it in the input
    line: int  # where it starts, from 1
    column: int = 0

    @property
    def unwrapped(self) -> str:
        """On one line, with single spaces."""
        return " ".join(_BROKEN_AT_HYPHEN.sub("-", self.text).replace("\ufeff", "").split())

    def place(self, offset: int) -> tuple[int, int]:
        """The input's line and column (from 0) of a character of `text`."""
        breaks = self.text.count("\n", 0, offset)
        column = offset - self.text.rfind("\n", 0, offset) - 1
        return self.line + breaks, column if breaks else self.column + column


def paragraphs(lines: Iterable[str], *, join: bool = True) -> Iterator[Paragraph]:
    """The paragraphs of lines that keep their ends. Without `join`, each line is one."""
    for run in _runs(lines, join):
        for first, end in pairwise(_edges(run)):
            text = "".join(line.text for line in run[first:end])
            yield from _shortened(run[first]._replace(text=text.rstrip()))


def _runs(lines: Iterable[str], join: bool) -> Iterator[list[Paragraph]]:
    """The lines between empty ones. An endless run is cut, at a sentence's end if one comes."""
    run: list[Paragraph] = []
    start = 0
    for number, line in enumerate(lines, 1):
        if words := line.replace("\ufeff", "").strip():
            run.append(Paragraph(line, start, number))
        start += len(line)
        size = start - run[0].start if run else 0
        long = size > _RUN_CHARACTERS and (_is_closed(words) or size > 2 * _RUN_CHARACTERS)
        if run and (long or not words or not join):
            yield run
            run = []
    if run:
        yield run


def _edges(run: list[Paragraph]) -> list[int]:
    """Lines are wrapped prose unless some are too wide, or most end a sentence or open one."""
    lines = [line.unwrapped for line in run]
    closed, breaks = sum(map(_is_closed, lines[:-1])), len(lines) - 1
    sentences = closed >= 3 and 3 * closed >= 2 * breaks
    # A few wrapped lines may all start with a name, but then they come to a full stop.
    opened = sum(line[0].isupper() or bool(_ITEM.match(line)) for line in lines[1:])
    unfinished = not closed and not _is_closed(lines[-1])
    headlines = 5 * opened >= 4 * breaks and (
        unfinished or (breaks >= 5 and not "".join(lines).isupper())
    )
    if max(map(len, lines)) <= _WIDEST_WRAP and not sentences and not headlines:
        return [0, len(lines)]
    pairs = enumerate(pairwise(lines), 1)
    return [0, *(i for i, (a, b) in pairs if _is_closed(a) or not b[0].islower()), len(lines)]


def _shortened(whole: Paragraph) -> Iterator[Paragraph]:
    start = 0
    while start < len(whole.text):
        end = limit = start + _PARAGRAPH_CHARACTERS
        if limit < len(whole.text):
            found = (pattern.match(whole.text, start, limit) for pattern in _BREAKS)
            end = next((match.end() for match in found if match), limit)
        if text := whole.text[start:end].rstrip():
            yield Paragraph(text, whole.start + start, *whole.place(start))
        start = end


def _is_closed(line: str) -> bool:
    return bool(_CLOSED.search(line[-8:]))

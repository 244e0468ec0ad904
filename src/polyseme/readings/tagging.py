"""Readings for marked mentions and for running text."""

import io
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.readings.mentions import Mention, mention_in
from polyseme.readings.mentions.rows import (
    COLUMN_ALIASES,
    Layout,
    json_rows,
    marked_rows,
    open_input,
    shown_name,
)
from polyseme.readings.taggers.choosing import Taggers, Verdict, choose_taggers
from polyseme.readings.taggers.interface import MENTIONS_AT_ONCE, Tagger
from polyseme.tables import Row, Table, read_table

VERDICT_COLUMNS = ("noun", "dot_type", "reading", "reading_name", "probabilities")
CHARACTERS_AT_ONCE = 20_000_000

Marked = Mention | tuple[str, int, int] | Mapping[str, Any] | str
Pending = tuple[Row, Mention]


def tag(
    text: str | Iterable[Marked],
    dot_type: str | None = None,
    *,
    tagger: Tagger | StrPath | None = None,
    fast: bool = False,
    encoder: str | None = None,
) -> Table:
    """The reading of each mention: `noun`, `dot_type`, `reading`, `reading_name`, `probabilities`.

    A string is running text. Its mentions are found for you, and their rows also have `line`,
    `start` and `end` (offsets in the string) and `sentence`. Anything else is a list of marked
    mentions: (text, start, end), mappings with those keys, or sentences with the noun in
    [brackets]. These come back in order, with their own keys.

    Without `dot_type` or `tagger`, the noun decides among the built-in dot types. `fast` uses the
    small bundled model, which needs no PyTorch and no download.
    """
    taggers = choose_taggers(dot_type, tagger, fast=fast, encoder=encoder)
    if isinstance(text, str):
        pending, own = _found(io.StringIO(text, newline=""), taggers), ["line", "start", "end"]
    else:
        pending, own = (_given(row, number) for number, row in enumerate(text)), []
    rows = [row for chunk in _tagged(pending, taggers, MENTIONS_AT_ONCE) for row, _ in chunk]
    keys = dict.fromkeys(own + [key for row in rows for key in row if key not in VERDICT_COLUMNS])
    return Table([*keys, *VERDICT_COLUMNS], rows)


def tag_files(
    paths: Sequence[StrPath],
    taggers: Taggers,
    layout: Layout | None = None,
    encoding: str = "utf-8",
) -> Iterator[list[Pending]]:
    """Stream the files' tagged rows, each with its mention, a few at first and then thousands.

    The path "-" is standard input.
    """
    for path in paths:
        if str(path) != "-" and (Path(path).is_dir() or not Path(path).exists()):
            raise InputError(path, "there is no file of this name")
    pending = (item for path in paths for item in _in_file(path, taggers, layout, encoding))
    typed = "-" in map(str, paths) and sys.stdin.isatty()
    return _tagged(pending, taggers, 1, growth=1 if typed else 8)


def _in_file(
    path: StrPath, taggers: Taggers, layout: Layout | None, encoding: str
) -> Iterator[Pending]:
    layout, lines = open_input(path, layout, encoding)
    if layout == "text":
        return (({"file": str(path)} | row, mention) for row, mention in _found(lines, taggers))
    if layout == "jsonl":
        rows = json_rows(shown_name(path), lines)
    else:
        rows = read_table(path, ["text"], aliases=COLUMN_ALIASES, encoding=encoding)
    return ((marked.row, marked.mention) for marked in marked_rows(shown_name(path), rows))


def _given(marked: Marked, number: int) -> Pending:
    if isinstance(marked, str):
        row: Row = {"text": marked}
    elif isinstance(marked, Mapping):
        row = dict(marked)
    else:
        row = dict(zip(Mention._fields, marked, strict=False))
    try:
        return row, mention_in(row)
    except PolysemeError as error:
        raise PolysemeError(f"Mention {number}, counting from 0: {error}") from None


def _found(lines: Iterable[str], taggers: Taggers) -> Iterator[Pending]:
    for mention, start, line in taggers.finder.in_lines(lines):
        end = start + mention.end - mention.start
        yield {"line": line, "start": start, "end": end, "sentence": mention.bracketed()}, mention


def _tagged(
    pending: Iterator[Pending], taggers: Taggers, size: int, growth: int = 1
) -> Iterator[list[Pending]]:
    while chunk := _take(pending, size):
        verdicts = taggers.judge([mention for _, mention in chunk])
        yield [
            (_with_verdict(row, mention, verdict), mention)
            for (row, mention), verdict in zip(chunk, verdicts, strict=True)
        ]
        size = min(size * growth, MENTIONS_AT_ONCE)


def _take(pending: Iterator[Pending], size: int) -> list[Pending]:
    chunk, characters = [], 0
    for item in islice(pending, size):
        chunk.append(item)
        characters += len(item[1].text)
        if characters > CHARACTERS_AT_ONCE:
            break
    return chunk


def _with_verdict(row: Row, mention: Mention, verdict: Verdict) -> Row:
    dot_type, reading = verdict.dot_type, verdict.reading
    result = {
        "noun": mention.noun,
        "dot_type": dot_type and dot_type.name,
        "reading": reading,
        "reading_name": dot_type.name_of(reading) if dot_type else reading,
        "probabilities": {name: round(p, 5) for name, p in verdict.probabilities.items()},
    }
    # The user's own `reading` is often a label that took work, so it is moved and not replaced.
    for key in VERDICT_COLUMNS:
        if key in row and not (key == "noun" and row[key] == result[key]):
            kept = f"given_{key}"
            while kept in row:
                kept = f"given_{kept}"
            row[kept] = row.pop(key)
    return row | result

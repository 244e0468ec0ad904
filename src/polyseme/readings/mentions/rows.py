"""Files of marked mentions, and files of running text."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple

from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.readings.mentions import Mention, mention_in
from polyseme.tables import Row, read_lines, suffix_of
from polyseme.tables.files import shown_name

Layout = Literal["text", "jsonl", "csv"]

TABLE_SUFFIXES = (".csv", ".tsv")
JSONL_SUFFIXES = (".jsonl", ".ndjson", ".json")
COLUMN_ALIASES = {"start": "start", "end": "end", "sentence": "text", "example": "text"}


class MarkedRow(NamedTuple):
    line: int
    row: Row
    mention: Mention


def open_input(
    path: StrPath, layout: Layout | None, encoding: str = "utf-8"
) -> tuple[Layout, Iterator[str]]:
    """A file's layout and lines. Its name tells the layout, or else its first line does."""
    suffix, lines = suffix_of(path), read_lines(path, encoding)
    if layout or suffix in TABLE_SUFFIXES + JSONL_SUFFIXES:
        return layout or ("csv" if suffix in TABLE_SUFFIXES else "jsonl"), lines
    opening = []
    for line in lines:
        opening.append(line)
        if line.strip():
            break
    first = "".join(opening[-1:])[:1000].lower()
    if {"text", "start", "end"} <= {cell.strip('" \r\n') for cell in re.split("[\t;,]", first)}:
        if not Path(path).is_file():
            raise InputError(shown_name(path), "this looks like a table; say so with --input csv")
        return "csv", lines
    return "jsonl" if re.match(r'\s*\{\s*"', first) else "text", chain(opening, lines)


def marked_rows(path: StrPath, rows: Iterable[tuple[int, Row]]) -> Iterator[MarkedRow]:
    for line, row in rows:
        try:
            yield MarkedRow(line, row, mention_in(row))
        except PolysemeError as error:
            raise InputError(path, str(error), line) from None

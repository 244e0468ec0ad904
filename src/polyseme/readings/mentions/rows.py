"""Files of marked mentions, and files of running text."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple

from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.readings.mentions import Mention, mention_in
from polyseme.tables import Row, read_lines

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
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise PolysemeError(f"{encoding!r} is not an encoding; try utf-8 or cp1252") from None
    suffix, lines = Path(path).suffix.lower(), read_lines(path, encoding)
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


def shown_name(path: StrPath) -> str:
    return "standard input" if str(path) == "-" else str(path)


def json_rows(path: StrPath, lines: Iterable[str]) -> Iterator[tuple[int, Row]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            if "\\ud" in line or "\\uD" in line:
                json.dumps(row, ensure_ascii=False).encode()  # half an emoji cannot be written out
        except (ValueError, RecursionError) as error:
            cause = f"not one JSON object on one line ({getattr(error, 'msg', error)})"
            raise InputError(path, cause, number) from error
        if not isinstance(row, dict):
            raise InputError(path, 'each line must be an object such as {"text": ...}', number)
        yield number, row


def marked_rows(path: StrPath, rows: Iterable[tuple[int, Row]]) -> Iterator[MarkedRow]:
    for line, row in rows:
        try:
            yield MarkedRow(line, row, mention_in(row))
        except PolysemeError as error:
            raise InputError(path, str(error), line) from None

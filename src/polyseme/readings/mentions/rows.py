"""What a file holds: rows of a table, or lines of running text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Literal

from polyseme.errors import InputError, StrPath
from polyseme.readings.mentions import KWIC_COLUMNS
from polyseme.tables import Row, read_jsonl, read_parquet, read_table, suffix_of, tidy
from polyseme.tables.files import WORKBOOK_SUFFIXES, shown_name
from polyseme.tables.reading import (
    HEADER_SEARCH_LINES,
    NAME_THE_TEXT,
    Header,
    find_header,
    missing_header,
    rows_below,
)

Layout = Literal["text", "jsonl", "csv", "parquet"]

LAYOUTS: dict[str, Layout] = {
    **dict.fromkeys((".csv", ".tsv", *WORKBOOK_SUFFIXES), "csv"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    ".parquet": "parquet",
}
_ALIASES = {"start": "start", "end": "end", "lemma": "lemma", "sentence": "text", "example": "text"}
_PROSE = re.compile(r"""[.!?]["”’)]*\s*$""")


def layout_of(path: StrPath, lines: Iterator[str]) -> tuple[Layout, Iterator[str]]:
    """A file's name tells its layout, or else its first lines do. These are put back."""
    if layout := LAYOUTS.get(suffix_of(path)):
        return layout, lines
    opening, waits = [], not Path(path).is_file()
    for line in islice(lines, HEADER_SEARCH_LINES):
        opening.append(line)
        if re.match(r'\s*\{\s*"', "".join(opening)[:1000]):
            return "jsonl", chain(opening, lines)
        # A pipe may be waiting for the answer to its first sentence.
        if waits and _PROSE.search(line[-20:]):
            break
    return "csv" if _is_table(opening) else "text", chain(opening, lines)


def read_rows(
    path: StrPath, layout: Layout, lines: Iterable[str], text_column: str | None = None
) -> Iterator[tuple[int, Row]]:
    """Each row with its line number."""
    if layout == "parquet":
        return read_parquet(path)
    lines = iter(lines)
    if layout == "jsonl":
        first = next(lines, "")
        if first.lstrip().startswith("["):
            cause = "this is one JSON array; write an object on each line, as `jq -c '.[]'` does"
            raise InputError(shown_name(path), cause)
        return read_jsonl(path, lines=chain([first], lines))
    if text_column:
        return read_table(path, [text_column], lines=lines)
    opening = list(islice(lines, HEADER_SEARCH_LINES))
    if header := text_header(opening):
        return rows_below(path, header, chain(opening, lines))
    wanted = "text, or a concordance's left, hit and right"
    raise missing_header(path, opening, wanted, NAME_THE_TEXT)


def text_header(lines: Sequence[str]) -> Header | None:
    """The header of a concordance, or of a table with a `text` column."""
    text = find_header(lines, ["text"], _ALIASES)
    kwic = find_header(lines, ["left", "hit", "right"], KWIC_COLUMNS)
    if not kwic or (text and text.lines == kwic.lines and {"start", "end"} <= set(text.names)):
        return text
    own = [
        tidy(getattr(n, "header", n)) if n in ("left", "hit", "right") else n for n in kwic.names
    ]
    return kwic._replace(names=own) if len(set(own)) == len(own) else kwic


def _is_table(lines: Sequence[str]) -> bool:
    """Prose can begin "Text, images and sound", but it puts a space after its commas."""
    header = text_header(lines)
    if not header or len(header.names) < 2:
        return False
    if header.delimiter == "\t" or {"start", "end"} <= set(header.names):
        return True
    below = csv.reader(lines[header.lines : header.lines + 1], delimiter=header.delimiter)
    spaced = f"{header.delimiter} " in lines[header.lines - 1]
    return not spaced and len(next(below, [])) > 1

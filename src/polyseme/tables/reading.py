"""The rows of a user's table, with every column and value as it was saved."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from typing import NamedTuple

from polyseme.errors import InputError, StrPath
from polyseme.tables.files import read_lines, shown_name
from polyseme.tables.table import Column, Row, tidy, unguarded

NAME_THE_TEXT = "name the column that has the text with --text-column"
DELIMITERS = "\t;,"
HEADER_SEARCH_LINES = 20
MAX_CELL_CHARACTERS = 16_000_000


class Header(NamedTuple):
    """The keys of a table's columns, and how many lines stand above its first row."""

    lines: int
    delimiter: str
    names: Sequence[str]


def read_table(
    path: StrPath,
    required: Sequence[str],
    *,
    aliases: Mapping[str, str] | None = None,
    headerless: bool = False,
    encoding: str = "utf-8",
    lines: Iterable[str] | None = None,
    cure: str = "",
) -> Iterator[tuple[int, dict[str, str]]]:
    """Stream (line number, cells by column) from a table split by tabs, semicolons or commas.

    The header is the first line that names every `required` column, in any case or by one of
    its `aliases`; titles above it and blank rows are passed over. With `headerless`, a file that
    has no such line is taken to start with the required columns. Cells come back untrimmed.
    An unnamed or repeated column gets a key such as `column_1` or `note_2`, and `write_csv`
    gives every column its own header again. `lines` are read in place of the file, which then
    only names the table in errors. `cure` ends the error for a missing header.
    """
    lines = read_lines(path, encoding) if lines is None else iter(lines)
    start = list(islice(lines, HEADER_SEARCH_LINES))
    header = find_header(start, required, aliases)
    if header is None and not headerless:
        raise missing_header(path, start, ", ".join(required), cure)
    yield from rows_below(path, header or no_header(start, required), chain(start, lines))


def missing_header(path: StrPath, lines: Sequence[str], wanted: str, cure: str) -> InputError:
    if not lines:
        return InputError(shown_name(path), "this file is empty")
    first = next(filter(None, map(tidy, lines)), "")
    cause = f"no header row that names the column(s) {wanted}. It starts with {first[:200]!r}"
    return InputError(shown_name(path), f"{cause}; {cure}" if cure else cause)


def find_header(
    lines: Sequence[str], required: Sequence[str], aliases: Mapping[str, str] | None = None
) -> Header | None:
    known = {_key(name): name for name in required} | dict(aliases or {})
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    for number, line in enumerate(lines[:HEADER_SEARCH_LINES]):
        readings = []
        for delimiter in DELIMITERS:
            reader = csv.reader(lines[number:], delimiter=delimiter)
            try:
                cells = [unguarded(cell) for cell in next(reader)]
            except csv.Error:
                continue
            names = _column_names(cells, known)
            if any(cells) and set(required) <= set(names) and not line.startswith("sep="):
                readings.append(Header(number + reader.line_num, delimiter, names))
        if readings:
            return max(readings, key=lambda header: len(header.names))
    return None


def no_header(lines: Sequence[str], names: Sequence[str]) -> Header:
    commonest = max(DELIMITERS, key=lambda delimiter: sum(delimiter in line for line in lines))
    return Header(0, commonest, names)


def rows_below(
    path: StrPath, header: Header, lines: Iterable[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    skipped, delimiter, names = header
    reader = csv.reader(islice(lines, skipped, None), delimiter=delimiter, strict=True)
    line = skipped + 1
    cure = "add a header" if skipped else f"add a header row that names {', '.join(names)}"
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(names) :]):
                cause = f"{len(cells)} cells where {len(names)} are expected ({', '.join(names)})"
                raise InputError(shown_name(path), f"{cause}; {cure}, or quote the cell", line)
            if any(cell.strip() for cell in cells):
                padded = chain(map(unguarded, cells), [""] * len(names))
                yield line, dict(zip(names, padded, strict=False))
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(shown_name(path), f"badly quoted cell ({error})", line) from error


def read_jsonl(
    path: StrPath, *, encoding: str = "utf-8", lines: Iterable[str] | None = None
) -> Iterator[tuple[int, Row]]:
    """Stream (line number, object). `lines` are read in place of the file."""
    for number, line in enumerate(read_lines(path, encoding) if lines is None else lines, 1):
        if line.strip():
            yield number, json_row(shown_name(path), line, number)


def json_row(path: StrPath, line: str, number: int) -> Row:
    try:
        row = json.loads(line)
        if "\\ud" in line or "\\uD" in line:
            json.dumps(row, ensure_ascii=False).encode()  # half an emoji cannot be written out
    except (ValueError, RecursionError) as error:
        cause = f"not one JSON object on one line ({getattr(error, 'msg', error)})"
        raise InputError(path, cause, number) from error
    if not isinstance(row, dict):
        raise InputError(path, 'each line must be a JSON object such as {"text": ...}', number)
    return row


def read_parquet(path: StrPath) -> Iterator[tuple[int, Row]]:
    """Stream (row number, cells), with the values that JSON would give: a date is a string."""
    import polars as pl

    try:
        batches = pl.scan_parquet(str(path), glob=False, hive_partitioning=False).collect_batches()
        lines = (line for batch in batches for line in batch.write_ndjson().split("\n")[:-1])
        yield from read_jsonl(path, lines=lines)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(path, f"not a Parquet file, or a damaged one ({error})") from error


def _key(name: str) -> str:
    return tidy(name).lower().replace(" ", "_")


def _column_names(cells: Sequence[str], known: Mapping[str, str]) -> list[str]:
    """An alias gives way to a column that has the name itself, and to an earlier alias."""
    own = [tidy(cell) for cell in cells]
    keys = [_key(name) for name in own]
    names: list[str] = []
    for place, (cell, spelled, key) in enumerate(zip(cells, own, keys, strict=True), 1):
        name = known.get(key, spelled)
        if name in names or (name != key and name in keys) or (name != spelled and name in own):
            name = spelled
        if not name or name in names:
            numbered = (f"{name or 'column'}_{n}" for n in count(2 if name else place))
            name = next(free for free in numbered if free not in names and free not in own)
        names.append(name if name == cell else Column.of(name, cell))
    return names

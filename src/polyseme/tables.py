"""Rows in and out: tables that people save, and the tables that polyseme gives back."""

import csv
import html
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, overload

from polyseme.errors import InputError, StrPath

if TYPE_CHECKING:
    import polars as pl

Row = dict[str, Any]

DELIMITERS = "\t;,"
HEADER_SEARCH_LINES = 20
MAX_CELL_CHARACTERS = 16_000_000
WORD_HEADERS = ("word", "words", "lemma", "lemmas", "noun", "nouns")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NOTEBOOK_ROWS = 30
_NAMED_IN_A_MESSAGE = 8
_LONE_WORD = re.compile(r"""[\s"]*[^\W\d][\w'-]*[\s";,]*""")
# What a list has when it is pasted from a document: Markdown fences, bullets, numbers and quotes.
_LIST_MARK = re.compile(r"^(```|~~~).*|^([-*•]|\d+[.)]) ")
_QUOTED = re.compile(r"""^["'“‘„«`] ?(.+?) ?["'”’“»`]$""")


class Table(Sequence[Row]):
    """Result rows as dictionaries. Shows itself in a notebook and converts to a data frame."""

    def __init__(self, columns: Sequence[str], rows: Iterable[Row]) -> None:
        self.columns = tuple(columns)
        self.rows = list(rows)

    @overload
    def __getitem__(self, item: int) -> Row: ...
    @overload
    def __getitem__(self, item: slice) -> "Table": ...
    def __getitem__(self, item: int | slice) -> "Row | Table":
        return Table(self.columns, self.rows[item]) if isinstance(item, slice) else self.rows[item]

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Table of {len(self)} rows: {', '.join(self.columns)}>"

    def column(self, name: str) -> list[Any]:
        return [row[name] for row in self.rows]

    def to_polars(self) -> "pl.DataFrame":
        import polars as pl

        return pl.DataFrame(self.rows, schema=self.columns, infer_schema_length=None)

    def to_pandas(self) -> Any:
        import pandas

        return pandas.DataFrame(self.rows, columns=self.columns)

    def to_csv(self, path: StrPath) -> None:
        with Path(path).open("w", encoding="utf-8", newline="") as file:
            write_csv(self.rows, self.columns, file)

    def to_html(self) -> str:
        def cells(tag: str, values: Iterable[object]) -> str:
            texts = (html.escape(as_text(value, digits=3)) for value in values)
            return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

        body = "".join(cells("td", (row.get(name) for name in self.columns)) for row in self.rows)
        return f"<table><thead>{cells('th', self.columns)}</thead><tbody>{body}</tbody></table>"

    def _repr_html_(self) -> str:
        return f"{self[:_NOTEBOOK_ROWS].to_html()}<p>{len(self):,} rows</p>"


def as_text(value: object, digits: int | None = None) -> str:
    """A cell as people read it: lists and mappings are spelled out."""
    if value is None:
        return ""
    if isinstance(value, float) and digits is not None:
        return f"{value:.{digits}f}"
    if isinstance(value, Mapping):
        return "; ".join(f"{key}: {as_text(item, digits)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return "; ".join(as_text(item, digits) for item in value)
    return str(value)


def some_of(words: Sequence[str]) -> str:
    """The start of a list, for a message."""
    named, more = ", ".join(words[:_NAMED_IN_A_MESSAGE]), len(words) - _NAMED_IN_A_MESSAGE
    return f"{named} and {more} more" if more > 0 else named


def write_csv(rows: Iterable[Row], columns: Sequence[str], file: TextIO) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def cell(value: object) -> str:
        text = as_text(value)
        risky = not isinstance(value, int | float) and text.startswith(_FORMULA_STARTS)
        return f"'{text}" if risky else text

    writer = csv.writer(file)
    writer.writerow(map(cell, columns))
    writer.writerows([cell(row.get(name)) for name in columns] for row in rows)


def write_jsonl(rows: Iterable[Row], file: TextIO) -> None:
    for row in rows:
        file.write(json.dumps(row, ensure_ascii=False) + "\n")


def read_lines(path: StrPath, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a text file with their endings, less any byte-order mark. "-" is stdin."""
    piped = str(path) == "-"
    source, path = (0, "standard input") if piped else (path, path)
    try:
        with open(source, encoding=encoding, newline="", closefd=not piped) as file:
            for number, line in enumerate(file, 1):
                if "\0" in line:
                    raise InputError(path, f"not {encoding} text; save it as UTF-8", number)
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(path, f"not {encoding} text ({error}); save it as UTF-8") from error
    except (FileNotFoundError, IsADirectoryError) as error:
        raise InputError(path, "there is no file of this name") from error


def read_jsonl(
    path: StrPath, *, encoding: str = "utf-8", lines: Iterable[str] | None = None
) -> Iterator[tuple[int, Row]]:
    """Stream (line number, object). `lines` are read in place of the file."""
    for number, line in enumerate(read_lines(path, encoding) if lines is None else lines, 1):
        if line.strip():
            yield number, json_row(path, line, number)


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


def read_table(
    path: StrPath,
    required: Sequence[str],
    *,
    aliases: Mapping[str, str] | None = None,
    headerless: bool = False,
    encoding: str = "utf-8",
    lines: Iterable[str] | None = None,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Stream (line number, cells by column) from a table split by tabs, semicolons or commas.

    The header is the first line that names every `required` column, in any case or by one of
    its `aliases`; titles above it and blank rows are passed over. With `headerless`, a file that
    has no such line is taken to start with the required columns. Cells come back untrimmed.
    `lines` are read in place of the file, which then only names the table in errors.
    """
    lines = read_lines(path, encoding) if lines is None else iter(lines)
    start = list(islice(lines, HEADER_SEARCH_LINES))
    known = {name: name for name in required} | dict(aliases or {})
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    header = _find_header(start, required, known, headerless)
    if header is None and not headerless:
        raise InputError(path, f"no header row that names the columns {', '.join(required)}")
    skipped, delimiter, names = header or (0, _commonest_delimiter(start), list(required))
    reader = csv.reader(chain(start[skipped:], lines), delimiter=delimiter, strict=True)
    line = skipped + 1
    cure = "add a header" if header else f"add a header row that names {', '.join(required)}"
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(names) :]):
                cause = f"{len(cells)} cells where {len(names)} are expected ({', '.join(names)})"
                raise InputError(path, f"{cause}; {cure}, or quote the cell", line)
            if any(cell.strip() for cell in cells):
                padded = zip(names, chain(cells, [""] * len(names)), strict=False)
                yield line, {name: cell for name, cell in padded if name}
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(path, f"badly quoted cell ({error})", line) from error


def read_words(path: StrPath) -> list[str]:
    """The distinct words of a list, or of a table's `word` column, in order."""
    rows = read_table(path, ["word"], aliases=dict.fromkeys(WORD_HEADERS, "word"), headerless=True)
    words = []
    for line, cells in rows:
        if len(cells["word"].strip().splitlines()) > 1:
            raise InputError(path, "a quote opens here and closes on a later line", line)
        if word := _QUOTED.sub(r"\1", _LIST_MARK.sub("", tidy(cells["word"]))):
            words.append(word)
    if not words:
        raise InputError(path, "there are no words in this file")
    return list(dict.fromkeys(words))


def tidy(cell: str) -> str:
    """A typed word or name without stray spaces, its accents composed."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def _find_header(
    lines: Sequence[str], required: Sequence[str], known: Mapping[str, str], headerless: bool
) -> tuple[int, str, list[str]] | None:
    below_a_word = False
    for number, line in enumerate(lines, 1):
        # *Word* and *noun* are nouns too: below another word they are items, not a header.
        if headerless and _LONE_WORD.fullmatch(line):
            if below_a_word:
                continue
            below_a_word = True
        for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            names = _column_names([tidy(cell) for cell in cells], known)
            if set(required) <= set(names):
                return number, delimiter, names
    return None


def _column_names(cells: Sequence[str], known: Mapping[str, str]) -> list[str]:
    """An alias gives way to a column that has the name itself, and to an earlier alias."""
    keys = [cell.lower().replace(" ", "_") for cell in cells]
    names: list[str] = []
    for cell, key in zip(cells, keys, strict=True):
        name = known.get(key, cell)
        names.append(cell if name != key and (name in keys or name in names) else name)
    return names


def _commonest_delimiter(lines: Sequence[str]) -> str:
    return max(DELIMITERS, key=lambda delimiter: sum(delimiter in line for line in lines))

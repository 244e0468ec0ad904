"""The tables that polyseme gives back, and how they are written."""

import csv
import html
import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TextIO, overload

from polyseme.errors import StrPath, as_path
from polyseme.storage import replacing

if TYPE_CHECKING:
    import polars as pl

Row = dict[str, Any]

_NOTEBOOK_ROWS = 30
_NAMED_IN_A_MESSAGE = 8
# What a spreadsheet would run. Apostrophes count too, so that guarding a cell can be undone.
_FORMULA = re.compile(r"'*+(?![+-][\d.,]*([eE][+-]?\d+)?%?\Z)[=+\-@\t\r]")
# Pasted from the web: soft hyphens, zero-width spaces and marks of direction.
_INVISIBLE = dict.fromkeys(map(ord, "\xad\u200b\u200e\u200f\u2060"))
_PANDAS_TYPES: dict[object, str] = {int: "int64", float: "float64", bool: "bool", str: "str"}


class Column(str):
    """The key of a user's column that has another `header` in its file."""

    header: str

    @classmethod
    def of(cls, key: str, header: str) -> "Column":
        column = cls(key)
        column.header = header
        return column


class Table(Sequence[Row]):
    """Result rows as dictionaries. Shows itself in a notebook and converts to a data frame.

    `columns` are names, or names with their types, which a frame then has even with no rows.

    >>> Table({"word": str, "score": float}, []).to_polars().dtypes
    [String, Float64]
    """

    def __init__(self, columns: Iterable[str] | Mapping[str, Any], rows: Iterable[Row]) -> None:
        self.types = dict(columns) if isinstance(columns, Mapping) else dict.fromkeys(columns)
        self.columns = tuple(self.types)
        self.rows = list(rows)

    @overload
    def __getitem__(self, item: int) -> Row: ...
    @overload
    def __getitem__(self, item: slice) -> "Table": ...
    def __getitem__(self, item: int | slice) -> "Row | Table":
        return Table(self.types, self.rows[item]) if isinstance(item, slice) else self.rows[item]

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Table of {len(self)} rows: {', '.join(self.columns)}>"

    def column(self, name: str) -> list[Any]:
        return [row[name] for row in self.rows]

    def to_polars(self) -> "pl.DataFrame":
        import polars as pl

        schema = {name: None if kind is dict else kind for name, kind in self.types.items()}
        return pl.DataFrame(self.rows, schema=schema, infer_schema_length=None)

    def to_pandas(self) -> Any:
        import pandas

        frame = pandas.DataFrame(self.rows, columns=self.columns)
        types = {name: _PANDAS_TYPES.get(kind, object) for name, kind in self.types.items()}
        return frame if self.rows else frame.astype(types)

    def to_csv(self, path: StrPath) -> None:
        with (
            replacing(as_path(path)) as draft,
            draft.open("w", encoding="utf-8", newline="") as file,
        ):
            write_csv(self.rows, self.columns, file)

    def to_html(self) -> str:
        def cells(tag: str, values: Iterable[object]) -> str:
            texts = (html.escape(as_text(value, digits=3)) for value in values)
            return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

        body = "".join(cells("td", (row.get(name) for name in self.columns)) for row in self.rows)
        return f"<table><thead>{cells('th', self.columns)}</thead><tbody>{body}</tbody></table>"

    def _repr_html_(self) -> str:
        return f"{self[:_NOTEBOOK_ROWS].to_html()}<p>{len(self):,} rows</p>"


def table_of(rows: Iterable[Row]) -> Table:
    """A table with the columns of its first row."""
    rows = list(rows)
    return Table(list(rows[0]) if rows else [], rows)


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


def tidy(cell: str) -> str:
    """A typed word or name without stray spaces, its accents composed."""
    return unicodedata.normalize("NFC", " ".join(cell.translate(_INVISIBLE).split()))


def write_csv(rows: Iterable[Row], columns: Iterable[str], file: TextIO) -> None:
    """Text that a spreadsheet would run gets a leading apostrophe, which reading takes off."""
    columns, writer = list(columns), csv.writer(file)
    writer.writerow(_guarded(getattr(name, "header", name)) for name in columns)
    writer.writerows([_guarded(row.get(name)) for name in columns] for row in rows)


def _guarded(value: object) -> str:
    text = as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not isinstance(value, float) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def write_jsonl(rows: Iterable[Row], file: TextIO) -> None:
    for row in rows:
        file.write(json.dumps(row, ensure_ascii=False) + "\n")

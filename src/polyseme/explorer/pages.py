"""What views share: reading the address, paging, charts and downloads."""

import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from flask import Response, current_app, request, send_file
from werkzeug.exceptions import HTTPException

from polyseme.errors import PolysemeError
from polyseme.explorer.workspace import Busy, Workspace
from polyseme.tables import Table, write_csv

_MAX_DIGITS = 9


def workspace() -> Workspace:
    return current_app.extensions["workspace"]


def number(name: str, default: int = 0) -> int:
    typed = request.values.get(name, "").strip() or str(default)
    if not typed.isdecimal() or len(typed) > _MAX_DIGITS:
        raise PolysemeError(f"{name} must be a whole number below a billion, not {typed[:40]!r}.")
    return int(typed)


def one_of(name: str, choices: Collection[str], default: str | None = None) -> Any:
    typed = request.values.get(name)
    if typed and typed not in choices:
        raise PolysemeError(f"{name} must be one of {', '.join(choices)}, not {typed[:40]!r}.")
    return typed or default


def amended(**changes: object) -> str:
    """A link to this view with other parameters, at its first page unless one is given."""
    merged = request.args.to_dict() | {"page": None} | changes
    return "?" + urlencode({key: value for key, value in merged.items() if value not in (None, "")})


@dataclass(frozen=True)
class Page:
    """The rows that the address asks for. `first` counts from 1."""

    rows: Any
    number: int
    last: int
    first: int
    total: int

    @classmethod
    def of(cls, rows: Sequence[Any], size: int) -> "Page":
        last = max(1, -(-len(rows) // size))
        shown = min(max(number("page"), 1), last)
        start = (shown - 1) * size
        return cls(rows[start : start + size], shown, last, start + 1, len(rows))


def spec(chart: Any) -> dict[str, Any]:
    """A chart as the page's script draws it."""
    return chart.to_dict(validate=False)


def wants_csv() -> bool:
    return one_of("format", ["csv"]) is not None


def download(table: Table, name: str) -> Response:
    text = io.StringIO()
    write_csv(table, table.columns, text)
    # Without the byte-order mark, Excel garbles accents.
    content = io.BytesIO(text.getvalue().encode("utf-8-sig"))
    filename = "".join(letter if letter.isalnum() else "-" for letter in name)
    return send_file(content, "text/csv", as_attachment=True, download_name=f"{filename}.csv")


def status_of(error: Exception) -> int:
    if isinstance(error, HTTPException):
        return error.code or 500
    return 503 if isinstance(error, Busy) else 400 if isinstance(error, PolysemeError) else 500

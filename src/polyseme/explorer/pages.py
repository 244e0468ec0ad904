"""What views share: reading the address, paging, charts and downloads."""

import io
from bisect import bisect_left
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
    """A link to this view with other parameters, at its first row unless `start` is given."""
    merged = request.args.to_dict() | {"start": None} | changes
    return "?" + urlencode({key: value for key, value in merged.items() if value not in (None, "")})


@dataclass(frozen=True)
class Page:
    """The rows that the address asks for. `first` counts from 1."""

    rows: Any
    first: int
    total: int
    previous: int | None
    next: int | None

    @classmethod
    def of(cls, rows: Sequence[Any], size: int, places: Sequence[int] = ()) -> "Page":
        """A link names its first row by its place, which `places` keeps when others leave."""
        places = places or range(1, len(rows) + 1)
        start = bisect_left(places, number("start"))
        if start == len(rows):
            start = max(0, start - size)
        previous = places[max(0, start - size)] if start else None
        following = places[start + size] if start + size < len(rows) else None
        return cls(rows[start : start + size], start + 1, len(rows), previous, following)


def spec(chart: Any) -> dict[str, Any]:
    """A chart as the page's script draws it."""
    return chart.to_dict(validate=False)


def wants_csv() -> bool:
    return one_of("format", ["csv"]) is not None


def wants_json() -> bool:
    return request.accept_mimetypes.best == "application/json"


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

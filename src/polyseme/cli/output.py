"""Rows to standard output."""

import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from polyseme.cli.options import FormatName
from polyseme.tables import Table, as_text, write_csv, write_jsonl

if TYPE_CHECKING:
    from rich.console import Console

_LISTED_IN_A_CELL = 4
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Users' text without the characters that would steer a terminal."""
    return _CONTROL_CHARACTERS.sub(" ", text)


def console() -> "Console":
    """A console that never reads users' text as markup."""
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def emit(table: Table, format: FormatName, *, shown: Sequence[str] | None = None) -> None:
    """Print rows. `shown` picks the columns that fit a terminal; scripts get them all."""
    if format == "jsonl":
        write_jsonl(table, sys.stdout)
    elif format == "csv":
        write_csv(table, table.columns, sys.stdout)
    else:
        _print_aligned(table, shown or table.columns)


def _print_aligned(table: Table, columns: Sequence[str]) -> None:
    # Rich takes seconds to lay out the thousands of rows that a ranking has.
    padded = []
    for name in columns:
        values = [_shortened(row.get(name)) for row in table]
        cells = [name, *(printable(as_text(value, digits=3)) for value in values)]
        width = max(map(len, cells))
        numeric = any(type(value) in (int, float) for value in values)
        padded.append([cell.rjust(width) if numeric else cell.ljust(width) for cell in cells])
    sys.stdout.writelines("  ".join(line).rstrip() + "\n" for line in zip(*padded, strict=True))


def _shortened(value: object) -> object:
    if isinstance(value, list) and len(value) > _LISTED_IN_A_CELL + 1:
        return [*value[:_LISTED_IN_A_CELL], "…"]
    return value

"""Tagged mentions to standard output, as they come."""

import os
import sys
from collections.abc import Iterable, Iterator
from itertools import chain

from polyseme.cli.options import FormatName
from polyseme.cli.output import printable
from polyseme.errors import PolysemeError
from polyseme.readings.mentions import Mention
from polyseme.tables import Row, write_csv, write_jsonl

_CONTEXT = 48  # characters on either side
_STYLES = {"literal": "1;34", "metonymic": "1;33", "underspecified": "1;32", "other": "2"}


def emit_tagged(chunks: Iterable[list[tuple[Row, Mention]]], format: FormatName) -> None:
    tagged = _flushed(chunks)
    if format == "jsonl":
        write_jsonl((row for row, _ in tagged), sys.stdout)
    elif format == "csv":
        _write_csv(row for row, _ in tagged)
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        sys.stdout.writelines(_line(row, mention, colour) for row, mention in tagged)


def _flushed(chunks: Iterable[list[tuple[Row, Mention]]]) -> Iterator[tuple[Row, Mention]]:
    for chunk in chunks:
        yield from chunk
        sys.stdout.flush()


def _write_csv(rows: Iterator[Row]) -> None:
    """The first row gives the header, and each probability has a column."""
    columns: dict[str, None] = {}

    def flat(row: Row) -> Row:
        row |= {f"p_{name}": p for name, p in row.pop("probabilities").items()}
        if columns and (extra := row.keys() - columns):
            raise PolysemeError(
                f"A later row has the key {min(extra)!r}, which the first one lacks, "
                "so they fit no one CSV header. Use --format jsonl."
            )
        return row

    flattened = map(flat, rows)
    if first := next(flattened, None):
        columns |= dict.fromkeys(first)
        write_csv(chain([first], flattened), list(columns), sys.stdout)


def _line(row: Row, mention: Mention, colour: bool) -> str:
    text, start, end = mention
    left = "…" * (start > _CONTEXT) + text[max(0, start - _CONTEXT) : start]
    right = text[end : end + _CONTEXT] + "…" * (len(text) > end + _CONTEXT)
    noun, name = printable(f"[{mention.noun}]"), printable(f"{row['reading_name']:<14}")
    if colour:
        style = _STYLES.get(row["reading"], "1;35")
        noun, name = (f"\x1b[{style}m{part}\x1b[0m" for part in (noun, name))
    chance = row["probabilities"][row["reading"]]
    dot_type = printable(row["dot_type"] or "-")
    return f"{dot_type:<9}  {name}  {chance:.2f}  {printable(left)}{noun}{printable(right)}\n"

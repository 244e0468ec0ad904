"""Tagged mentions to standard output, as they come."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from polyseme.cli.options import FormatName
from polyseme.cli.output import printable
from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.readings.mentions import Mention
from polyseme.readings.tagging import flattened
from polyseme.tables import Row, write_csv, write_jsonl
from polyseme.tables.files import shown_name

_CONTEXT = 48  # characters on either side
_STYLES = {"literal": "1;34", "metonymic": "1;33", "underspecified": "1;32", "other": "2"}


def refuse_own_output(paths: Sequence[StrPath]) -> None:
    """A run that read what it writes would go on until the disk is full."""
    for path in paths:
        with suppress(OSError):  # a missing file is reported when it is read
            output = os.fstat(sys.stdout.fileno())
            source = os.fstat(0) if str(path) == "-" else Path(path).stat()
            if stat.S_ISREG(output.st_mode) and os.path.samestat(source, output):
                raise InputError(shown_name(path), "this is also the output; write that elsewhere")


def emit_tagged(
    chunks: Iterable[list[tuple[Row, Mention]]], format: FormatName, blank: Row
) -> None:
    """`blank` is a row that gives the CSV header if there is no other."""
    tagged = _flushed(chunks)
    if format == "jsonl":
        write_jsonl((row for row, _ in tagged), sys.stdout)
    elif format == "csv":
        _write_csv((row for row, _ in tagged), blank)
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        sys.stdout.writelines(
            _line(row, mention, colour, "supersense" in blank) for row, mention in tagged
        )


def _flushed(chunks: Iterable[list[tuple[Row, Mention]]]) -> Iterator[tuple[Row, Mention]]:
    for chunk in chunks:
        yield from chunk
        sys.stdout.flush()


def _write_csv(rows: Iterator[Row], blank: Row) -> None:
    """The first row gives the header, and each probability has a column."""
    columns: dict[str, None] = {}

    def flat(row: Row) -> Row:
        row = flattened(row)
        if columns and (extra := row.keys() - columns):
            raise PolysemeError(
                f"A later row has the key {min(extra)!r}, which the first one lacks, "
                "so they fit no one CSV header. Use --format jsonl."
            )
        return row

    checked = map(flat, rows)
    first = list(islice(checked, 1))
    columns |= dict.fromkeys(first[0] if first else flat(blank))
    write_csv(chain(first, checked), list(columns), sys.stdout)


def _line(row: Row, mention: Mention, colour: bool, senses: bool) -> str:
    text, start, end = mention
    left = "…" * (start > _CONTEXT) + text[max(0, start - _CONTEXT) : start]
    right = text[end : end + _CONTEXT] + "…" * (len(text) > end + _CONTEXT)
    noun, name = printable(f"[{mention.noun}]"), printable(f"{row['reading_name']:<14}")
    if colour:
        style = _STYLES.get(row["reading"], "1;35")
        noun, name = (f"\x1b[{style}m{part}\x1b[0m" for part in (noun, name))
    chance = row["probabilities"][row["reading"]]
    dot_type = printable(row["dot_type"] or "-")
    sense = f"{row['supersense'] or '-':<13}  " if senses else ""
    return (
        f"{dot_type:<9}  {name}  {chance:.2f}  {sense}{printable(left)}{noun}{printable(right)}\n"
    )

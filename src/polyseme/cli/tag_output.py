"""Tagged mentions to standard output, as they come."""

import logging
import os
import stat
import sys
import textwrap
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

log = logging.getLogger(__name__)

_CONTEXT = 48  # characters on either side
_SENSE_CONTEXT, _SENSE_WIDTH, _GLOSS = 18, 50, 60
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
    chunks: Iterable[list[tuple[Row, Mention]]], format: FormatName, blank: Row, *, senses: bool
) -> None:
    """`blank` is a row that gives the CSV header if there is no other.

    With `senses`, the table shows those and their glosses.
    """
    untyped = "No mention of a dot type was found. The default tagger's --all gives every noun."
    tagged = _flushed(chunks, "No noun or name was found." if senses else untyped)
    if format == "jsonl":
        write_jsonl((row for row, _ in tagged), sys.stdout)
    elif format == "csv":
        _write_csv((row for row, _ in tagged), blank)
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        line = _sense_line if senses else _reading_line
        sys.stdout.writelines(line(row, mention, colour) for row, mention in tagged)


def _flushed(
    chunks: Iterable[list[tuple[Row, Mention]]], nothing: str
) -> Iterator[tuple[Row, Mention]]:
    rows = 0
    for chunk in chunks:
        yield from chunk
        rows += len(chunk)
        sys.stdout.flush()
    if not rows:
        log.info(nothing)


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


def _reading_line(row: Row, mention: Mention, colour: bool) -> str:
    left, noun, right = _context(mention, _CONTEXT)
    name, chance = _reading_name(row), row["probabilities"][row["reading"]]
    name, noun = (_styled(part, row, colour) for part in (f"{name:<15}", noun))
    return f"{printable(row['dot_type'] or '-'):<11}  {name}  {chance:.2f}  {left}{noun}{right}\n"


def _sense_line(row: Row, mention: Mention, colour: bool) -> str:
    left, noun, right = _context(mention, _SENSE_CONTEXT)
    right = right.ljust(_SENSE_WIDTH - _SENSE_CONTEXT - len(noun))
    context = f"{left:>{_SENSE_CONTEXT + 1}}{_styled(noun, row, colour)}{right}"
    sense = f"{row['sense']} {row['supersense']:<13} {row['sense_probability']:.2f}"
    name = _styled(f"{_reading_name(row) if row['dot_type'] else '':<15}", row, colour)
    gloss = textwrap.shorten(printable(row["gloss"] or "-"), _GLOSS, placeholder="…")
    return f"{context}  {sense}  {name}  {gloss}\n"


def _reading_name(row: Row) -> str:
    return printable(row["reading_name"]) + "?" * row["unsure"]


def _context(mention: Mention, reach: int) -> list[str]:
    left, noun, right = mention.parts(reach)
    if mention.start > reach:
        left = "…" + left.split(" ", 1)[-1]
    if len(mention.text) > mention.end + reach:
        right = right.rsplit(" ", 1)[0] + "…"
    return [printable(part) for part in (left, f"[{noun}]", right)]


def _styled(text: str, row: Row, colour: bool) -> str:
    style = _STYLES.get(row["reading"], "1;35") if row["dot_type"] else "1"
    return f"\x1b[{style}m{text}\x1b[0m" if colour else text

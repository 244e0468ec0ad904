"""Mentions with their readings: a dot type's written examples, or a file that someone labelled."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, dropwhile, islice, takewhile
from typing import NamedTuple

from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.lexicon.dot_types import (
    COPREDICATION,
    LITERAL,
    METONYMIC,
    READINGS,
    UNDERSPECIFIED,
    DotType,
    built_in_names,
    load_dot_type,
)
from polyseme.readings.mentions import Mention, mention_in
from polyseme.readings.mentions.rows import layout_of, read_rows, text_header
from polyseme.tables import Row, read_lines, read_table, suffix_of, tidy
from polyseme.tables.reading import HEADER_SEARCH_LINES

log = logging.getLogger(__name__)

LABEL_COLUMNS = ("reading", "label", "sense")
SHORT_LABELS = (
    dict.fromkeys(("lit", "0"), LITERAL)
    | dict.fromkeys(("met", "1"), METONYMIC)
    | dict.fromkeys(("mix", "mixed", "dot", "both", COPREDICATION), UNDERSPECIFIED)
)


class Item(NamedTuple):
    """A mention and its label as it was written. `expert` is a second judge's reading."""

    mention: Mention
    label: str
    line: int | None = None
    lemma: str | None = None
    expert: str | None = None


@dataclass(frozen=True)
class Labelled:
    """Labelled mentions from one source.

    A `binary` set counts underspecified mentions as metonymic. `written` examples were made up to
    show each reading, so their proportions say nothing about real text. `unchecked` labels
    are all as a tagger gave them.
    """

    source: str
    items: tuple[Item, ...]
    dot_type: DotType | None = None
    binary: bool = False
    written: bool = False
    unchecked: bool = False

    def __post_init__(self) -> None:
        if not self.items:
            raise InputError(self.source, "there are no labelled mentions in this file")

    @property
    def mentions(self) -> list[Mention]:
        return [item.mention for item in self.items]

    def reading(self, item: Item, dot_type: DotType | None, valid: Iterable[str] = READINGS) -> str:
        """The reading that an item's label names: in general terms, or in the dot type's own."""
        label, known = tidy(item.label).casefold(), {name.casefold(): name for name in valid}
        reading = known.get(label) or (dot_type and dot_type.reading_named(label))
        reading = reading or SHORT_LABELS.get(label)
        if not reading:
            own = [dot_type.literal, dot_type.metonymic] if dot_type else []
            names = ", ".join(dict.fromkeys([*known.values(), *own]))
            cause = f"{item.label[:40]!r} is no reading; the readings are {names}"
            raise InputError(self.source, cause, item.line)
        return METONYMIC if self.binary and reading == UNDERSPECIFIED else reading


def examples_of(dot_type: DotType, source: str | None = None) -> Labelled:
    items = []
    for reading, sentences in dot_type.examples.items():
        for sentence in sentences:
            try:
                items.append(Item(Mention.from_brackets(sentence), reading))
            except PolysemeError as error:
                raise InputError(source or dot_type.name, f"in {sentence!r}, {error}") from None
    return Labelled(source or dot_type.name, tuple(items), dot_type, written=True)


def read_labelled(path: StrPath, *, encoding: str = "utf-8") -> Labelled:
    """A dot type's examples, or a table or JSONL file with `reading` and a marked `text`.

    Rows whose reading is blank have not been labelled yet, and are left out. In the output of
    `tag`, the labels are the user's corrections and those that the input had.
    """
    if suffix_of(path) == ".toml" or str(path) in built_in_names():
        return examples_of(load_dot_type(path, encoding=encoding), str(path))
    items, rows = [], []
    for line, row in _rows(path, encoding):
        rows.append({str(key).lower(): value for key, value in row.items()})
        if not rows[-1].keys() & LABEL_COLUMNS:
            raise InputError(path, 'a row needs a "reading"', line)
        try:
            items.append(Item(mention_in(row), "", line, tidy(_cell(rows[-1], "lemma")) or None))
        except PolysemeError as error:
            raise InputError(path, str(error), line) from None
    labels = zip(items, _labels(rows), strict=True)
    kept = tuple(item._replace(label=label) for item, label in labels if label)
    if kept and len(kept) < len(rows):
        log.info("%s: left out %d rows that have no reading.", path, len(rows) - len(kept))
    unchecked = not _brought_column(rows) and all(_is_verdict(row, "") for row in rows)
    return Labelled(str(path), kept, unchecked=unchecked)


def _labels(rows: list[Row]) -> Iterator[str]:
    brought = _brought_column(rows)
    for row in rows:
        if brought and _is_verdict(row, ""):
            yield _cell(row, brought)
        else:
            yield _cell(row, next(key for key in LABEL_COLUMNS if key in row))


def _brought_column(rows: list[Row]) -> str | None:
    """Where the labels are that these rows had before `tag` gave them its own."""
    tagged = [row for row in rows if _likeliest(row, "")]
    senses = any("supersense" in row for row in tagged)
    keys = ["given_reading", "label", "given_sense" if senses else "sense"]
    # Rows that were tagged twice may have brought only the first tagger's verdicts.
    if all(_is_verdict(row, "given_") and "given_given_reading" not in row for row in tagged):
        keys.remove("given_reading")
    return next((key for key in keys if any(_cell(row, key) for row in tagged)), None)


def _is_verdict(row: Row, prefix: str) -> bool:
    return _cell(row, f"{prefix}reading").lower() in _likeliest(row, prefix)


def _likeliest(row: Row, prefix: str) -> list[str]:
    """The readings that a tagger's probabilities favour, if the row has them."""
    chances = row.get(f"{prefix}probabilities")
    if not isinstance(chances, dict):
        # In CSV they follow the reading's name; a p_value before it is the user's own.
        after = list(dropwhile(f"{prefix}reading_name".__ne__, row))[1:]
        own = takewhile(lambda key: key.startswith(f"{prefix}p_"), after)
        chances = {key.removeprefix(f"{prefix}p_"): row[key] for key in own}
    numbers = {}
    for name, chance in chances.items():
        with suppress(ValueError):
            numbers[name.lower()] = float(str(chance).replace(",", "."))
    return [name for name, chance in numbers.items() if chance == max(numbers.values())]


def _cell(row: Row, key: str) -> str:
    return "" if row.get(key) is None else str(row[key]).strip()


def _rows(path: StrPath, encoding: str) -> Iterator[tuple[int, Row]]:
    layout, lines = layout_of(path, read_lines(path, encoding))
    if layout in ("jsonl", "parquet"):
        return read_rows(path, layout, lines)
    opening = list(islice(lines, HEADER_SEARCH_LINES))
    if text_header(opening):
        return read_rows(path, "csv", chain(opening, lines))
    return read_table(path, ["reading", "text"], headerless=True, lines=chain(opening, lines))

"""Mentions with their readings: a dot type's written examples, or a file that someone labelled."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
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
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.rows import COLUMN_ALIASES, marked_rows, open_input
from polyseme.tables import Row, read_jsonl, read_table, tidy

log = logging.getLogger(__name__)

LABEL_COLUMNS = ("reading", "label", "sense")
_SHORT_LABELS = (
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
    show each reading, so their proportions say nothing about real text.
    """

    source: str
    items: tuple[Item, ...]
    dot_type: DotType | None = None
    binary: bool = False
    written: bool = False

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
        reading = reading or _SHORT_LABELS.get(label)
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


def read_labelled(path: StrPath) -> Labelled:
    """A dot type's examples, or a table or JSONL file with `reading` and a marked `text`.

    Rows whose reading is blank have not been labelled yet, and are left out.
    """
    if Path(path).suffix.lower() == ".toml" or str(path) in built_in_names():
        return examples_of(load_dot_type(path), str(path))
    items, blank = [], 0
    for line, row, mention in marked_rows(path, _rows(path)):
        if not row.keys() & LABEL_COLUMNS:
            raise InputError(path, 'a row needs a "reading"', line)
        label = next(row[key] for key in LABEL_COLUMNS if key in row)
        if label is None or not str(label).strip():
            blank += 1
        else:
            items.append(Item(mention, str(label), line, tidy(str(row.get("lemma") or "")) or None))
    if blank and items:
        log.info("%s: left out %d rows that have no reading.", path, blank)
    return Labelled(str(path), tuple(items))


def _rows(path: StrPath) -> Iterator[tuple[int, Row]]:
    layout, lines = open_input(path, None)
    if layout == "jsonl":
        return read_jsonl(path, lines=lines)
    aliases = COLUMN_ALIASES | dict.fromkeys(LABEL_COLUMNS, "reading") | {"lemma": "lemma"}
    return read_table(path, ["reading", "text"], aliases=aliases, headerless=True)

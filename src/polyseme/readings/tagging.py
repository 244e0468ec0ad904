"""Readings for marked mentions and for running text."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from polyseme.corpus.paragraphs import Paragraph, paragraphs
from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.readings.mentions import Mention, mention_in
from polyseme.readings.mentions.rows import (
    COLUMN_ALIASES,
    Layout,
    marked_rows,
    open_input,
)
from polyseme.readings.mentions.spelling import sentence_bounds
from polyseme.readings.taggers.choosing import choose_tagger
from polyseme.readings.taggers.interface import Sentence, Span, Tag, Tagger
from polyseme.tables import Row, Table, read_jsonl, read_table
from polyseme.tables.files import shown_name

VERDICT_COLUMNS = ("noun", "dot_type", "reading", "reading_name", "probabilities")
SENTENCES_AT_ONCE = 4096
CHARACTERS_AT_ONCE = 20_000_000

Marked = Mention | tuple[str, int, int] | Mapping[str, Any] | str
Pending = tuple[Sentence, Callable[[Mention], Row]]  # with what gives a mention its own keys


def tag(
    text: str | Iterable[Marked],
    dot_type: str | None = None,
    *,
    tagger: Tagger | StrPath | None = None,
    fast: bool = False,
    encoder: str | None = None,
) -> Table:
    """The reading of each mention: `noun`, `dot_type`, `reading`, `reading_name`, `probabilities`.

    A string is running text. Its mentions are found for you, and their rows also have `line`,
    `start` and `end` (offsets in the string) and `sentence`. Anything else is a list of marked
    mentions: (text, start, end), mappings with those keys, or sentences with the noun in
    [brackets]. These come back in order, with their own keys.

    Without `dot_type` or `tagger`, the noun decides among the built-in dot types. `fast` uses the
    small bundled model, which needs no PyTorch and no download.
    """
    tagger = choose_tagger(dot_type, tagger, fast=fast, encoder=encoder)
    if isinstance(text, str):
        pending, own = _found(io.StringIO(text, newline=""), {}), ["line", "start", "end"]
    else:
        pending, own = (_given(row, number) for number, row in enumerate(text)), []
    rows = [row for chunk in _tagged(pending, tagger, SENTENCES_AT_ONCE) for row, _ in chunk]
    keys = dict.fromkeys(own + [key for row in rows for key in row if key not in VERDICT_COLUMNS])
    return Table([*keys, *VERDICT_COLUMNS], rows)


def tag_files(
    paths: Sequence[StrPath],
    tagger: Tagger,
    layout: Layout | None = None,
    encoding: str = "utf-8",
) -> Iterator[list[tuple[Row, Mention]]]:
    """Stream the files' tagged rows, each with its mention, a few at first and then thousands.

    The path "-" is standard input.
    """
    for path in paths:
        if str(path) != "-" and (Path(path).is_dir() or not Path(path).exists()):
            raise InputError(path, "there is no file of this name")
    pending = (item for path in paths for item in _in_file(path, layout, encoding))
    typed = "-" in map(str, paths) and sys.stdin.isatty()
    return _tagged(pending, tagger, 1, growth=1 if typed else 8)


def _in_file(path: StrPath, layout: Layout | None, encoding: str) -> Iterator[Pending]:
    layout, lines = open_input(path, layout, encoding)
    if layout == "text":
        return _found(lines, {"file": str(path)})
    if layout == "jsonl":
        rows = read_jsonl(path, lines=lines)
    else:
        rows = read_table(path, ["text"], aliases=COLUMN_ALIASES, encoding=encoding)
    return (_marked(marked.row, marked.mention) for marked in marked_rows(shown_name(path), rows))


def _given(marked: Marked, number: int) -> Pending:
    if isinstance(marked, str):
        row: Row = {"text": marked}
    elif isinstance(marked, Mapping):
        row = dict(marked)
    else:
        row = dict(zip(Mention._fields, marked, strict=False))
    try:
        return _marked(row, mention_in(row))
    except PolysemeError as error:
        raise PolysemeError(f"Mention {number}, counting from 0: {error}") from None


def _marked(row: Row, mention: Mention) -> Pending:
    return Sentence(mention.text, [Span(mention.start, mention.end)]), lambda _: row


def _found(lines: Iterable[str], keys: Row) -> Iterator[Pending]:
    def place(paragraph: Paragraph, first: int, mention: Mention) -> Row:
        line, at = paragraph.place(first + mention.start)[0], paragraph.start + first
        bounds = {"start": at + mention.start, "end": at + mention.end}
        return keys | {"line": line, **bounds, "sentence": mention.bracketed()}

    for paragraph in paragraphs(lines):
        for start, end in sentence_bounds(paragraph.text):
            yield Sentence(paragraph.text[start:end]), partial(place, paragraph, start)


def _tagged(
    pending: Iterator[Pending], tagger: Tagger, size: int, growth: int = 1
) -> Iterator[list[tuple[Row, Mention]]]:
    while chunk := _take(pending, size):
        tags = tagger.tag([sentence for sentence, _ in chunk])
        yield [
            (_with_verdict(keys_of(mention), mention, tag), mention)
            for (sentence, keys_of), own in zip(chunk, tags, strict=True)
            for tag in own
            for mention in [Mention(sentence.text, tag.start, tag.end)]
        ]
        size = min(size * growth, SENTENCES_AT_ONCE)


def _take(pending: Iterator[Pending], size: int) -> list[Pending]:
    chunk, characters = [], 0
    for item in islice(pending, size):
        chunk.append(item)
        characters += len(item[0].text)
        if characters > CHARACTERS_AT_ONCE:
            break
    return chunk


def _with_verdict(row: Row, mention: Mention, tag: Tag) -> Row:
    result = {
        "noun": mention.noun,
        "dot_type": tag.dot_type and tag.dot_type.name,
        "reading": tag.reading,
        "reading_name": tag.reading_name,
        "probabilities": {name: round(p, 5) for name, p in tag.probabilities.items()},
    }
    # The user's own `reading` is often a label that took work, so it is moved and not replaced.
    for key in VERDICT_COLUMNS:
        if key in row and not (key == "noun" and row[key] == result[key]):
            kept = f"given_{key}"
            while kept in row:
                kept = f"given_{kept}"
            row[kept] = row.pop(key)
    return row | result

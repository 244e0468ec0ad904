"""A row for each mention in running text, in documents or in marked rows."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import Any, TypeVar

from polyseme.corpus.languages import SAMPLE_CHARACTERS
from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.executor import progress
from polyseme.readings.languages import language_of
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.docs import Parsed, is_doc
from polyseme.readings.mentions.rows import Layout, layout_of, read_rows
from polyseme.readings.passages import (
    Pending,
    collection,
    parsed_text,
    python_rows,
    running_text,
    with_text,
)
from polyseme.readings.taggers.choosing import choose_tagger
from polyseme.readings.taggers.interface import Tag, Tagger
from polyseme.tables import Row, Table, read_lines
from polyseme.tables.files import shown_name

READING_COLUMNS = {
    **dict.fromkeys(("noun", "lemma", "dot_type", "kind", "reading", "reading_name"), str),
    "probabilities": dict,
    "unsure": bool,
}
SENSE_COLUMNS = {
    "sense": str,
    "sense_probability": float,
    **dict.fromkeys(("supersense", "synset", "gloss"), str),
}
SENTENCES_AT_ONCE = 2048
SLOW_SENTENCES_AT_ONCE = 512  # a few seconds of a network's work
CHARACTERS_AT_ONCE = 2_000_000
_PLACE_COLUMNS = {"start": int, "end": int, "sentence": str}
_LONG_TEXT, _MANY_ROWS = 100_000, 500  # from here on, progress is shown

Marked = Mention | tuple[str, int, int] | Mapping[str, Any] | str
Tagged = list[tuple[Row, Mention]]
Item = TypeVar("Item")


@dataclass(frozen=True)
class Options:
    """How the input is read, and whether mentions that have no dot type get a row too."""

    language: str | None = None
    documents: bool = False
    all: bool = False
    lines: bool = False
    layout: Layout | None = None
    encoding: str = "utf-8"
    text_column: str | None = None


def tag(
    text: str | Iterable[Marked] | Path,
    dot_type: str | None = None,
    *,
    tagger: Tagger | StrPath | None = None,
    fast: bool = False,
    encoder: str | None = None,
    language: str | None = None,
    documents: bool = False,
    all: bool = False,
) -> Table:
    """A row for each mention, with its `lemma`, `dot_type`, `reading` and `probabilities`.

    A string or a spaCy Doc is running text. Its mentions are found, and their rows also have
    `line`, `start` and `end` (offsets in the text) and `sentence`. A `Path` is read as the command
    reads it. A list, column or data frame holds marked mentions: (text, start, end), mappings
    with those keys, or sentences with the noun in [brackets]. Without marks, or with `documents`,
    each item is a text whose mentions are found. Rows keep their order and their own keys.

    The default tagger adds `sense`, `supersense`, `synset` and `gloss`; pass a `SenseTagger` as
    `tagger` to set its cores or wordnet. `fast` uses the small linear model. `language` is
    detected unless it is given. `all` keeps the nouns and names that have no dot type.

    >>> tag("We flew to England and ate roast lamb.", fast=True).column("reading_name")
    ['location', 'meat']
    """
    chosen = choose_tagger(dot_type, tagger, fast=fast, encoder=encoder)
    options = Options(language, documents, all)
    own: dict[str, Any] = {"line": int, **_PLACE_COLUMNS}
    if isinstance(text, os.PathLike):
        rows = [row for chunk in tag_files([text], chosen, options) for row, _ in chunk]
    else:
        # spaCy's Doc and Span are sequences too, but of tokens.
        text = Parsed(text) if is_doc(text) else text
        size = len(text) if isinstance(text, Sized) else 0
        long = size > (_LONG_TEXT if isinstance(text, str) else _MANY_ROWS)
        with progress("Tagging" if long else None, size) as advance:
            if isinstance(text, Parsed):
                pending = parsed_text(text, {}, numbered=True)
            elif isinstance(text, str | io.TextIOBase):
                lines = io.StringIO(text, newline="") if isinstance(text, str) else text
                pending = running_text(_counted(lines, lambda line: advance(len(line))), {})
            else:
                items = _counted(python_rows(text), lambda _: advance(1))
                pending = collection(items, _bad_item, documents=documents, join=True, waits=False)
                own = {"text": str}
            rows = [row for chunk in _tagged(pending, chosen, options) for row, _ in chunk]
    results = result_columns(chosen)
    if rows:
        own = {key: own.get(key) for row in rows for key in row if key not in results}
    return Table(own | results, rows)


def result_columns(tagger: Tagger) -> dict[str, Any]:
    return READING_COLUMNS | (SENSE_COLUMNS if tagger.gives_senses else {})


def tag_files(
    paths: Sequence[StrPath], tagger: Tagger, options: Options, *, quiet: bool = False
) -> Iterator[Tagged]:
    """Stream the files' tagged rows, each with its mention. The path "-" is standard input."""
    for path in paths:
        if str(path) != "-" and (Path(path).is_dir() or not Path(path).exists()):
            raise InputError(path, "there is no file of this name")
    files = [Path(path) for path in paths if Path(path).is_file()]
    size = sum(file.stat().st_size for file in files)
    plain = not any(file.suffix in (".gz", ".bz2", ".xz", ".xlsx", ".parquet") for file in files)
    long = not quiet and (size > _LONG_TEXT or (len(files) < len(paths) and not sys.stdin.isatty()))
    total = size if plain and len(files) == len(paths) else None
    with progress("Tagging" if long else None, total) as advance:
        for path in paths:
            lines = _counted(read_lines(path, options.encoding), lambda line: advance(len(line)))
            yield from _tagged_file(path, lines, tagger, options)


def _tagged_file(
    path: StrPath, lines: Iterator[str], tagger: Tagger, options: Options
) -> Iterator[Tagged]:
    def fault(cause: str, line: int) -> PolysemeError:
        return InputError(shown_name(path), cause, line)

    waits = not Path(path).is_file()
    typed = str(path) == "-" and sys.stdin.isatty()
    join, layout = not (options.lines or typed), options.layout or ("text" if typed else None)
    if not layout:
        layout, lines = layout_of(path, lines)
    if layout == "text" and not options.text_column:
        pending = running_text(lines, {"file": str(path)}, join=join)
    else:
        rows = read_rows(path, layout, lines, options.text_column)
        rows = with_text(rows, options.text_column, fault) if options.text_column else rows
        pending = collection(rows, fault, documents=options.documents, join=join, waits=waits)
    # Whoever feeds a pipe sees the first rows at once, and whoever types sees each.
    sizes = (1 if typed else 8**n for n in range(sys.maxsize if typed else 4 * waits))
    return _tagged(pending, tagger, options, sizes, f"The text of {shown_name(path)}")


def _tagged(
    pending: Iterator[Pending],
    tagger: Tagger,
    options: Options,
    first_sizes: Iterable[int] = (),
    name: str = "The text",
) -> Iterator[Tagged]:
    if options.all and not tagger.gives_senses:
        raise PolysemeError("--all needs the default tagger: this one finds only its own members.")
    sizes, sample, usual = iter(first_sizes), "", ""
    size = SENTENCES_AT_ONCE if tagger.fast else SLOW_SENTENCES_AT_ONCE
    while chunk := _take(pending, next(sizes, size)):
        if len(sample) < SAMPLE_CHARACTERS:
            usual = language_of([sample, *_texts(chunk)], options.language)
            if not tagger.knows(usual) and not options.language:
                # An epigraph is no reason to refuse a book.
                chunk += _take(pending, SENTENCES_AT_ONCE)
                usual = language_of([sample, *_texts(chunk)])
            sample = "\n".join([sample, *_texts(chunk)])[:SAMPLE_CHARACTERS]
        for own, group in groupby(chunk, lambda item: not options.language and item.language):
            items, language = list(group), own or usual
            opening = f"The document that has {items[0].sentence.text[:40]!r}"
            tagger.require_language(language, opening if own else name)
            yield list(_rows(items, tagger, language, options.all))


def _rows(
    items: list[Pending], tagger: Tagger, language: str, all: bool
) -> Iterator[tuple[Row, Mention]]:
    tags = tagger.tag([item.sentence for item in items], language)
    for (sentence, keys, place, _), own in zip(items, tags, strict=True):
        for found in own:
            if found.dot_type or all or not place:
                mention = Mention(sentence.text, found.start, found.end)
                result = (place(mention) if place else {}) | _result(mention, found, tagger)
                # A marked row's own lemma is the one that was used.
                if not place and "lemma" in keys:
                    del result["lemma"]
                yield _beside(keys, result), mention


def flattened(row: Row) -> Row:
    """A tagged row as CSV has it, with a column such as `p_literal` for each probability."""
    place, cells = list(row).index("probabilities"), list(row.items())
    chances = {f"p_{name}": p for name, p in row["probabilities"].items()}
    return _beside(dict(cells[:place]), chances) | dict(cells[place + 1 :])


def _beside(own: Row, result: Row) -> Row:
    """The user's own `reading` is often a label that took work, so it is moved and not replaced."""

    def moved(key: str) -> str:
        while key in own or key in result:
            key = f"given_{key}"
        return key

    return {moved(key) if key in result else key: value for key, value in own.items()} | result


def _result(mention: Mention, found: Tag, tagger: Tagger) -> Row:
    dot_type, sense = found.dot_type, found.sense
    chances = {name: round(p, 5) for name, p in found.probabilities.items()}
    values: list[Any] = [mention.noun, found.lemma, dot_type and dot_type.name]
    values += [dot_type and dot_type.kind, found.reading, found.reading_name, chances]
    values += [found.unsure]
    if sense:
        values += [sense.meta_sense, round(sense.probability, 5), *sense[2:5]]
    columns = result_columns(tagger)
    return dict.fromkeys(columns) | dict(zip(columns, values, strict=False))


def _take(pending: Iterator[Pending], size: int) -> list[Pending]:
    chunk, characters = [], 0
    for item in islice(pending, size):
        chunk.append(item)
        characters += len(item.sentence.text)
        if characters > CHARACTERS_AT_ONCE:
            break
    return chunk


def _texts(chunk: list[Pending]) -> list[str]:
    return [item.sentence.text for item in chunk]


def _counted(items: Iterable[Item], count: Callable[[Item], object]) -> Iterator[Item]:
    for item in items:
        count(item)
        yield item


def _bad_item(cause: str, number: int) -> PolysemeError:
    return PolysemeError(f"Item {number}, counting from 0: {cause}")

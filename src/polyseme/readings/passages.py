"""Users' texts and rows as the sentences that a tagger takes, each with its way back."""

import io
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from polyseme.corpus.languages import detect_language
from polyseme.corpus.paragraphs import Paragraph, paragraphs
from polyseme.errors import PolysemeError
from polyseme.readings.mentions import Mention, has_offsets, is_marked, mention_in, text_of
from polyseme.readings.mentions.docs import Parsed, is_doc, language_of_doc, sentences_of
from polyseme.readings.mentions.spelling import sentence_bounds
from polyseme.readings.taggers.interface import Sentence, Span
from polyseme.tables import Row, Table, tidy
from polyseme.tables.table import Column

ROWS_LOOKED_AT = 200  # to tell marked mentions from documents
_OWN_LANGUAGE = 200  # characters; a shorter document has the language of its collection

Fault = Callable[[str, int], PolysemeError]  # from a cause and a row's number


class Pending(NamedTuple):
    """`keys` are the user's own, and `place` says where a mention of the sentence was found."""

    sentence: Sentence
    keys: Row
    place: Callable[[Mention], Row] | None = None
    language: str | None = None


def running_text(lines: Iterable[str], keys: Row, *, join: bool = True) -> Iterator[Pending]:
    return _sentences(paragraphs(lines, join=join), keys, numbered=True)


def parsed_text(text: Parsed, keys: Row, numbered: bool = False) -> Iterator[Pending]:
    language, line, done = language_of_doc(text.doc), 1, 0
    for start, sentence in sentences_of(text.doc):
        line, done = line + text.count("\n", done, start), start
        place = partial(_place, Paragraph(sentence.text, start, line), 0, numbered)
        yield Pending(sentence, keys, place, language)


def collection(
    rows: Iterable[tuple[int, Row]], fault: Fault, *, documents: bool, join: bool, waits: bool
) -> Iterator[Pending]:
    """The rows are marked mentions if at least half of the first ones have a mark.

    Where more rows may be slow to come (`waits`), a mark in the first one settles it.
    """
    rows = iter(rows)
    opening = list(islice(rows, 1))
    if not documents and opening:
        if not (waits and is_marked(opening[0][1])):
            opening += islice(rows, ROWS_LOOKED_AT)
        marks = sum(is_marked(row) for _, row in opening)
        documents = 2 * marks < len(opening) and not any(has_offsets(row) for _, row in opening)
    for number, row in chain(opening, rows):
        try:
            # A bare text needs a key by which its rows can be joined to where it came from.
            keys = {"document": number, **row} if documents and len(row) == 1 else row
            yield from _document(keys, join) if documents else [_marked(row)]
        except PolysemeError as error:
            hint = "" if documents or is_marked(row) else ". For unmarked texts, use --documents"
            raise fault(f"{error}{hint}", number) from None


def with_text(
    rows: Iterable[tuple[int, Row]], column: str, fault: Fault
) -> Iterator[tuple[int, Row]]:
    """The rows with `column` under the key `text`. In CSV it gets its own header back."""
    for number, row in rows:
        if column not in row:
            raise fault(f"no {column!r} among {list(row)!r:.200}", number)
        own = next(getattr(key, "header", key) for key in row if key == column)
        keys = {"text": Column.of("given_text", "text"), column: Column.of("text", own)}
        yield number, {keys.get(key, key): value for key, value in row.items()}


def python_rows(items: Any) -> Iterator[tuple[int, Row]]:
    """The rows of a list, a table, or a pandas or Polars frame or column."""
    if isinstance(items, Mention | Mapping):
        items = [items]
    elif hasattr(items, "iter_rows"):
        items = items.iter_rows(named=True)
    elif hasattr(items, "columns") and not isinstance(items, Table):
        items = items.to_dict("records")
    if isinstance(items, bytes | bytearray) or not isinstance(items, Iterable):
        raise PolysemeError(
            f"A text, a list of texts or of marked mentions, a data frame or a Path is needed, "
            f"not {type(items).__name__}."
        )
    return ((number, _python_row(item)) for number, item in enumerate(items))


def _python_row(item: Any) -> Row:
    if isinstance(item, Mapping):
        return dict(item)
    if isinstance(item, tuple | list):
        return dict(zip((*Mention._fields, "lemma"), item, strict=False))
    return {"text": Parsed(item) if is_doc(item) else item}


def _marked(row: Row) -> Pending:
    text, start, end = mention_in(row)
    lemma = tidy(row["lemma"]) if isinstance(row.get("lemma"), str) else None
    own = row | {"text": str(row["text"])} if isinstance(row.get("text"), Parsed) else row
    return Pending(Sentence(str(text), [Span(start, end, lemma or None)]), own)


def _document(row: Row, join: bool) -> Iterator[Pending]:
    if "text" in row and _is_missing(row["text"]):
        return
    text = text_of(row)
    if isinstance(text, Parsed):
        yield from parsed_text(text, row | {"text": str(text)})
        return
    language = detect_language(text) if len(text) >= _OWN_LANGUAGE else None
    for pending in _sentences(paragraphs(io.StringIO(text, newline=""), join=join), row):
        yield pending._replace(language=language)


def _is_missing(value: Any) -> bool:
    """An empty cell, as Python, NumPy or pandas has it."""
    nan = isinstance(value, float) and math.isnan(value)
    return nan or type(value).__name__ in ("NoneType", "NAType")


def _sentences(found: Iterable[Paragraph], keys: Row, numbered: bool = False) -> Iterator[Pending]:
    for paragraph in found:
        for start, end in sentence_bounds(paragraph.text):
            sentence = Sentence(paragraph.text[start:end])
            yield Pending(sentence, keys, partial(_place, paragraph, start, numbered))


def _place(paragraph: Paragraph, first: int, numbered: bool, mention: Mention) -> Row:
    line = {"line": paragraph.place(first + mention.start)[0]} if numbered else {}
    at = paragraph.start + first
    bounds = {"start": at + mention.start, "end": at + mention.end}
    return line | bounds | {"sentence": mention.bracketed()}

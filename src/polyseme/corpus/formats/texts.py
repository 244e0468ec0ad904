"""Reads the documents of plain text, JSONL, CSV and Parquet files."""

import io
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any
from unicodedata import normalize

import polars as pl

from polyseme.corpus.formats.documents import document_mark
from polyseme.corpus.formats.files import CorpusFile
from polyseme.corpus.formats.options import Options
from polyseme.corpus.limits import MAX_TEXT_CHARACTERS
from polyseme.corpus.paragraphs import paragraphs
from polyseme.corpus.tags import part_of_speech
from polyseme.errors import InputError
from polyseme.storage import fingerprint
from polyseme.tables import json_row, read_lines, read_table, suffix_of, tidy
from polyseme.tables.files import WORKBOOK_SUFFIXES, decoded_lines
from polyseme.tables.reading import NAME_THE_TEXT

_NAME_COLUMNS = ("id", "title", "url")
_PARQUET_ROWS = 1_000
_TELLING_LINES = 40

# Where a row stands, and its cells or what is wrong with it.
_Rows = Iterator[tuple[int, Mapping[str, Any] | str]]


def read_paragraphs(file: CorpusFile, options: Options) -> Iterator[tuple[str, str]]:
    """Each paragraph, after the mark of the document that it starts, or an empty one."""
    for mark, lines in _documents(file, options):
        for paragraph in paragraphs(lines, join=not options.lines):
            if text := paragraph.unwrapped:
                # spaCy's pipelines know an accented letter only as one character.
                yield mark, normalize("NFC", text)
                mark = ""


def _documents(file: CorpusFile, options: Options) -> Iterator[tuple[str, Iterable[str]]]:
    if file.format == "text":
        lines = _lines(file, options)
        opening = list(islice(lines, _TELLING_LINES))
        if options.format is None and sum(map(_is_token, opening)) > max(len(opening) / 2, 2):
            cure = "pass --from vertical or --from conll, or --from text if it is raw text"
            raise InputError(str(file), f"has a tagged word on each line; {cure}")
        yield document_mark(file.source, {}), chain(opening, lines)
        return
    rows = {"jsonl": _jsonl, "csv": _csv, "parquet": _parquet}[file.format](file, options)
    for number, (line, row) in enumerate(rows, 1):
        if cause := row if isinstance(row, str) else _fault(row, options.text_column):
            error = InputError(str(file), cause, line)
            if not options.skip_bad:
                raise error
            file.skip(error)
        elif not isinstance(row, str) and row[options.text_column]:
            cells = {key.lower(): value for key, value in row.items()}
            names = (tidy(str(cells[key])) for key in _NAME_COLUMNS if cells.get(key) is not None)
            name = next(filter(None, names), f"{file.source}:{number}")
            fields = {key: value for key, value in row.items() if key != options.text_column}
            yield (
                document_mark(name, fields),
                row[options.text_column].replace("\0", " ").splitlines(keepends=True),
            )


def _is_token(line: str) -> bool:
    """Taggers' output is often saved as .txt, and its tags would be parsed as words."""
    _, *cells = line.strip().split("\t")
    tags = (cell for cell in cells if 1 < len(cell) < 12 and cell.isupper())
    return " " not in line.strip() and any(part_of_speech("_", tag) for tag in tags)


def _fault(row: Mapping[str, Any], column: str) -> str | None:
    if column not in row:
        return f"no {column!r} among {list(row)!r:.200}; {NAME_THE_TEXT}"
    text = row[column] or ""
    if not isinstance(text, str):
        return f"{column!r} is not text: {text!r:.60}"
    if len(text) > MAX_TEXT_CHARACTERS:
        return f"a text is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters"
    return None


def _lines(file: CorpusFile, options: Options, newline: str | None = None) -> Iterator[str]:
    with file.open() as stream:
        yield from decoded_lines(stream, str(file), options.encoding, newline, MAX_TEXT_CHARACTERS)


def _jsonl(file: CorpusFile, options: Options) -> _Rows:
    for number, line in enumerate(_lines(file, options), 1):
        if line.strip():
            try:
                row: Mapping[str, Any] | str = json_row(str(file), line, number)
            except InputError as error:
                row = error.cause
            yield number, row


def _csv(file: CorpusFile, options: Options) -> _Rows:
    lines = _lines(file, options, "")
    if file.path and suffix_of(file.path) in WORKBOOK_SUFFIXES:
        file.fingerprint, lines = fingerprint(file.path), read_lines(file.path)
    return read_table(str(file), [options.text_column], lines=lines, cure=NAME_THE_TEXT)


def _parquet(file: CorpusFile, options: Options) -> _Rows:
    try:
        size, suffix = 0, file.path and file.path.suffix.lower()
        # Polars opens only names that are UTF-8.
        if file.path and suffix == ".parquet" and file.size and str(file) == str(file.path):
            table = pl.scan_parquet(file.path, glob=False, hive_partitioning=False)
            file.fingerprint, size = fingerprint(file.path), file.size
        else:
            table = pl.scan_parquet(io.BytesIO(file.read_whole()))
        columns = table.collect_schema().names()
        if options.text_column not in columns:
            raise InputError(str(file), str(_fault(dict.fromkeys(columns), options.text_column)))
        total = table.select(pl.len()).collect().item()
        # Images and vectors are large, and are no fields.
        unwanted = (
            pl.selectors.binary() | pl.selectors.array() | pl.selectors.list(pl.selectors.numeric())
        )
        for batch in table.select(~unwanted).collect_batches(chunk_size=_PARQUET_ROWS):
            for row in batch.iter_rows(named=True):
                file.advance(size / total)
                yield 0, row
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(str(file), f"not a Parquet file, or a damaged one ({error})") from error

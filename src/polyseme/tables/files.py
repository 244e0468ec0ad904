"""A user's file as bytes or as lines: plain, compressed, piped or a workbook."""

import bz2
import csv
import gzip
import io
import lzma
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

from polyseme.errors import InputError, PolysemeError, StrPath, as_path

DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_SIGNATURES = {
    b"%PDF": "a PDF; save its text as .txt first",
    b"PK\x03\x04": "a zip archive or an Office file; unpack it, or save it as .txt or .xlsx",
    b"\xd0\xcf\x11\xe0": "an old or locked Office file; save it as .txt or .xlsx",
    b"\x1f\x8b": "compressed; give it a name that ends in .gz, or unpack it",
    b"\xfd7zXZ": "compressed; give it a name that ends in .xz, or unpack it",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; pipe it in from zstdcat",
    b"{\\rtf": "an RTF file; save its text as .txt first",
}


def uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path


def suffix_of(path: StrPath) -> str:
    """In lower case, and less any compression: that of `Words.CSV.gz` is `.csv`."""
    return uncompressed(as_path(path)).suffix.lower()


def shown_name(path: StrPath) -> str:
    return "standard input" if str(path) == "-" else str(path)


@contextmanager
def open_bytes(path: StrPath) -> Iterator[BinaryIO]:
    """A file's unpacked bytes. The path "-" is standard input."""
    piped = str(as_path(path)) == "-"
    with ExitStack() as stack:
        try:
            raw = stack.enter_context(open(0 if piped else path, "rb", closefd=not piped))
        except (FileNotFoundError, IsADirectoryError, NotADirectoryError) as error:
            raise InputError(path, "there is no file of this name") from error
        yield stack.enter_context(unpacked(raw, shown_name(path)))


@contextmanager
def unpacked(stream: Any, name: str) -> Iterator[BinaryIO]:
    """A buffered stream, unpacked as its name says. A fault in reading it names the file."""
    if decompress := DECOMPRESSORS.get(Path(name).suffix.lower()):
        stream = decompress(stream)
    try:
        start = stream.peek(8)
        for signature, what in _SIGNATURES.items():
            if start.startswith(signature):
                word = suffix_of(name) == ".docx" and "a Word document; save it as .txt first"
                raise InputError(name, f"this is {word or what}")
        yield stream
    except EOFError as error:
        raise InputError(name, "this compressed file is cut off") from error
    except (OSError, zlib.error, lzma.LZMAError) as error:
        raise InputError(name, f"cannot be read: {error}") from error


def read_lines(path: StrPath, encoding: str = "utf-8") -> Iterator[str]:
    """A file's lines with their endings, less any byte-order mark. A workbook's are CSV."""
    if suffix_of(path) in WORKBOOK_SUFFIXES:
        yield from _sheet_lines(path)
    else:
        with open_bytes(path) as stream:
            yield from decoded_lines(stream, shown_name(path), encoding)


def decoded_lines(
    stream: BinaryIO, name: str, encoding: str, newline: str | None = "", limit: int = 1 << 40
) -> Iterator[str]:
    """A stream's lines. One of more than `limit` characters is refused before it is all read."""
    check_encoding(encoding)
    text = io.TextIOWrapper(stream, encoding, newline=newline)
    try:
        for number, line in enumerate(iter(lambda: text.readline(limit + 1), ""), 1):
            if "\0" in line:
                raise wrong_encoding(name, encoding, number)
            if len(line) > limit:
                cause = f"this line is longer than the limit of {limit:,} characters"
                raise InputError(name, cause, number)
            yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise wrong_encoding(name, encoding) from error


def check_encoding(encoding: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise PolysemeError(f"{encoding!r} is not an encoding; try utf-8 or cp1252") from None


def wrong_encoding(path: StrPath, encoding: str, line: int | None = None) -> InputError:
    cure = "name its encoding, such as cp1252 or utf-16, with --encoding (in Python, encoding=)"
    return InputError(path, f"not {encoding} text; {cure}", line)


def _sheet_lines(path: StrPath) -> Iterator[str]:
    """One item for each row, so that errors give the row's number."""
    for values in _sheet(path):
        line = io.StringIO()
        csv.writer(line, delimiter="\t", quoting=csv.QUOTE_MINIMAL).writerow(map(_typed, values))
        yield line.getvalue()


def _sheet(path: StrPath) -> list[tuple[object, ...]]:
    import openpyxl

    if not Path(path).is_file():
        raise InputError(path, "there is no file of this name")
    try:
        # Its warnings are about styles and other parts that are not read.
        with Path(path).open("rb") as file, warnings.catch_warnings(action="ignore"):
            sheets = openpyxl.load_workbook(file, data_only=True).worksheets
    except (zipfile.BadZipFile, zlib.error, OSError, KeyError, ValueError, SyntaxError) as error:
        raise InputError(path, f"not an Excel workbook, or a damaged one ({error})") from error
    filled = [s for s in sheets if s.sheet_state == "visible" and any(map(any, s.values))]
    if len(filled) > 1:
        names = ", ".join(sheet.title for sheet in filled)
        raise InputError(path, f"has several sheets ({names}); hide all but the one to read")
    rows = [row for sheet in filled for row in sheet.values]
    # A sheet also spans the cells that are only formatted.
    used = (place for row in rows for place, value in enumerate(row, 1) if value is not None)
    width = max(used, default=0)
    return [row[:width] for row in rows]


def _typed(value: object) -> object:
    if isinstance(value, bool):
        return str(value).upper()
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else value

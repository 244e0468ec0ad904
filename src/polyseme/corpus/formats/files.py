"""Opens a corpus file as bytes or text, compressed or piped."""

import io
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from polyseme.corpus.limits import MAX_WHOLE_FILE_BYTES
from polyseme.errors import InputError
from polyseme.tables.files import unpacked, wrong_encoding

STDIN = "-"
SUFFIXES = {
    **dict.fromkeys(
        [".conllu", ".conllup", ".conll", ".conllx", ".conll09", ".conll2009"], "conll"
    ),
    **dict.fromkeys([".vert", ".vrt", ".vertical"], "vertical"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    **dict.fromkeys([".txt", ".text"], "text"),
    ".xml": "bnc",
    ".spacy": "docbin",
    ".parquet": "parquet",
}
FORMATS = tuple(dict.fromkeys(SUFFIXES.values()))
RAW_FORMATS = ("text", "jsonl", "csv", "parquet")


@dataclass(eq=False)
class CorpusFile:
    """An input, and what has been learned in reading it."""

    path: Path | None  # None for standard input, and for Docs
    format: str
    source: str = ""
    advance: Callable[[float], object] = lambda count: None  # told of the bytes read
    fingerprint: dict[str, int] = field(default_factory=lambda: {"bytes": 0, "crc32": 0})
    skipped: int = 0
    first_fault: InputError | None = None

    def __str__(self) -> str:
        if self.path:
            return storable(str(self.path))
        return "the Docs" if self.format == "docs" else "standard input"

    @property
    def size(self) -> int | None:
        """None for a pipe."""
        return self.path.stat().st_size if self.path and self.path.is_file() else None

    def record(self) -> dict[str, Any]:
        path = storable(str(self.path.resolve())) if self.path and self.path.is_file() else None
        return {"path": path, "format": self.format, **self.fingerprint}

    def skip(self, fault: InputError) -> None:
        self.skipped += 1
        self.first_fault = self.first_fault or fault

    def read_whole(self) -> bytes:
        with self.open() as stream:
            whole = bytearray()
            while len(whole) <= MAX_WHOLE_FILE_BYTES and (chunk := stream.read(1 << 20)):
                whole += chunk
        if len(whole) > MAX_WHOLE_FILE_BYTES:
            cause = f"past the limit of {MAX_WHOLE_FILE_BYTES:,} bytes for this format; split it"
            raise InputError(str(self), cause)
        return bytes(whole)

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """The unpacked bytes. Faults in reading them come out as errors that name the file."""
        with ExitStack() as stack:
            raw = stack.enter_context(self.path.open("rb")) if self.path else sys.stdin.buffer
            metered = io.BufferedReader(_Metered(raw, self), 1 << 16)
            yield stack.enter_context(unpacked(metered, str(self)))

    @contextmanager
    def open_text(self, encoding: str, newline: str | None = None) -> Iterator[io.TextIOWrapper]:
        with self.open() as stream:
            try:
                yield io.TextIOWrapper(stream, encoding, newline=newline)
            except UnicodeError as error:
                raise wrong_encoding(str(self), encoding) from error


class _Metered(io.RawIOBase):
    def __init__(self, stream: Any, file: CorpusFile) -> None:
        self.stream, self.file = stream, file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self.stream.readinto(buffer)
        seen = self.file.fingerprint
        seen["bytes"] += count
        seen["crc32"] = zlib.crc32(memoryview(buffer)[:count], seen["crc32"])
        self.file.advance(count)
        return count


def storable(name: str) -> str:
    """A file's name as UTF-8, which on Linux it need not be."""
    return os.fsencode(name).decode(errors="backslashreplace")

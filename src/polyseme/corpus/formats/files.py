"""Opens a corpus file as bytes or text, compressed or piped."""

import hashlib
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from zlib_ng.zlib_ng import crc32

from polyseme.corpus.limits import MAX_WHOLE_FILE_BYTES
from polyseme.errors import InputError
from polyseme.tables.files import uncompressed, unpacked

STDIN = "-"
SUFFIXES = {
    **dict.fromkeys(
        [".conllu", ".conllup", ".conll", ".conllx", ".conll09", ".conll2009"], "conll"
    ),
    **dict.fromkeys([".vert", ".vrt", ".vertical"], "vertical"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv", ".xlsx"], "csv"),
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
    language: str | None = None  # of raw text, as detected
    advance: Callable[[float], object] = lambda count: None  # told of the bytes read
    # Of the unpacked bytes, so that a file is known again after it is compressed.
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
        known = identity(self.path.resolve() if self.path and self.path.is_file() else None)
        return {**known, "format": self.format, **self.fingerprint}

    def measured(self) -> dict[str, int]:
        """The fingerprint that reading this file will give."""
        copy = CorpusFile(self.path, self.format)
        with copy.open() as stream:
            while stream.read(1 << 20):
                pass
        return copy.fingerprint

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
            metered = _Metered(raw, lambda data: self.advance(len(data)))
            stream = stack.enter_context(unpacked(io.BufferedReader(metered, 1 << 16), str(self)))
            yield io.BufferedReader(_Metered(stream, self._add), 1 << 16)

    def _add(self, data: memoryview) -> None:
        self.fingerprint["bytes"] += len(data)
        self.fingerprint["crc32"] = crc32(data, self.fingerprint["crc32"])


class _Metered(io.RawIOBase):
    def __init__(self, stream: Any, report: Callable[[memoryview], object]) -> None:
        self.stream, self.report = stream, report

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self.stream.readinto(buffer)
        self.report(memoryview(buffer)[:count])
        return count


def identity(path: Path | None) -> dict[str, str | None]:
    """What a file is known again by. An index gets passed on, so it names no folder."""
    if path is None:
        return {"name": None, "place": None}
    plain = uncompressed(path)
    place = hashlib.sha256(os.fsencode(plain)).hexdigest()[:16]
    return {"name": storable(plain.name), "place": place}


def storable(name: str) -> str:
    """A file's name as UTF-8, which on Linux it need not be."""
    return os.fsencode(name).decode(errors="backslashreplace")

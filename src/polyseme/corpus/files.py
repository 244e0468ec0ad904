"""Finds corpus files, names their sources and formats, and opens them as bytes or text."""

import bz2
import gzip
import io
import logging
import lzma
import os
import sys
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from polyseme.errors import InputError, StrPath
from polyseme.storage import MANIFEST

logger = logging.getLogger(__name__)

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
_DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_SIGNATURES = {
    b"%PDF": "a PDF; save its text as .txt first",
    b"PK\x03\x04": "a zip archive or an Office file; unpack it or save its text as .txt first",
    b"\x1f\x8b": "compressed; give it a name that ends in .gz, or unpack it",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; pipe it in with: zstdcat FILE | polyseme index -",
    b"{\\rtf": "an RTF file; save its text as .txt first",
}


@dataclass
class CorpusFile:
    path: Path
    format: str
    source: str = ""
    read: int = 0  # bytes taken from the disk so far

    def __str__(self) -> str:
        return "standard input" if str(self.path) == STDIN else str(self.path)

    @property
    def size(self) -> int | None:
        """None for a pipe."""
        return self.path.stat().st_size if str(self.path) != STDIN and self.path.is_file() else None

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """The unpacked bytes. Faults in reading them come out as errors that name the file."""
        with ExitStack() as stack:
            piped = str(self.path) == STDIN
            raw = sys.stdin.buffer if piped else stack.enter_context(self.path.open("rb"))
            stream: Any = io.BufferedReader(_Metered(raw, self), 1 << 16)
            if decompress := _DECOMPRESSORS.get(self.path.suffix.lower()):
                stream = stack.enter_context(decompress(stream))
            try:
                start = stream.peek(8)
                for signature, what in _SIGNATURES.items():
                    if start.startswith(signature):
                        raise InputError(str(self), f"this is {what}")
                yield stream
            except EOFError as error:
                raise InputError(str(self), "this compressed file is cut off") from error
            except (OSError, zlib.error, lzma.LZMAError) as error:
                raise InputError(str(self), f"cannot be read: {error}") from error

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
        self.file.read += count
        return count


def wrong_encoding(path: str, encoding: str, line: int | None = None) -> InputError:
    cause = f"not {encoding} text; name its encoding with --encoding, such as latin-1 or utf-16"
    return InputError(path, cause, line)


def find_files(paths: Sequence[StrPath], format: str | None) -> list[CorpusFile]:
    """The files named, and those in the folders named, each once."""
    files: dict[Path, CorpusFile] = {}
    for path in map(Path, paths):
        if str(path) != STDIN and not path.exists():
            raise InputError(path, "no such file or folder")
        if str(path) != STDIN and path.is_dir():
            found = _in_folder(path, format)
        elif named := format or _format(path):
            found = [CorpusFile(path, named)]
        else:
            with CorpusFile(path, "").open():
                cause = f"its name does not tell its format; pass --from {'|'.join(FORMATS)}"
            raise InputError(str(CorpusFile(path, "")), cause)
        for file in found:
            files.setdefault(file.path.resolve(), file)
    return list(files.values())


def name_sources(files: Sequence[CorpusFile], taken: Collection[str]) -> None:
    """A source is a file's name less its suffixes, with its folder or a number if that recurs."""
    names = [_stem(file.path) for file in files]
    uses, used = Counter([*names, *taken]), set(taken)
    for file, name in zip(files, names, strict=True):
        if uses[name] > 1 and str(file.path) != STDIN:
            name = f"{file.path.resolve().parent.name}/{name}"
        name = file.source = os.fsencode(name).decode(errors="backslashreplace")
        while file.source in used:
            uses[name, "numbered"] += 1  # type: ignore[index]
            file.source = f"{name}-{uses[name, 'numbered'] + 1}"  # type: ignore[index]
        used.add(file.source)


def _in_folder(folder: Path, format: str | None) -> list[CorpusFile]:
    """Treebanks come with their own text and a README, so annotated files exclude raw ones."""
    paths = list(_walk(folder))
    formats = {path: _format(path) for path in paths}
    if format:
        chosen = [path for path in paths if formats[path] == format] or paths
    else:
        known = [p for p in paths if formats[p] and (formats[p] != "bnc" or _is_bnc(p))]
        chosen = [path for path in known if formats[path] not in RAW_FORMATS] or known
    if not chosen:
        cause = f"no corpus files in this folder (none ends in {', '.join(SUFFIXES)})"
        raise InputError(folder, f"{cause}; pass --from" if paths else "this folder is empty")
    if others := sorted(set(paths) - set(chosen)):
        examples = ", ".join(repr(path.name) for path in others[:3])
        logger.warning(
            f"{folder}: left out {len(others):,} file(s) of another kind, such as {examples}. "
            "Name a file to have it read."
        )
    return [CorpusFile(path, format or str(formats[path])) for path in chosen]


def _walk(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if (real := folder.resolve()) in above:
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__MACOSX":
            continue
        if not path.is_dir():
            yield path
        elif not ((path / MANIFEST).exists() and (path / "shards").is_dir()):
            yield from _walk(path, above | {real})


def _is_bnc(path: Path) -> bool:
    with CorpusFile(path, "bnc").open() as stream:
        return b"<bncDoc" in stream.read(4096)


def _unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in _DECOMPRESSORS else path


def _format(path: Path) -> str | None:
    return "conll" if str(path) == STDIN else SUFFIXES.get(_unpacked(path).suffix.lower())


def _stem(path: Path) -> str:
    return "stdin" if str(path) == STDIN else _unpacked(path).stem

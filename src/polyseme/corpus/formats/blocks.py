"""Cuts streams of one-token-a-line text into blocks, each of which becomes a shard."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from polyseme.corpus.arrays import NEWLINE
from polyseme.corpus.formats.files import CorpusFile
from polyseme.corpus.formats.layout import Layout, find_layout, header_columns
from polyseme.corpus.formats.options import Options
from polyseme.corpus.limits import MAX_SENTENCE_BYTES
from polyseme.errors import InputError
from polyseme.tables.files import wrong_encoding

_CHUNK_BYTES = 1 << 20
_SMALL_BYTES = 1 << 16  # pieces are joined up to this size, since each costs several calls
_BYTES_PER_LINE = 100  # above which a shard gets fewer lines, to bound memory
# With a tab after it, `<!--` is a word, as it can be in a corpus of web pages.
_COMMENT = re.compile(rb"^<!--(?!\t).*?(-->|\Z)", re.MULTILINE | re.DOTALL)


class Stream(NamedTuple):
    """A file as UTF-8 bytes, cut anywhere."""

    file: CorpusFile
    layout: Layout
    chunks: Iterable[bytes]


class Part(NamedTuple):
    """The lines that one file gives to a block."""

    start: int  # the block's line where they start, from 0
    first_line: int  # the same line's number in the file
    source: str
    path: str


@dataclass
class Block:
    """Whole sentences in one layout, which a worker can read without the files they came from."""

    layout: Layout
    parts: list[Part] = field(default_factory=list)
    pieces: list[bytes] = field(default_factory=list)
    lines: int = 0
    size: int = 0

    def add(self, piece: bytes) -> int:
        lines = int(np.count_nonzero(np.frombuffer(piece, np.uint8) == NEWLINE))
        if self.pieces and len(self.pieces[-1]) + len(piece) < _SMALL_BYTES:
            self.pieces[-1] += piece
        else:
            self.pieces.append(piece)
        self.lines += lines
        self.size += len(piece)
        return lines


def open_stream(file: CorpusFile, options: Options) -> Stream:
    chunks = _chunks(file, options)
    start = next(chunks, b"")
    if b"\0" in start:
        raise wrong_encoding(str(file), options.encoding, start.count(b"\n", 0, start.find(0)) + 1)
    chunks = chain([start], chunks)
    if b"\n" not in start and b"\r" in start:
        chunks = (chunk.replace(b"\r", b"\n") for chunk in chunks)
    columns = options.columns
    if file.format == "vertical":
        columns = columns or header_columns(str(file), start)
        chunks = _without_comments(file, chunks)
    sample = next(chunks)
    layout = find_layout(str(file), sample + b"\n", file.format == "vertical", columns)
    return Stream(file, layout, chain([sample], chunks))


def pack_blocks(streams: Iterable[Stream], lines: int) -> Iterator[Block]:
    """Blocks of about `lines` lines. Small files share one, and a large file is cut."""
    block, most_bytes = None, max(_BYTES_PER_LINE * lines, _CHUNK_BYTES)
    for file, layout, chunks in streams:
        line, part = 1, None
        for piece in _whole_sentences(chunks, layout, step=min(4 * lines, _CHUNK_BYTES // 2)):
            if piece is None:
                cause = f"no sentence ends within the limit of {MAX_SENTENCE_BYTES:,} bytes"
                raise InputError(str(file), cause, None if layout.converted else line)
            if block and (
                block.layout != layout or block.lines >= lines or block.size > most_bytes
            ):
                yield block
                block = part = None
            block = block or Block(layout)
            if part is None:
                block.parts.append(part := Part(block.lines, line, file.source, str(file)))
            line += block.add(piece)
    if block:
        yield block


def _chunks(file: CorpusFile, options: Options) -> Iterator[bytes]:
    with file.open() as stream:
        if codecs.lookup(options.encoding).name in ("utf-8", "utf-8-sig"):
            yield from iter(lambda: stream.read(_CHUNK_BYTES), b"")
            return
        text = io.TextIOWrapper(stream, options.encoding)
        try:
            yield from iter(lambda: text.read(_CHUNK_BYTES).encode(), b"")
        except UnicodeError as error:
            raise wrong_encoding(str(file), options.encoding) from error


def _without_comments(file: CorpusFile, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each line of an XML comment becomes a tag that means nothing, which keeps line numbers."""

    def blank(comment: re.Match[bytes]) -> bytes:
        return b"<!>\n" * comment[0].count(b"\n") + b"<!>"

    unclosed = InputError(str(file), "a comment opens with <!-- and is not closed with -->")
    rest = b""
    for chunk in chunks:
        data = rest + chunk
        end = data.rfind(b"\n") + 1 or len(data)
        comments = list(_COMMENT.finditer(data, 0, end)) if b"<!--" in data else []
        if comments and not comments[-1][1]:
            end = comments[-1].start()
        yield _COMMENT.sub(blank, data[:end]) if comments else data[:end]
        rest = data[end:]
        if len(rest) > MAX_SENTENCE_BYTES:
            raise unclosed
    if any(not comment[1] for comment in _COMMENT.finditer(rest)):
        raise unclosed
    yield _COMMENT.sub(blank, rest)


def _whole_sentences(chunks: Iterable[bytes], layout: Layout, step: int) -> Iterator[bytes | None]:
    """Cut at the first sentence end after every `step` bytes. None if no end comes."""
    boundary, data = layout.boundary, bytearray()
    for chunk in chunks:
        data += chunk
        start = 0
        with memoryview(data) as view:
            while found := boundary.search(view, start + step):
                yield view[start : found.end()].tobytes()
                start = found.end()
        del data[:start]
        if len(data) > MAX_SENTENCE_BYTES + step:
            yield None
    yield bytes(data) + (b"\n</s>\n" if layout.vertical else b"\n\n")

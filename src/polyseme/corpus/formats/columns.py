"""Reads files with one token a line: CoNLL-U, CoNLL-X, CoNLL-2009 and vertical files."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import takewhile

import numpy as np
import polars as pl

from polyseme.corpus.arrays import pack_strings, ranges, unpack_strings
from polyseme.corpus.formats.batch import Batch, Contractions
from polyseme.corpus.formats.blocks import Block, Part
from polyseme.corpus.formats.documents import (
    Document,
    Fields,
    comment_fields,
    tag_fields,
    unescaped,
)
from polyseme.corpus.formats.layout import CONVERTED, Layout
from polyseme.corpus.formats.scanner import ROLES, Line, split_lines
from polyseme.corpus.formats.sentences import find_sentences
from polyseme.corpus.formats.vocabulary import PADDING, Vocabulary
from polyseme.corpus.limits import MAX_FIELDS, MAX_LINE_BYTES, MAX_SENTENCE_TOKENS
from polyseme.corpus.shard import WORD_COLUMNS
from polyseme.corpus.tags import Patterns, is_claws, part_of_speech
from polyseme.errors import InputError
from polyseme.tables.files import wrong_encoding

_PREVIEW_BYTES, _PREVIEW_TOKENS = 50_000, 12
_CAUSES = {
    Line.LONG_LINE: f"this line is longer than the limit of {MAX_LINE_BYTES:,} bytes",
    Line.NO_FORM: "the word is empty",
    Line.BAD_ID: "the ID {id!r:.40} is not a number, a range or an empty node",
    Line.BAD_HEAD: "the head {head!r:.40} is not a number",
    Line.ORDER: "the ID {id} is out of order: a sentence's words count up from 1",
    Line.OUTSIDE: "the head {head} is outside its sentence",
    Line.CYCLE: "the head {head} makes a cycle",
    Line.LONG_SENTENCE: f"this sentence is longer than the limit of {MAX_SENTENCE_TOKENS:,} tokens",
}


def read_block(block: Block, skip_bad: bool) -> Batch:
    return _Scan(block).batch(skip_bad)


def read_conllu(data: bytes, name: str) -> Batch:
    return read_block(_block(name, CONVERTED, data), skip_bad=False)


def preview(path: str, layout: Layout, start: bytes, patterns: Patterns) -> str:
    """The first sentence as it is understood, for the user to check the columns by."""
    data = start[: start.rfind(b"\n", 0, _PREVIEW_BYTES) + 1]
    batch = read_block(_block(path, layout, data), skip_bad=True)
    rows = [["word", "lemma", "tag", "class", "head", "relation"]]
    claws = is_claws(batch.words["xpos"])
    for token in range(min(batch.sentence_starts[:2].max(), _PREVIEW_TOKENS)):
        form, lemma, upos, xpos, _ = batch.words.row(batch.word[token])
        pos = part_of_speech(upos, xpos, patterns, claws=claws) or "?"
        offset = int(batch.head[token])
        head = batch.words["form"][int(batch.word[token + offset])] if offset else ""
        rows.append(
            [form, lemma, xpos or upos, pos, head, batch.relations[int(batch.relation[token])]]
        )
    cells = ([c[:17] if c.isprintable() else repr(c[:12]) for c in row] for row in rows)
    table = "\n".join("  " + "".join(f"{c:18}" for c in row).rstrip() for row in cells)
    columns = ",".join(layout.roles).replace("form", "word").replace("xpos", "tag")
    return f"{path} is read as --columns {columns}. Its first sentence starts:\n{table}"


def _block(name: str, layout: Layout, data: bytes) -> Block:
    block = Block(layout, [Part(0, 1, name, name)])
    block.add(data + b"\n")
    return block


class _Scan:
    """A block cut into lines and fields, one piece at a time so that it stays in the cache."""

    def __init__(self, block: Block) -> None:
        self.block, self.layout = block, block.layout
        self.words, self.relations = Vocabulary(), Vocabulary()
        self.piece_lines = [0]
        pieces = zip(*map(self._split, block.pieces), strict=True)
        self.starts, self.kinds, self.ids, self.heads, self.spaces, *rest = map(
            np.concatenate, pieces
        )
        self.word, self.relation, self.range_rows = rest

    def _split(self, piece: bytes) -> tuple[np.ndarray, ...]:
        self._check_encoding(piece)
        data = np.frombuffer(bytearray().join([piece, bytes(PADDING)]), np.uint8)
        layout, columns = self.layout, np.array([self.layout.column(role) for role in ROLES])
        starts, kinds, ids, heads, spaces, *strings = split_lines(
            data, columns, len(layout.roles), len(layout.roles) + layout.spare, layout.vertical
        )
        if layout.vertical:
            kinds[kinds == Line.SEGMENT.value] = Line.SENTENCE if layout.segments else Line.OTHER
        self.piece_lines.append(self.piece_lines[-1] + len(kinds))
        found = np.flatnonzero(kinds == Line.RANGE.value)
        range_rows = data[ranges(starts[found], starts[found + 1])]
        word, relation = self.words.add(*strings[:2]), self.relations.add(*strings[2:])
        return starts[:-1], kinds, ids, heads, spaces, word, relation, range_rows

    def batch(self, skip_bad: bool) -> Batch:
        numbered = "id" in self.layout.roles
        lines, head, starts, faults = find_sentences(
            self.kinds, self.ids, self.heads, self.spaces, numbered, self.layout.marked
        )
        bad = faults >= 0
        fault = self._fault(int(faults[bad][0])) if bad.any() else None
        if fault and not skip_bad:
            cause = f"{fault.cause}. Mend it, or pass --skip-bad to drop such sentences"
            raise InputError(fault.path, cause, fault.line)
        kept = np.repeat(~bad, np.diff(starts)) if fault else None
        skipped = self._count_skipped(faults) if fault else 0
        words, word = _numbered(self.words, self.word, kept)
        relations, relation = _numbered(self.relations, self.relation, kept)
        if fault:
            lines, head = lines[kept], head[kept]
            starts = np.append(0, np.cumsum(np.diff(starts)[~bad]))
        space = self.spaces[lines]
        contractions = self._contractions(lines, starts, space)
        document_lines, documents = self._documents()
        return Batch(
            words=self._words(words),
            word=word,
            head=head,
            relations=relations,
            relation=relation,
            space=space,
            sentence_starts=starts,
            documents=documents,
            sentence_document=np.searchsorted(document_lines, lines[starts[:-1]], "right") - 1,
            contractions=contractions,
            skipped=skipped,
            first_fault=str(fault) if fault else None,
        )

    def _check_encoding(self, piece: bytes) -> None:
        if not _is_text(piece):
            above = sum(1 for _ in takewhile(_is_text, piece.split(b"\n")))
            path, line = self._place(self.piece_lines[-1] + above)
            raise wrong_encoding(path, "UTF-8", line)

    def _words(self, joined: pl.Series) -> pl.DataFrame:
        if self.layout.vertical and len(rows := joined.str.contains("&").arg_true()):
            joined = joined.scatter(rows, [unescaped(word) for word in joined[rows]])
        words = joined.str.split_exact("\t", 4).struct.rename_fields(WORD_COLUMNS).struct.unnest()
        if "lempos" in self.layout.roles and "lemma" not in self.layout.roles:
            return words.with_columns(pl.col("lemma").str.replace(r"-[a-z]$", ""))
        return words

    def _count_skipped(self, faults: np.ndarray) -> int:
        """A newline in a token can look like an empty line, after which its row goes on."""
        count, after_fault = 0, False
        for line in faults.tolist():
            count += line >= 0 and not (after_fault and self._text(line).startswith("\t"))
            after_fault = line >= 0
        return count

    def _contractions(
        self, lines: np.ndarray, starts: np.ndarray, space: np.ndarray
    ) -> Contractions:
        """Range lines that stand right before their words. Also closes up those words' spaces."""
        found = np.flatnonzero(self.kinds == Line.RANGE.value).astype(lines.dtype)
        if not len(found) or not len(lines):
            return Contractions(found[:0], found[:0], self.range_rows[:0])
        first = np.minimum(np.searchsorted(lines, found), len(lines) - 1)
        last = first + self.heads[found] - self.ids[found]
        sound = (lines[first] == found + 1) & (self.ids[lines[first]] == self.ids[found])
        sound &= (last > first) & (last < starts[np.searchsorted(starts, first, "right")])
        sound &= first > np.maximum.accumulate(np.append(-1, np.where(sound, last, -1)))[:-1]
        first, last = first[sound], last[sound]
        space[ranges(first, last)] = False
        space[last] = self.spaces[found[sound]]
        rows = unpack_strings(self.range_rows).filter(sound)
        forms = rows.str.split("\t").list.get(self.layout.column("form"))
        return Contractions(first, last, pack_strings(forms))

    def _documents(self) -> tuple[np.ndarray, list[Document]]:
        """The lines where documents start: at a mark, and at the top of each file."""
        marks = {part.start for part in self.block.parts if part.first_line == 1}
        marks.update(np.flatnonzero(self.kinds == Line.DOCUMENT.value).tolist())
        lines = sorted(marks)
        documents = [Document.of(self._fields(line), self._part(line).source) for line in lines]
        return np.array(lines, np.int32), documents

    def _fields(self, line: int) -> Fields:
        if not self.layout.vertical:
            above = self._marks(line - 1, -1, Line.OTHER, Line.DOCUMENT)
            below = self._marks(line, 1, Line.OTHER, Line.DOCUMENT)
            return comment_fields([*reversed(list(above)), *below])
        # In <doc genre="news"><text>, the outer tag's fields count too.
        tags = reversed(list(self._marks(line, -1, Line.DOCUMENT)))
        return {key: value for tag in tags for key, value in tag_fields(tag).items()}

    def _marks(self, line: int, step: int, *kinds: Line) -> Iterator[str]:
        """The lines of these kinds that follow one another from `line`, down or up."""
        for at in range(line, min(max(line + step * 2 * MAX_FIELDS, -1), len(self.kinds)), step):
            if int(self.kinds[at]) not in kinds:
                return
            yield self._text(at)

    def _fault(self, line: int) -> InputError:
        cells, least = self._text(line).split("\t"), len(self.layout.roles)
        path, number = self._place(line)
        if self.kinds[line] != Line.COLUMNS:
            named = dict(zip(self.layout.roles, cells, strict=False))
            return InputError(path, _CAUSES[Line(self.kinds[line])].format(**named), number)
        cause = f"{len(cells)} tab-separated column(s) where {least} are expected"
        if len(cells) < least <= len(self._text(line).split()):
            cause += "; it has spaces instead of tabs"
        elif len(cells) < least:
            cause += "; the row may be cut off, or broken by a newline in a token"
        if not self.layout.converted and ".conllu" not in path.lower():
            cause += "; if all rows are like this, name their columns with --columns"
        return InputError(path, cause, number)

    def _text(self, line: int) -> str:
        piece = self.block.pieces[bisect_right(self.piece_lines, line) - 1]
        start = self.starts[line]
        return piece[start : piece.index(b"\n", start)].decode().lstrip("\ufeff").rstrip("\r")

    def _part(self, line: int) -> Part:
        return self.block.parts[bisect_right(self.block.parts, line, key=lambda p: p.start) - 1]

    def _place(self, line: int) -> tuple[str, int | None]:
        part = self._part(line)
        return part.path, None if self.layout.converted else part.first_line + line - part.start


def _is_text(data: bytes) -> bool:
    try:
        pl.Series([data]).cast(pl.String)  # checks UTF-8 ten times as quickly as decoding does
    except pl.exceptions.ComputeError:
        return False
    return 0 not in data


def _numbered(
    vocabulary: Vocabulary, ids: np.ndarray, kept: np.ndarray | None
) -> tuple[pl.Series, np.ndarray]:
    """The distinct strings of the tokens kept, and each token's number among them."""
    strings = unpack_strings(vocabulary.packed)
    if kept is None:
        return strings, ids
    used, ids = np.unique(ids[kept], return_inverse=True)
    return strings.gather(used), ids

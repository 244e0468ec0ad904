"""A run of whole sentences as integer columns."""

import json
import threading
from collections import OrderedDict
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from polyseme.corpus.arrays import (
    Arrays,
    StoredArrays,
    array_names,
    pick_strings,
    ranges,
    read_part,
    unpack_strings,
)
from polyseme.storage import verify

if TYPE_CHECKING:
    import polars as pl

WORD_COLUMNS = ("form", "lemma", "upos", "xpos", "feats")
OPEN_SHARDS = 16


class Passage(NamedTuple):
    """A sentence, the characters of a mention in it, and the names of its source and document."""

    text: str
    start: int
    end: int
    source: str
    document: str


class _Column:
    """An attribute that is the stored array of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, shard: "Shard", owner: type | None = None) -> np.ndarray:
        return self if shard is None else shard.arrays[self.name]


class Shard:
    """Tokens as read-only columns. A word is a distinct (form, lemma, upos, xpos, feats).

    Per token: `word` (row of `words`), `head` (offset to the head, 0 for none), `relation` (place
    in `relations`) and `space` (whether one follows). Per word: `word_lemma` (row of the index's
    `lemmas`), `word_pos` (place in `tags.POS`) and `word_plural`. Per sentence: `sentence_starts`
    (with the end of the last) and `sentence_document` (row of `documents`).
    """

    word = _Column()
    head = _Column()
    relation = _Column()
    space = _Column()
    word_pos = _Column()
    word_plural = _Column()
    sentence_starts = _Column()
    sentence_document = _Column()

    tokens: int
    arrays: Arrays
    lemma_ids: np.ndarray  # the global id of each of the shard's own lemmas
    first_document: int = 0
    continued: tuple[str, ...] | None = None  # its first `Document`, if begun in an earlier shard

    @cached_property
    def word_lemma(self) -> np.ndarray:
        return self.lemma_ids.take(self.arrays["word_lemma"])

    @cached_property
    def words(self) -> "pl.DataFrame":
        import polars as pl

        return pl.DataFrame({c: unpack_strings(self.arrays[f"words.{c}"]) for c in WORD_COLUMNS})

    @cached_property
    def relations(self) -> list[str]:
        return self.arrays["relations"].tobytes().decode().split("\n")[:-1]

    @cached_property
    def documents(self) -> "pl.DataFrame":
        import polars as pl

        rows = np.arange(len(self.arrays["document_name.starts"]) - 1)
        names, sources = self._documents(rows)
        columns = {"id": rows + self.first_document, "name": names, "source": sources}
        return pl.DataFrame(columns, {"id": pl.Int64, "name": pl.String, "source": pl.String})

    def document_fields(self) -> list[dict[str, str]]:
        """Such as genre and year, for each row of `documents`."""
        stored = unpack_strings(self.arrays["document_fields"]).to_list()
        stored[:1] = (self.continued or ())[2:] or stored[:1]
        return [json.loads(fields) for fields in stored]

    def release(self) -> None:
        """Drop what has been loaded. It loads again on use."""
        for name in ("word_lemma", "words", "relations", "documents"):
            self.__dict__.pop(name, None)

    def positions(self, lemma_ids: ArrayLike) -> np.ndarray:
        """The ascending positions of the NOUN and PROPN tokens that have any of these lemmas."""
        return postings(self, np.unique(lemma_ids))[0].astype(np.int32)

    def sentence_of(self, tokens: ArrayLike) -> np.ndarray:
        return np.searchsorted(self.sentence_starts, tokens, "right") - 1

    def document_of(self, sentences: np.ndarray) -> np.ndarray:
        """The ids in the whole index."""
        return self.sentence_document[sentences].astype(np.int64) + self.first_document

    def passages(self, first: ArrayLike, last: ArrayLike) -> list[Passage]:
        """The sentence around each span of tokens, from `first` to `last` inclusive."""
        first, last = np.asarray(first, np.int32), np.asarray(last, np.int32)
        if not len(first):
            return []
        sentences, which = np.unique(self.sentence_of(first), return_inverse=True)
        opening, closing = self.sentence_starts[sentences], self.sentence_starts[sentences + 1]
        tokens = ranges(opening, closing)
        text, starts, ends = self._spell(tokens)
        left = starts[np.searchsorted(tokens, opening)]
        right = ends[np.searchsorted(tokens, closing - 1)]
        texts = [text[a:b] for a, b in zip(left.tolist(), right.tolist(), strict=True)]
        names, sources = self._documents(self.sentence_document[sentences])
        start = starts[np.searchsorted(tokens, first)] - left[which]
        end = ends[np.searchsorted(tokens, np.minimum(last, closing[which] - 1))] - left[which]
        return [
            Passage(texts[row], a, b, sources[row], names[row])
            for row, a, b in zip(which.tolist(), start.tolist(), end.tolist(), strict=True)
        ]

    def _spell(self, tokens: np.ndarray) -> tuple[str, np.ndarray, np.ndarray]:
        """The text of whole sentences, and where each token starts and ends in it."""
        words, which = np.unique(self.word[tokens], return_inverse=True)
        forms = np.array(self._strings("words.form", words), object)[which]
        space = self.space[tokens]
        shared = self._contract(tokens, forms)
        lengths = np.fromiter(map(len, forms), np.int64, len(forms))
        ends = np.cumsum(lengths + space) - space
        starts = ends - lengths
        for first, last in shared:
            starts[first : last + 1], ends[first : last + 1] = starts[first], ends[first]
        forms[space] += " "
        return "".join(forms.tolist()), starts, ends

    def _contract(self, tokens: np.ndarray, forms: np.ndarray) -> list[tuple[int, int]]:
        """Respell `de el` as `del`. Gives the runs of tokens that then share their characters."""
        firsts, lasts = self.arrays["contraction_first"], self.arrays["contraction_last"]
        if not len(firsts):
            return []
        rows = np.flatnonzero(np.isin(firsts, tokens))
        spans = np.searchsorted(tokens, [firsts[rows], lasts[rows]]).T.tolist()
        shared = []
        for (first, last), text in zip(spans, self._strings("contraction", rows), strict=True):
            if "".join(forms[first : last + 1]) != text:
                forms[first], forms[first + 1 : last + 1] = text, ""
                shared.append((first, last))
        return shared

    def _documents(self, rows: np.ndarray) -> tuple[list[str], list[str]]:
        names = self._strings("document_name", rows)
        sources = self._strings("document_source", rows)
        if self.continued:
            for place in np.flatnonzero(rows == 0):
                names[place], sources[place] = self.continued[:2]
        return names, sources

    def _strings(self, name: str, rows: np.ndarray) -> list[str]:
        return pick_strings(self.arrays[name], self.arrays[f"{name}.starts"], rows)


def postings(shard: Shard, lemma_ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`shard.positions`, and the place of each one's lemma among the ascending `lemma_ids`."""
    own = np.flatnonzero(np.isin(shard.lemma_ids, lemma_ids))
    starts, ends = shard.arrays["posting_starts"].take([own, own + 1])
    tokens = shard.arrays["postings"][ranges(starts, ends)].astype(np.int64)
    places = np.searchsorted(lemma_ids, shard.lemma_ids[own]).repeat(ends - starts)
    packed = np.sort(tokens << 32 | places)
    return packed >> 32, packed & 0xFFFFFFFF


@dataclass(eq=False)
class StoredShard(Shard):
    """A shard of an index. Only the last few that were opened stay in memory."""

    path: Path
    fingerprint: dict[str, int]
    map_path: Path
    map_span: tuple[int, int]
    tokens: int
    first_document: int = 0
    continued: tuple[str, ...] | None = None

    @cached_property
    def arrays(self) -> Arrays:  # type: ignore[override]
        _opened(self)
        return StoredArrays(self.path, lambda: self._intact)

    @cached_property
    def lemma_ids(self) -> np.ndarray:  # type: ignore[override]
        _opened(self)
        return read_part(self.map_path, "lemma_ids", *self.map_span)

    def document_fields(self) -> list[dict[str, str]]:
        if "document_fields" not in array_names(self.path) and self._intact:
            return [{}] * len(self.documents)  # format 1 kept none
        return super().document_fields()

    @cached_property
    def _intact(self) -> bool:
        verify(self.path, self.fingerprint)
        return True

    def release(self) -> None:
        super().release()
        for name in ("arrays", "lemma_ids"):
            self.__dict__.pop(name, None)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


_open: OrderedDict[StoredShard, None] = OrderedDict()
_open_lock = threading.Lock()


def _opened(shard: StoredShard) -> None:
    with _open_lock:
        _open[shard] = None
        _open.move_to_end(shard)
        if len(_open) > OPEN_SHARDS:
            _open.popitem(last=False)[0].release()

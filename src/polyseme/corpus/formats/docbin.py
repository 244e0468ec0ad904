"""spaCy `Doc`s and `DocBin` files as CoNLL-U."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from polyseme.corpus.formats.documents import cell, document_mark
from polyseme.errors import InputError, PolysemeError, require

_STRINGS = ["ORTH", "LEMMA", "POS", "TAG", "MORPH", "DEP"]
_NUMBERS = ["HEAD", "SENT_START", "SPACY", "IS_SPACE"]
_MISC = ("SpaceAfter=No", "_")


def to_conllu(docs: Sequence[Any], marks: Sequence[str]) -> list[bytes]:
    """Each `Doc` as CoNLL-U, after its `document_mark` if it starts a document."""
    cells = _Cells()
    return [(mark + _sentences(doc, cells)).encode() for doc, mark in zip(docs, marks, strict=True)]


def stream_docs(docs: Iterable[Any]) -> Iterator[bytes]:
    """Each `Doc` is a document with the fields in its `user_data`, named by `id` or by number."""
    doc_class, cells = require("spacy.tokens", "text").Doc, _Cells()
    for number, doc in enumerate(docs, 1):
        if not isinstance(doc, doc_class):
            raise PolysemeError(
                f"A corpus is paths or spaCy Docs, but item {number} is a {type(doc).__name__}"
            )
        name = str(doc.user_data.get("id", number))
        yield (document_mark(name, doc.user_data) + _sentences(doc, cells)).encode()


def convert_docbin(path: str, data: bytes) -> bytes:
    spacy = require("spacy", "text")
    try:
        docbin = spacy.tokens.DocBin(store_user_data=True).from_bytes(data)
        # A language's vocabulary knows which tokens are white space; a bare one does not.
        return b"".join(stream_docs(docbin.get_docs(spacy.blank("xx").vocab)))
    except (ValueError, KeyError, TypeError, IndexError, AssertionError) as error:
        raise InputError(path, f"not a spaCy DocBin, or a damaged one ({error!r:.200})") from error


class _Cells(dict[int, str]):
    """spaCy's numbers for strings, which are the same in every vocabulary, as CoNLL-U cells."""

    strings: Any

    def __missing__(self, key: int) -> str:
        if len(self) > 1_000_000:
            self.clear()
        self[key] = cell(self.strings[key])
        return self[key]


def _sentences(doc: Any, cells: _Cells) -> str:
    cells.strings = doc.vocab.strings
    offset, opens, space, blank = doc.to_array(_NUMBERS).view(np.int64).T
    kept = np.flatnonzero(blank == 0)
    if not len(kept):
        return ""
    sentence = np.cumsum(opens == 1)[kept]
    edges = np.flatnonzero(np.diff(sentence, prepend=-1, append=-1))
    first = np.repeat(edges[:-1], np.diff(edges))
    heads = _heads(offset, blank)[kept]
    head = np.minimum(np.searchsorted(kept, heads), len(kept) - 1)
    rooted = (heads == kept) | (kept[head] != heads) | (sentence[head] != sentence)
    spaced = (space | np.append(blank[1:], 1))[kept]
    *word, relation = (map(cells.__getitem__, c) for c in doc.to_array(_STRINGS)[kept].T.tolist())
    rows = zip(
        map(str, (np.arange(len(kept)) - first + 1).tolist()),
        *word,
        map(str, np.where(rooted, 0, head - first + 1).tolist()),
        relation,
        "_" * len(kept),
        map(_MISC.__getitem__, spaced.tolist()),
        strict=True,
    )
    lines = list(map("\t".join, rows))
    return "".join("\n".join(lines[a:b]) + "\n\n" for a, b in pairwise(edges.tolist()))


def _heads(offset: np.ndarray, blank: np.ndarray) -> np.ndarray:
    """Each token's nearest ancestor that is not white space."""
    heads = np.arange(len(offset)) + offset
    for _ in range(len(offset).bit_length() if blank.any() else 0):
        heads = np.where(blank[heads], heads[heads], heads)
    return heads

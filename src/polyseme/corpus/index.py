"""A corpus that has been read once and stored as shards."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from zlib_ng.zlib_ng import crc32

from polyseme.corpus.languages import detect_language
from polyseme.corpus.limits import MAX_FIELDS
from polyseme.corpus.shard import Shard, StoredShard
from polyseme.errors import InputError, StrPath
from polyseme.storage import MANIFEST, read_manifest, verify
from polyseme.tables import Table, table_of

if TYPE_CHECKING:
    import polars as pl

KIND = "index"
TAGS_FOLDER = "tags"  # taggers' rows, which the manifest does not list
_STATED = ("documents", "sentences", "tokens", "parsed")
_SUMMARY = (*_STATED, "missing_lemmas", "skipped_sentences")
# Checksums of this much take a few hundredths of a second.
SMALL_BYTES = 32_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Index:
    """An indexed corpus. Make one with `build_index`, and open it again with `Index.open`."""

    path: Path
    manifest: dict[str, Any]
    documents: int
    sentences: int
    tokens: int
    parsed: bool
    sources: list[str]
    shards: list[Shard]

    @classmethod
    def open(cls, path: StrPath, *, checksums: bool = False) -> "Index":
        """Open an index, refusing one that is unfinished, damaged or of a newer format.

        A small index is read in full, and so is any with `checksums`. Otherwise each part of a
        shard is checked when it is read.

        >>> Index.open("corpus.index").sources
        ['farm', 'kitchen', 'studio']
        """
        manifest = read_manifest(path, KIND, checksums=False)
        folder, files = Path(path).resolve(), manifest["files"]
        in_full = checksums or sum(file["bytes"] for file in files.values()) <= SMALL_BYTES
        try:
            if manifest.get("crc32") != checksum(manifest) and (
                "crc32" in manifest or manifest["format_version"] > 1
            ):
                raise ValueError("it has changed since it was saved")
            for name in files if in_full else [manifest["lemma_map"]]:
                verify(folder / name, files[name])
            stated = {name: manifest[name] for name in (*_STATED, "sources")}
            return cls(folder, manifest, shards=shards_of(folder, manifest), **stated)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(folder / MANIFEST, f"damaged manifest ({error!r})") from error

    @cached_property
    def lemmas(self) -> "pl.DataFrame":
        """`lemma`, `count` and `noun_count`, commonest first. A lemma's row is its id."""
        import polars as pl

        name = self.manifest["lemma_table"]
        verify(self.path / name, self.manifest["files"][name])
        return pl.read_parquet((self.path / name).read_bytes())

    @cached_property
    def language(self) -> str:
        """An ISO 639-1 code, such as `en`. Format 1 did not record it."""
        return self.manifest.get("language") or language_of(self.shards)

    @cached_property
    def document_table(self) -> "pl.DataFrame":
        """`id`, `name`, `source` and `tokens` of each document, then its fields, such as `genre`.

        Fields are strings, and null where a document lacks them. One that has the name of a
        built-in column gets `document_` in front. A document's row is its id.

        >>> Index.open("corpus.index").document_table.row(0)
        (0, 'farm', 'farm', 630)
        """
        import polars as pl

        parts = pl.concat(map(_document_rows, self.shards), how="diagonal")
        # A document that spans shards has a row from each.
        table = parts.with_columns(pl.sum("tokens").over("id"))
        return table.unique("id", keep="first", maintain_order=True)

    def verify(self) -> None:
        """Read every file, and refuse the index if any is not as it was saved."""
        read_manifest(self.path, KIND)

    def summary(self) -> Table:
        """One row: the index's size, and what was lacking in its input."""
        row = {name: self.manifest[name] for name in _SUMMARY} | {"language": self.language}
        return table_of([row])

    def __repr__(self) -> str:
        return f"<Index of {self.tokens:,} tokens in {self.documents:,} documents at {self.path}>"


def as_index(index: Index | StrPath) -> Index:
    return index if isinstance(index, Index) else Index.open(index)


def _document_rows(shard: Shard) -> "pl.DataFrame":
    import polars as pl

    tokens = np.bincount(shard.sentence_document, np.diff(shard.sentence_starts))
    table = shard.documents.with_columns(tokens=tokens.astype(np.int64))
    fields = shard.document_fields()
    uses = Counter(name for own in fields for name in own)
    columns = {
        f"document_{name}" if name in table.columns else name: [own.get(name) for own in fields]
        for name, _ in uses.most_common(MAX_FIELDS)
    }
    return table.hstack([pl.Series(name, values, pl.String) for name, values in columns.items()])


def checksum(manifest: dict[str, Any]) -> int:
    """Of a manifest's own entries, which name documents and sources."""
    own = {k: v for k, v in manifest.items() if k not in ("crc32", "kind", "format_version")}
    return crc32(json.dumps(own, sort_keys=True).encode())


def language_of(shards: list[Shard]) -> str:
    """Going by sentences from all over a corpus."""
    texts: list[str] = []
    for shard in shards[:: len(shards) // 4 + 1]:
        starts = shard.sentence_starts[: -1 : len(shard.sentence_starts) // 40 + 1]
        texts += (passage.text[:200] for passage in shard.passages(starts, starts))
    return detect_language(" ".join(texts))


def shards_of(folder: Path, manifest: dict[str, Any]) -> list[Shard]:
    entries = manifest["shards"]
    spans = pairwise(accumulate((entry["lemmas"] for entry in entries), initial=0))
    if sum(entry["tokens"] for entry in entries) != manifest["tokens"]:
        raise ValueError("its shards do not add up to its tokens")
    return [
        StoredShard(
            folder / entry["file"],
            manifest["files"][entry["file"]],
            folder / manifest["lemma_map"],
            span,
            entry["tokens"],
            entry["first_document"],
            entry["continued"] and tuple(entry["continued"]),
        )
        for entry, span in zip(entries, spans, strict=True)
    ]

"""A corpus that has been read once and stored as shards."""

import json
import zlib
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from polyseme.corpus.languages import detect_language
from polyseme.corpus.shard import Shard, StoredShard
from polyseme.errors import InputError, StrPath
from polyseme.storage import MANIFEST, read_manifest, verify
from polyseme.tables import Table

if TYPE_CHECKING:
    import polars as pl

KIND = "index"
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
            return cls(folder, manifest, shards=_shards(folder, manifest), **stated)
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

    def verify(self) -> None:
        """Read every file, and refuse the index if any is not as it was saved."""
        read_manifest(self.path, KIND)

    def summary(self) -> Table:
        """One row: the index's size, and what was lacking in its input."""
        return Table(_SUMMARY, [{name: self.manifest[name] for name in _SUMMARY}])

    def __repr__(self) -> str:
        return f"<Index of {self.tokens:,} tokens in {self.documents:,} documents at {self.path}>"


def as_index(index: Index | StrPath) -> Index:
    return index if isinstance(index, Index) else Index.open(index)


def checksum(manifest: dict[str, Any]) -> int:
    """Of a manifest's own entries, which name documents and sources."""
    own = {k: v for k, v in manifest.items() if k not in ("crc32", "kind", "format_version")}
    return zlib.crc32(json.dumps(own, sort_keys=True).encode())


def language_of(shards: list[Shard]) -> str:
    """Going by sentences from all over a corpus."""
    texts: list[str] = []
    for shard in shards[:: len(shards) // 4 + 1]:
        starts = shard.sentence_starts[: -1 : len(shard.sentence_starts) // 40 + 1]
        texts += (passage.text[:200] for passage in shard.passages(starts, starts))
    return detect_language(" ".join(texts))


def _shards(folder: Path, manifest: dict[str, Any]) -> list[Shard]:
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

"""A tagger's rows for an index, stored as one Parquet file beside each shard."""

import hashlib
import io
import logging
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl
from zlib_ng.zlib_ng import crc32

from polyseme._version import __version__
from polyseme.corpus.index import TAGS_FOLDER, Index
from polyseme.readings.taggers.interface import Tagger
from polyseme.storage import fingerprint, replacing

log = logging.getLogger(__name__)

CHANCES = ("probability", "sense_probability")
# Raise this when the same tagger would give a shard other rows.
_ROWS_VERSION = 1
_ROW_GROUP = 16_384  # a query for one noun unpacks only the group that has it


@dataclass(frozen=True)
class Store:
    """The folder's name says whose rows these are, and a file's name of which shard.

    So rows that have gone stale are simply never looked for.
    """

    index: Index
    folder: Path
    _intact: dict[int, Path | None] = field(default_factory=dict)

    @classmethod
    def of(cls, index: Index, tagger: Tagger) -> "Store | None":
        """None for a tagger that cannot be told from another, as one that was never saved."""
        if tagger.fingerprint is None:
            return None
        maker = ascii((_ROWS_VERSION, __version__, tagger.fingerprint, index.language))
        name = hashlib.sha256(maker.encode()).hexdigest()[:16]
        return cls(index, index.path / TAGS_FOLDER / name)

    def file(self, shard: int) -> Path | None:
        """That of the shard with this number, if it is there and as it was written."""
        if shard not in self._intact:
            self._intact[shard] = None
            for path in self._files(shard):
                if path.stem.endswith("{crc32:08x}".format(**fingerprint(path))):
                    self._intact[shard] = path
                else:
                    log.warning(f"{path} is damaged and is not used; `tag --index` replaces it.")
        return self._intact[shard]

    def read(self, shard: int) -> pl.LazyFrame | None:
        if (path := self.file(shard)) is None:
            return None
        return pl.scan_parquet(path, glob=False, hive_partitioning=False).with_columns(
            pl.col(CHANCES) / 100, last=pl.col("first") + pl.col("more")
        )

    def write(self, shard: int, rows: pl.DataFrame) -> None:
        packed = rows.sort("lemma", "first", "last").with_columns(
            (pl.col(CHANCES) * 100).round().cast(pl.UInt8), more=pl.col("last") - pl.col("first")
        )
        content = io.BytesIO()
        packed.drop("last", "shard", "sentence", "document").write_parquet(
            content, compression_level=9, row_group_size=_ROW_GROUP
        )
        for damaged in self._files(shard):
            damaged.unlink()
        path = self.folder / f"{self._stem(shard)}.{crc32(content.getbuffer()):08x}.parquet"
        with replacing(path) as draft:
            draft.write_bytes(content.getbuffer())
        self._intact[shard] = path

    def tidy(self) -> None:
        """Delete what a killed run left half written."""
        for path in self.folder.glob(".*.partial"):
            path.unlink()

    def _files(self, shard: int) -> list[Path]:
        return sorted(self.folder.glob(f"{self._stem(shard)}.*.parquet"))

    def _stem(self, shard: int) -> str:
        name = self.index.manifest["shards"][shard]["file"]
        return f"{Path(name).stem}.{self.index.manifest['files'][name]['crc32']:08x}"

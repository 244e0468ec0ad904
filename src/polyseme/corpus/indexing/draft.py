"""An index in the making: shards gather in a hidden folder, and a manifest makes them an index."""

import hashlib
import io
import json
import logging
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import polars as pl

from polyseme.corpus.arrays import StoredArrays, string_starts, unpack_strings, write_arrays
from polyseme.corpus.formats.batch import encode
from polyseme.corpus.formats.blocks import Block
from polyseme.corpus.formats.columns import read_block
from polyseme.corpus.formats.options import Options
from polyseme.corpus.formats.vocabulary import Vocabulary
from polyseme.corpus.index import KIND, TAGS_FOLDER, checksum
from polyseme.corpus.indexing.manifest import Facts
from polyseme.errors import InputError, PolysemeError
from polyseme.storage import MANIFEST, fingerprint, replacing, sync, verify, write_manifest

logger = logging.getLogger(__name__)

# Raise this when the same input would give another shard, so that no old draft is resumed.
_READER_VERSION = 4
WORTH_KEEPING_BYTES = 1_000_000  # of work, when the input turns out to be bad
_FOLDERS = ("shards", "lemmas")


@contextmanager
def drafting(output: Path) -> Iterator[Path]:
    """The folder to work in. If the run fails, it is kept for the sake of the work in it."""
    draft = output.with_name(f".{output.name}.unfinished")
    try:
        (draft / "index" / "shards").mkdir(parents=True, exist_ok=True)
        yield draft
    except BaseException as error:
        bad_input = isinstance(error, PolysemeError) and not isinstance(error.__cause__, OSError)
        least = WORTH_KEEPING_BYTES if bad_input else 1
        if sum(path.stat().st_size for path in draft.rglob("[!.]*") if path.is_file()) >= least:
            logger.info(f"The work so far is kept in {draft}; the same command goes on from it.")
        else:
            shutil.rmtree(draft, ignore_errors=True)
        if isinstance(error, OSError) and error.strerror:
            raise InputError(error.filename or output, error.strerror.lower()) from error
        raise
    shutil.rmtree(draft, ignore_errors=True)


def task_name(draft: Path, settings: object, contents: Iterable[bytes]) -> str:
    """A hash of all that a task's result depends on, by which a later run finds it."""
    if not (draft / "index").is_dir():
        raise InputError(draft, "a worker cannot see this folder; put the output in a shared one")
    hashed = hashlib.sha256(ascii((_READER_VERSION, settings)).encode())
    for content in contents:
        hashed.update(len(content).to_bytes(8, "little"))
        hashed.update(content)
    return hashed.hexdigest()[:24]


def write_shard(draft: Path, options: Options, block: Block) -> Facts:
    """Read a block into a shard, unless an earlier run has."""
    parts = [(part.start, part.first_line == 1, part.source) for part in block.parts]
    name = task_name(draft, (block.layout, parts, options.tags, options.skip_bad), block.pieces)
    file, receipt = f"shards/{name}.safetensors", draft / "receipts" / f"{name}.json"
    if facts := _finished(draft / "index" / file, receipt):
        return facts | {"resumed": True}
    arrays, facts = encode(read_block(block, options.skip_bad), options.tags)
    with replacing(draft / "index" / file, durable=False) as path:
        write_arrays(path, arrays)
        facts |= {"file": file, "fingerprint": fingerprint(path)}
    with replacing(receipt, durable=False) as path:
        path.write_text(json.dumps(facts))
    return facts


def _finished(shard: Path, receipt: Path) -> Facts | None:
    try:
        facts = json.loads(receipt.read_bytes())
        verify(shard, facts["fingerprint"])
    except (FileNotFoundError, ValueError, InputError):
        return None
    return facts


def write_lemmas(draft: Path, output: Path, manifest: Facts) -> Facts:
    """Merge the shards' lemmas into one table. Gives the manifest with its files added."""
    new, files = draft / "index", [entry["file"] for entry in manifest["shards"]]
    shards = [new / file if (new / file).exists() else output / file for file in files]
    vocabulary, ids = Vocabulary(), []
    for shard in shards:
        packed = StoredArrays(shard)["lemmas"]
        ids.append(vocabulary.add(packed, string_starts(packed)))
    counts, nouns = np.zeros((2, vocabulary.size), np.int64)
    for shard, own in zip(shards, ids, strict=True):
        arrays = StoredArrays(shard)
        counts[own] += arrays["lemma_counts"]
        nouns[own] += np.diff(arrays["posting_starts"])
    lemmas = pl.DataFrame(
        {"lemma": unpack_strings(vocabulary.packed), "count": counts, "noun_count": nouns}
    )
    del vocabulary
    order = lemmas.select(pl.arg_sort_by("count", "lemma", descending=[True, False])).to_series()
    rank = np.empty(len(order), np.int32)
    rank[order.to_numpy()] = np.arange(len(order))
    for own in ids:
        own[:] = rank[own]
    buffer = io.BytesIO()
    lemmas[order].write_parquet(buffer, compression="lz4", statistics=False)
    name = task_name(draft, files, [buffer.getvalue()])
    entries = {"lemma_table": f"lemmas/{name}.parquet", "lemma_map": f"lemmas/{name}.safetensors"}
    with replacing(new / entries["lemma_table"]) as path:
        path.write_bytes(buffer.getbuffer())
    with replacing(new / entries["lemma_map"]) as path:
        write_arrays(path, {"lemma_ids": np.concatenate(ids)})
    added = {file: fingerprint(new / file) for file in entries.values()}
    return entries | manifest | {"files": manifest["files"] | added}


def commit(draft: Path, output: Path, manifest: Facts) -> None:
    """Make the draft the index. An index that is there stays whole until its manifest goes."""
    new = draft / "index"
    added = [name for name in manifest["files"] if (new / name).exists()]
    manifest = manifest | {"crc32": checksum(manifest)}
    sync(*(new / name for name in (*added, *_FOLDERS)))
    if (output / MANIFEST).exists():
        for name in added:
            (output / name).parent.mkdir(exist_ok=True)
            (new / name).replace(output / name)
        sync(*(output / name for name in _FOLDERS))
        write_manifest(output, KIND, manifest)
        prune(output, manifest)
    else:
        write_manifest(new, KIND, manifest)
        prune(new, manifest)
        if output.exists():
            output.rmdir()
        new.rename(output)
        sync(output.parent)


def prune(folder: Path, manifest: Facts) -> None:
    """Delete what earlier manifests and interrupted runs have left in an index."""
    stored = [path for name in _FOLDERS for path in (folder / name).iterdir()]
    for path in (*stored, *folder.glob(f".{MANIFEST}.*.partial")):
        if path.is_file() and path.relative_to(folder).as_posix() not in manifest["files"]:
            path.unlink(missing_ok=True)
    for path in (folder / TAGS_FOLDER).glob("*/*.parquet"):
        if f"shards/{path.name.partition('.')[0]}.safetensors" not in manifest["files"]:
            path.unlink(missing_ok=True)

"""An index in the making: shards gather in a hidden folder, and a manifest makes them an index."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from polyseme.corpus.arrays import map_arrays, string_starts, unpack_strings, write_arrays
from polyseme.corpus.batch import encode
from polyseme.corpus.index import KIND
from polyseme.corpus.options import Block, digest
from polyseme.corpus.tags import Patterns
from polyseme.corpus.vocabulary import Vocabulary
from polyseme.errors import InputError
from polyseme.storage import MANIFEST, fingerprint, replacing, verify, write_manifest

Facts = dict[str, Any]

# Raise this when the same input would give another shard, so that no old draft is resumed.
_READER_VERSION = 1
_FOLDERS = ("shards", "lemmas")


def draft_folder(output: Path) -> Path:
    return output.with_name(f".{output.name}.unfinished")


def write_shard(draft: Path, patterns: Patterns, block: Block) -> Facts:
    """Read a block into a shard, unless an earlier run has. Its name is a hash of its input."""
    if not (draft / "shards").is_dir():
        raise InputError(draft, "a worker cannot see this folder; the output must be shared")
    name = digest((_READER_VERSION, patterns, block.digest()), [])
    file, receipt = f"shards/{name}.safetensors", draft / "shards" / f"{name}.json"
    try:
        facts = json.loads(receipt.read_bytes())
        verify(draft / file, facts["fingerprint"])
    except (FileNotFoundError, ValueError, InputError):
        arrays, facts = encode(block.read(), patterns)
    else:
        return facts | {"resumed": True}
    with replacing(draft / file) as path:
        write_arrays(path, arrays)
        facts |= {"file": file, "fingerprint": fingerprint(path)}
    with replacing(receipt) as path:
        path.write_text(json.dumps(facts))
    return facts


def write_lemmas(draft: Path, shards: Sequence[Path]) -> tuple[Facts, int]:
    """Merge the shards' lemmas. Gives the manifest's entries for them, and the count of nouns."""
    vocabulary, ids = Vocabulary(), []
    for shard in shards:
        packed = map_arrays(shard)["lemmas"]
        ids.append(vocabulary.add(packed, string_starts(packed)))
    counts, nouns = np.zeros((2, vocabulary.size), np.int64)
    for shard, own in zip(shards, ids, strict=True):
        arrays = map_arrays(shard)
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
    name = digest([shard.name for shard in shards], [])
    entries = {"lemma_table": f"lemmas/{name}.parquet", "lemma_map": f"lemmas/{name}.safetensors"}
    with replacing(draft / entries["lemma_table"]) as path, path.open("wb") as file:
        lemmas[order].write_parquet(file, compression="lz4", statistics=False)
    with replacing(draft / entries["lemma_map"]) as path:
        write_arrays(path, {"lemma_ids": np.concatenate(ids)})
    return entries, int(nouns.sum())


def commit(draft: Path, output: Path, manifest: Facts) -> None:
    """Make the draft the index. An index that is there stays whole until its manifest goes."""
    if (output / MANIFEST).exists():
        for name in manifest["files"]:
            if (draft / name).exists():
                (output / name).parent.mkdir(exist_ok=True)
                (draft / name).replace(output / name)
        write_manifest(output, KIND, manifest)
        shutil.rmtree(draft)
    else:
        write_manifest(draft, KIND, manifest)
        if output.exists():
            output.rmdir()
        draft.rename(output)
    leftovers = [path for folder in _FOLDERS for path in (output / folder).iterdir()]
    for path in (*leftovers, *output.glob(f".{MANIFEST}.*.partial")):
        if path.relative_to(output).as_posix() not in manifest["files"]:
            path.unlink(missing_ok=True)

"""Tagging a whole index once, for every later query."""

import polars as pl

from polyseme.corpus.index import TAGS_FOLDER, Index, as_index
from polyseme.errors import PolysemeError, StrPath
from polyseme.executor import Executor
from polyseme.readings.taggers.choosing import choose_tagger
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.usage.tagged import IndexTagger, all_sentences
from polyseme.storage import locked
from polyseme.tables import Table


def tag_index(
    index: Index | StrPath,
    *,
    tagger: Tagger | StrPath | None = None,
    executor: Executor | None = None,
) -> Table:
    """Tag every noun and name, and store the rows in the index. Gives one row about them.

    Shards that have this tagger's rows are passed over, so the same call goes on after an
    interruption, and catches up after files are added.

    >>> from polyseme import bundled_tagger
    >>> tag_index("corpus.index", tagger=bundled_tagger("animeat", fast=True))[0]["mentions"]
    190
    """
    index = as_index(index)
    reader = IndexTagger(index, choose_tagger(None, tagger), executor or Executor())
    if not (store := reader.store):
        raise PolysemeError(
            "Rows are stored only for a bundled or saved tagger, with no wordnet of its own. "
            "Save this one, and give its folder."
        )
    with locked(index.path / TAGS_FOLDER / store.folder.name):
        store.tidy()
        left = {n: own for n, own in all_sentences(index).items() if not reader.has_stored(n)}
        for number, rows in zip(left, reader.sentences(left, parts=True), strict=True):
            store.write(number, rows)
    files = [file for number in range(len(index.shards)) if (file := store.file(number))]
    mentions = pl.scan_parquet(files, glob=False).select((~pl.col("part")).sum()).collect()
    row = {
        "mentions": mentions.item(),
        "shards": len(files),
        "newly_tagged": len(left),
        "bytes": sum(file.stat().st_size for file in files),
        "folder": str(store.folder),
    }
    return Table({name: type(value) for name, value in row.items()}, [row])

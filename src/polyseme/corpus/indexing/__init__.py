"""From corpus files to an index."""

import logging
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from functools import partial
from io import IOBase
from itertools import chain, groupby
from os import PathLike
from pathlib import Path
from typing import Any

from polyseme.corpus.formats.blocks import Stream, open_stream, pack_blocks
from polyseme.corpus.formats.columns import preview
from polyseme.corpus.formats.docbin import stream_docs
from polyseme.corpus.formats.files import CorpusFile
from polyseme.corpus.formats.layout import CONVERTED, name_columns
from polyseme.corpus.formats.options import Options
from polyseme.corpus.index import KIND, Index, language_of, shards_of
from polyseme.corpus.indexing.conversion import converted_streams, kind_of
from polyseme.corpus.indexing.draft import commit, drafting, prune, write_lemmas, write_shard
from polyseme.corpus.indexing.manifest import (
    Facts,
    as_current,
    extended,
    refuse_empty,
    review,
    without_folders,
)
from polyseme.corpus.indexing.sources import find_files, name_sources, not_yet_indexed
from polyseme.corpus.tags import check_patterns
from polyseme.errors import InputError, PolysemeError, StrPath, as_path
from polyseme.executor import Executor, progress
from polyseme.storage import check_output, locked

logger = logging.getLogger(__name__)


def build_index(
    corpus: StrPath | Iterable[StrPath] | Iterable[Any],
    output: StrPath,
    *,
    executor: Executor | None = None,
    overwrite: bool = False,
    append: bool = False,
    format: str | None = None,
    columns: str | Sequence[str] | None = None,
    encoding: str = "utf-8",
    tags: Mapping[str, str] | None = None,
    skip_bad: bool = False,
    language: str | None = None,
    pipeline: StrPath | None = None,
    text_column: str = "text",
    lines: bool = False,
    shard_tokens: int = 1_000_000,
) -> Index:
    """Read a corpus into the folder `output`. After an interruption, the same call goes on.

    `corpus` is a file or folder, several of them, `"-"` for standard input, or spaCy `Doc`s.
    With `append`, the files that are not yet in the index at `output` are added to it.

    A file's suffix gives its `format`: conll, vertical, bnc, docbin, text, jsonl, csv or parquet.
    `columns` names those of a vertical file, as in `"word,lemma,tag"`. `tags` maps parts of speech
    to patterns for a tag set that is not built in, as in `{"NOUN": "subst.*"}`. `skip_bad` drops
    and counts malformed sentences and rows instead of stopping at the first.

    The `language`, a code such as `de`, is detected unless given. Raw text is parsed by spaCy's
    pipeline for it, or by `pipeline`, from the `text_column` of a table. With `lines`, a line break
    always ends a sentence.

    >>> build_index("corpus/farm.conllu", "farm.index").sentences
    90
    """
    if append and overwrite:
        raise PolysemeError("Choose one of --append and --overwrite")
    options = Options(
        format=format or ("vertical" if columns else None),
        columns=name_columns(columns) if columns else None,
        encoding=encoding,
        tags=check_patterns(tags or {}),
        skip_bad=skip_bad,
        language=language and language.lower(),
        pipeline=str(pipeline) if pipeline else None,
        text_column=text_column,
        lines=lines,
        shard_tokens=shard_tokens,
    )
    output = as_path(output, "output")
    files, docs = _inputs(corpus, options)
    with locked(output.resolve()):
        if append:
            old = as_current(Index.open(output, checksums=True))
            files = not_yet_indexed(files, [i for run in old["runs"] for i in run["inputs"]])
        else:
            old = None
            check_output(output, KIND, overwrite=overwrite)
        if files:
            name_sources(files, old["sources"] if old else [])
            _build(files, docs, output.resolve(), old, options, executor or Executor())
        elif old:
            prune(output, old)
        return Index.open(output)


def _inputs(corpus: Any, options: Options) -> tuple[list[CorpusFile], Iterable[Any] | None]:
    alone = isinstance(corpus, str | PathLike) or hasattr(corpus, "vocab")
    if isinstance(corpus, IOBase | bytes) or not (alone or hasattr(corpus, "__iter__")):
        raise PolysemeError(f"A corpus is one or more paths or spaCy Docs, not {corpus!r:.60}.")
    items = iter([corpus] if alone else corpus)
    first = next(items, None)
    if first is None:
        raise PolysemeError("The corpus is empty: there are no files and no Docs in it")
    if not isinstance(first, str | PathLike):
        return [CorpusFile(None, "docs")], chain([first], items)
    files = find_files([first, *items], options.format)
    filled = [file for file in files if file.size != 0]
    for file in files:
        if file.size == 0:
            refuse_empty(file, options.skip_bad and bool(filled))
    return filled, None


def _build(
    files: list[CorpusFile],
    docs: Iterable[Any] | None,
    output: Path,
    old: Facts | None,
    options: Options,
    executor: Executor,
) -> None:
    sizes = [file.size for file in files]
    total = None if None in sizes else sum(filter(None, sizes))
    with drafting(output) as draft:
        streams = _streams(files, docs, options, draft, executor)
        with progress("Indexing", total) as advance, closing(streams):
            for file in files:
                file.advance = advance
            blocks = pack_blocks(streams, options.shard_tokens)
            shards = list(executor.map(partial(write_shard, draft, options), blocks))
        run = {
            "settings": without_folders(asdict(options)),
            "inputs": [file.record() for file in files],
        }
        if old and docs is None and any(run["inputs"] == done["inputs"] for done in old["runs"]):
            raise InputError(str(files[0]), "the same data is in the index already")
        manifest = extended(old, shards, run)
        review(manifest, shards, files, options.skip_bad)
        manifest["skipped_sentences"] += sum(file.skipped for file in files)
        manifest = write_lemmas(draft, output, manifest)
        stated = options.language or next(filter(None, (file.language for file in files)), None)
        if old and options.language is None and stated not in (None, old["language"]):
            cause = f"seems to be in the language {stated!r}, and the index in {old['language']!r}"
            raise InputError(str(files[0]), f"{cause}; give it its own index, or pass --language")
        known = old["language"] if old else stated
        manifest["language"] = known or language_of(shards_of(draft / "index", manifest))
        commit(draft, output, manifest)


def _streams(
    files: list[CorpusFile],
    docs: Iterable[Any] | None,
    options: Options,
    draft: Path,
    executor: Executor,
) -> Generator[Stream, None, None]:
    if docs is not None:
        yield Stream(files[0], CONVERTED, stream_docs(docs))
        return
    shown = set()
    for kind, alike in groupby(files, kind_of):
        if kind:
            yield from converted_streams(kind, alike, options, draft, executor)
            continue
        for file in alike:
            stream = open_stream(file, options)
            if stream.layout.vertical and stream.layout.roles not in shown:
                shown.add(stream.layout.roles)
                start = next(chunks := iter(stream.chunks))
                logger.info(preview(str(file), stream.layout, start, options.tags))
                stream = stream._replace(chunks=chain([start], chunks))
            yield stream

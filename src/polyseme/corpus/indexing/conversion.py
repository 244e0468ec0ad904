"""Turns raw text, XML and DocBin into CoNLL-U on the workers, so that one reader serves all.

This is the slow part of indexing, so it goes in small tasks whose results are kept in the draft.
"""

import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from polyseme.corpus.formats.blocks import Stream
from polyseme.corpus.formats.docbin import convert_docbin, to_conllu
from polyseme.corpus.formats.files import RAW_FORMATS, CorpusFile
from polyseme.corpus.formats.layout import CONVERTED
from polyseme.corpus.formats.options import Options
from polyseme.corpus.formats.tei import convert_tei
from polyseme.corpus.formats.texts import read_paragraphs
from polyseme.corpus.indexing.draft import task_name
from polyseme.corpus.languages import SAMPLE_CHARACTERS, detect_language
from polyseme.corpus.parsing.pipeline import load_parser, parse_texts, pipeline_for
from polyseme.errors import InputError
from polyseme.executor import Executor
from polyseme.storage import replacing

_WHOLE_FILES = {"bnc": convert_tei, "docbin": convert_docbin}
# Each takes a core about a second.
_TASK_BYTES = {"bnc": 8_000_000, "docbin": 2_000_000, "text": 100_000}
_TELLING_CHARACTERS = 150  # a shorter file is taken to be in the language of the rest


class Item(NamedTuple):
    """A file with its path, or a paragraph with the mark of the document that it starts."""

    label: str
    data: bytes


_Items = Iterator[tuple[CorpusFile, Item]]


def kind_of(file: CorpusFile) -> str | None:
    """Files of one kind share tasks. None for those that need no converting."""
    kind = "text" if file.format in RAW_FORMATS else file.format
    return kind if kind in _TASK_BYTES else None


def converted_streams(
    kind: str, files: Iterable[CorpusFile], options: Options, draft: Path, executor: Executor
) -> Iterator[Stream]:
    owners: deque[CorpusFile] = deque()
    items: _Items = ((file, item) for file in files for item in _items(file, options))
    pipeline = options.pipeline or ""
    if kind == "text" and not pipeline:
        opening = _opening(items)
        language = options.language or _language(opening)
        pipeline = pipeline_for(language) if opening else ""
        items = chain(opening, items)
        if options.language is None:
            items = _in_language(items, language)

    def tasks() -> Iterator[list[Item]]:
        task, size = [], 0
        for file, item in items:
            owners.append(file)
            task.append(item)
            size += len(item.data)
            if size >= _TASK_BYTES[kind]:
                yield task
                task, size = [], 0
        if task:
            yield task

    convert = partial(convert_task, draft, kind, pipeline)
    first = list(islice(waiting := tasks(), 2))
    # Workers take seconds to start, which one short text does not repay.
    processes = kind != "text" or len(first) > 1
    results = executor.map(convert, chain(first, waiting), processes=processes)
    pieces = (
        (owners.popleft(), piece)
        for result in results
        for piece in zlib.decompress(result).split(b"\0")
    )
    with closing(results):
        for file, own in groupby(pieces, itemgetter(0)):
            yield Stream(file, CONVERTED, map(itemgetter(1), own))


def convert_task(draft: Path, kind: str, pipeline: str, items: list[Item]) -> bytes:
    """The items as CoNLL-U, with a zero byte between them, compressed."""
    settings = load_parser(pipeline).nlp.meta if kind == "text" else kind
    labels = [item.label for item in items]
    saved = draft / "converted" / task_name(draft, (settings, labels), [i.data for i in items])
    try:
        zlib.decompress(result := saved.read_bytes())
    except (FileNotFoundError, zlib.error):
        if kind == "text":
            with threadpool_limits(1):
                docs = list(parse_texts((item.data.decode() for item in items), pipeline))
            pieces = to_conllu(docs, labels)
        else:
            pieces = [_WHOLE_FILES[kind](*item) for item in items]
        result = zlib.compress(b"\0".join(pieces), 1)
        with replacing(saved, durable=False) as path:
            path.write_bytes(result)
    return result


def _items(file: CorpusFile, options: Options) -> Iterator[Item]:
    if file.format in RAW_FORMATS:
        return (Item(mark, text.encode()) for mark, text in read_paragraphs(file, options))
    return iter([Item(str(file), file.read_whole())])


def _opening(items: _Items) -> list[tuple[CorpusFile, Item]]:
    """Takes enough paragraphs to tell their language by."""
    taken, size = [], 0
    while size < SAMPLE_CHARACTERS and (pair := next(items, None)):
        taken.append(pair)
        size += len(pair[1].data)
    return taken


def _language(opening: list[tuple[CorpusFile, Item]]) -> str:
    return detect_language(" ".join(item.data.decode() for _, item in opening))


def _in_language(items: _Items, language: str) -> _Items:
    """Stops at a file in another language, which the pipeline would make nonsense of."""
    for file, own in groupby(items, itemgetter(0)):
        opening, file.language = _opening(own), language
        telling = sum(len(item.data) for _, item in opening) >= _TELLING_CHARACTERS
        if telling and (found := _language(opening)) != language:
            raise InputError(
                str(file),
                f"seems to be in the language {found!r}, and the rest in {language!r}. Give each "
                f"its own index, or pass --language {language} to read all as that",
            )
        yield from chain(opening, own)  # noqa: B031 (the rest of the group)

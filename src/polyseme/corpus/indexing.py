"""From corpus files to an index."""

import logging
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain, groupby
from os import PathLike
from pathlib import Path
from typing import Any

from polyseme.corpus.columns import column_blocks
from polyseme.corpus.draft import Facts, commit, draft_folder, write_lemmas, write_shard
from polyseme.corpus.files import CorpusFile, find_files, name_sources
from polyseme.corpus.index import KIND, Index
from polyseme.corpus.layout import name_columns
from polyseme.corpus.options import Block, Options
from polyseme.corpus.tags import check_patterns
from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.executor import Executor, progress
from polyseme.storage import check_output, fingerprint, locked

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
    pipeline: str = "en_core_web_sm",
    text_column: str = "text",
    lines: bool = False,
    shard_tokens: int = 1_000_000,
) -> Index:
    options = Options(
        format,
        columns and name_columns(columns),
        encoding,
        check_patterns(tags or {}),
        skip_bad,
        pipeline,
        text_column,
        lines,
        shard_tokens,
    )
    output = Path(output).resolve()
    files = find_files([corpus] if isinstance(corpus, str | PathLike) else list(corpus), format)
    with locked(output):
        check_output(output, KIND, overwrite=overwrite)
        name_sources(files, [])
        draft = draft_folder(output)
        (draft / "shards").mkdir(parents=True, exist_ok=True)
        shards = list(
            (executor or Executor()).map(
                partial(write_shard, draft, options.tags), column_blocks(files, options)
            )
        )
        m = dict(
            documents=0,
            sentences=0,
            tokens=0,
            parsed=False,
            missing_lemmas=0,
            skipped_sentences=0,
            sources=[],
            shards=[],
            files={},
            inputs=[],
            settings=[asdict(options)],
        )
        cur = None
        for f in shards:
            first = m["documents"] - f["continues"]
            m["shards"].append(
                dict(
                    file=f["file"],
                    tokens=f["tokens"],
                    lemmas=f["lemmas"],
                    first_document=first,
                    continued=cur if f["continues"] else None,
                )
            )
            cur = f["last_document"] or cur
            m["documents"] = first + f["documents"]
            for k in ("sentences", "tokens", "missing_lemmas"):
                m[k] += f[k]
            m["parsed"] |= f["parsed"]
            m["sources"] += [s for s in f["sources"] if s not in m["sources"]]
            m["files"][f["file"]] = f["fingerprint"]
        e, _ = write_lemmas(draft, [draft / f["file"] for f in shards])
        m |= e
        m["files"] |= {n: fingerprint(draft / n) for n in e.values()}
        commit(draft, output, m)
    return Index.open(output)

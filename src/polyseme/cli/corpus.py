"""The command that reads a corpus."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from polyseme.cli.options import Format, Jobs, Output, Overwrite, Scheduler
from polyseme.cli.output import emit

app = typer.Typer()

CorpusFormat = Literal["conll", "vertical", "bnc", "docbin", "text", "jsonl", "csv", "parquet"]


@app.command()
def index(
    corpus: Annotated[list[Path], Argument(help="Files or folders, or - for standard input.")],
    output: Output,
    input_format: Annotated[
        CorpusFormat | None, Option("--from", help="The files' format. Default: by their suffixes.")
    ] = None,
    columns: Annotated[
        str | None,
        Option(
            metavar="NAMES",
            help="A vertical file's columns, such as word,lemma,tag,id,head,relation.",
        ),
    ] = None,
    encoding: Annotated[str, Option(help="The files' encoding, such as latin-1.")] = "utf-8",
    tag: Annotated[
        list[str] | None,
        Option(
            metavar="POS=PATTERN",
            help="The tags of one part of speech, such as 'NOUN=subst.*'. May be repeated.",
        ),
    ] = None,
    skip_bad: Annotated[
        bool, Option("--skip-bad", help="Drop and count malformed sentences and rows.")
    ] = False,
    language: Annotated[
        str | None, Option(metavar="CODE", help="The language, such as de. Default: detected.")
    ] = None,
    pipeline: Annotated[
        str | None,
        Option(help="The spaCy pipeline for raw text, by name or folder. Default: by language."),
    ] = None,
    text_column: Annotated[str, Option(help="Where JSONL, CSV or Parquet has the text.")] = "text",
    lines: Annotated[
        bool, Option("--lines", help="In raw text, a line break always ends a sentence.")
    ] = False,
    append: Annotated[
        bool, Option("--append", help="Add to an index the files that it lacks.")
    ] = False,
    overwrite: Overwrite = False,
    shard_tokens: Annotated[int, Option(help="About how many tokens a shard holds.")] = 1_000_000,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    format: Format = "table",
) -> None:
    """Read a corpus into an index, which the other commands work from.

    Reads CoNLL files, vertical files, TEI and BNC XML and spaCy's DocBin, and parses plain
    text, JSONL, CSV, Excel and Parquet. Files may be compressed with gzip, bzip2 or xz. After
    an interruption, the same command goes on from the work that was finished.
    """
    from polyseme.corpus.indexing import build_index
    from polyseme.corpus.tags import split_patterns
    from polyseme.executor import Executor

    built = build_index(
        corpus,
        output,
        executor=Executor(jobs, scheduler),
        overwrite=overwrite,
        append=append,
        format=input_format,
        columns=columns,
        encoding=encoding,
        tags=split_patterns(tag or []),
        skip_bad=skip_bad,
        language=language,
        pipeline=pipeline,
        text_column=text_column,
        lines=lines,
        shard_tokens=shard_tokens,
    )
    emit(built.summary(), format)

"""Readings of mentions: tag, train, distill, dot-types and evaluate tagger."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from polyseme.cli import evaluate
from polyseme.cli.options import (
    Encoding,
    Format,
    IndexOption,
    Jobs,
    Output,
    Overwrite,
    Scheduler,
    Seed,
)
from polyseme.cli.output import emit
from polyseme.storage import check_output
from polyseme.tables import Table

app = typer.Typer()

Type = Annotated[
    str | None,
    Option(
        "--type", metavar="DOT_TYPE", help="A built-in dot type, or its alternation. Default: any."
    ),
]
TaggerOption = Annotated[
    Path | None, Option("--tagger", help="A folder made by `train`, `distill` or `induce`.")
]
Fast = Annotated[
    bool, Option("--fast", help="Use the linear model: far quicker, less accurate, no senses.")
]
EncoderCopy = Annotated[
    str | None,
    Option("--encoder", metavar="FOLDER", help="A copy of --tagger's encoder, for use offline."),
]
Language = Annotated[
    str | None, Option(metavar="CODE", help="The text's language, such as en. Default: detected.")
]


@app.command()
def tag(
    files: Annotated[
        list[Path] | None,
        Argument(
            help="Running text, or rows (CSV, JSONL, .xlsx, Parquet). Default: standard input."
        ),
    ] = None,
    dot_type: Type = None,
    tagger: TaggerOption = None,
    fast: Fast = False,
    every: Annotated[
        bool, Option("--all", help="Every noun and name, with or without a dot type.")
    ] = False,
    documents: Annotated[
        bool, Option("--documents", help="Each row is an unmarked text, whatever it holds.")
    ] = False,
    text_column: Annotated[
        str | None, Option(help="Where rows have their text, if not in `text`.")
    ] = None,
    lines: Annotated[
        bool, Option("--lines", help="Never join a line of running text to the next.")
    ] = False,
    language: Language = None,
    layout: Annotated[
        Literal["text", "jsonl", "csv", "parquet"] | None,
        Option("--input", help="What the files hold. Default: by their name or first lines."),
    ] = None,
    inventory: Annotated[
        Path | None,
        Option(help="A wordnet of the text's language, for synsets: an OMW .tab or WN-LMF file."),
    ] = None,
    encoding: Encoding = "utf-8",
    encoder: EncoderCopy = None,
    index: Annotated[
        Path | None, Option(help="Tag this whole index instead, and store the rows with it.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    format: Format = "table",
) -> None:
    """Give each mention's sense, and its reading: literal, metonymic, underspecified or other.

    In running text, and in rows without marks, the mentions are found for you. A marked row has
    `text`, `start` and `end` (character offsets, end exclusive), or the noun in [brackets], or a
    concordance's left, hit and right. Rows come back with their own keys.
    """
    from polyseme.cli.tag_output import emit_tagged, refuse_own_output
    from polyseme.readings.taggers.choosing import choose_tagger
    from polyseme.readings.tagging import Options, result_columns, tag_files

    chosen = choose_tagger(dot_type, tagger, fast=fast, encoder=encoder, inventory=inventory)
    if index:
        from polyseme.executor import Executor
        from polyseme.readings.usage.storing import tag_index

        if files or documents or lines or layout or language or text_column:
            raise typer.BadParameter("--index takes no files, and no option on how to read them")
        emit(tag_index(index, tagger=chosen, executor=Executor(jobs, scheduler)), format)
        return
    if scheduler:
        raise typer.BadParameter("--scheduler goes with --index")
    paths = files or [Path("-")]
    refuse_own_output(paths)
    options = Options(language, documents, every, lines, layout, encoding, text_column)
    blank = dict.fromkeys(result_columns(chosen)) | {
        "probabilities": dict.fromkeys(chosen.readings)
    }
    # Rows that scroll past show progress enough.
    tagged = tag_files(paths, chosen.with_jobs(jobs), options, quiet=sys.stdout.isatty())
    emit_tagged(tagged, format, blank, senses=every)


@app.command()
def train(
    file: Annotated[
        Path, Argument(help="Examples (.toml), or labelled mentions (a table, JSONL, a gold file).")
    ],
    output: Output,
    dot_type: Annotated[
        str | None,
        Option(
            "--type",
            metavar="DOT_TYPE",
            help="A built-in dot type, .toml file or word list. Default: the marked nouns.",
        ),
    ] = None,
    literal: Annotated[str | None, Option(help="Your name for the literal reading.")] = None,
    metonymic: Annotated[str | None, Option(help="Your name for the metonymic reading.")] = None,
    encoder: Annotated[
        str | None,
        Option(
            help="`bundled`, or a masked language model's Hugging Face name or folder. "
            "Default: roberta-base for English if PyTorch is installed, and otherwise bundled."
        ),
    ] = None,
    language: Language = None,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
    overwrite: Overwrite = False,
    format: Format = "table",
) -> None:
    """Make a tagger from a few examples of each reading, or from labelled mentions."""
    from polyseme.evaluation.gold import read_any_labelled
    from polyseme.lexicon.dot_types import load_dot_type
    from polyseme.readings.taggers import training

    check_output(output, "tagger", overwrite=overwrite)
    data = read_any_labelled(file, encoding)
    named = load_dot_type(dot_type, encoding=encoding) if dot_type else None
    tagger = training.train(
        data,
        named,
        literal=literal,
        metonymic=metonymic,
        encoder=encoder,
        language=language,
        seed=seed,
    )
    tagger.save(output, overwrite=overwrite)
    emit(tagger.summary(), format)


@app.command()
def distill(
    tagger: Annotated[
        Path, Argument(help="A folder made by `train` or `induce`, or a built-in dot type.")
    ],
    index: IndexOption,
    output: Output,
    mentions: Annotated[int, Option(min=50, help="How many mentions to learn from.")] = 6000,
    seed: Seed = 0,
    overwrite: Overwrite = False,
) -> None:
    """Make a fast tagger that imitates yours on a corpus, and needs no neural model."""
    from polyseme.readings.taggers import distilling

    check_output(output, "tagger", overwrite=overwrite)
    fast = distilling.distill(tagger, index, mentions=mentions, seed=seed)
    fast.save(output, overwrite=overwrite)


@app.command("dot-types")
def dot_types(format: Format = "table") -> None:
    """List the built-in dot types."""
    from polyseme.lexicon.dot_types import list_dot_types

    emit(
        list_dot_types(),
        format,
        shown=("dot_type", "kind", "alternation", "literal", "metonymic", "such_as"),
    )


@evaluate.app.command("tagger")
def evaluate_tagger(
    files: Annotated[
        list[Path] | None, Argument(help="Labelled files, or folders of them.")
    ] = None,
    gold: Annotated[list[Path] | None, Option(help="The same, as an option.")] = None,
    dot_type: Type = None,
    tagger: TaggerOption = None,
    fast: Fast = False,
    rows: Annotated[
        Literal["all", "even", "odd"], Option(help="Which data rows to score, counting from 0.")
    ] = "all",
    parts: Annotated[
        list[str] | None,
        Option("--part", help="Score only this part of an all-words file. Repeat for more."),
    ] = None,
    by_lemma: Annotated[
        bool, Option("--by-lemma", help="Also print a row for each lemma.")
    ] = False,
    thresholds: Annotated[
        bool,
        Option("--thresholds", help="Print instead what a filter for metonymic mentions drops."),
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A folder for an HTML report with all scores.")
    ] = None,
    overwrite: Overwrite = False,
    encoder: EncoderCopy = None,
    language: Language = None,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
    format: Format = "table",
) -> None:
    """Score a tagger on labelled mentions, beside the most frequent reading or the first sense.

    The table shows the main scores; JSONL, CSV and the report have them all.
    """
    from polyseme.evaluation.taggers import scoring
    from polyseme.evaluation.taggers.sets import GoldSets

    sources = GoldSets([*(files or []), *(gold or [])], parts or (), language, encoding)
    if thresholds:
        if output or by_lemma:
            raise typer.BadParameter("--thresholds goes with neither --output nor --by-lemma")
        losses = scoring.threshold_losses(
            sources, dot_type, tagger=tagger, fast=fast, encoder=encoder, rows=rows
        )
        emit(losses, format)
        return
    if output:
        check_output(output, "report", overwrite=overwrite)
    table = scoring.evaluate_tagger(
        sources, dot_type, tagger=tagger, fast=fast, encoder=encoder, rows=rows, seed=seed
    )
    overall = Table(table.columns, (row for row in table if row["lemma"] == scoring.ALL))
    shown = [c for c in scoring.MAIN_COLUMNS if any(row[c] is not None for row in table)]
    emit(table if by_lemma else overall, format, shown=shown)
    if output:
        from polyseme.evaluation.taggers.report import tagger_report

        used = tagger.name if tagger else "fast" if fast else "default"
        settings = {
            "tagger": used,
            "dot_type": dot_type,
            "rows": rows,
            "parts": parts,
            "seed": seed,
        }
        tagger_report(table).save(output, settings, overwrite=overwrite)

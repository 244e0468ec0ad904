"""Readings of mentions: tag, train, distill, dot-types and evaluate tagger."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from polyseme.cli import evaluate
from polyseme.cli.options import Format, IndexOption, Output, Overwrite, Seed
from polyseme.cli.output import emit
from polyseme.storage import check_output
from polyseme.tables import Table

app = typer.Typer()

Type = Annotated[
    str | None,
    Option("--type", metavar="DOT_TYPE", help="A built-in dot type. Default: the noun decides."),
]
TaggerOption = Annotated[
    Path | None, Option("--tagger", help="A folder made by `train`, `distill` or `induce`.")
]
Fast = Annotated[
    bool, Option("--fast", help="Use the small bundled model: less accurate, but no download.")
]
EncoderCopy = Annotated[
    str | None,
    Option("--encoder", metavar="FOLDER", help="A copy of the tagger's encoder, for use offline."),
]


@app.command()
def tag(
    files: Annotated[
        list[Path] | None,
        Argument(help="Running text, or marked mentions (.jsonl, .csv). Default: standard input."),
    ] = None,
    dot_type: Type = None,
    tagger: TaggerOption = None,
    fast: Fast = False,
    layout: Annotated[
        Literal["text", "jsonl", "csv"] | None,
        Option("--input", help="What the files hold. Default: by their name or first line."),
    ] = None,
    encoding: Annotated[str, Option(help="The files' character encoding.")] = "utf-8",
    encoder: EncoderCopy = None,
    format: Format = "table",
) -> None:
    """Give each mention's reading: literal, metonymic, underspecified or other.

    In running text the mentions are found for you. A marked row has `text`, `start` and `end`
    (character offsets, end exclusive), or the noun in [brackets]; it comes back with its own keys.
    """
    from polyseme.cli.tag_output import emit_tagged
    from polyseme.readings.taggers.choosing import choose_tagger
    from polyseme.readings.tagging import tag_files

    chosen = choose_tagger(dot_type, tagger, fast=fast, encoder=encoder)
    emit_tagged(tag_files(files or ["-"], chosen, layout, encoding), format)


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
        str, Option(help="A masked language model: a Hugging Face name or a folder.")
    ] = "FacebookAI/roberta-base",
    seed: Seed = 0,
    overwrite: Overwrite = False,
    format: Format = "table",
) -> None:
    """Make a tagger from a few examples of each reading, or from labelled mentions."""
    from polyseme.evaluation.gold import read_any_labelled
    from polyseme.readings.taggers import training

    check_output(output, "tagger", overwrite=overwrite)
    data = read_any_labelled(file)
    tagger = training.train(
        data, dot_type, literal=literal, metonymic=metonymic, encoder=encoder, seed=seed
    )
    tagger.save(output, overwrite=overwrite)
    emit(tagger.summary(), format)


@app.command()
def distill(
    tagger: Annotated[Path, Argument(help="A folder made by `train` or `induce`.")],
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

    emit(list_dot_types(), format, shown=("dot_type", "literal", "metonymic", "size", "such_as"))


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
    seed: Seed = 0,
    format: Format = "table",
) -> None:
    """Score a tagger on labelled mentions, beside the most frequent reading.

    The table shows the main scores; JSONL, CSV and the report have them all.
    """
    from polyseme.evaluation.taggers import scoring

    sources = [*(files or []), *(gold or [])]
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
    emit(table if by_lemma else overall, format, shown=scoring.MAIN_COLUMNS)
    if output:
        from polyseme.evaluation.taggers.report import tagger_report

        used = tagger.name if tagger else "fast" if fast else "default"
        settings = {"tagger": used, "dot_type": dot_type, "rows": rows, "seed": seed}
        tagger_report(table).save(output, settings, overwrite=overwrite)

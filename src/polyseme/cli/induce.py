"""Inducing senses, working on them afterwards, and the replication of Romeo et al."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

import typer
from typer import Argument, Option

from polyseme.cli import evaluate
from polyseme.cli.options import (
    Encoding,
    Format,
    FormatName,
    IndexOption,
    Jobs,
    Output,
    Overwrite,
    Seed,
)
from polyseme.cli.output import console, emit, printable
from polyseme.storage import check_output

if TYPE_CHECKING:
    from polyseme.readings.induction.induced import InducedTagger

app = typer.Typer()
senses = typer.Typer(help="Study, rename and merge induced senses.", no_args_is_help=True)
app.add_typer(senses, name="senses")

TaggerArgument = Annotated[Path, Argument(help="A folder made by `polyseme induce`.")]
Top = Annotated[int, Option(min=1, help="How many to list for each sense.")]
Encoder = Annotated[
    str | None,
    Option(help="A Hugging Face name or folder, for masked contexts. Default: roberta-base."),
]
SampleSize = Annotated[
    int | None,
    Option(help="The most mentions to cluster. Default: 5,000; neural 2,000; the paper's 100,000."),
]
AllMembers = Annotated[
    bool, Option("--all-members", help="Use a built-in type's broad list, not the paper's.")
]
Copy = Annotated[
    Path | None, Option("--output", "-o", help="Save as a new tagger. Default: in place.")
]


@app.command()
def induce(
    dot_type: Annotated[
        str,
        Argument(help="A built-in dot type, a .toml file, a word list, or nouns with commas."),
    ],
    index: IndexOption,
    output: Output,
    k: Annotated[
        str, Option("-k", metavar="N|auto", help="How many senses to find; auto tries 2 to 8.")
    ] = "3",
    contexts: Annotated[
        Literal["window", "syntax", "encoder", "masked"] | None,
        Option(help="Default: encoder for one noun; else syntax, or window with no parse."),
    ] = None,
    clusterer: Annotated[Literal["kmeans", "spectral"], Option(help="How to group.")] = "kmeans",
    paper: Annotated[bool, Option("--paper", help="Romeo et al.'s set-up.")] = False,
    all_members: AllMembers = False,
    sample: SampleSize = None,
    encoder: Encoder = None,
    pipeline: Annotated[
        str | None, Option(help="The spaCy pipeline for new text. Default: the language's.")
    ] = None,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
    jobs: Jobs = None,
    overwrite: Overwrite = False,
    format: Format = "table",
) -> None:
    """Cluster the mentions of a class of nouns into senses, and save them as a tagger."""
    check_output(output, "tagger", overwrite=overwrite)
    from polyseme.executor import Executor
    from polyseme.readings.induction.induce import as_class, induce

    tagger = induce(
        as_class(dot_type, all_members=all_members, encoding=encoding),
        index,
        int(k) if k.isdecimal() else cast('Literal["auto"]', k),
        contexts=contexts,
        clusterer=clusterer,
        paper=paper,
        sample=sample,
        encoder=encoder,
        pipeline=pipeline,
        seed=seed,
        executor=Executor(jobs),
    )
    tagger.save(output, overwrite=overwrite)
    _show(tagger, format)


@senses.command()
def show(tagger: TaggerArgument, top: Top = 10, format: Format = "table") -> None:
    """Each sense's size, its distinctive and frequent contexts, and typical sentences."""
    _show(_load(tagger), format, top)


@senses.command()
def contexts(tagger: TaggerArgument, top: Top = 20, format: Format = "table") -> None:
    """Each sense's most distinctive contexts, with their counts and keyness (G²)."""
    emit(_load(tagger).contexts(top), format)


@senses.command()
def examples(tagger: TaggerArgument, top: Top = 10, format: Format = "table") -> None:
    """Each sense's typical sentences."""
    emit(_load(tagger).examples(top), format, shown=("sense", "member", "text"))


@senses.command()
def mentions(
    tagger: TaggerArgument, index: IndexOption, jobs: Jobs = None, format: Format = "table"
) -> None:
    """Every mention of the class in an index, with its sense."""
    from polyseme.executor import Executor

    table = _load(tagger).mentions(index, executor=Executor(jobs))
    emit(table, format, shown=("sense", "member", "source", "text"))


@senses.command()
def members(tagger: TaggerArgument, format: Format = "table") -> None:
    """Each sense's share of each member noun."""
    emit(_load(tagger).members(), format)


@senses.command("map")
def draw_map(tagger: TaggerArgument, output: Output, overwrite: Overwrite = False) -> None:
    """Save a map of the mentions as SVG or PNG."""
    from polyseme.charts.senses import sense_map
    from polyseme.charts.style import save_chart

    save_chart(sense_map(_load(tagger)), output, overwrite=overwrite)


@senses.command()
def rename(
    tagger: TaggerArgument,
    sense: Annotated[str, Argument(help="The sense's present name, such as c0.")],
    name: Annotated[str, Argument(help="Its new name.")],
    output: Copy = None,
    overwrite: Overwrite = False,
    format: Format = "table",
) -> None:
    """Give a sense the name that `tag` will print."""
    renamed = _load(tagger).rename({sense: name})
    renamed.save(output or tagger, overwrite=overwrite or output is None)
    _show(renamed, format)


@senses.command()
def merge(
    tagger: TaggerArgument,
    names: Annotated[list[str], Argument(metavar="SENSE...", help="The senses to join.")],
    name: Annotated[str | None, Option(help="The result's name. Default: the first's.")] = None,
    output: Copy = None,
    overwrite: Overwrite = False,
    format: Format = "table",
) -> None:
    """Join several senses into one."""
    merged = _load(tagger).merge(names, name)
    merged.save(output or tagger, overwrite=overwrite or output is None)
    _show(merged, format)


@evaluate.app.command("senses")
def evaluate_senses(
    gold: Annotated[Path, Option(help="The folder of Romeo et al.'s gold files.")],
    index: IndexOption,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A folder for the HTML report and its tables.")
    ] = None,
    methods: Annotated[
        list[Literal["paper", "window", "syntax", "encoder", "masked"]] | None,
        Option("--contexts", help="Repeat for several. Default: paper, window and syntax."),
    ] = None,
    clusterers: Annotated[
        list[Literal["kmeans", "spectral"]] | None, Option("--clusterer", help="Default: both.")
    ] = None,
    seeds: Annotated[int, Option(min=1, max=100, help="How many seeds to run.")] = 5,
    all_members: AllMembers = False,
    sample: SampleSize = None,
    encoder: Encoder = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    overwrite: Overwrite = False,
    format: Format = "table",
) -> None:
    """Replicate Romeo et al. (2013) on an English index, and score the better contexts."""
    if output:
        check_output(output, "report", overwrite=overwrite)
    from polyseme.evaluation.romeo.report import sense_report, verdict
    from polyseme.evaluation.romeo.scoring import evaluate_senses
    from polyseme.executor import Executor

    result = evaluate_senses(
        index,
        gold,
        methods=methods,
        clusterers=clusterers,
        seeds=seeds,
        seed=seed,
        all_members=all_members,
        sample=sample,
        encoder=encoder,
        executor=Executor(jobs),
    )
    if output:
        sense_report(result).save(output, result.settings, overwrite=overwrite)
    shown = ("rows", "method", "clusterer", "k", "v_measure", "adjusted", "published", "gain")
    emit(result.summary(), format, shown=shown)
    logging.getLogger(__name__).info(verdict(result))


def _load(folder: Path) -> "InducedTagger":
    from polyseme.readings.induction.induced import InducedTagger

    return InducedTagger.load(folder)


def _show(tagger: "InducedTagger", format: FormatName, top: int = 10) -> None:
    if format != "table":
        emit(tagger.summary(top), format)
        return
    from rich.table import Table
    from rich.text import Text

    screen, sentences = console(), tagger.examples(3)
    for sense in tagger.summary(top):
        size = f"{sense['mentions']:,} mentions clustered, {sense['share']:.0%} of the class"
        screen.print(Text.assemble((printable(sense["sense"]), "bold"), f": {size}"))
        lines = Table.grid(padding=(0, 2))
        for name in ("distinctive", "frequent"):
            lines.add_row(f"  {name}", Text(printable("; ".join(tagger.worded(sense[name])))))
        for row in (row for row in sentences if row["sense"] == sense["sense"]):
            sentence = Text(printable(row["text"]))
            sentence.stylize("bold underline", row["start"], row["end"])
            lines.add_row(Text(printable(f"  {row['member']}")), sentence)
        screen.print(lines, "")

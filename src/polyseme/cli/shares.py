"""The command that counts a noun's readings in a corpus."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from polyseme.cli.options import (
    Encoding,
    Format,
    IndexOption,
    Jobs,
    Overwrite,
    Scheduler,
    Seed,
)
from polyseme.cli.output import emit
from polyseme.cli.queries import Exact
from polyseme.cli.tag import EncoderCopy, Fast, TaggerOption, Type
from polyseme.errors import PolysemeError

app = typer.Typer()


@app.command()
def shares(
    nouns: Annotated[list[str], Argument(help="The nouns to count.")],
    index: IndexOption,
    dot_type: Type = None,
    tagger: TaggerOption = None,
    fast: Fast = False,
    sample: Annotated[
        int | None, Option(min=1, help="Tag at most so many random mentions of each noun.")
    ] = None,
    to_label: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Print N random mentions for you to label, and no shares."),
    ] = None,
    labelled: Annotated[
        Path | None, Option(help="Those mentions with their readings, to correct the shares.")
    ] = None,
    figure: Annotated[Path | None, Option(help="Also draw the shares, as .svg or .png.")] = None,
    exact: Exact = False,
    encoding: Encoding = "utf-8",
    overwrite: Overwrite = False,
    encoder: EncoderCopy = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    format: Format = "table",
) -> None:
    """Count how often each reading of a noun occurs in a corpus, by source."""
    from polyseme.executor import Executor
    from polyseme.readings.mentions.labelled import read_labelled
    from polyseme.readings.usage import shares as counting

    executor = Executor(jobs, scheduler)
    if to_label and (labelled or figure):
        raise PolysemeError("--to-label gives no shares to correct or draw. Run it on its own.")
    if to_label:
        emit(
            counting.to_label(nouns, index, to_label, exact=exact, seed=seed, executor=executor),
            format,
        )
        return
    if figure:
        from polyseme.charts.shares import shares_chart
        from polyseme.charts.style import check_figure, save_chart

        check_figure(figure, overwrite=overwrite)
    table = counting.shares(
        nouns,
        index,
        dot_type,
        tagger=tagger,
        fast=fast,
        encoder=encoder,
        sample=sample,
        labelled=labelled and read_labelled(labelled, encoding=encoding),
        exact=exact,
        seed=seed,
        executor=executor,
    )
    shown = ["noun", "source", "reading_name", "share", "low", "high", "mentions", "other"]
    if len({(row["noun"], row["dot_type"]) for row in table}) > len(set(table.column("noun"))):
        shown.insert(1, "dot_type")
    emit(table, format, shown=shown)
    if figure:
        drawn = f"at most {sample:,} random mentions of each noun" if sample else "every mention"
        title = f"{index.resolve().name}: {drawn}"
        save_chart(shares_chart(table).properties(title=title), figure, overwrite=overwrite)

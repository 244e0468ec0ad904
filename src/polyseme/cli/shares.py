"""The command that counts readings and senses in a corpus."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from polyseme.cli.options import Encoding, Format, IndexOption, Jobs, Overwrite, Scheduler, Seed
from polyseme.cli.output import emit
from polyseme.cli.queries import Exact
from polyseme.cli.tag import EncoderCopy, Fast, TaggerOption, Type
from polyseme.errors import PolysemeError
from polyseme.tables import Table

app = typer.Typer()

Kind = Annotated[
    Literal["metonymy", "facet", "conversion"] | None,
    Option(help="All the dot types of this kind."),
]
Wordnet = Annotated[
    Path | None, Option("--inventory", help="A wordnet of the index's language, for synsets.")
]
_SCREENFUL = 30
_GLOSS_CHARACTERS = 60


@app.command()
def shares(
    index: IndexOption,
    nouns: Annotated[
        list[str] | None, Argument(help="The nouns to count. With none: whole dot types.")
    ] = None,
    of: Annotated[
        Literal["readings", "senses", "synsets"] | None,
        Option(help="Default: readings, or senses for a noun with no dot type."),
    ] = None,
    dot_type: Type = None,
    kind: Kind = None,
    by: Annotated[
        str, Option(metavar="FIELD", help="What to group the documents by, such as genre.")
    ] = "source",
    between: Annotated[
        tuple[str, str] | None,
        Option(metavar="GROUP GROUP", help="Rank nouns by how much their shares differ."),
    ] = None,
    tagger: TaggerOption = None,
    fast: Fast = False,
    sample: Annotated[
        int | None,
        Option(min=1, help="Tag at most so many random mentions of each noun, or else sentences."),
    ] = None,
    to_label: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Print N random mentions for you to label, and no shares."),
    ] = None,
    labelled: Annotated[
        Path | None, Option(help="Those mentions with their labels, to correct the shares.")
    ] = None,
    figure: Annotated[Path | None, Option(help="Also draw the shares, as .svg or .png.")] = None,
    exact: Exact = False,
    inventory: Wordnet = None,
    encoding: Encoding = "utf-8",
    overwrite: Overwrite = False,
    encoder: EncoderCopy = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    format: Format = "table",
) -> None:
    """Count how often each reading or sense of a noun occurs in a corpus, by source.

    With no noun, count a whole dot type or kind, per 1,000 words.
    """
    from polyseme.executor import Executor
    from polyseme.readings.mentions.labelled import read_labelled
    from polyseme.readings.taggers.choosing import choose_tagger
    from polyseme.readings.usage import shares as counting

    options = {"--to-label": to_label, "--labelled": labelled, "--figure": figure, "--kind": kind}
    _check(bool(nouns), of, {name for name, on in (options | {"--between": between}).items() if on})
    if between and dot_type and not nouns:
        raise PolysemeError("With --between, --type needs the nouns to read under it.")
    if nouns and to_label:
        emit(counting.to_label(nouns, index, to_label, of=of, exact=exact, seed=seed), format)
        return
    if figure:
        from polyseme.charts.shares import shares_chart
        from polyseme.charts.style import check_figure, save_chart

        check_figure(figure, overwrite=overwrite)
    only = dot_type if nouns else None
    chosen = choose_tagger(only, tagger, fast=fast, encoder=encoder, inventory=inventory)
    common: dict[str, Any] = {"by": by, "sample": sample, "seed": seed, "tagger": chosen}
    common["executor"] = Executor(jobs, scheduler)
    of = of or ("readings" if dot_type else None)
    if between:
        from polyseme.readings.usage.differences import compare_shares

        table = compare_shares(index, between, nouns or (), of=of, exact=exact, **common)
    elif nouns:
        labels = labelled and read_labelled(labelled, encoding=encoding)
        table = counting.shares(nouns, index, of=of, labelled=labels, exact=exact, **common)
    else:
        from polyseme.readings.usage.rates import rates

        table = rates(index, dot_type, kind=kind, **common)
    emit(_for_screen(table) if format == "table" else table, format)
    if figure:
        chart = shares_chart(table).properties(title=index.resolve().name)
        save_chart(chart, figure, overwrite=overwrite)


def _check(nouns: bool, of: str | None, given: set[str]) -> None:
    for alone in ("--to-label", "--between"):
        if alone in given and (others := sorted(given - {alone})):
            raise PolysemeError(f"{alone} does not go with {others[0]}. Run it on its own.")
    if nouns and "--kind" in given:
        raise PolysemeError("--kind counts every noun, so name none; for these nouns use --type.")
    if not nouns and (needy := sorted(given & {"--to-label", "--labelled"})):
        raise PolysemeError(f"{needy[0]} needs at least one noun.")
    if not nouns and "--between" not in given and of not in (None, "readings"):
        raise PolysemeError(f"--of {of} needs at least one noun, or --between.")


def _for_screen(table: Table) -> Table:
    """The columns that fit a terminal, without the senses that a source lacks."""
    if "distance" in table.columns:
        shown = ["noun", "label_name", "share_first", "share_second", "distance", "q"]
        rows = [row | {"label_name": _short(row["label_name"])} for row in table[:_SCREENFUL]]
        return Table([*shown, "mentions_first", "mentions_second", *_sampled(table)], rows)
    group = table[0].get("by", "source") if table else "source"
    figures = ["share", "low", "high", "mentions", *_sampled(table)]
    if "per_1000_words" in table.columns:
        name = "dot_type" if table[0]["dot_type"] else "kind"
        rate = ["per_1000_words", "rate_low", "rate_high", "count"]
        return Table([name, group, "reading_name", *rate, "share", *figures[3:]], table)
    if "reading" not in table.columns:
        names = ["synset"] * ("synset" in table.columns) + ["sense_name"]
        rows = [
            row | {"gloss": _short(row["gloss"]) if row[group] == "all" else None}
            for row in table
            if row["count"] or row["share"]
        ]
        return Table(["noun", group, *names, *figures, "gloss"], rows)
    several = len({(row["noun"], row["dot_type"]) for row in table}) > len(
        set(table.column("noun"))
    )
    return Table(["noun", *["dot_type"] * several, group, "reading_name", *figures, "other"], table)


def _sampled(table: Table) -> list[str]:
    return ["sampled"] * any(table.column("sampled"))


def _short(gloss: str | None) -> str | None:
    return f"{gloss[:_GLOSS_CHARACTERS]}…" if gloss and gloss[_GLOSS_CHARACTERS:] else gloss

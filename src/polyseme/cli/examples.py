"""The command that shows mentions in their sentences."""

import logging
from typing import Annotated

import typer
from typer import Argument, Option

from polyseme.cli.options import Format, IndexOption, Jobs, Seed
from polyseme.cli.output import emit, printable
from polyseme.cli.queries import Exact
from polyseme.cli.shares import Kind, Wordnet
from polyseme.cli.tag import EncoderCopy, Fast, TaggerOption, Type
from polyseme.errors import PolysemeError
from polyseme.lexicon.lemmas import pointer
from polyseme.tables import Table

app = typer.Typer()
log = logging.getLogger(__name__)

_SIDE = 48  # characters on either side of a mention


@app.command()
def examples(
    index: IndexOption,
    noun: Annotated[
        str | None, Argument(help="A noun or name, of one word or several. Default: any.")
    ] = None,
    context: Annotated[
        str | None, Option(help='Keep one context, such as "to eat ~" or "leg of ~".')
    ] = None,
    sense: Annotated[str | None, Option(help="Keep a meta sense, such as food or fod.")] = None,
    synset: Annotated[str | None, Option(help="Keep a synset, such as 07667151-n.")] = None,
    reading: Annotated[str | None, Option(help="Keep a reading, such as literal or meat.")] = None,
    dot_type: Type = None,
    kind: Kind = None,
    where: Annotated[
        list[str] | None,
        Option(metavar="FIELD=VALUE", help="Keep some documents, as in source=news or year=1990."),
    ] = None,
    clearest: Annotated[
        bool, Option("--clearest", help="Choose clear sentences, and put the clearest first.")
    ] = False,
    limit: Annotated[int, Option(min=0, help="Size of the sample; 0 for every mention.")] = 20,
    sample: Annotated[
        int | None, Option(min=1, help="Look only at what `shares --sample` drew with this seed.")
    ] = None,
    exact: Exact = False,
    tagger: TaggerOption = None,
    fast: Fast = False,
    inventory: Wordnet = None,
    encoder: EncoderCopy = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    format: Format = "table",
) -> None:
    """A concordance: a noun's mentions in their sentences, or those with one sense or reading."""
    from polyseme.corpus.index import as_index
    from polyseme.space.concordance import concordance
    from polyseme.space.occurrences import indexed_nouns

    tags = sense, synset, reading, dot_type, kind
    if noun is None and not any(tags):
        raise PolysemeError("Name a noun, or one of --sense, --synset, --reading, --type, --kind.")
    corpus = as_index(index)
    if noun is not None:
        found = indexed_nouns(corpus, noun, exact)
        if note := pointer(noun, found, corpus.language):
            log.info(note)
        noun = found[0]
    fields = _fields(where or [])
    if noun and not any((*tags, clearest, sample, tagger, fast, inventory)):
        table = concordance(
            noun, corpus, context=context, fields=fields, limit=limit or None, seed=seed, exact=True
        )
    else:
        from polyseme.executor import Executor
        from polyseme.readings.taggers.choosing import choose_tagger
        from polyseme.readings.usage.examples import Having, examples

        only = dot_type if noun else None
        table = examples(
            noun,
            corpus,
            Having(*tags, context, fields),
            clearest=clearest,
            limit=limit or None,
            sample=sample,
            tagger=choose_tagger(only, tagger, fast=fast, encoder=encoder, inventory=inventory),
            exact=True,
            seed=seed,
            executor=Executor(jobs),
        )
    if not table:
        log.info("No such mention was found; `shares` shows what there is.")
    if format == "table":
        table = _aligned(table, by_sense=not any(tags[2:]), by_document=len(corpus.sources) == 1)
    emit(table, format)


def _fields(typed: list[str]) -> dict[str, str]:
    fields = {}
    for text in typed:
        name, equals, value = text.partition("=")
        if not equals or name in fields:
            raise PolysemeError(f"--where {text!r}: give each field once, as in source=news")
        fields[name] = value
    return fields


def _aligned(table: Table, *, by_sense: bool, by_document: bool) -> Table:
    lines = [row | _sides(printable(row["left"]), row["right"]) for row in table]
    place = "document" if by_document else "source"
    tag = ["sense", "sense_probability"] if by_sense and "sense" in table.columns else []
    tag = tag or ["reading_name", "probability"] * ("reading" in table.columns)
    return Table(("left", "word", "right", *tag, place), lines)


def _sides(left: str, right: str) -> dict[str, str]:
    left = f"…{left[1 - _SIDE :]}" if left[_SIDE:] else left.rjust(_SIDE)
    return {"left": left, "right": f"{right[: _SIDE - 1]}…" if right[_SIDE:] else right}

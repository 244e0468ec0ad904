"""Commands that ask a model or an index about nouns."""

import logging
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from polyseme.cli import options
from polyseme.cli.output import emit, printable
from polyseme.lexicon.lemmas import pointer
from polyseme.tables import Table, read_words

app = typer.Typer()
log = logging.getLogger(__name__)

_SCREENFUL = 30
_CONCORDANCE_SIDE = 48
MinFrequency = Annotated[int, Option(min=0, help="Fewest mentions in the corpus.")]
Exact = Annotated[
    bool, Option("--exact", help="Take the noun as it is spelled: eggs, and not egg.")
]
Top = Annotated[
    int | None, Option(min=1, help=f"Rows to print. Default: {_SCREENFUL} in a table, else all.")
]


def _top(top: int | None, format: options.FormatName) -> int | None:
    return top or (_SCREENFUL if format == "table" else None)


@app.command()
def word(
    nouns: Annotated[list[str], Argument(help="Nouns, in any case or number.")],
    model: options.ModelOption = None,
    index: options.OptionalIndex = None,
    compare: Annotated[
        bool, Option("--compare", help="Show the bundled model's probabilities beside yours.")
    ] = False,
    exact: Exact = False,
    format: options.Format = "table",
) -> None:
    """A noun's profile: its senses and their evidence, its alternations, and nouns like it."""
    from polyseme.alternations.lookup import UnknownNoun
    from polyseme.alternations.model import as_model
    from polyseme.alternations.profile import optional_index, profile
    from polyseme.cli.profiles import print_profiles

    opened, corpus = as_model(model), optional_index(index)
    profiles = []
    for noun in nouns:
        try:
            found = profile(noun, model=opened, index=corpus, compare=compare, exact=exact)
        except UnknownNoun as error:
            log.error(f"Error: {error}")
            continue
        profiles.append(found)
        if found.word != noun and (note := pointer(noun, [found.word, *found.homographs])):
            log.info(note)
    if profiles:
        print_profiles(profiles, format)
    raise typer.Exit(int(len(profiles) < len(nouns)))


@app.command()
def rank(
    alternation: Annotated[str, Argument(help="Such as animal-food or anm-fod.")],
    words: Annotated[Path | None, Option(help="Rank just the words in this list.")] = None,
    only: Annotated[bool, Option("--only", help="These two senses and no other.")] = False,
    scorer: Annotated[
        Literal["learned", "cam", "frequency"], Option(help="cam is the paper's best variant.")
    ] = "learned",
    show: Annotated[
        Literal["all", "new", "listed"],
        Option(help="Keep nouns by whether the wordnet lists both."),
    ] = "all",
    min_frequency: MinFrequency = 0,
    top: Top = None,
    model: options.ModelOption = None,
    encoding: options.Encoding = "utf-8",
    format: options.Format = "table",
) -> None:
    """Nouns that have both senses of an alternation, best first."""
    from polyseme.alternations.ranking import rank

    ranked = rank(
        alternation,
        model=model,
        words=read_words(words, encoding=encoding) if words else None,
        scorer=scorer,
        only=only,
        show=show,
        min_frequency=min_frequency,
        top=top if words else _top(top, format),
    )
    emit(ranked, format, shown=("word", "score", "listed", "link", "frequency"))


@app.command()
def alternations(
    min_words: Annotated[int, Option(min=1, help="Fewest members.")] = 1,
    model: options.ModelOption = None,
    format: options.Format = "table",
) -> None:
    """All alternations, with how regular each is and how well the corpus supports it."""
    from polyseme.alternations.regularity import list_alternations

    table = list_alternations(model=model, min_words=min_words)
    shown = ("alternation", "name", "words", "homonyms", "regularity", "support", "members")
    emit(table, format, shown=shown)


@app.command()
def match(
    one: Annotated[str, Argument(help="An alternation, such as plant-food.")],
    other: Annotated[str, Argument(help="Another.")],
    count: Annotated[int, Option("--count", "-n", min=1, help="Nouns from each.")] = 20,
    min_frequency: MinFrequency = 50,
    homonyms: Annotated[bool, Option("--homonyms", help="Allow probable homonyms.")] = False,
    model: options.ModelOption = None,
    format: options.Format = "table",
) -> None:
    """Stimuli from two alternations, matched in pairs for frequency and length."""
    from polyseme.alternations.matching import match_nouns

    table = match_nouns(
        one, other, count, model=model, min_frequency=min_frequency, homonyms=homonyms
    )
    emit(table, format)


@app.command()
def gaps(
    has: Annotated[str | None, Option(metavar="SENSE", help="A sense that the noun has.")] = None,
    missing: Annotated[str | None, Option(metavar="SENSE", help="The sense that it lacks.")] = None,
    top: Top = None,
    every_verdict: Annotated[
        bool, Option("--all", help="Add senses filed under a nearby type, and mere associations.")
    ] = False,
    model: options.ModelOption = None,
    index: options.OptionalIndex = None,
    format: options.Format = "table",
) -> None:
    """Senses that the corpus supports and the wordnet lacks. CSV and JSONL give all evidence."""
    from polyseme.alternations.audit.gaps import find_gaps

    table = find_gaps(
        model=model,
        has=has,
        missing=missing,
        top=_top(top, format),
        every_verdict=every_verdict,
        index=index,
    )
    shown = ["word", "known", "missing", "score", *["verdict"] * every_verdict, "siblings"]
    emit(table, format, shown=[*shown, "citations" if index else "evidence"])


@app.command()
def examples(
    noun: Annotated[str, Argument(help="A noun or name, of one word or several.")],
    index: options.IndexOption,
    context: Annotated[
        str | None, Option(help='Keep one context, such as "to eat ~" or "leg of ~".')
    ] = None,
    limit: Annotated[int, Option(min=0, help="Size of the sample; 0 for every mention.")] = 20,
    exact: Exact = False,
    seed: options.Seed = 0,
    format: options.Format = "table",
) -> None:
    """A concordance: a noun's mentions in their sentences."""
    from polyseme.corpus.index import as_index
    from polyseme.space.concordance import concordance
    from polyseme.space.occurrences import indexed_nouns

    corpus = as_index(index)
    found = indexed_nouns(corpus, noun, exact)
    if note := pointer(noun, found):
        log.info(note)
    table = concordance(
        found[0], corpus, context=context, limit=limit or None, seed=seed, exact=True
    )
    if format == "table":
        side = _CONCORDANCE_SIDE
        lines = [
            row | {"left": printable(row["left"])[-side:].rjust(side), "right": row["right"][:side]}
            for row in table
        ]
        table = Table(("left", "word", "right", "source"), lines)
    emit(table, format)

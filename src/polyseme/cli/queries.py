"""Commands that ask a model or an index about nouns."""

import logging
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from polyseme.cli import options
from polyseme.cli.output import emit
from polyseme.lexicon.lemmas import pointer
from polyseme.tables import Table, read_words

app = typer.Typer()
log = logging.getLogger(__name__)

MinFrequency = Annotated[int, Option(min=0, help="Fewest mentions in the corpus.")]
Exact = Annotated[
    bool, Option("--exact", help="Take the noun as it is spelled: eggs, and not egg.")
]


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
    """A noun's profile: its senses with their shares and evidence, and its alternations."""
    from polyseme.alternations.citing import optional_index
    from polyseme.alternations.lookup import UnknownNoun
    from polyseme.alternations.model import as_model
    from polyseme.alternations.profile import profile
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
        if found.word != noun and (
            note := pointer(noun, [found.word, *found.homographs], opened.language)
        ):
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
    top: options.Top = None,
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
        top=top if words else options.rows_shown(top, format),
    )
    emit(ranked, format, shown=("word", "score", "listed", "link", "relation", "frequency"))


@app.command()
def alternations(
    min_words: Annotated[int, Option(min=1, help="Fewest members.")] = 1,
    model: options.ModelOption = None,
    format: options.Format = "table",
) -> None:
    """All alternations, the clearest first, with their relation, base sense and ratio to chance."""
    from polyseme.alternations.model import as_model
    from polyseme.alternations.regularity import list_alternations

    opened = as_model(model)
    table = list_alternations(model=opened, min_words=min_words)
    if format == "table":
        rows = (row | {"base": opened.senses.names.get(row["base"])} for row in table)
        table = Table(table.types, rows)
    shown = ("alternation", "name", "relation", "base", "words", "used_in_both", "ratio", "members")
    emit(table, format, shown=shown)


@app.command()
def match(
    one: Annotated[str, Argument(help="An alternation such as plant-food, homonyms or one-sense.")],
    other: Annotated[str, Argument(help="Another condition.")],
    controls: Annotated[list[str] | None, Argument(help="Any further conditions.")] = None,
    count: Annotated[int, Option("--count", "-n", min=1, help="Nouns from each.")] = 20,
    min_frequency: MinFrequency = 50,
    homonyms: Annotated[bool, Option("--homonyms", help="Allow them in alternations.")] = False,
    shares: Annotated[bool, Option("--shares", help="Match on the senses' shares too.")] = False,
    model: options.ModelOption = None,
    index: options.OptionalIndex = None,
    format: options.Format = "table",
) -> None:
    """Typical stimuli for each condition, matched for frequency and length."""
    from polyseme.alternations.matching import match_nouns, stimulus_balance

    table = match_nouns(
        one,
        other,
        count,
        controls=controls or (),
        model=model,
        min_frequency=min_frequency,
        homonyms=homonyms,
        index=index,
        shares=shares,
    )
    shown = ["pair", "alternation", "word", "frequency", "length", "share", "link", "relation"]
    shown += ["sentence_first", "sentence_second"] if index else []
    emit(table, format, shown=[name for name in shown if any(table.column(name))])
    sys.stdout.flush()
    balance: dict[str, list[str]] = {}
    for row in stimulus_balance(table):
        gap = f", d {row['difference']:+.2f}" if row["difference"] else ""
        figures = f"{row['alternation']} {row['mean']:.2f} (sd {row['sd']:.2f}{gap})"
        balance.setdefault(row["trait"], []).append(figures)
    for trait, groups in balance.items():
        log.info(f"Mean {trait}: {'; '.join(groups)}")

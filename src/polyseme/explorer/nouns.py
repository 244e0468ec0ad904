"""Finding a noun, and its page."""

import random
from contextlib import nullcontext
from functools import lru_cache
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for

from polyseme.alternations.lookup import UnknownNoun, complete_noun, find_noun, require_noun
from polyseme.alternations.profile import FEW_MENTIONS, LIKELY, profile
from polyseme.charts.alternations import noun_senses
from polyseme.charts.shares import shares_chart
from polyseme.corpus.index import Index
from polyseme.errors import PolysemeError
from polyseme.explorer.pages import Page, download, number, one_of, spec, wants_csv, workspace
from polyseme.explorer.workspace import Choice
from polyseme.lexicon.dot_types import built_in_names
from polyseme.readings.mentions import MAX_NOUN_CHARACTERS
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.usage.shares import ALL, shares
from polyseme.readings.usage.tagged_lines import tag_concordance
from polyseme.space.concordance import concordance, count_lines
from polyseme.tables import Table, tidy

views = Blueprint("nouns", __name__)

SAMPLE = 200
# Shares by source need more mentions, which only a fast tagger reads while the user waits.
FAST_SHARES_SAMPLE, SLOW_SHARES_SAMPLE = 10_000, 1000
_LINES_A_PAGE = 20
_ENOUGH_TO_DRAW = 10


@views.get("/suggest")
def suggest() -> Any:
    start = _query()
    nouns = complete_noun(workspace().model, start) if start else []
    return [{"word": noun, "url": url_for(".noun", word=noun)} for noun in nouns]


@views.get("/search")
def search() -> Any:
    word = _query().strip("./")
    if not word:
        return redirect(url_for("alternations.overview"))
    return redirect(url_for(".noun", word=find_noun(workspace().model, word) or word))


@views.get("/word/<path:word>")
def noun(word: str) -> Any:
    model, word = workspace().model, word[:MAX_NOUN_CHARACTERS]
    try:
        word = require_noun(model, word)
    except UnknownNoun as error:
        near = dict.fromkeys([*complete_noun(model, word, 5), *error.suggestions])
        described: dict[str, Any] = {"suggestions": list(near)}
    else:
        found = profile(word, model=model)
        described = {"profile": found, "chart": spec(noun_senses(found))}
        described |= {"few": FEW_MENTIONS, "likely": LIKELY}
    in_corpus = _concordance(word) if workspace().index else {}
    if wants_csv() and "lines" in in_corpus:
        return download(in_corpus["lines"], word)
    page = render_template("noun.html", word=word, **described, **in_corpus)
    return page, 200 if "profile" in described or "lines" in in_corpus else 404


@views.get("/shares/<path:word>")
def by_source(word: str) -> Any:
    index, word = workspace().index, word[:MAX_NOUN_CHARACTERS]
    if index is None:
        raise PolysemeError("Shares need a corpus: start the explorer with --index.")
    choice, tagger = _chosen(word)
    if tagger is None:
        raise PolysemeError(f"{word!r} is in no dot type. Choose one on the noun's page.")
    sample = FAST_SHARES_SAMPLE if tagger.fast else SLOW_SHARES_SAMPLE
    with workspace().slow_job():
        table = shares(word, index, tagger=tagger, sample=sample, seed=number("seed"))
    if wants_csv():
        return download(table, f"{word} shares")
    drawn = [row for row in table if row["mentions"] >= _ENOUGH_TO_DRAW or row["source"] == ALL]
    chart = spec(shares_chart(drawn, width=380))
    return render_template(
        "shares.html", word=word, table=table, chart=chart, choice=choice, enough=_ENOUGH_TO_DRAW
    )


def _query() -> str:
    return tidy(request.args.get("q", "")[:MAX_NOUN_CHARACTERS])


def _chosen(word: str) -> tuple[Choice, Tagger | None]:
    """The entry of the menu that the address asks for, and its tagger if it can read the noun."""
    choices, default = workspace().choices, workspace().choice_for_noun(word)
    choice = choices[one_of("tagger", choices, default.key)]
    tagger = choice.tagger(None if choice.own else one_of("type", built_in_names()))
    return choice, tagger if tagger.dot_types_of(word) else None


@lru_cache(maxsize=64)
def _sample(
    index: Index, word: str, context: str | None, seed: int, tagger: Tagger | None
) -> tuple[Table, Table | None]:
    """Lines and shares, kept so that paging and filtering never run a tagger again."""
    lines = concordance(word, index, context=context, limit=SAMPLE, seed=seed)
    if tagger is None:
        return lines, None
    with nullcontext() if tagger.fast else workspace().slow_job():
        tagged = tag_concordance(lines, tagger, seed=seed, noun=word)
    return tagged.lines, tagged.shares


def _concordance(word: str) -> dict[str, Any]:
    """What the page shows of the corpus. A `problem` here leaves the rest of the page standing."""
    index, seed = workspace().index, number("seed")
    assert index is not None
    choice, tagger = _chosen(word)
    shown: dict[str, Any] = {"choice": choice, "tagger": tagger, "seed": seed}
    try:
        context = request.args.get("context") or None
        shown["total"] = count_lines(word, index, context=context)
        lines, shown["shares"] = _sample(index, word, context, seed, tagger)
    except PolysemeError as error:
        return shown | {"problem": str(error)}
    reading = request.args.get("reading") if tagger else None
    kept = [line for line in lines if not reading or line["reading"] == reading]
    # In corpus order, the first page would show only the first source.
    random.Random(seed).shuffle(kept)
    return shown | {
        "lines": Table(lines.columns, kept),
        "sampled": len(lines),
        "page": Page.of(kept, _LINES_A_PAGE),
    }

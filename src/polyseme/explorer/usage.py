"""A noun in the corpus: its concordance, and its shares by source."""

import random
from collections import defaultdict
from contextlib import nullcontext
from functools import lru_cache, partial
from typing import Any, get_args

from flask import Blueprint, render_template, request, url_for

from polyseme.charts.shares import shares_chart
from polyseme.corpus.groups import ALL, SOURCE
from polyseme.corpus.index import Index
from polyseme.errors import PolysemeError
from polyseme.explorer.pages import Page, download, number, one_of, spec, wants_csv, workspace
from polyseme.explorer.workspace import Choice
from polyseme.lexicon.dot_types import OTHER, built_in_names
from polyseme.readings.mentions import MAX_NOUN_CHARACTERS
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.usage.labels import Of
from polyseme.readings.usage.shares import shares
from polyseme.readings.usage.tagged import IndexTagger
from polyseme.readings.usage.tagged_lines import TaggedConcordance, tag_concordance
from polyseme.space.concordance import concordance, count_lines, has_context
from polyseme.space.occurrences import indexed_nouns
from polyseme.tables import Row, Table

views = Blueprint("usage", __name__)

SAMPLE = 200
# Shares by source need more mentions, which only a fast tagger reads while the user waits.
FAST_SHARES_SAMPLE, SLOW_SHARES_SAMPLE = 10_000, 1000
_LINES_A_PAGE = 20
_ENOUGH_TO_DRAW = 10
RARE = 0.03  # a sense with less is as likely to be the tagger's slip
_FILTERS = ("tagger", "type", "reading", "of", "seed")


@views.get("/shares/<path:word>")
def by_source(word: str) -> Any:
    index = required_index()
    noun = indexed_nouns(index, word[:MAX_NOUN_CHARACTERS], bool(number("exact")))[0]
    choice, tagger = chosen_for(noun)
    if not tagger.readers_of(noun):
        raise PolysemeError(f"{noun!r} is in no dot type. Choose one, or the neural tagger.")
    of = one_of("of", get_args(Of), "readings" if request.args.get("type") else None)
    by = one_of("by", workspace().fields, SOURCE)
    sample = sample_size(index, tagger)
    drawn: dict[str, Any] = {"sample": sample, "exact": True, "seed": number("seed")}
    with workspace().slow_job():
        table = shares(noun, index, of=of, by=by, tagger=tagger, **drawn)
    if wants_csv():
        return download(table, f"{noun} shares")
    group = table[0].get("by", SOURCE) if table else SOURCE
    # A table has no room for every sense that one mention was given.
    common = {
        _label(row) for row in table if row["share"] and row["share"] >= RARE and row[group] == ALL
    }
    rows = [row for row in table if "reading" in row or _label(row) in common]
    enough = [row for row in rows if row["mentions"] >= _ENOUGH_TO_DRAW or row[group] == ALL]
    charts = {
        name: spec(shares_chart(own, width=380))
        for name, own in _by_dot_type(enough).items()
        if own[0]["mentions"]
    }
    return render_template(
        "shares.html",
        word=noun,
        tables=_by_dot_type(rows),
        chart=charts,
        choice=choice,
        total=count_lines(noun, index, exact=True),
        sample=sample,
        enough=_ENOUGH_TO_DRAW,
        by=by,
        group=group,
    )


def sample_size(index: Index, tagger: Tagger) -> int | None:
    """How many mentions or sentences are read while the user waits; None for all."""
    if IndexTagger(index, tagger).all_stored:
        return None
    return FAST_SHARES_SAMPLE if tagger.fast else SLOW_SHARES_SAMPLE


def concordance_of(word: str, exact: bool) -> dict[str, Any]:
    """What a noun's page shows of the corpus. A `problem` leaves the rest of the page standing."""
    index, seed, context = required_index(), number("seed"), request.args.get("context") or None
    try:
        noun = indexed_nouns(index, word, exact)[0]
    except PolysemeError as error:
        return {"problem": str(error)}
    choice, tagger = chosen_for(noun)
    shown = {"indexed": noun, "choice": choice, "tagger": tagger, "seed": seed}
    try:
        lines, tagged = _sample(index, noun, context, seed, tagger)
    except PolysemeError as error:
        return shown | {"problem": str(error)}
    # Each line as each reader has it. In corpus order, the first page would show one source.
    versions = list(zip(*(own.lines for own in tagged) if tagged else [lines], strict=True))
    random.Random(seed).shuffle(versions)
    kept = [own for own in (_passing(own) if tagged else own for own in versions) if own]
    return shown | {
        "shares": _by_dot_type([row for own in tagged for row in own.shares]),
        "table": Table((tagged[0].lines if tagged else lines).types, (r for v in kept for r in v)),
        "total": count_lines(noun, index, exact=True, context=context),
        "sampled": len(lines),
        "page": Page.of(kept, _LINES_A_PAGE),
    }


@views.get("/contexts")
def contexts() -> Any:
    """The address of the sentences with each context, for those that the index has."""
    index, noun = workspace().index, request.args.get("noun", "")
    address = partial(url_for, "nouns.noun", word=noun, exact=1, _anchor="concordance", **_kept())
    asked = request.args.getlist("context")
    return {own: address(context=own) for own in asked if index and has_context(index, noun, own)}


@views.app_template_global()
def context_links(noun: str, contexts: list[str]) -> str | None:
    """Where a page asks for those addresses once it is shown."""
    asking = url_for("usage.contexts", noun=noun, context=contexts, **_kept())
    return asking if workspace().index else None


def _kept() -> dict[str, Any]:
    return {name: request.args.get(name) for name in _FILTERS}


def required_index() -> Index:
    if index := workspace().index:
        return index
    raise PolysemeError("This needs a corpus: start the explorer with --index.")


def chosen_for(noun: str) -> tuple[Choice, Tagger]:
    """The entry of the menu that the address asks for, and its tagger."""
    choices, default = workspace().choices, workspace().choice_for_noun(noun)
    choice = choices[one_of("tagger", choices, default.key)]
    return choice, choice.tagger(None if choice.own else one_of("type", built_in_names()))


@lru_cache(maxsize=64)
def _sample(
    index: Index, noun: str, context: str | None, seed: int, tagger: Tagger
) -> tuple[Table, list[TaggedConcordance]]:
    """Kept so that paging and filtering never run a tagger again."""
    lines = concordance(noun, index, exact=True, context=context, limit=SAMPLE, seed=seed)
    readers = tagger.readers_of(noun) if tagger.knows(index.language) else ()
    with nullcontext() if tagger.fast else workspace().slow_job():
        return lines, [tag_concordance(lines, own, seed=seed, noun=noun) for own in readers]


def _passing(versions: tuple[Row, ...]) -> list[Row]:
    """A line's versions if one has the reading asked for: that first, and any `other` last."""
    reading, dot_type = request.args.get("reading"), request.args.get("of")

    def asked(row: Row) -> bool:
        return row["reading"] == reading and dot_type in (None, "", row["dot_type"])

    ranked = sorted(versions, key=lambda row: (not asked(row), row["reading"] == OTHER))
    return ranked if not reading or asked(ranked[0]) else []


def _label(row: Row) -> tuple[str | None, ...]:
    return row.get("sense"), row.get("synset")


def _by_dot_type(rows: list[Row]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.get("dot_type", "senses")].append(row)
    return dict(groups)

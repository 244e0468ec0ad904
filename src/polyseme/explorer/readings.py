"""Readings: those of a pasted passage, and the senses of an induced tagger."""

from collections.abc import Iterator
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug.exceptions import HTTPException

from polyseme.charts.senses import member_shares, sense_map
from polyseme.errors import PolysemeError
from polyseme.explorer.guards import MAX_TEXT_CHARACTERS
from polyseme.explorer.pages import download, one_of, spec, status_of, wants_csv, workspace
from polyseme.lexicon.dot_types import built_in_names
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.tagging import flattened, tag
from polyseme.tables import Row, Table

views = Blueprint("readings", __name__)

MAX_MENTIONS = 10_000
EXAMPLE = (
    "A lamb had strayed from the flock and was bleating in the rain. That evening we ate roast "
    "lamb with mint.\n"
    "She put the book back on the shelf. The book argues that small farms feed more people.\n"
    "The train crossed France overnight. France has refused to sign the treaty.\n"
    "He dropped the bottle on the tiles, having already drunk a whole bottle."
)
_LINKABLE_CHARACTERS = 1500
_TYPICAL_SENTENCES = 5


@views.route("/text", methods=["GET", "POST"])
def text() -> Any:
    choices = workspace().choices
    choice = choices[one_of("tagger", choices, workspace().choice_for_text().key)]
    tagger = choice.tagger(None if choice.own else one_of("type", built_in_names()))
    passage = request.values.get("text", "").replace("\r\n", "\n")
    form = {"passage": passage, "choice": choice, "limit": MAX_TEXT_CHARACTERS, "example": EXAMPLE}
    if not passage.strip():
        return render_template("text.html", **form)
    try:
        mentions = _tagged(passage, tagger)
    except (PolysemeError, HTTPException) as error:
        # The passage comes back with the message, so that nothing typed is lost.
        problem = getattr(error, "description", error)
        return render_template("text.html", problem=problem, **form), status_of(error)
    if wants_csv():
        rows = [flattened(row) for row in mentions]
        return download(Table(rows[0] if rows else mentions.columns, rows), "readings")
    return render_template(
        "text.html",
        mentions=mentions,
        pieces=list(_pieces(passage, mentions)),
        readings=tagger.readings,
        linkable=len(passage) <= _LINKABLE_CHARACTERS,
        **form,
    )


@views.get("/senses")
def induced() -> Any:
    if first := next(iter(workspace().induced), None):
        return redirect(url_for(".senses", name=first))
    return render_template("no_senses.html")


@views.get("/senses/<name>")
def senses(name: str) -> Any:
    tagger = workspace().induced.get(name)
    if tagger is None:
        abort(404, f"No induced tagger is called {name[:200]!r}. Add one with --tagger.")
    if wants_csv():
        return download(tagger.points(), name)
    return render_template(
        "senses.html",
        name=name,
        tagger=tagger,
        summary=tagger.summary(8),
        examples=tagger.examples(_TYPICAL_SENTENCES),
        chart=spec(sense_map(tagger, width=500)),
        members=spec(member_shares(tagger)),
    )


def _tagged(passage: str, tagger: Tagger) -> Table:
    advice = "Shorten it, or save it as a file for `polyseme tag`, which takes any length."
    if len(passage) > MAX_TEXT_CHARACTERS:
        abort(413, f"This passage has over {MAX_TEXT_CHARACTERS:,} characters. {advice}")
    with workspace().slow_job():
        mentions = tag(
            passage, tagger=tagger, all=tagger.gives_senses and not request.values.get("type")
        )
    if sum(map(bool, mentions.column("dot_type"))) > MAX_MENTIONS:
        abort(413, f"This passage has over {MAX_MENTIONS:,} mentions. {advice}")
    return mentions


def _pieces(passage: str, mentions: Table) -> Iterator[tuple[str, Row | None]]:
    """The passage as runs of plain text, each with the mention that follows it."""
    done = 0
    for mention in mentions:
        yield passage[done : mention["start"]], mention
        done = mention["end"]
    yield passage[done:], None

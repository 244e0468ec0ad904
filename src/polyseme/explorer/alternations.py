"""The overview, and an alternation's page."""

from functools import lru_cache
from typing import Any, get_args

from flask import Blueprint, abort, redirect, render_template, request, url_for

from polyseme.alternations.model import ScorerName
from polyseme.alternations.ranking import Listing, rank
from polyseme.charts.alternations import alternation_map, alternation_nouns
from polyseme.errors import PolysemeError
from polyseme.explorer.nouns import noun_url
from polyseme.explorer.pages import Page, download, number, one_of, spec, wants_csv, workspace
from polyseme.explorer.workspace import Workspace

views = Blueprint("alternations", __name__)

_ALTERNATIONS_A_PAGE, _NOUNS_A_PAGE = 12, 100


@views.get("/")
def overview() -> Any:
    table = workspace().alternations
    if wants_csv():
        return download(table, "alternations")
    page = Page.of(table, _ALTERNATIONS_A_PAGE)
    return render_template("overview.html", page=page, chart=_map(workspace()))


@views.get("/alternation")
def choose() -> Any:
    typed = f"{request.args.get('first')}-{request.args.get('second')}"
    return redirect(_address(str(workspace().model.senses.alternation(typed[:200]))))


@views.get("/alternation/<name>")
def alternation(name: str) -> Any:
    model = workspace().model
    try:
        pair = model.senses.alternation(name[:200])
    except PolysemeError as error:
        abort(404, str(error))
    scorer = one_of("scorer", get_args(ScorerName), "learned")
    ranked = rank(
        pair,
        model=model,
        scorer=scorer,
        show=one_of("show", get_args(Listing), "all"),
        only=bool(number("only")) and scorer == "learned",
        min_frequency=number("min_frequency"),
    )
    if wants_csv():
        return download(ranked, str(pair))
    page = Page.of(ranked, _NOUNS_A_PAGE)
    chart = alternation_nouns(pair, page.rows, model=model, size=500, link=noun_url)
    facts = next((row for row in workspace().alternations if row["alternation"] == str(pair)), None)
    listed = len(rank(pair, model=model, show="listed"))
    shown = {"pair": pair, "facts": facts, "listed": listed, "scorer": scorer}
    return render_template("alternation.html", page=page, chart=spec(chart), **shown)


@lru_cache(maxsize=1)
def _map(shown: Workspace) -> dict[str, Any]:
    return spec(alternation_map(shown.alternations, model=shown.model, link=_address))


def _address(name: str) -> str:
    return url_for("alternations.alternation", name=name)

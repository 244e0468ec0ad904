"""The audit, where a maintainer accepts or rejects each gap."""

from collections import Counter
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for

from polyseme.alternations.audit.decisions import DECISIONS, MAX_NOTE_CHARACTERS
from polyseme.alternations.profile import synsets_of
from polyseme.explorer.pages import Page, download, number, one_of, wants_csv, workspace
from polyseme.tables import Table

views = Blueprint("audit", __name__)

_GAPS_A_PAGE = 20


@views.get("/audit")
def audit() -> Any:
    gaps, status = _reviewed(), one_of("status", DECISIONS)
    kept = Table(gaps.columns, (gap for gap in gaps if status in (None, gap["decision"])))
    if wants_csv():
        return download(kept, "gaps")
    model, page = workspace().model, Page.of(kept, _GAPS_A_PAGE)
    return render_template(
        "audit.html",
        page=page,
        entries={gap["word"]: synsets_of(model, model.row[gap["word"]]) for gap in page.rows},
        counts=_counts(gaps),
        note_limit=MAX_NOTE_CHARACTERS,
    )


@views.post("/audit")
def decide() -> Any:
    form = request.form
    asked = form.get("word"), form.get("missing")
    gap = next((gap for gap in _gaps() if (gap["word"], gap["missing"]) == asked), None)
    if gap is None:
        abort(404, "The audit has no such gap, so nothing was saved.")
    saved = workspace().decisions.decide(gap, one_of("decision", DECISIONS), form.get("note"))
    if request.accept_mimetypes.best == "application/json":
        return {"decision": saved["decision"], "counts": _counts(_reviewed())}
    return redirect(f"{url_for('.audit')}?{request.query_string.decode()}", 303)


@views.get("/decisions.csv")
def decisions() -> Any:
    return download(workspace().decisions.table(), "decisions")


def _gaps() -> Table:
    has, missing = (request.args.get(name, "")[:200] or None for name in ("has", "missing"))
    return workspace().gaps(has=has, missing=missing, every_verdict=bool(number("all")))


def _reviewed() -> Table:
    return workspace().decisions.review(_gaps())


def _counts(gaps: Table) -> dict[str, int]:
    return dict.fromkeys(DECISIONS, 0) | Counter(gaps.column("decision"))

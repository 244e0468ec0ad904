"""The audit, where a maintainer accepts or rejects each gap."""

from collections import Counter
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for

from polyseme.alternations.audit.decisions import DECISIONS, MAX_NOTE_CHARACTERS, UNDECIDED
from polyseme.alternations.audit.gaps import ANY, NONE
from polyseme.alternations.entries import synsets_of
from polyseme.explorer.pages import Page, download, number, one_of, wants_csv, wants_json, workspace
from polyseme.tables import Table, tidy

views = Blueprint("audit", __name__)

_GAPS_A_PAGE = 20
_OF_A_CARD = ("word", "missing", "decision", "note")


@views.get("/audit")
def audit() -> Any:
    gaps, status = _reviewed(), one_of("status", DECISIONS)
    if wants_json():
        return _state(gaps)
    kept = {place: gap for place, gap in enumerate(gaps, 1) if status in (None, gap["decision"])}
    listed = Table(gaps.types, kept.values())
    if wants_csv():
        return download(listed, "gaps")
    model, page = workspace().model, Page.of(listed, _GAPS_A_PAGE, list(kept))
    return render_template(
        "audit.html",
        page=page,
        senses=_senses(),
        entries={gap["word"]: synsets_of(model, model.row[gap["word"]]) for gap in page.rows},
        counts=_state(gaps)["counts"],
        note_limit=MAX_NOTE_CHARACTERS,
    )


@views.post("/audit")
def decide() -> Any:
    form, decision = request.form, one_of("decision", DECISIONS)
    asked = form.get("word"), form.get("missing")
    gap = next((gap for gap in _gaps() if (gap["word"], gap["missing"]) == asked), None)
    if gap is None:
        abort(404, "The audit has no such gap, so nothing was saved.")
    seen = {key: form[f"seen_{key}"] for key in ("decision", "note") if f"seen_{key}" in form}
    note = form.get("note")
    saved = workspace().decisions.decide(gap, decision, note, seen=seen)
    clashes = []
    if decision not in (None, saved["decision"]):
        clashes.append(f"Marked {saved['decision']} elsewhere. Choose again to change that.")
    if note is not None and tidy(note) not in (saved["note"], tidy(seen.get("note", ""))):
        clashes.append("The note was changed elsewhere, so both are kept.")
    if wants_json():
        return _state(_reviewed()) | {"clash": " ".join(clashes)}
    if clashes:
        abort(409, " ".join(clashes))
    return redirect(f"{url_for('.audit')}?{request.query_string.decode()}", 303)


@views.get("/decisions.csv")
def decisions() -> Any:
    return download(workspace().decisions.table(), "decisions")


def _senses() -> dict[str, str | None]:
    """The codes of the senses that the address gives, by code or by name."""
    typed = {name: request.args.get(name, "")[:200] for name in ("has", "missing")}
    code = workspace().model.senses.code
    return {
        name: (own or None) if own in ("", ANY, NONE) else code(own) for name, own in typed.items()
    }


def _gaps() -> Table:
    return workspace().gaps(**_senses(), every_verdict=bool(number("all")))


def _reviewed() -> Table:
    return workspace().decisions.review(_gaps())


def _state(gaps: Table) -> dict[str, Any]:
    """What a page needs to catch up with the file."""
    touched = (gap for gap in gaps if gap["note"] or gap["decision"] != UNDECIDED)
    return {
        "counts": dict.fromkeys(DECISIONS, 0) | Counter(gaps.column("decision")),
        "gaps": [{key: gap[key] for key in _OF_A_CARD} for gap in touched],
    }

"""Finding a noun, and its page."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for

from polyseme.alternations.lookup import UnknownNoun, complete_noun, find_noun
from polyseme.alternations.profile import FEW_MENTIONS, LIKELY, profile
from polyseme.charts.alternations import noun_senses
from polyseme.explorer.pages import download, number, spec, wants_csv, workspace
from polyseme.explorer.usage import concordance_of
from polyseme.lexicon.lemmas import pointer
from polyseme.readings.mentions import MAX_NOUN_CHARACTERS
from polyseme.tables import tidy

views = Blueprint("nouns", __name__)


@views.get("/suggest")
def suggest() -> Any:
    start = _query()
    nouns = complete_noun(workspace().model, start) if start else []
    return [{"word": noun, "url": noun_url(noun)} for noun in nouns]


@views.get("/search")
def search() -> Any:
    word = _query().strip("/")
    if not word.strip("./"):
        return redirect(url_for("alternations.overview"))
    return redirect(url_for(".noun", word=word))


@views.get("/word/<path:word>")
def noun(word: str) -> Any:
    model, word, exact = workspace().model, word[:MAX_NOUN_CHARACTERS], bool(number("exact"))
    in_corpus = concordance_of(word, exact) if workspace().index else {}
    try:
        found = profile(word, model=model, exact=exact)
    except UnknownNoun as error:
        word = in_corpus.get("indexed", word)
        near = dict.fromkeys([*complete_noun(model, word, 5), *error.suggestions])
        described: dict[str, Any] = {"suggestions": list(near)}
    else:
        word, caution = found.word, pointer(word, [found.word], model.language)
        described = {"profile": found, "chart": spec(noun_senses(found))}
        described |= {"few": FEW_MENTIONS, "likely": LIKELY, "caution": caution}
    if wants_csv() and "table" in in_corpus:
        return download(in_corpus["table"], word)
    page = render_template("noun.html", word=word, **described, **in_corpus)
    return page, 200 if "profile" in described or "table" in in_corpus else 404


@views.app_template_global()
def noun_url(noun: str) -> str:
    """The page of a model's noun, even of one that would be taken for another (*eggs*)."""
    exact = find_noun(workspace().model, noun) not in (noun, None)
    return url_for("nouns.noun", word=noun, exact=1 if exact else None)


def _query() -> str:
    return tidy(request.args.get("q", "")[:MAX_NOUN_CHARACTERS])

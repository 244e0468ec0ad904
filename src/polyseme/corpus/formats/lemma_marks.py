"""Takes off a lemma the marks that some taggers put in it."""

import re

import polars as pl

_INNER_MARK = re.compile(r"(?<=\w)[#_=+|](?=\w)")
_SET = re.compile(r"\|([^|]+?)(:\d+)?\|.*")


def plain_lemmas(forms: pl.Series, lemmas: pl.Series) -> pl.Series:
    rows = (lemmas.str.contains("[#_=+|]") & (lemmas != forms) & (lemmas != "_")).arg_true()
    plain = pl.Series(map(_plain, forms[rows], lemmas[rows]), dtype=pl.String)
    return lemmas.clone().scatter(rows, plain) if len(rows) else lemmas


def _plain(form: str, lemma: str) -> str:
    """Corpus Workbench writes a set as `|anka|`, and `|` for none. Compounds have inner marks."""
    if "|" not in form:
        if lemma == "|":
            return ""
        lemma = first[1] if (first := _SET.fullmatch(lemma)) else lemma
    marks = set(_INNER_MARK.findall(lemma))
    if not marks or marks & set(form):
        return lemma
    *opening, last = _INNER_MARK.split(lemma)
    if marks == {"#"} or form.lower().startswith("".join([*opening, last[:2]]).lower()):
        return "".join([*opening, last])
    # TreeTagger lists the lemmas that it cannot decide between.
    return opening[0] if marks == {"|"} and opening[0][0] == last[0] else lemma

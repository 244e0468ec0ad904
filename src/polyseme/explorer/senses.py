"""What a corpus does with any noun, or with a whole class, and the sentences behind each figure."""

from functools import lru_cache
from typing import Any

import polars as pl
from flask import Blueprint, render_template, request

from polyseme.charts.shares import shares_chart
from polyseme.corpus.groups import SOURCE
from polyseme.corpus.index import Index
from polyseme.explorer.pages import Page, download, number, one_of, spec, wants_csv, workspace
from polyseme.explorer.usage import RARE, SAMPLE, chosen_for, required_index, sample_size
from polyseme.lexicon.dot_types import KINDS
from polyseme.readings.mentions import MAX_NOUN_CHARACTERS
from polyseme.readings.mentions.indexed import Sample
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.usage import labels
from polyseme.readings.usage.estimating import Tally
from polyseme.readings.usage.examples import Having, clearest_first, examples, tagged_lines
from polyseme.readings.usage.rates import rates
from polyseme.readings.usage.tagged import IndexTagger
from polyseme.space.occurrences import indexed_nouns
from polyseme.tables import Row, Table

views = Blueprint("senses", __name__)

_SENTENCES_A_SENSE, _LINES, _LINES_A_PAGE = 3, 100, 20


@views.get("/uses/<path:word>")
def uses(word: str) -> Any:
    index, seed = required_index(), number("seed")
    noun = indexed_nouns(index, word[:MAX_NOUN_CHARACTERS], bool(number("exact")))[0]
    of = one_of("of", ("senses", "synsets"), "senses")
    tagger = workspace().best_choice().tagger()
    labels.check_of(of, tagger)
    if of == "synsets":
        labels.check_synsets(tagger, index.language)
    with workspace().slow_job():
        tagged, total = _tagged(index, noun, tagger, seed)
    senses = _senses(IndexTagger(index, tagger), tagged, of)
    shown = {"word": noun, "of": of, "total": total, "sampled": len(tagged), "rare": RARE}
    return render_template("uses.html", senses=senses, **shown)


@views.get("/rates")
def by_group() -> Any:
    index, choice = required_index(), workspace().best_choice()
    tagger, by = choice.tagger(), one_of("by", workspace().fields, SOURCE)
    classes = {kind: f"every {kind}" for kind in KINDS} | {
        own.name: f"{own.literal} / {own.metonymic} ({own.name})" for own in tagger.dot_types
    }
    asked = one_of("class", classes)
    form = {"classes": classes, "choice": choice, "by": by}
    if not asked:
        return render_template("rates.html", **form)
    sample = sample_size(index, tagger)
    with workspace().slow_job():
        table = _rates(index, tagger, asked, by, sample, number("seed"))
    if wants_csv():
        return download(table, f"{asked} rates")
    return render_template(
        "rates.html",
        table=table,
        chart=spec(shares_chart(table, width=380)),
        group=table[0].get("by", SOURCE),
        sample=sample,
        **form,
    )


@views.get("/sentences")
def sentences() -> Any:
    """Those behind one figure of the shares or the rates, from the same sample."""
    index, asked = required_index(), request.args
    word = asked.get("noun", "")[:MAX_NOUN_CHARACTERS]
    noun = indexed_nouns(index, word, exact=True)[0] if word else None
    choice = workspace().best_choice()
    choice, tagger = chosen_for(noun) if noun else (choice, choice.tagger())
    by, group = one_of("by", workspace().fields, SOURCE), asked.get("group", "all")
    tags = (asked.get(name, "")[:200] or None for name in ("sense", "synset", "reading", "class"))
    sense, synset, reading, dot_type = tags
    having = Having(
        sense,
        synset,
        reading,
        dot_type=None if dot_type in KINDS else dot_type,
        kind=dot_type if dot_type in KINDS else None,
        fields={} if group == "all" else {by: group},
    )
    drawn = {"sample": sample_size(index, tagger), "seed": number("seed")}
    with workspace().slow_job():
        table = _examples(noun, index, tagger, having, **drawn)
    if wants_csv():
        return download(table, f"{noun or dot_type} sentences")
    page = Page.of(table, _LINES_A_PAGE)
    shown = {"word": noun, "having": having, "choice": choice, "readings": tagger.readings}
    return render_template("sentences.html", page=page, most=_LINES, **drawn, **shown)


# These are kept so that paging and switching views never run a tagger again.
@lru_cache(maxsize=64)
def _tagged(index: Index, noun: str, tagger: Tagger, seed: int) -> tuple[pl.DataFrame, int]:
    found, reader = Sample.of_nouns(index, [noun]), IndexTagger(index, tagger)
    drawn = found.each_at_most(None if reader.all_stored else SAMPLE, seed)
    return reader.mentions(drawn), len(found)


@lru_cache(maxsize=16)
def _rates(
    index: Index, tagger: Tagger, name: str, by: str, sample: int | None, seed: int
) -> Table:
    dot_type, kind = (None, name) if name in KINDS else (name, None)
    return rates(index, dot_type, kind=kind, by=by, tagger=tagger, sample=sample, seed=seed)


@lru_cache(maxsize=64)
def _examples(
    noun: str | None, index: Index, tagger: Tagger, having: Having, sample: int | None, seed: int
) -> Table:
    drawn: dict[str, Any] = {"limit": _LINES, "sample": sample, "seed": seed}
    return examples(noun, index, having, clearest=True, tagger=tagger, exact=True, **drawn)


def _senses(reader: IndexTagger, tagged: pl.DataFrame, of: labels.Of) -> list[Row]:
    named = labels.senses_in(tagged, of, reader.tagger)
    verdicts = tagged.with_columns(label=labels.sense_label(of))
    rows = []
    for label, figures in Tally(list(named)).of(verdicts).items():
        own = verdicts.filter(label=label)
        lines = tagged_lines(reader, own.gather_every(len(own) // SAMPLE + 1))
        clearest = clearest_first(lines, "sense_probability")[:_SENTENCES_A_SENSE]
        rows.append(named[label] | figures | {"lines": clearest})
    return rows

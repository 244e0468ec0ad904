"""Which sentences have their readings and supersenses labelled."""

import random
import tomllib
from pathlib import Path
from typing import Any

import polars as pl

from polyseme.encoders.words import NAME
from polyseme.lexicon.dot_types import load_dot_type
from training import corpus, public, sources, wordnet
from training.labelling.doubt import most_doubted, screened, screened_misfits
from training.labelling.pool import (
    SENTENCE,
    ambiguity,
    best,
    drawn,
    may_have_type,
    mentions_of,
    pool,
    unlabelled,
)
from training.labelling.sheets import PASSAGE, POSITION, write_sheets

_TYPED = pl.col("other") < 0.85
_SETTINGS = ("in", "at", "near", "the", ",")  # a place after these is seldom in doubt
_RECENT_EVENTS = ("Columbine", "Waco", "Munich", "Dayton", "Oslo", "Chappaquiddick", "Littleton")


def _nouns(stratum: dict[str, Any]) -> set[str]:
    nouns = set(filter(None, stratum.get("nouns", "").split(", ")))
    if "members" in stratum:
        nouns |= set(load_dot_type(stratum["members"]).members)
    if "under" in stratum:
        nouns |= wordnet.first_senses_under(*stratum["under"].split())
    return nouns


def strata(kind: str = "strata") -> None:
    """Sentences of each stratum, in which every noun that a stratum names is marked."""
    listed = tomllib.loads((Path(__file__).parent / "strata.toml").read_text())[kind]
    found, known, left = [], set(), unlabelled()
    for stratum in listed:
        nouns = _nouns(stratum)
        known |= set() if "under" in stratum else nouns
        cues = stratum.keys() & {"deprel", "before", "governor", "xpos", "source"}
        own = left.filter(
            pl.col("lemma").is_in(nouns), *(pl.col(cue).is_in(stratum[cue].split()) for cue in cues)
        )
        # By the root of its frequency, so that rare nouns are seen too.
        turn = pl.col("turn") * pl.len().over("lemma").sqrt()
        found.append(own.sort(turn).head(stratum["size"]))
    chosen = pl.concat(found)
    beside = left.join(chosen, on=SENTENCE, how="semi")
    marked = pl.concat([chosen, beside.filter(pl.col("lemma").is_in(known))])
    write_sheets(kind, marked.unique(POSITION), 400)


def rarer() -> None:
    strata("rarer")


def weak() -> None:
    strata("weak")


def common() -> None:
    strata("common")


def _doubt() -> pl.Expr:
    """Highest where the bundled encoder is unsure, or finds a rare metonymy."""
    label = pl.col("label")
    rarity = (pl.len() / pl.len().over(label)) ** 0.35
    return rarity * (pl.col("reading_doubt") + 0.15 * label.str.ends_with("metonymic"))


def contested() -> None:
    typed = screened().filter(_TYPED).join(drawn("contested"), on=SENTENCE, how="anti")
    chosen = most_doubted(typed.with_columns(doubt=_doubt()), pl.col("doubt"), 18_000)
    write_sheets("contested", chosen, 400)


def misfits() -> None:
    """The same among the misfits, with some in which the encoder sees no dot type at all."""
    marks = screened_misfits().join(drawn("misfits", "common"), on=SENTENCE, how="anti")
    typed = marks.filter(_TYPED).with_columns(doubt=_doubt())
    unsuspected = marks.filter("misfit", ~_TYPED).sort("turn").head(1600)
    chosen = pl.concat([most_doubted(typed, pl.col("doubt"), 16_000), unsuspected], how="diagonal")
    own = marks.filter(_TYPED | pl.col("misfit") | (pl.col("reading_doubt") > 0.03))
    write_sheets("misfits", own.join(chosen, on=SENTENCE, how="semi"), 400)


def running() -> None:
    """Runs of four sentences with every noun marked."""
    runs = pool().with_columns(run=pl.col("sentence") // 4)
    turns = runs.group_by("source", "run").agg(pl.col("turn").first()).sort("turn").head(1500)
    write_sheets("running", runs.join(turns, on=["source", "run"], how="semi"), 200)


def places() -> None:
    """Place names where they may act, own or be dealt with."""
    names = wordnet.first_senses_under("region%1:15:01::") | set(load_dot_type("locorg").members)
    place = pl.col("name") & pl.col("lemma").is_in(names)
    acts = pl.col("deprel").is_in(["nsubj", "nsubjpass", "dobj", "poss", "dative"])
    dealt_with = (pl.col("deprel") == "pobj") & ~pl.col("before").is_in(_SETTINGS)
    contested = place & (acts | dealt_with)
    # Two at most count, or lists of places would win.
    chosen = best(contested & (contested.cum_sum() < 3), 24_000, 8000)
    write_sheets("places", chosen.filter(may_have_type()), 400)


def dense() -> None:
    write_sheets("dense", best(ambiguity(), 45_000, 8000).filter(may_have_type()), 400)


def treebanks() -> None:
    """Modern German and Spanish: the treebanks' short sentences that may be trained on."""
    for language, source in public.TREEBANKS.items():
        rows = [
            (source, number, start, end, role == NAME)
            for number, example in enumerate(public.treebank(language))
            if number % sources.TESTED_ONE_IN and len(example.text) < 190
            for start, end, role in example.nouns or ()
        ]
        write_sheets(source, pl.DataFrame(rows, [*POSITION, "name"], orient="row"), 250)


def _write_passages(kind: str, first: int, last: int) -> None:
    """Journalism and travel writing with every noun marked: these words of each, once shuffled."""
    parts = []
    for source in ("oanc_slate", "oanc_travel"):
        tokens, run = corpus.tokens(source), pl.col("sentence") // PASSAGE
        runs = tokens.filter(pl.col("upos") != "PUNCT").group_by(run=run).len()
        runs = runs.sort("run").sample(fraction=1, shuffle=True, seed=0)
        before = pl.col("len").cum_sum().shift(fill_value=0)
        kept = runs.filter(before.is_between(first, last, closed="left"))["run"]
        own = tokens.filter(run.is_in(kept.implode()))
        parts.append(corpus.mentions(own).with_columns(source=pl.lit(source)))
    write_sheets(kind, pl.concat(parts), 200, shuffled=False)


def articles() -> None:
    """The test of unmarked text."""
    _write_passages("articles", 0, 5000)


def passages() -> None:
    """A larger test, which is labelled twice to show how far two labellers agree."""
    for kind in ("passages", "passages-again"):
        _write_passages(kind, 100_000, 120_000)


def tuning() -> None:
    """Text like the tests', to choose settings on."""
    _write_passages("tuning", 200_000, 225_000)


def events() -> None:
    """Places for events, which the other sheets have too few of to test on. None is trained on."""
    own = pl.concat(map(mentions_of, ("oanc_slate", "oanc_government")))
    own = own.filter(
        pl.col("lemma").is_in([*load_dot_type("locevent").members, *_RECENT_EVENTS]),
        pl.col("length").is_between(5, 34),
        pl.col("deprel").is_in(["nsubj", "dobj", "attr", "pobj"]),
        ~pl.col("before").is_in(_SETTINGS),
    ).sample(fraction=1, shuffle=True, seed=0)
    write_sheets(
        "events", own.group_by("lemma", maintain_order=True).head(20).select(own.columns), 400
    )


def novels() -> None:
    """Random German, Spanish and French sentences, with the nouns that spaCy finds."""
    import spacy

    for language, source in corpus.NOVELS.items():
        texts = corpus.novel_sentences(source)
        plain = [number for number, text in enumerate(texts) if 40 < len(text) < 150]
        numbers = random.Random(0).sample(plain, 1000)
        nlp = spacy.load(f"{language}_core_news_md", exclude=["parser", "ner", "lemmatizer"])
        rows = []
        for number, doc in zip(numbers, nlp.pipe(texts[n] for n in numbers), strict=True):
            for token in doc:
                name, start = token.pos_ == "PROPN", token.idx
                if name and token.i and doc[token.i - 1].pos_ == "PROPN":
                    start = rows.pop()[2]
                if name or token.pos_ == "NOUN":
                    rows.append((source, number, start, token.idx + len(token), name))
        write_sheets(source, pl.DataFrame(rows, [*POSITION, "name"], orient="row"), 250)

"""Which sentences are labelled: `python -m training.labelling.draw KIND` writes their sheets."""

import json
import random
import sys
import tomllib
from collections import Counter
from functools import cache
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from polyseme.encoders.words import NAME
from polyseme.lexicon.dot_types import built_in_names, load_dot_type
from polyseme.readings.taggers.interface import Sentence, Span
from polyseme.readings.taggers.sense import SenseTagger
from training import corpus, passes, public, wordnet
from training.labelling.sheets import (
    POSITION,
    SHEETS,
    glosses,
    with_texts,
    write_items,
    write_sense_sheets,
    write_sheets,
)
from training.paths import LABELS, WORK

# Wikipedia is most of the corpus, and would otherwise be most of every sheet.
WEIGHTS = {"news": 8.0, "recipes": 4.0, "speech": 2.0, "fiction": 1.5, "openstax": 1.5}
WORD_BUDGET = 10_000
SCREENED = 12_000
SENTENCE = POSITION[:2]
READING_KINDS = ("strata", "running", "rarer", "active", "places", "dense")
MODERN = "^(news|wikipedia_20|speech|openstax)"
_SETTINGS = ("in", "at", "near", "the", ",")  # a place after these is seldom in doubt
_LINES_A_LEMMA = 40


@cache
def pool() -> pl.DataFrame:
    """The mentions of ordinary sentences, each with a random `turn` that favours small genres."""
    file = WORK / "mentions.parquet"
    if not file.exists():
        parts = [
            _mentions(source).with_columns(weight=WEIGHTS.get(source.split("_")[0], 1.0))
            for source in corpus.sources()
        ]
        table = pl.concat(parts).filter(pl.col("length").is_between(5, 34), pl.col("verbs") > 0)
        luck = np.random.default_rng(0).exponential(size=len(table))
        WORK.mkdir(parents=True, exist_ok=True)
        table.with_columns(turn=luck / table["weight"].to_numpy()).write_parquet(file)
    return pl.read_parquet(file)


def _mentions(source: str) -> pl.DataFrame:
    return corpus.mentions(corpus.tokens(source)).with_columns(source=pl.lit(source))


def _nouns(stratum: dict[str, Any]) -> set[str]:
    nouns = set(filter(None, stratum.get("nouns", "").split(", ")))
    if "members" in stratum:
        nouns |= set(load_dot_type(stratum["members"]).members)
    if "under" in stratum:
        nouns |= wordnet.first_senses_under(*stratum["under"].split())
    return nouns


def _drawn(*kinds: str) -> pl.DataFrame:
    """The sentences that these kinds have labelled, or have on a sheet."""
    files = [file for kind in kinds for file in LABELS.glob(f"{kind}/*.tsv")]
    rows = [row for file in files for row in pl.read_csv(file, separator="\t")[SENTENCE].rows()]
    sheets = [file for kind in kinds for file in SHEETS.glob(f"{kind}-*.json")]
    rows += [marks[0][:2] for file in sheets for marks in json.loads(file.read_text())]
    return pl.DataFrame(rows, {"source": pl.String, "sentence": pl.UInt32}, orient="row")


def _unlabelled() -> pl.DataFrame:
    return pool().join(_drawn(*READING_KINDS), on=SENTENCE, how="anti")


def strata(kind: str = "strata") -> None:
    """Sentences of each stratum, in which every noun that a stratum names is marked."""
    listed = tomllib.loads((Path(__file__).parent / "strata.toml").read_text())[kind]
    drawn, known, left = [], set(), _unlabelled()
    for stratum in listed:
        nouns = _nouns(stratum)
        known |= set() if "under" in stratum else nouns
        cues = [key for key in ("deprel", "before", "governor", "xpos") if key in stratum]
        own = left.filter(
            pl.col("lemma").is_in(nouns), *(pl.col(cue).is_in(stratum[cue].split()) for cue in cues)
        )
        # By the root of its frequency, so that rare nouns are seen too.
        turn = pl.col("turn") * pl.len().over("lemma").sqrt()
        drawn.append(own.sort(turn).head(stratum["size"]))
    chosen = pl.concat(drawn)
    beside = left.join(chosen, on=SENTENCE, how="semi")
    marked = pl.concat([chosen, beside.filter(pl.col("lemma").is_in(known))])
    write_sheets(kind, marked.unique(POSITION), 400)


def rarer() -> None:
    strata("rarer")


def active() -> None:
    """The mentions that the bundled encoder is least sure of, or takes for rare metonymies."""
    short = _unlabelled().filter(pl.col("length") < 26)
    turns = short.group_by(SENTENCE).agg(pl.col("turn").min()).sort("turn").head(SCREENED)
    marks = with_texts(short.join(turns, on=SENTENCE, how="semi")).sort(POSITION)
    grouped = marks.group_by(*SENTENCE, "text", maintain_order=True).agg("start", "end")
    sentences = [
        Sentence(text, list(map(Span, starts, ends)))
        for text, starts, ends in grouped["text", "start", "end"].iter_rows()
    ]
    tags = [tag for own in SenseTagger().tag(sentences) for tag in own]
    chances = pl.DataFrame([tag.probabilities for tag in tags])
    rare = [bool(tag.dot_type and tag.dot_type.kind == "metonymy") for tag in tags]
    doubt = 1 - chances.max_horizontal() + chances["metonymic"] * np.array(rare) / 2
    marks = marks.with_columns(doubt=doubt, likely=chances["other"] < 0.9)
    hardest = marks.group_by(SENTENCE).agg(pl.col("doubt").max()).top_k(3200, by="doubt")
    write_sheets(
        "active", marks.join(hardest, on=SENTENCE, how="semi").filter("likely").drop("text"), 400
    )


def running() -> None:
    """Runs of four sentences with every noun marked."""
    runs = pool().with_columns(run=pl.col("sentence") // 4)
    turns = runs.group_by("source", "run").agg(pl.col("turn").first()).sort("turn").head(1500)
    write_sheets("running", runs.join(turns, on=["source", "run"], how="semi"), 200)


def _best(worth: pl.Expr, among: int, size: int) -> pl.DataFrame:
    """The mentions of those random modern sentences that are worth most for their length."""
    own = _unlabelled().filter(pl.col("source").str.contains(MODERN), pl.col("length") < 31)
    sentences = own.group_by(SENTENCE).agg(
        pl.col("turn", "length").first(), worth=worth.sum().clip(upper_bound=5)
    )
    sentences = sentences.filter(pl.col("worth") > 0).sort("turn").head(among)
    chosen = sentences.top_k(size, by=pl.col("worth") / (pl.col("length") + 8))
    return own.join(chosen, on=SENTENCE, how="semi")


def _write_readings(kind: str, marks: pl.DataFrame) -> None:
    typed = {noun for name in built_in_names() for noun in load_dot_type(name).members}
    write_sheets(kind, marks.filter(pl.col("name") | pl.col("lemma").is_in(typed)), 400)


def places() -> None:
    """Place names where they may act, own or be dealt with."""
    names = wordnet.first_senses_under("region%1:15:01::") | set(load_dot_type("locorg").members)
    place = pl.col("name") & pl.col("lemma").is_in(names)
    acts = pl.col("deprel").is_in(["nsubj", "nsubjpass", "dobj", "poss", "dative"])
    dealt_with = (pl.col("deprel") == "pobj") & ~pl.col("before").is_in(_SETTINGS)
    contested = place & (acts | dealt_with)
    # Two at most count, or lists of places would win.
    _write_readings("places", _best(contested & (contested.cum_sum() < 3), 24_000, 8000))


def _ambiguity() -> pl.Expr:
    """Highest for nouns of several supersenses that are not among the very commonest."""
    kinds = {
        lemma: len({wordnet.synsets()[name].supersense for name in own}) - 1 + (len(own) > 1)
        for lemma, own in wordnet.senses().items()
    }
    counts = pool()["lemma"].value_counts()
    worths = {n: min(kinds.get(n, 0), 3) / 2 * min(1, (4000 / k) ** 0.5) for n, k in counts.rows()}
    return pl.col("lemma").replace_strict(worths, return_dtype=pl.Float64) * ~pl.col("name")


def dense() -> None:
    _write_readings("dense", _best(_ambiguity(), 45_000, 8000))


def _write_senses(kind: str, sentences: pl.DataFrame) -> None:
    own = _ambiguous().join(sentences, on=SENTENCE, how="semi")
    own = own.with_columns(rank=pl.len().over("lemma").rank("dense", descending=True))
    write_sense_sheets(kind, own.filter(pl.col("turn").rank().over("lemma") <= _LINES_A_LEMMA))


def synsets() -> None:
    """The ambiguous nouns of sentences that have readings, so that one pass teaches both."""
    _write_senses("synsets", _drawn("places", "dense", "running"))


def denser() -> None:
    """Sentences with many ambiguous nouns, for their senses alone."""
    _write_senses("denser", _best(_ambiguity(), 70_000, 8000))


def treebanks() -> None:
    """Modern German and Spanish: the treebanks' short sentences that may be trained on."""
    for language, source in public.TREEBANKS.items():
        rows = [
            (source, number, start, end, role == NAME)
            for number, example in enumerate(public.treebank(language))
            if number % passes.TESTED_ONE_IN and len(example.text) < 190
            for start, end, role in example.nouns or ()
        ]
        write_sheets(source, pl.DataFrame(rows, [*POSITION, "name"], orient="row"), 250)


def articles() -> None:
    """The test of unmarked text: passages of journalism and travel writing, whole."""
    parts = []
    for source in ("oanc_slate", "oanc_travel"):
        tokens = corpus.tokens(source)
        runs = tokens.filter(pl.col("upos") != "PUNCT").group_by(run=pl.col("sentence") // 12).len()
        runs = runs.sort("run").sample(fraction=1, shuffle=True, seed=0)
        kept = runs.filter(pl.col("len").cum_sum().shift(fill_value=0) < WORD_BUDGET // 2)["run"]
        own = tokens.filter((pl.col("sentence") // 12).is_in(kept.implode()))
        parts.append(corpus.mentions(own).with_columns(source=pl.lit(source)))
    write_sheets("articles", pl.concat(parts), 200)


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


def _ambiguous() -> pl.DataFrame:
    lemmas = [lemma for lemma, own in wordnet.senses().items() if len(own) > 1]
    return pool().filter(~pl.col("name"), pl.col("lemma").is_in(lemmas))


def senses() -> None:
    """Lines of the commonest nouns that have several synsets, more of them for the commoner."""
    own = _ambiguous()
    ranks = own.group_by("lemma").agg(pl.col("weight").sum())
    ranks = ranks.sort("weight", "lemma", descending=True).with_row_index("rank").head(3600)
    lines = pl.when(pl.col("rank") < 600).then(20).when(pl.col("rank") < 1800).then(12).otherwise(6)
    own = own.join(ranks.drop("weight"), on="lemma")
    write_sense_sheets("senses", own.filter(pl.col("turn").rank().over("lemma") <= lines))


def rare() -> None:
    """The senses of common nouns that have one example at most, for a phrase to be written."""
    seen = Counter(
        (target.lemma, synset)
        for name in ("semcor", "senses", "synsets", "examples", "rare")
        for example in passes.source(name)
        for target in example.targets
        for synset in target.synsets
    )
    ranked = pool().filter(~pl.col("name")).group_by("lemma").agg(pl.col("weight").sum())
    items = []
    for lemma in ranked.sort("weight", "lemma", descending=True)["lemma"][:12_000]:
        names = wordnet.senses().get(lemma, [])
        wanted = [
            seen[lemma, name] < 2 and lemma in wordnet.synsets()[name].lemmas for name in names
        ]
        if len(names) > 1 and len(lemma) > 2 and any(wanted):
            lines = compress(glosses(lemma), wanted)
            items.append(("\n".join([lemma, *lines]), []))
    for number, first in enumerate(range(0, len(items), 200)):
        write_items(f"rare-{number:02}", items[first : first + 200])


if __name__ == "__main__":
    draws = (strata, rarer, active, running, places, dense, articles)
    draws += (novels, treebanks, senses, synsets, denser, rare)
    for kind in sys.argv[1:]:
        {draw.__name__: draw for draw in draws}[kind]()

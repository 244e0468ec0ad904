"""Which sentences are labelled: `python -m training.labelling.draw KIND` writes their sheets."""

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

from polyseme.lexicon.dot_types import load_dot_type
from training import corpus, passes, wordnet
from training.labelling.sheets import (
    POSITION,
    glosses,
    write_items,
    write_sense_sheets,
    write_sheets,
)
from training.paths import WORK

# Wikipedia is most of the corpus, and would otherwise be most of every sheet.
WEIGHTS = {"news": 8.0, "recipes": 4.0, "speech": 2.0, "fiction": 1.5, "openstax": 1.5}
WORD_BUDGET = 10_000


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


def strata() -> None:
    """Sentences of each stratum, in which every noun of any dot type's lists is marked."""
    listed = tomllib.loads((Path(__file__).parent / "strata.toml").read_text())["strata"]
    drawn, known = [], set()
    for stratum in listed:
        nouns = _nouns(stratum)
        known |= set() if "under" in stratum else nouns
        cues = [key for key in ("deprel", "before", "governor", "xpos") if key in stratum]
        own = pool().filter(
            pl.col("lemma").is_in(nouns), *(pl.col(cue).is_in(stratum[cue].split()) for cue in cues)
        )
        # By the root of its frequency, so that rare nouns are seen too.
        turn = pl.col("turn") * pl.len().over("lemma").sqrt()
        drawn.append(own.sort(turn).head(stratum["size"]))
    chosen = pl.concat(drawn)
    beside = pool().join(chosen, on=["source", "sentence"], how="semi")
    marked = pl.concat([chosen, beside.filter(pl.col("lemma").is_in(known))])
    write_sheets("strata", marked.unique(POSITION), 400)


def running() -> None:
    """Runs of four sentences with every noun marked."""
    runs = pool().with_columns(run=pl.col("sentence") // 4)
    turns = runs.group_by("source", "run").agg(pl.col("turn").first()).sort("turn").head(1500)
    write_sheets("running", runs.join(turns, on=["source", "run"], how="semi"), 200)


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


def senses() -> None:
    """Lines of the commonest nouns that have several synsets, more of them for the commoner."""
    ambiguous = [lemma for lemma, own in wordnet.senses().items() if len(own) > 1]
    own = pool().filter(~pl.col("name"), pl.col("lemma").is_in(ambiguous))
    ranks = own.group_by("lemma").agg(pl.col("weight").sum())
    ranks = ranks.sort("weight", "lemma", descending=True).with_row_index("rank").head(3600)
    lines = pl.when(pl.col("rank") < 600).then(20).when(pl.col("rank") < 1800).then(12).otherwise(6)
    own = own.join(ranks.drop("weight"), on="lemma")
    write_sense_sheets(own.filter(pl.col("turn").rank().over("lemma") <= lines).sort("rank"))


def rare() -> None:
    """The senses of common nouns that nothing illustrates yet, for a phrase to be written."""
    seen = Counter(
        (target.lemma, synset)
        for name in ("semcor", "senses", "examples")
        for example in passes.source(name)
        for target in example.targets
        for synset in target.synsets
    )
    ranked = pool().filter(~pl.col("name")).group_by("lemma").agg(pl.col("weight").sum())
    items = []
    for lemma in ranked.sort("weight", "lemma", descending=True)["lemma"][:8000]:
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
    for kind in sys.argv[1:]:
        {f.__name__: f for f in (strata, running, articles, novels, senses, rare)}[kind]()

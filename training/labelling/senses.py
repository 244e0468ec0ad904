"""Which mentions have their synsets labelled, and which senses get a written sentence."""

from collections import Counter
from itertools import compress

import polars as pl

from training import sources, wordnet
from training.labelling.doubt import most_doubted, screened
from training.labelling.pool import SENTENCE, ambiguity, best, drawn, pool
from training.labelling.sheets import POSITION, glosses, stored, write_items, write_sense_sheets

_LINES_A_LEMMA = 40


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


def _write_senses(kind: str, sentences: pl.DataFrame) -> None:
    own = _ambiguous().join(sentences, on=SENTENCE, how="semi")
    own = own.with_columns(rank=pl.len().over("lemma").rank("dense", descending=True))
    write_sense_sheets(kind, own.filter(pl.col("turn").rank().over("lemma") <= _LINES_A_LEMMA))


def synsets() -> None:
    """The ambiguous nouns of sentences that have readings, so that one pass teaches both."""
    _write_senses("synsets", drawn("places", "dense", "running"))


def denser() -> None:
    """Sentences with many ambiguous nouns, for their senses alone."""
    _write_senses("denser", best(ambiguity(), 70_000, 8000))


def unsure() -> None:
    """The senses that the bundled encoder doubts, and a few of each name that has several."""
    lemma, doubt = pl.col("lemma"), pl.col("sense_doubt")
    lemmas = [noun for noun, own in wordnet.senses().items() if len(own) > 1]
    own = screened().with_columns(lemma.str.to_lowercase())
    own = own.filter(lemma.is_in(lemmas), pl.col("name") | (doubt > 0.15))
    # The commonest nouns have many labels already.
    own = own.with_columns(doubt * (100 / pl.len().over(lemma)).clip(upper_bound=1).sqrt())
    chosen = most_doubted(own, doubt, 66_000)[SENTENCE]
    own = own.join(pl.concat([chosen, drawn("contested")]), on=SENTENCE, how="semi")
    most = pl.when("name").then(5).otherwise(120)
    own = own.filter(pl.col("turn").rank().over(lemma, "name") <= most)
    for file in stored("unsure"):
        own = own.join(pl.read_csv(file, separator="\t", columns=POSITION), on=POSITION, how="anti")
    write_sense_sheets(
        "unsure", own.with_columns(rank=pl.len().over(lemma).rank("dense", descending=True))
    )


def rare() -> None:
    """The senses of common nouns that have one example at most, for a phrase to be written."""
    seen = Counter(
        (target.lemma, synset)
        for name in ("semcor", "senses", "synsets", "examples", "rare")
        for example in sources.source(name)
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

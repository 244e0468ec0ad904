"""Modern German, Spanish and French that nothing is trained on.

`python -m training.modern` writes the sheet whose labels are in `labels/modern`.
"""

import gzip
import random
from collections.abc import Iterator
from functools import cache

import conllu
import polars as pl

from polyseme.encoders.words import NAME
from training import public, sources
from training.examples import Target
from training.labelling.sheets import POSITION, write_sheets
from training.paths import LABELS, SHARED

SOURCES = {**public.TREEBANKS, "fr": "frsemcor"}
_MENTIONS = 520  # a language; a few turn out to be no nouns
_UPOS = {"NC": "NOUN", "NPP": "PROPN", "PONCT": "PUNCT"}


@cache
def frsemcor() -> tuple[conllu.SentenceList, conllu.SentenceList]:
    """The half that may be tuned to, and the test, tagged as Universal Dependencies would.

    Years are no nouns, and a run of proper nouns is one name. There is no parse, so every word
    but a noun hangs on the one before it.
    """
    text = gzip.decompress((SHARED / "gold/frsemcor/even_sentences.tsv.gz").read_bytes()).decode()
    sentences = conllu.parse(text, ("id", "form", "lemma", "xpos", "features", "label"))
    for sentence in sentences:
        before = None
        for token in sentence:
            upos = "NUM" if "s=card" in token["features"] else _UPOS.get(token["xpos"], "X")
            flat = upos == before == "PROPN"
            free = upos in ("NOUN", "PROPN") and not flat
            token.update(upos=upos, head=0 if free else token["id"] - 1)
            token["deprel"], before = "flat" if flat else "dep", upos
    return sentences[: len(sentences) // 2], sentences[len(sentences) // 2 :]


@cache
def sentences(language: str) -> conllu.SentenceList:
    """Those that labels point into. FrSemCor's test is left to its own labels."""
    if language == "fr":
        return frsemcor()[0]
    return public.treebank_sentences(SOURCES[language])[:: sources.TESTED_ONE_IN]


def labelled(language: str) -> Iterator[tuple[str, Target]]:
    """Each model-labelled mention, after its sentence."""
    labels = pl.read_csv(LABELS / "modern" / "modern-00.tsv", separator="\t")
    own = labels.filter(pl.col("label") != "x", source=SOURCES[language]).sort(POSITION)
    for number, start, end, label in own["sentence", "start", "end", "label"].iter_rows():
        supersense, _, reading = label.partition("/")
        target = Target(start, end, supersenses=(supersense,), reading=reading or "-")
        yield sentences(language)[number].metadata["text"], target


def _drawn(language: str) -> list[tuple]:
    numbered, marks = list(enumerate(sentences(language))), []
    random.Random(0).shuffle(numbered)
    while len(marks) < _MENTIONS:
        number, sentence = numbered.pop()
        marks += [
            (SOURCES[language], number, start, end, role == NAME, sentence.metadata["text"])
            for start, end, role in public.placed_nouns(sentence)
        ]
    return marks


if __name__ == "__main__":
    drawn = [mark for language in SOURCES for mark in _drawn(language)]
    write_sheets("modern", pl.DataFrame(drawn, [*POSITION, "name", "text"], orient="row"), 1000)

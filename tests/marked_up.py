"""The planted language with markup in its words, senses and file names."""

import planted

from polyseme import build_index, build_model
from polyseme.readings.induction.induce import induce

MARKUP = "</script><img src=x onerror=document.title='run'>"
SENSE = "<b>food&drink"
NOUN = planted.HALF_LISTED


def build(folder):
    """Fill the folder with an `index`, a `model` and an induced tagger, `induced`."""
    corpus = folder / "corpus"
    corpus.mkdir()
    text = planted.corpus().replace("\ttasty", f"\t{MARKUP}").replace("\tWe\t", "\t=We\t")
    (corpus / "<i>source.conllu").write_text(text)
    senses = planted.inventory_table().replace(",food", f",{SENSE}")
    (folder / "senses.csv").write_text(senses)
    index = build_index(corpus, folder / "index")
    build_model(index, folder / "model", inventory=folder / "senses.csv")
    tagger = induce([NOUN, planted.UNLISTED], index, 2, contexts="window")
    tagger.rename({tagger.readings[0]: MARKUP}).save(folder / "induced")
    return folder

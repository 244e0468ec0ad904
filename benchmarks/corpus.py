"""Indexing: CoNLL-U beside two other readers, and raw text beside stock spaCy."""

from itertools import islice

import numpy as np
from harness import Case, peer, polyseme, python

from polyseme.corpus.index import Index

TEXT_TOKENS = {"small": 20_000, "large": 1_000_000}
SENTENCES_A_PARAGRAPH = 5
BUILD = "import sys; from polyseme.corpus.indexing import build_index; build_index(*sys.argv[1:])"


def cases(inputs):
    folder, text, out = inputs.corpus, sample_text(inputs), inputs.out
    jobs = [
        ("CoNLL-U", folder, peer("conllu_pass.py", folder), "conllu.parse_incr", 15),
        ("CoNLL-U", folder, peer("polars_columns.py", folder, out), "Polars", None),
        ("raw text", text, peer("spacy_pipe.py", text), "spaCy nlp.pipe", 1.8),
    ]
    for name, corpus, other, other_name, target in jobs:
        yield Case(
            f"index: {name}", polyseme("index", corpus, "-o", out), other, other_name, target
        )
    yield Case("build_index: CoNLL-U", python(BUILD, folder, out))


def sample_text(inputs):
    """The same share of every shard's sentences, written out as paragraphs."""
    index, path = Index.open(inputs.index), inputs.work / "sample.txt"
    share = min(1, TEXT_TOKENS[inputs.size] / index.tokens)
    with path.open("w", encoding="utf-8") as file:
        for shard in index.shards:
            starts = shard.sentence_starts[:-1]
            starts = starts[: np.searchsorted(starts, share * shard.tokens)]
            texts = (passage.text for passage in shard.passages(starts, starts))
            while paragraph := " ".join(islice(texts, SENTENCES_A_PARAGRAPH)):
                file.write(paragraph + "\n\n")
    return path

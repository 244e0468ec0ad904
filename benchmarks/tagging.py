"""Tagging, training, shares and the spaCy component."""

import json
from collections.abc import Iterator
from pathlib import Path

from harness import Case, Inputs, peer, polyseme, python

from polyseme.corpus.index import Index
from polyseme.readings.mentions.spelling import MentionFinder
from polyseme.readings.taggers.distilling import sample_by_spelling
from polyseme.readings.taggers.loading import bundled_tagger

# The plain loop is slow, so it gets few mentions; the fast tagger's start-up needs many to hide it.
FEW = {"small": 100, "large": 800}
MANY = {"small": 1000, "large": 12_000}

TAG = """
import json, sys
from polyseme.readings.tagging import tag
tag([json.loads(line) for line in open(sys.argv[1])], fast=sys.argv[2] == "fast")
"""
SHARES = """
import sys
from polyseme.readings.usage.shares import shares
shares(["school", "church", "bank"], sys.argv[1], fast=True)
"""
TRAIN = "from polyseme.readings.taggers.training import train; train('buildinst')"
SPACY = """
import spacy, sys
nlp = spacy.load("en_core_web_sm")
if sys.argv[2:]:
    nlp.add_pipe("polyseme", config={"fast": True})
for doc in nlp.pipe(open(sys.argv[1]).read().splitlines()[:1000]):
    pass
"""
FLOAT32 = """
import functools, sys
from polyseme import cli
from polyseme.encoders import huggingface as encoder
encoder.Encoder = functools.partial(encoder.Encoder, bfloat16=False)
cli.main()
"""


def prepare(inputs: Inputs) -> tuple[Path, Path, Path]:
    """A few marked mentions, many of them, and their sentences as running text."""
    few, many, text = (inputs.work / name for name in ("few.jsonl", "many.jsonl", "running.txt"))
    if not text.exists():
        finder = MentionFinder(
            m for own in bundled_tagger(fast=True).dot_types for m in own.members
        )
        mentions = sample_by_spelling(Index.open(inputs.index), finder, MANY[inputs.size], seed=1)
        lines = [json.dumps(mention._asdict()) + "\n" for mention in mentions]
        few.write_text("".join(lines[: FEW[inputs.size]]))
        many.write_text("".join(lines))
        text.write_text("".join(mention.text + "\n" for mention in mentions), "utf-8")
    return few, many, text


def cases(inputs: Inputs) -> Iterator[Case]:
    few, many, text = prepare(inputs)
    rows = ("--format", "jsonl")
    loop = {"peer": peer("plain_transformers.py", few), "peer_name": "float32 transformers loop"}
    default = {"peer": polyseme("tag", many, *rows), "peer_name": "tag"}
    yield Case("tag", polyseme("tag", few, *rows), **loop, target=3)
    yield Case("tag without bfloat16", python(FLOAT32, "tag", few, *rows), **loop, target=1)
    yield Case("tag (Python)", python(TAG, few, "default"), **loop)
    yield Case("tag --fast", polyseme("tag", "--fast", many, *rows), **default, target=50)
    yield Case("tag --fast (Python)", python(TAG, many, "fast"), **default)
    yield Case("tag --fast, running text", polyseme("tag", "--fast", text, *rows))
    yield Case(
        "spaCy with the fast tagger", python(SPACY, text, "tag"), python(SPACY, text), "spaCy alone"
    )
    nouns = ("school", "church", "bank")
    yield Case("shares --fast", polyseme("shares", *nouns, "--index", inputs.index, "--fast"))
    yield Case("shares (Python)", python(SHARES, inputs.index))
    yield Case("train", polyseme("train", "buildinst", "-o", inputs.out))
    yield Case("train (Python)", python(TRAIN))

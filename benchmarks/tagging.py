"""Tagging, training, shares and the spaCy component."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import Case, Inputs, polyseme, python

from polyseme.corpus.index import Index
from polyseme.readings.mentions.spelling import MentionFinder
from polyseme.readings.taggers.distilling import sample_by_spelling
from polyseme.readings.taggers.loading import bundled_tagger

RELEASE = "efc426a"  # 0.1.0, whose default tagger ran roberta-base
SENTENCES = {"small": 150, "large": 2000}
# The fast tagger's start-up needs many mentions to hide it.
MARKED = {"small": 1000, "large": 12_000}

TAG = """
import pathlib, polyseme, sys
polyseme.tag(pathlib.Path(sys.argv[1]), all=sys.argv[2] == "all", fast=sys.argv[2] == "fast")
"""
FRAME = """
import pandas, polyseme, sys
polyseme.tag(pandas.read_json(sys.argv[1], lines=True), documents=True, all=True).to_pandas()
"""
GERMAN = "Berlin hat gestern {} Schulen und Kirchen neue Bücher für den Unterricht versprochen."
RELEASED = "import sys; sys.path.insert(0, sys.argv.pop(1)); from polyseme.cli import main; main()"
SHARES = """
import sys
from polyseme.readings.usage.shares import shares
shares(["school", "church", "bank"], sys.argv[1], fast=True)
"""
TRAIN = "import polyseme; polyseme.train('buildinst', encoder='bundled')"
SPACY = """
import spacy, sys
nlp = spacy.load("en_core_web_sm")
if sys.argv[3:]:
    nlp.add_pipe("polyseme", config={"fast": sys.argv[3] == "fast"})
lines = filter(str.strip, open(sys.argv[1], encoding="utf-8"))
for doc in nlp.pipe(lines, n_process=int(sys.argv[2]), batch_size=128):
    pass
"""


def marked(inputs: Inputs) -> Path:
    file = inputs.work / "marked.jsonl"
    if not file.exists():
        members = (member for own in bundled_tagger().dot_types for member in own.members)
        index, size = Index.open(inputs.index), MARKED[inputs.size]
        mentions = sample_by_spelling(index, MentionFinder(members), size, seed=1)
        file.write_text("".join(json.dumps(mention._asdict()) + "\n" for mention in mentions))
    return file


def running_text(inputs: Inputs, sentences: int) -> Path:
    """Sentences from all over the corpus, each as a paragraph."""
    file = inputs.work / f"running-{sentences}.txt"
    if not file.exists():
        shards, texts = Index.open(inputs.index).shards, []
        step = max(1, sum(len(shard.sentence_starts) for shard in shards) // sentences)
        for shard in shards:
            starts = shard.sentence_starts[:-1:step]
            texts += [passage.text for passage in shard.passages(starts, starts)]
        file.write_text("\n\n".join(texts[:sentences]), "utf-8")
    return file


def as_rows(text: Path) -> Path:
    rows = ({"text": paragraph} for paragraph in text.read_text("utf-8").split("\n\n"))
    text.with_suffix(".jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return text.with_suffix(".jsonl")


def released(inputs: Inputs) -> Path:
    """The source of the last release, from this repository's history."""
    archive = inputs.work / "released.zip"
    command = ["git", "archive", "-o", archive, RELEASE, "src"]
    subprocess.run(command, cwd=Path(__file__).parent.parent, check=True)
    shutil.unpack_archive(archive, inputs.work / "released")
    return inputs.work / "released" / "src"


def cases(inputs: Inputs) -> Iterator[Case]:
    one, many, rows = inputs.work / "one.txt", marked(inputs), ("--format", "jsonl")
    one.write_text("England agreed to the plan, and we ate roast lamb.\n")
    text, tenfold = (running_text(inputs, n * SENTENCES[inputs.size]) for n in (1, 10))
    every, numpy = polyseme("tag", "--all", text, *rows), python("import numpy")
    stock, old = python(SPACY, text, "1"), python(RELEASED, released(inputs), "tag", text, *rows)
    yield Case("tag --all", every, python(SPACY, text, "2"), "spaCy, 2 processes", target=1)
    yield Case("tag --all, one core", [*every, "--jobs", "1"], stock, "spaCy", target=1)
    yield Case("tag --all, beside 0.1.0", every, old, "tag in 0.1.0", target=2)
    yield Case("tag --all, ten times the text", polyseme("tag", "--all", tenfold, *rows))
    yield Case("tag --all (Python)", python(TAG, text, "all"), stock, "spaCy")
    documents = ("tag", "--all", "--documents", as_rows(text), *rows)
    yield Case("tag --documents", polyseme(*documents), every, "the same as running text")
    frame = python(FRAME, as_rows(text))
    yield Case("tag a data frame (Python)", frame, every, "the same as running text")
    german = inputs.work / "german.txt"
    german.write_text("\n\n".join(GERMAN.format(n) for n in range(SENTENCES[inputs.size])), "utf-8")
    yield Case("tag --all, German", polyseme("tag", "--all", german, *rows))
    yield Case("tag --all, German (Python)", python(TAG, german, "all"))
    yield Case("tag, one sentence", polyseme("tag", one), numpy, "import numpy", target=1 / 12)
    yield Case("tag --fast, one sentence", polyseme("tag", "--fast", one), numpy, "import numpy")
    default = {"peer": polyseme("tag", many, *rows), "peer_name": "tag"}
    yield Case("tag --fast", polyseme("tag", "--fast", many, *rows), **default, target=50)
    yield Case("tag --fast (Python)", python(TAG, many, "fast"), **default)
    yield Case("tag --fast, running text", polyseme("tag", "--fast", tenfold, *rows))
    for tagger in ("default", "fast"):
        yield Case(f"spaCy with the {tagger} tagger", [*stock, tagger], stock, "spaCy")
    nouns = ("school", "church", "bank")
    yield Case("shares --fast", polyseme("shares", *nouns, "--index", inputs.index, "--fast"))
    yield Case("shares (Python)", python(SHARES, inputs.index))
    yield Case("train", polyseme("train", "buildinst", "--encoder", "bundled", "-o", inputs.out))
    yield Case("train (Python)", python(TRAIN))

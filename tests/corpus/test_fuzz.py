"""Damaged files are refused with a message, or read with every token accounted for."""

import json
import os
import random
import re

import pytest
from corpus.samples import CLEAN, column, index_of, row, sentences
from corpus.test_formats import BNC, VERTICAL

from polyseme.errors import PolysemeError

ROUNDS = int(os.environ.get("POLYSEME_FUZZ_ROUNDS", "120"))
INSERTS = [
    *(bytes([byte]) for byte in b'\t\t\n\n\r \0\xff#<>/-._019"&{}'),
    *(b"\n\n", b"\xef\xbb\xbf", b"\xef", b"<!--", b"-->", b"<s>", b"</s>\n", b"9" * 12, b"\\u0000"),
]
CONTRACTED = row("1-2", "del", "_") + row(1, "de", 2) + row(2, "el") + row("2.1", "x", "_")
PARSED = "<s>\nLambs\tlamb\tNNS\t1\t2\tSBJ\ngraze\tgraze\tVVP\t2\t0\tROOT\n</s>\n" * 3


def damaged(text, rng):
    data = bytearray(text.encode())
    for _ in range(rng.choice([1, 1, 2, 5])):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        piece = rng.choice([b"", rng.choice(INSERTS), data[other : other + rng.randrange(60)]])
        data[at : at + rng.choice([0, 0, 1, 1, 3, 40])] = piece
    return bytes(data)


def lines_of(data):
    return [line.lstrip("\ufeff").rstrip("\r ") for line in data.decode().split("\n")]


def conll_forms(data):
    return [line.split("\t")[1] for line in lines_of(data) if re.match(r"\d+\t", line)]


def vertical_forms(data):
    lines = lines_of(re.sub(rb"(?ms)^<!--(?!\t).*?-->", b"", data))
    rows = (line for line in lines if not re.fullmatch(r"[ \t\r]*(<[^\t]*>)?", line))
    return [line.split("\t")[0] for line in rows]


def bnc_forms(data):
    from xml.etree import ElementTree

    tokens = (e for e in ElementTree.fromstring(data).iter() if e.tag in ("w", "c"))
    return list(filter(None, (" ".join("".join(token.itertext()).split()) for token in tokens)))


def check_structure(index):
    found = sentences(index)
    assert sum(len(sentence["tokens"]) for sentence in found) == index.lemmas["count"].sum()
    for sentence in found:
        heads = [0, *(token["head"] for token in sentence["tokens"])]
        for _ in range(len(heads)):
            heads = [heads[head] for head in heads]
        assert not any(heads)


@pytest.mark.parametrize(
    ("name", "text", "forms"),
    [
        ("a.conllu", CLEAN + CONTRACTED, conll_forms),
        ("a.vrt", VERTICAL, vertical_forms),
        ("a.vrt", re.sub("</?s.*>\n", "", VERTICAL), vertical_forms),
        ("a.vrt", PARSED, vertical_forms),
        ("a.xml", BNC, bnc_forms),
    ],
    ids=["conllu", "vertical", "unmarked", "parsed", "bnc"],
)
def test_annotated_files(tmp_path, name, text, forms):
    rng, read = random.Random(name), 0
    for _ in range(ROUNDS):
        data, skip_bad = damaged(text, rng), rng.random() < 0.5
        size = rng.choice([3, 1000, 1000])
        try:
            index = index_of(tmp_path, data, name, skip_bad=skip_bad, shard_tokens=size)
        except PolysemeError as error:
            assert name in str(error)
            continue
        check_structure(index)
        if not index.summary()[0]["skipped_sentences"]:
            assert column(index, "form") == forms(data), data
            read += 1
    assert 0 < read < ROUNDS


def test_jsonl_files(tmp_path, english):
    rng, text = random.Random(0), '{"id": 1, "text": "Lambs graze,\\nand \\"ewes\\" do."}\n' * 2
    for _ in range(ROUNDS // 2):
        data = damaged(text, rng)
        try:
            index = index_of(tmp_path, data, "a.jsonl")
        except PolysemeError as error:
            assert "a.jsonl" in str(error)
            continue
        lines = (line.strip(b" \t").removeprefix(b"\xef\xbb\xbf") for line in data.splitlines())
        expected = "".join(json.loads(line)["text"] for line in lines if line)
        assert "".join(column(index, "form")) == re.sub(r"[\s\0\ufeff]", "", expected)

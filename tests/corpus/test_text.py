import gzip
import io
import json
import textwrap
from itertools import accumulate

import numpy as np
import polars as pl
import pytest
import spacy
from corpus.samples import column, index_of, refusal, sentences, texts, write
from hypothesis import given
from hypothesis import strategies as st
from spacy.lookups import Lookups
from spacy.tokens import Doc, DocBin

from polyseme.corpus.indexing import build_index
from polyseme.corpus.limits import MAX_SENTENCE_TOKENS
from polyseme.corpus.paragraphs import paragraphs
from polyseme.corpus.parsing.pipeline import parse_texts, shard_of
from polyseme.corpus.parsing.rules import COMPARED
from polyseme.errors import PolysemeError
from polyseme.executor import Executor

PROSE = (
    "The shepherd, who had never liked Mr. Jones, drove the well-fed lambs down to the river and "
    "waited there until dark. Nobody came. In the morning he sold them all to a butcher from Leeds."
)
ROWS = [{"id": "a", "text": PROSE}, {"id": "b", "text": 'She said, "Eat the lamb."\n\nWe ate.'}]


@pytest.fixture(scope="module")
def nlp(english):
    return spacy.load(english, exclude=["ner"])


def unwrapped(text, **options):
    return [found.unwrapped for found in paragraphs(text.splitlines(keepends=True), **options)]


@pytest.mark.parametrize("width", [21, 40, 72, 100, 150])
def test_wrapped_prose_is_joined(width):
    lines = f"A title\n\n{textwrap.fill(PROSE, width)}\n \n{textwrap.fill(PROSE, width)}"
    assert unwrapped(lines) == ["A title", PROSE, PROSE]


def test_headlines_and_lists_are_not_joined_but_wrapped_names_are():
    headlines = ["Lambs escape from a farm in the west", "Spain bans the sale of wool", "Ewes win"]
    for lines in (headlines, ["- two lambs", "- one ewe"]):
        assert unwrapped("\n".join(lines)) == lines
    assert unwrapped("It was signed by\nSpain and\nPeru.") == ["It was signed by Spain and Peru."]


def test_without_joining_a_line_is_given_before_the_next_is_read():
    lines = iter(["one\n", "two\n"])
    assert (next(paragraphs(lines, join=False)).text, next(lines)) == ("one", "two\n")


def test_lines_that_are_paragraphs_or_sentences_are_not_joined():
    for lines in (
        ["A title", PROSE, "Another", PROSE],
        ["One.", "Two!", "Three", "Four.", "Five."],
    ):
        assert unwrapped("\n".join(lines)) == lines
    assert unwrapped("one\ntwo", join=False) == ["one", "two"]


@given(st.lists(st.tuples(st.text("ab .-\n。", max_size=12), st.sampled_from([1, 30, 3000]))))
def test_paragraphs_are_short_and_lose_no_character(pieces):
    text = "".join(piece * times for piece, times in pieces[:5])
    lines = text.splitlines(keepends=True)
    found, starts = list(paragraphs(lines)), [0, *accumulate(map(len, lines))]
    assert "".join("".join(each.unwrapped for each in found).split()) == "".join(text.split())
    for each in found:
        assert 0 < len(each.text) <= MAX_SENTENCE_TOKENS
        assert text.startswith(each.text, each.start)
        line, place = each.place(len(each.text) - 1)
        assert starts[line - 1] + place == each.start + len(each.text) - 1


def test_the_fast_path_annotates_as_spacy_does(nlp, english):
    assert set(COMPARED) == {english}
    spanning = "Let's go. He's gonna say y'all gotta c'mon, ain't he? There are lambs there. Let"
    cases = [PROSE, spanning, "'s there", "", " Two  spaces\n\nand lines ", *spanning.split()]
    names = ["ORTH", "NORM", "LEMMA", "POS", "TAG", "MORPH", "DEP", "HEAD", "SENT_START"]
    for ours, stock in zip(parse_texts(2 * cases, english), nlp.pipe(2 * cases), strict=True):
        assert np.array_equal(ours.to_array(names), stock.to_array(names)), stock.text


def test_plain_text_is_indexed_as_its_docs_are(tmp_path, nlp):
    content = "\ufeff" + textwrap.fill(PROSE, 40).replace("\n", "\r\n")
    index = build_index(write(tmp_path / "a.txt", content), tmp_path / "a", executor=Executor(2))
    doc = nlp(PROSE)
    assert texts(index) == [sentence.text for sentence in doc.sents]
    assert column(index, "lemma") == [token.lemma_ for token in doc]
    assert column(index, "relation") == [token.dep_ for token in doc]
    heads = [0 if t.head == t else t.head.i - t.sent.start + 1 for t in doc]
    assert column(index, "head") == column(build_index([doc], tmp_path / "b"), "head") == heads


def test_decomposed_accents_are_parsed_as_letters(tmp_path, english):
    assert texts(index_of(tmp_path, "In a cafe\u0301.", "a.txt")) == ["In a café."]


def _parquet(rows):
    pl.DataFrame(rows).write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rows.csv", pl.DataFrame(ROWS).write_csv()),
        ("rows.csv", "\ufeffID; Text \r\n" + pl.DataFrame(ROWS).write_csv(separator=";")[8:] + ";"),
        ("rows.tsv.gz", gzip.compress(pl.DataFrame(ROWS).write_csv(separator="\t").encode())),
        ("rows.parquet", _parquet([*ROWS, {"id": "c", "text": None}])),
        ("rows.parquet.gz", gzip.compress(_parquet(ROWS))),
    ],
    ids=lambda value: value[:15] if value[:4] == "rows" else "",
)
def test_every_kind_of_table_gives_the_same(tmp_path, english, name, content):
    expected = sentences(index_of(tmp_path, "\n\n".join(map(json.dumps, ROWS)), "rows.jsonl"))
    assert [(s["name"], s["text"]) for s in expected[-1:]] == [("b", "We ate.")]
    assert sentences(index_of(tmp_path, content, name)) == expected


@pytest.mark.parametrize("bad", ["{", "[]", '{"text": 3}', '{"body": ""}', r'{"text": "\ud800"}'])
def test_a_bad_row_is_located_or_skipped(tmp_path, english, bad):
    content = '{"text": "Lambs graze."}\n' + bad
    assert "line 2" in refusal(tmp_path, content, "rows.jsonl")
    index = index_of(tmp_path, content, "rows.jsonl", skip_bad=True)
    assert (index.tokens, index.summary()[0]["skipped_sentences"]) == (3, 1)


def test_faults_in_raw_files(tmp_path):
    assert "--encoding" in refusal(tmp_path, "café".encode("latin-1"), "a.txt")
    assert "--encoding" in refusal(tmp_path, "lamb".encode("utf-16-le"), "a.txt")
    assert "no tokens" in refusal(tmp_path, " \n", "a.txt")
    assert "--text-column" in refusal(tmp_path, "body\nLambs", "a.csv")
    assert "--text-column" in refusal(tmp_path, _parquet([{"body": "Lambs"}]), "a.parquet")
    assert "damaged" in refusal(tmp_path, _parquet(ROWS)[:-9], "a.parquet")
    assert "DocBin" in refusal(tmp_path, "Lambs", "a.spacy")
    with pytest.raises(PolysemeError, match="spacy download xx_missing"):
        index_of(tmp_path, "Lambs", "a.txt", pipeline="xx_missing")


def test_any_pipeline_serves_even_without_a_parser(tmp_path):
    nlp = spacy.blank("es")
    nlp.add_pipe("attribute_ruler").add([[{"LOWER": "el"}, {"OP": "?"}]], {"POS": "NOUN"}, -1)
    lookups = Lookups()
    lookups.add_table("lemma_lookup", {"come": "comer"})
    nlp.add_pipe("lemmatizer", config={"mode": "lookup"}).initialize(lookups=lookups)
    nlp.to_disk(tmp_path / "pipeline")
    index = index_of(tmp_path, "El cordero come. Bien.", "a.txt", pipeline=tmp_path / "pipeline")
    assert texts(index) == ["El cordero come.", "Bien."]
    assert (column(index, "pos")[1], index.parsed) == ("NOUN", False)
    assert column(index, "key")[2] == "comer"


def test_docs_and_docbins_lose_their_white_space_but_no_head(tmp_path):
    doc = Doc(
        spacy.blank("en").vocab,
        words=["Lambs", "\n", "graze", "a\tb", "\n\n"],
        spaces=[False, False, True, False, False],
        pos=["NOUN", "SPACE", "VERB", "X", "SPACE"],
        heads=[1, 2, 2, 2, 4],
        deps=["nsubj", "dep", "ROOT", "obj", "ROOT"],
        user_data={"id": "field"},
    )
    packed = DocBin(docs=[doc], store_user_data=True).to_bytes()
    for index in (build_index(iter([doc]), tmp_path / "a"), index_of(tmp_path, packed, "a.spacy")):
        assert [(s["name"], s["text"]) for s in sentences(index)] == [("field", "Lambs graze a b")]
        assert column(index, "head") == [2, 0, 2]
    with pytest.raises(PolysemeError, match="item 2 is a str"):
        build_index([doc, "text"], tmp_path / "b")


def test_texts_make_a_shard_in_memory(english):
    shard = shard_of(["The  lamb ate.", "", "I ate lamb chops"], english)
    first, last = shard.token_at([0, 2, 1, 0], [5, 6, 0, 3], [9, 16, 1, 5])
    assert (first.tolist(), last.tolist()) == ([1, 6, -1, -1], [1, 7, -1, -1])
    assert shard.positions([shard.lemmas["lemma"].index_of("lamb")]).tolist() == [1, 6]

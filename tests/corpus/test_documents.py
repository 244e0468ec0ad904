"""The fields of documents, and the language of a corpus."""

import io
import json

import openpyxl
import polars as pl
import pytest
from corpus.samples import column, index_of, row, write

from polyseme import Executor, InputError, PolysemeError, build_index
from polyseme.corpus.groups import documents_with

ROWS = [
    {"id": "a", "text": "Lambs graze.", "genre": "news & views", "year": 1990, "source": "web"},
    {"id": "b", "text": "Ewes sleep.", "genre": "fiction", "year": None, "source": None},
]
EXPECTED = [
    {"name": "a", "genre": "news & views", "year": "1990", "document_source": "web"},
    {"name": "b", "genre": "fiction", "year": None, "document_source": None},
]
GERMAN = "Der Bauer treibt seine Schafe auf die Weide, weil das Gras dort besser ist. " * 3
ENGLISH = "The farmer drives his sheep to the meadow, because the grass is better there. " * 9


def fields(index):
    return index.document_table.drop("id", "source", "tokens").to_dicts()


def saved(write_to):
    write_to(buffer := io.BytesIO())
    return buffer.getvalue()


def workbook():
    book = openpyxl.Workbook()
    for cells in (ROWS[0], *(own.values() for own in ROWS)):
        book.active.append(list(cells))
    return book


def test_a_field_is_found_as_its_file_spells_it(tmp_path):
    index = index_of(tmp_path, "# newdoc id = a\n# Genre = News\n" + row(1, "Lambs"))
    assert documents_with(index, {"Genre": "News"}).tolist() == [True]


def test_values_that_look_the_same_are_one_group(tmp_path):
    genres = ["récit court", "re\u0301cit court", "récit\xa0court", "roman"]
    content = "\n".join(f"# newdoc\n# genre = {genre}\n{row(1, 'Lambs')}" for genre in genres)
    found = documents_with(index_of(tmp_path, content), {"genre": genres[1]})
    assert found.tolist() == [True, True, True, False]


@pytest.mark.parametrize("kind", ["jsonl", "csv", "parquet", "xlsx"])
def test_a_tables_other_columns_are_fields(tmp_path, english, kind):
    frame = pl.DataFrame(ROWS)
    writers = {"jsonl": frame.write_ndjson, "csv": frame.write_csv, "parquet": frame.write_parquet}
    content = saved(writers.get(kind) or workbook().save)
    assert fields(index_of(tmp_path, content, f"rows.{kind}")) == EXPECTED


def test_nested_listed_and_long_values(tmp_path, english):
    cells = {"text": "Lambs.", "meta": {"year": 1}, "Tags": ["a", "b\nc"], "html": "x" * 2000}
    index = index_of(tmp_path, json.dumps(cells), "rows.jsonl")
    assert fields(index) == [{"name": "rows:1", "meta.year": "1", "tags": "a; b c"}]


@pytest.mark.parametrize("shard_tokens", [1, 1000])
def test_comments_and_attributes_are_fields(tmp_path, shard_tokens):
    token = row(1, "lamb") + "\n"
    conllu = (
        "# genre = news & views\n# newdoc id = a\n# meta::year = 1990\n# sent_id = 1\n"
        f"# speaker = A\n# source = web\n{token}# genre = other\n{token}"
        f"# newdoc id = b\n# newdoc genre = fiction\n# text = a = b\n{token}"
    )
    token = "<s>\nlamb\tNN\n</s>\n"
    vertical = (
        f"<doc id='a' genre='news &amp; views' year=1990 source=\"web\">\n{token * 2}</doc>\n"
        f'<doc id="b" genre="fiction">\n<text>\n{token}</text>\n</doc>\n'
    )
    for name, content in (("a.conllu", conllu), ("a.vrt", vertical)):
        index = index_of(tmp_path, content, name, shard_tokens=shard_tokens)
        assert fields(index) == EXPECTED
        assert index.document_table["tokens"].to_list() == [2, 1]


def test_german_text_takes_the_german_pipeline(tmp_path, german):
    index = index_of(tmp_path, GERMAN, "a.txt")
    assert index.language == "de"
    assert dict(zip(column(index, "form"), column(index, "pos"), strict=True))["die"] == "DET"
    assert index_of(tmp_path, "Lamm", "a.txt", language="de").language == "de"


def test_a_language_without_a_pipeline_says_how_to_get_one(tmp_path):
    text = "Paimen vie lampaansa niitylle, koska ruoho on siellä parempaa kuin kotona."
    with pytest.raises(PolysemeError, match="spacy download fi_core_news_sm"):
        index_of(tmp_path, text, "a.txt")


def test_languages_are_mixed_only_when_asked(tmp_path, english, german):
    files = [write(tmp_path / "a.txt", ENGLISH), write(tmp_path / "b.txt", GERMAN)]
    one = {"executor": Executor(1)}
    with pytest.raises(InputError, match=r"b\.txt: .*'de'.*--language en"):
        build_index(files, tmp_path / "index", **one)
    build_index(files[0], tmp_path / "index", **one)
    with pytest.raises(InputError, match=r"b\.txt: .*'de'"):
        build_index(files, tmp_path / "index", append=True, **one)
    assert build_index(files, tmp_path / "index", append=True, language="en", **one).documents == 2


def test_a_treebank_records_its_language(tmp_path):
    content = "".join(row(number, word) for number, word in enumerate(GERMAN.split(), 1))
    assert index_of(tmp_path, content).manifest["language"] == "de"

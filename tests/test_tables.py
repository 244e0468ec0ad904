import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme.errors import InputError
from polyseme.tables import Table, read_table, read_words, write_csv


@pytest.mark.parametrize(
    "saved",
    [
        "lamb\ncafé\nsweet potato\n",
        "\ufeffWord\r\n lamb \r\n\r\ncafe\u0301\r\nsweet\u00a0 potato",
        "My stimuli;;\n;;\nid;Lemma;note\n1;lamb;a, b\n;;\n2;café;\n3;sweet potato;\n",
        'sep=,\n"word","n"\n"lamb",1\n"café",2\n"sweet potato",3\n',
        "```text\nlamb\ncafé\nsweet potato\n```\n",
        "- lamb\n* café\n3. sweet potato\n",
        "'lamb'\n“café”\n \"sweet potato\"\n",
        "My stimuli\nWords\nlamb\ncafé\nsweet potato\n",
        "lamb;\rcafé;\rsweet potato;\rlamb;\r",
    ],
)
def test_a_word_list_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "w.csv").write_bytes(saved.encode())
    assert read_words(tmp_path / "w.csv") == ["lamb", "café", "sweet potato"]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("café\n".encode("cp1252"), "--encoding"),
        ("lamb\n".encode("utf-16"), "--encoding"),
        (b"\n\n", "no words"),
        (b"lamb\ncod,12\n", "line 2: 2 cells"),
        (b'lamb\n"cod\neel\n', "line 2: badly quoted"),
        (b'lamb\n"cod\neel"\n', "line 2: a quote opens"),
        (b"item,n\nlamb,3\n", "header row that names word"),
    ],
)
def test_an_unclear_word_list_names_the_cause(tmp_path, saved, cause):
    (tmp_path / "w.csv").write_bytes(saved)
    with pytest.raises(InputError, match=cause):
        read_words(tmp_path / "w.csv")


def test_a_missing_list_is_named(tmp_path):
    with pytest.raises(InputError, match=r"w\.txt: there is no file"):
        read_words(tmp_path / "w.txt")


def test_a_noun_that_could_be_a_header_costs_no_words(tmp_path):
    (tmp_path / "w.txt").write_text("book\nletter\nword\nnoun\n#\n-\no'clock\n")
    assert read_words(tmp_path / "w.txt") == ["book", "letter", "word", "noun", "#", "-", "o'clock"]


@pytest.mark.parametrize("saved", ["Sense,Type\nfood,mass\n", "Type,Sense\nmass,food\n"])
def test_an_alias_does_not_hide_the_column_itself(saved):
    [(_, row)] = read_table("t", ["sense"], aliases={"type": "sense"}, lines=saved.splitlines())
    assert row == {"sense": "food", "Type": "mass"}


cells = st.text(st.sampled_from('ab é,;\t"\n')).filter(str.strip)


@given(st.lists(st.tuples(cells, cells)), st.sampled_from(",;\t"))
def test_cells_survive_any_delimiter(rows, delimiter):
    file = io.StringIO(newline="")
    csv.writer(file, delimiter=delimiter).writerows([("x", "y"), *rows])
    file.seek(0)
    assert [(row["x"], row["y"]) for _, row in read_table("t", ["x", "y"], lines=file)] == rows


def test_users_text_stays_text():
    table = Table(["word", "n"], [{"word": "=cmd", "n": -1}, {"word": ["<b>", "x"], "n": None}])
    file = io.StringIO()
    write_csv(table, table.columns, file)
    assert file.getvalue().splitlines() == ["word,n", "'=cmd,-1", "<b>; x,"]
    assert "<b>" not in table._repr_html_() and "&lt;b&gt;" in table._repr_html_()


def test_a_table_becomes_a_data_frame():
    table = Table(["a", "b"], [{"a": 1, "b": None}, {"a": 2, "b": "x"}])
    assert table.to_polars().rows() == [(1, None), (2, "x")]
    assert table[1:].to_pandas().to_dict("records") == [{"a": 2, "b": "x"}]

import bz2
import csv
import gzip
import io
import lzma
import zipfile
from datetime import date

import openpyxl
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
        "1.\tlamb\r\n2)\tcafé\r\n•\tsweet potato\r\n",
        "lamb, café, sweet potato\n",
        "lamb, café,\nsweet potato",
        "lamb, café, and sweet potato\n",
        "a) lamb\n(b) café\n3.sweet potato\n",
        '["lamb", "café", "sweet potato"]\n',
        '[\n  "lamb",\n  "café",\n  "sweet potato"\n]\n',
        "| n | Word |\n|--:|---|\n| 1 | lamb |\n|| café |\n| 3 | sweet potato |\n",
        "lamb\u200b\n\u200ecafé\nsweet po\xadtato\n",
        "Stimuli for study 2\n\nword\nlamb\ncafé\nsweet potato\n",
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
        (b"id,word,n\n", "no words"),
        (b"%PDF-1.7", "this is a PDF"),
        (b"lamb,animal\ncod,fish\n", "line 1: 2 cells"),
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


@pytest.mark.parametrize(
    "words", [["film script", "text message", "word", "note"], ["Film script", "Noun", "Note"]]
)
def test_phrases_above_the_noun_word_are_no_title(tmp_path, words):
    (tmp_path / "w.txt").write_text("\n".join(words))
    assert read_words(tmp_path / "w.txt") == words


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_a_compressed_list_is_read_unless_it_is_cut_off(tmp_path, suffix, module):
    path, packed = tmp_path / f"w.txt.{suffix}", module.compress(b"lamb\ncod\n")
    path.write_bytes(packed)
    assert read_words(path) == ["lamb", "cod"]
    path.write_bytes(packed[:-9])
    with pytest.raises(InputError, match="cut off"):
        read_words(path)


def test_a_list_in_another_encoding(cli, tmp_path):
    (tmp_path / "w.txt").write_text("pâté\r\nlamb\r\n", "utf-16")
    rank = ["rank", "anm-fod", "--words", tmp_path / "w.txt"]
    assert "--encoding" in cli(*rank, status=1).stderr
    assert "pâté" in cli(*rank, "--encoding", "utf-16").stdout
    assert "not an encoding" in cli(*rank, "--encoding", "ansi1", status=1).stderr


@pytest.mark.parametrize("format", ["csv", "jsonl", "table"])
def test_a_ranking_is_a_word_list(cli, tmp_path, format):
    (tmp_path / "w.txt").write_text("sweet potato\n=cmd\n")
    done = cli("rank", "fod-plt", "--words", tmp_path / "w.txt", "--format", format)
    (tmp_path / "out.txt").write_text(done.stdout)
    assert read_words(tmp_path / "out.txt") == ["sweet potato", "=cmd"]


def test_a_workbook_reads_as_its_cells_look(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Study"], ["Word", "n", "day"], ["a;\nb", 4, date(2020, 1, 2)], [], ["cod", -0.5]):
        book.active.append(row)
    notes = book.create_sheet("Notes")
    book.save(tmp_path / "w.xlsx")
    assert list(read_table(tmp_path / "w.xlsx", ["word"])) == [
        (3, {"word": "a;\nb", "n": "4", "day": "2020-01-02"}),
        (5, {"word": "cod", "n": "-0.5", "day": ""}),
    ]
    notes.append(["eel"])
    book.save(tmp_path / "w.xlsx")
    with pytest.raises(InputError, match=r"several sheets \(Sheet, Notes\)"):
        read_words(tmp_path / "w.xlsx")


@pytest.mark.parametrize(("name", "cause"), [("w.docx", "Word doc"), ("w.xlsx", "not an Excel")])
def test_another_office_file_is_named(tmp_path, name, cause):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("word/document.xml", "<document/>")
    with pytest.raises(InputError, match=cause):
        read_words(tmp_path / name)


def written(rows, columns):
    file = io.StringIO(newline="")
    write_csv(rows, columns, file)
    return file.getvalue()


def read_back(saved):
    return [row for _, row in read_table("t", ["text"], lines=io.StringIO(saved, newline=""))]


awkward = st.text(st.sampled_from("=+-@'\"1.a ,;\t\r\n"), max_size=5)
headers = st.sampled_from(["", "note", "note", "note_2", "Text", "=n", "a\nb", "column_1", "a, b"])


@given(st.lists(st.lists(awkward, min_size=2, max_size=2), max_size=20))
def test_what_is_written_is_read_back_and_never_runs(values):
    rows = [{"text": f"{text}x", "note": note} for text, note in values]
    saved = written(rows, ["text", "note"])
    assert read_back(saved) == rows
    for cells in csv.reader(io.StringIO(saved, newline="")):
        assert not any(cell.startswith(("=", "@", "\t", "\r", "-a", "+a")) for cell in cells)


@given(st.lists(headers, max_size=5), st.sampled_from(",;\t"), st.data())
def test_a_table_keeps_every_column_under_its_own_header(names, delimiter, data):
    values = st.sampled_from(["", "-0.5", "+1e-3", "-", "007", " a", "'tis", 'a,"b"\n'])
    table = [[*names, "text"], [*(data.draw(values) for _ in names), "lamb"]]
    file = io.StringIO(newline="")
    csv.writer(file, delimiter=delimiter).writerows(table)
    [row] = read_back(file.getvalue())
    again = list(csv.reader(io.StringIO(written([row], row), newline="")))
    assert again == [[name.replace("=", "'=") for name in table[0]], table[1]]
    assert row["text"] == "lamb"

import csv
import gzip
import io
import json
import subprocess
import sys
from contextlib import redirect_stdout

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme.cli import tag as commands
from polyseme.errors import PolysemeError
from polyseme.evaluation.taggers.scoring import evaluate_tagger
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.labelled import read_labelled
from polyseme.readings.tagging import tag
from polyseme.tables import read_table

GERMAN = "Der Bauer hat gestern zwei Lämmer verkauft, weil es auf der Weide zu kalt wurde."
WRONG = "{},text\nanimal,Add the chopped [chicken] to the sauce.\nmeat,The [goats] were grazing.\n"


def printed(path, format="csv", **options):
    with redirect_stdout(io.StringIO()) as output:
        commands.tag([path], fast=True, format=format, **options)
    return output.getvalue()


def saved(folder, name, text):
    (folder / name).write_text(text, "utf-8", newline="")
    return folder / name


def nouns(source, **options):
    return tag(source, fast=True, **options).column("noun")


@pytest.mark.parametrize(
    ("start", "end", "cause"),
    [(8, 11, "count from 1"), (8, 12, "count from 1"), (7, 10, "inclusive"), (9, 12, "bytes")],
)
def test_offsets_that_have_slipped(start, end, cause):
    with pytest.raises(PolysemeError, match=f"cuts through a word.*{cause}"):
        nouns([("I like duck, too.", start, end)])


def test_a_span_may_leave_out_a_plural_ending():
    assert nouns([("Two ducks swam.", 4, 8)]) == ["duck"]


@pytest.mark.parametrize("delimiter", "\t,;")
def test_a_table_is_known_by_its_header_in_a_txt_file(tmp_path, delimiter):
    text = "id|Text\r\n4|The bank sold [duck] from Peru.\r\n".replace("|", delimiter)
    (row,) = tag(saved(tmp_path, "rows.txt", text), fast=True)
    assert (row["id"], row["noun"]) == ("4", "duck")


def test_a_piped_table_is_not_taken_for_running_text(cli):
    done = cli("tag", "--fast", "--format", "jsonl", input="id\ttext\n4\tA [duck] in Peru.\n")
    assert json.loads(done.stdout)["id"] == "4"


def test_prose_that_begins_like_a_header(tmp_path):
    file = saved(tmp_path, "a.txt", "Text, pictures and sound\n\nWe ate duck, and left.\n")
    assert tag(file, fast=True).column("noun") == ["Text", "pictures", "duck"]


CELLS = st.one_of(
    st.sampled_from(["", "-0.5", "=1+1", "'=x", "+44 20", "@you", "- item", "007", "NA", "a\r\nb"]),
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\ufeff'"), max_size=6),
)
NAMES = st.sampled_from(["", "id", "note", "Note", "note ", "=sum", "p_value", "Größe"])


@given(st.lists(st.tuples(NAMES, CELLS, CELLS), max_size=6))
def test_a_table_comes_back_whole_and_is_read_again(tmp_path_factory, columns):
    folder, source = tmp_path_factory.mktemp("table"), io.StringIO()
    table = list(zip(*columns, ("Text", "- Roast the [duck].", "=A [goat] ran."), strict=True))
    csv.writer(source).writerows(table)
    own = saved(folder, "own.csv", source.getvalue())
    output = saved(folder, "tagged.csv", printed(own))
    for before, after in zip(
        table, csv.reader(output.open(newline="", encoding="utf-8")), strict=True
    ):
        # The only change is the apostrophe that keeps a spreadsheet from running a cell.
        assert all(b in (a, f"'{a}") for a, b in zip(before, after, strict=False))
        assert ("-0.5" in before) == ("-0.5" in after)
    first, again = (read_table(path, ["text"]) for path in (own, output))
    for (_, before), (_, after) in zip(first, again, strict=True):
        assert before.items() <= after.items()
    assert nouns(output) == ["duck", "goat"]


def test_own_columns_that_the_result_also_has_are_moved(tmp_path):
    file = saved(tmp_path, "a.csv", "noun,p_other,text\nduck,x,A [duck].\ngoat,y,Two [goats].\n")
    rows = list(csv.DictReader(io.StringIO(printed(file))))
    assert [(r["given_noun"], r["given_p_other"]) for r in rows] == [("duck", "x"), ("goat", "y")]


@pytest.mark.parametrize("format", ["csv", "jsonl"])
@pytest.mark.parametrize("column", ["reading", "Label", "sense"])
def test_a_tagged_gold_file_is_scored_by_its_own_labels(tmp_path, column, format):
    file = saved(tmp_path, "gold.csv", WRONG.format(column))
    for _ in range(2):
        file = saved(tmp_path, f"tagged.{format}", printed(file, format))
        row = evaluate_tagger(file, fast=True)[0]
        assert (row["mentions"], row["accuracy"]) == (2, 0)
        assert row["high"] > 0.6


def test_a_taggers_verdicts_are_no_gold_until_someone_corrects_them(tmp_path):
    rows = printed(saved(tmp_path, "a.txt", "Serve the roast duck. The goats were grazing."))
    with pytest.raises(PolysemeError, match="as a tagger gave it"):
        evaluate_tagger(saved(tmp_path, "a.csv", rows), fast=True)
    corrected = saved(tmp_path, "a.csv", rows.replace(",metonymic,", ",literal,"))
    assert evaluate_tagger(corrected, fast=True)[0]["accuracy"] == 0.5
    again = saved(tmp_path, "b.csv", printed(corrected))
    assert [item.label for item in read_labelled(again).items] == ["literal", "literal"]


def test_a_report_among_the_gold_files_is_not_scored(tmp_path, capsys):
    saved(tmp_path, "gold.csv", WRONG.format("reading"))
    for _ in range(2):
        commands.evaluate_tagger([tmp_path], fast=True, output=tmp_path / "report", overwrite=True)
        assert len(capsys.readouterr().out.splitlines()) == 2


def test_headlines_stay_apart_and_lines_keeps_any_apart(tmp_path):
    lines = [
        "Farmers warn of a hard winter in the northern hills",
        "Peru opens talks with its neighbours on fishing rights",
        "Floods close the main road for a third day running",
        "Church appoints a new organist after a long search",
    ]
    rows = tag("\n".join(lines), fast=True)
    assert rows[0]["sentence"] == lines[1].replace("Peru", "[Peru]")
    wrapped = saved(tmp_path, "a.txt", "we roasted the\nduck slowly\n")
    assert json.loads(printed(wrapped, "jsonl", lines=True))["sentence"] == "[duck] slowly"


def test_the_first_word_of_a_compound_is_no_mention():
    text = "Two School buses, a window seat, a cup of tea and tuna fish in New York City."
    assert nouns(text) == ["buses", "cup", "tea", "tuna", "fish", "New York City"]
    assert nouns(["The [school] bus left."]) == ["school"]


def test_the_command_does_not_read_its_own_output(tmp_path):
    file = saved(tmp_path, "results.txt", "We ate roast duck.\n")
    with file.open("a") as output:
        command = [sys.executable, "-m", "polyseme", "tag", "--fast", file]
        done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, file.read_text()) == (1, "We ate roast duck.\n")
    assert "results.txt: this is also the output" in done.stderr


@pytest.mark.parametrize(
    "header",
    [
        '"query","duck"\n"Ref","Left","Kwic","Right"',
        "File,Left Context,Hit,Right Context",
        "Text,Context before,Query item,Context after",
        "docname,pre,keyword,post",
    ],
)
def test_a_concordancers_lines(tmp_path, header):
    file = saved(tmp_path, "a.csv", f"{header}\nd1,<s> Serve the roast,duck,in Peru . </s>\n")
    (row,) = tag(file, fast=True)
    assert list(row)[1:4] == header.splitlines()[-1].replace('"', "").split(",")[1:]
    (marked,) = tag(["Serve the roast [duck] in Peru ."], fast=True)
    assert row["probabilities"] == marked["probabilities"]


def test_compressed_text_a_workbook_and_another_encoding(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"We ate duck."))
    book = openpyxl.Workbook()
    for row in (["reading", "text", "start", "end"], ["meat", "Roast duck.", 6, 10]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert nouns(tmp_path / "a.txt.gz") == nouns(tmp_path / "a.xlsx") == ["duck"]
    assert read_labelled(tmp_path / "a.xlsx").mentions == [Mention("Roast duck.", 6, 10)]
    (tmp_path / "a.csv").write_bytes("reading,text\nmeat,Sautéed [duck]".encode("cp1252"))
    with pytest.raises(PolysemeError, match="--encoding"):
        read_labelled(tmp_path / "a.csv")
    assert read_labelled(tmp_path / "a.csv", encoding="cp1252").mentions[0].start == 8


def test_another_language_is_refused_unless_the_user_overrules(tmp_path):
    english = "We ate roast duck at the inn and then we went for a long walk. " * 400
    for text in (GERMAN, [f"{GERMAN} [Peru]"], [english, GERMAN * 3]):
        with pytest.raises(PolysemeError, match=r"language 'de'.*--language"):
            nouns(text)
    with pytest.raises(PolysemeError, match="language 'fr'"):
        nouns("duck", language="fr_CA")
    with pytest.raises(PolysemeError, match="language 'de'"):
        evaluate_tagger(saved(tmp_path, "a.csv", f'reading,text\n0,"{GERMAN} [Peru]"'), fast=True)
    assert nouns(f"{GERMAN} Peru", language="en") == ["hat", "Peru"]


def test_a_piped_book_may_open_with_a_foreign_epigraph(cli):
    book = f"{GERMAN}\n\n" + "We ate roast duck and then we went for a long walk.\n\n" * 20
    assert cli("tag", "--fast", input=book).stdout.count("[duck]") == 20


TEXTS = ["He wrote [sic] that Peru signed. We ate duck.", None, "Nothing [1] here.", "A goat."]


@pytest.mark.parametrize("kind", [list, pd.Series, pl.Series, iter])
def test_texts_without_marks_are_documents(kind):
    rows = tag(kind(TEXTS), fast=True)
    found = [(row["document"], row["text"][row["start"] : row["end"]]) for row in rows]
    assert found == [(0, "Peru"), (0, "duck"), (3, "goat")]


def test_frames_and_files_of_documents_keep_their_keys(tmp_path):
    columns = {"id": list("abcd"), "text": TEXTS}
    frame = pl.DataFrame(columns)
    frame.write_csv(tmp_path / "a.csv")
    frame.write_ndjson(tmp_path / "a.jsonl")
    frame.write_parquet(tmp_path / "a.parquet")
    for source in (frame, pd.DataFrame(columns), *tmp_path.iterdir()):
        rows = tag(source, fast=True)
        assert [(row["id"], row["start"]) for row in rows] == [("a", 20), ("a", 40), ("d", 2)]


def test_documents_overrules_what_looks_like_a_mark():
    assert nouns(["[Peru] bought duck [sic]."]) == ["Peru"]
    assert nouns(["[Peru] bought duck [sic]."], documents=True) == ["Peru", "duck"]
    with pytest.raises(PolysemeError, match=r"Item 1.*--documents"):
        nouns(["A [duck].", "A goat."])


def test_a_marked_rows_lemma_picks_the_dot_type():
    given, found = tag([{"text": "Roast the [dukc].", "lemma": "duck"}, "[Geese] fly."], fast=True)
    assert (given["lemma"], given["dot_type"], found["lemma"]) == ("duck", "animeat", "goose")


def test_other_types_of_argument():
    import spacy

    text = "We ate duck."
    for source in (io.StringIO(text), spacy.blank("en")(text), Mention(text, 7, 11)):
        assert nouns(source) == ["duck"]
    for wrong in (None, 3, b"duck", [3], io.BytesIO(b"duck")):
        with pytest.raises(PolysemeError, match=r"is needed|is a string"):
            nouns(wrong)
    with pytest.raises(PolysemeError, match="A tagger or its folder is needed"):
        tag(text, tagger=3)
    with pytest.raises(PolysemeError, match="--all needs"):
        nouns(text, all=True)


def test_no_mentions_keep_their_columns(tmp_path):
    empty, full = (tag(text, fast=True).to_polars() for text in ("Nothing.", "A duck."))
    assert empty.drop("probabilities").schema == full.drop("probabilities").schema
    assert "p_literal" in printed(saved(tmp_path, "a.txt", "Nothing."))


def test_the_text_may_stand_in_another_column(tmp_path):
    table = saved(tmp_path, "a.csv", "Genre;Body text;text\nnews;We ate lamb.;yes\n")
    [row] = csv.DictReader(io.StringIO(printed(table, text_column="body text")))
    assert (row["Body text"], row["text"], row["noun"]) == ("We ate lamb.", "yes", "lamb")
    rows = saved(tmp_path, "a.jsonl", '{"body": "We ate lamb."}\n{"title": "Goats"}\n')
    with pytest.raises(PolysemeError, match=r"line 2: no 'body' among \['title'\]"):
        printed(rows, text_column="body")


def test_rows_with_no_text_are_refused_with_the_columns_that_they_have(tmp_path):
    with pytest.raises(PolysemeError, match=r"'Genre,Body'.*--text-column"):
        printed(saved(tmp_path, "a.csv", "Genre,Body\nnews,We ate lamb.\n"))
    with pytest.raises(PolysemeError, match=r"has \['id', 'message'\]. Rename"):
        nouns(pd.DataFrame({"id": [1], "message": ["We ate lamb."]}))

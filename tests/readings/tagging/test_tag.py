import csv
import io
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from polyseme.errors import PolysemeError
from polyseme.lexicon.dot_types import READINGS, built_in_names, load_dot_type
from polyseme.readings.mentions.labelled import read_labelled
from polyseme.readings.taggers.loading import bundled_tagger
from polyseme.readings.tagging import tag

# None of these is among the examples that the taggers learned from.
UNSEEN = {
    "Several [goats] were grazing on the hillside.": ("animeat", "animal"),
    "Add the chopped [chicken] and simmer in the sauce.": ("animeat", "meat"),
    "They live in a village in northern [Portugal].": ("locorg", "location"),
    "[Portugal] agreed to sign the treaty.": ("locorg", "organization"),
    "She drank two [glasses] of wine.": ("contcont", "content"),
    "You [can] see it from here.": ("contcont", "other"),
    "He ran through the [door].": ("objaper", "aperture"),
}


def jsonl(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("fast", [False, True])
def test_readings_of_clear_cases(fast):
    rows = tag(list(UNSEEN), fast=fast)
    # The default gives no dot type to a word that has none; a member list has one for it.
    expected = [(own if fast or name != "other" else None, name) for own, name in UNSEEN.values()]
    assert [(row["dot_type"], row["reading_name"]) for row in rows] == expected
    for row in rows:
        assert tuple(row["probabilities"]) == READINGS
        assert sum(row["probabilities"].values()) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("fast", [False, True])
def test_the_context_picks_among_a_nouns_dot_types(fast):
    rows = tag("Turkey rejected the proposal. Serve the roasted turkey with gravy.", fast=fast)
    found = [row["dot_type"] for row in rows if row["lemma"].lower() == "turkey"]
    assert found == ["locorg", "animeat"]


def test_what_is_not_of_the_dot_type_is_other():
    rows = tag("Book a flight. It ends in the letter Z. Times are hard.", fast=True)
    assert rows.column("reading") == ["other"] * 3
    assert tag(["They [book] a flight."], "artinfo")[0]["reading"] == "other"
    assert not tag("They book a flight. You can go.", "artinfo")


@pytest.mark.parametrize(
    ("opening", "both", "one"),
    [
        ("[Norway] is icy and", "liberal", "mountainous"),
        ("The [book] is heavy and", "interesting", "torn"),
        ("The [duck] was", "friendly and delicious", "hot and delicious"),
    ],
)
def test_a_co_predication_makes_underspecified_likelier(opening, both, one):
    first, second = tag([f"{opening} {both}.", f"{opening} {one}."]).column("probabilities")
    assert first["underspecified"] > second["underspecified"]


def test_marked_nouns_that_are_on_no_list():
    place, thing = tag(["She was born in [Zalog].", "A [carburettor] broke."], fast=True)
    assert (place["dot_type"], place["reading"]) == ("locorg", "literal")
    assert (thing["dot_type"], thing["reading"]) == (None, "other")
    assert tag(["Fry the [zander]."], "animeat", fast=True)[0]["dot_type"] == "animeat"


@pytest.mark.parametrize("fast", [False, True])
def test_probabilities_do_not_depend_on_the_rest_of_the_input(fast):
    def table(rows):
        return np.array([list(row["probabilities"].values()) for row in rows])

    others = read_labelled("animeat").mentions[:40]
    together = table(tag([*UNSEEN, *others], fast=fast))[: len(UNSEEN)]
    alone = table(tag([sentence], fast=fast)[0] for sentence in UNSEEN)
    np.testing.assert_allclose(together, alone, atol=1e-4)
    running = tag(" ".join(UNSEEN).replace("[", "").replace("]", ""), fast=fast)
    found = {row["sentence"]: row for row in running if row["sentence"] in UNSEEN}
    assert len(found) >= 5
    rows = [list(UNSEEN).index(sentence) for sentence in found]
    np.testing.assert_allclose(table(found.values()), alone[rows], atol=0.05)


@pytest.mark.parametrize("fast", [False, True])
def test_a_mention_at_the_end_of_a_megabyte_with_a_mask_token(fast):
    text = "and so on " * 100_000 + "<mask> 😀 we dined on roast lamb"
    (marked,) = tag([(text, len(text) - 4, len(text))], fast=fast)
    assert marked["reading_name"] == "meat"
    text = text if fast else text[-9000:]
    found = tag(text, "animeat", fast=fast)[-1]
    assert (found["end"], found["reading_name"]) == (len(text), "meat")


@pytest.mark.parametrize("name", built_in_names())
def test_the_fast_taggers_were_built_from_the_present_files(name):
    fast = bundled_tagger(name, True)
    defined = load_dot_type(name)
    assert set(fast.dot_type.members) >= set(defined.members)
    for key in ("literal", "metonymic", "kind", "alternation", "includes"):
        assert getattr(fast.dot_type, key) == getattr(defined, key)
    assert not [source for source in fast.training["sources"] if source.startswith("oanc")]


def test_marked_rows_come_back_in_order_with_their_keys(cli):
    rows = [
        {"id": n, "text": "😀 é\r\nroast lamb", "start": 11, "end": 15, "reading": "mine"}
        for n in range(30)
    ]
    done = cli("tag", "--fast", "--format", "jsonl", input="\n".join(map(json.dumps, rows)))
    found = jsonl(done)
    assert [row["id"] for row in found] == list(range(30))
    assert {(r["text"], r["noun"], r["given_reading"], r["reading"]) for r in found} == {
        (rows[0]["text"], "lamb", "mine", "metonymic")
    }


def test_a_spreadsheet_in_and_out(cli, tmp_path):
    text = "My data\r\n\r\nNote;Text;Start;End\r\n=1+1;Roast the lamb, then rest it;10,0;14\r\n"
    (tmp_path / "rows.csv").write_bytes(text.encode("utf-8-sig"))
    done = cli("tag", "--fast", tmp_path / "rows.csv", "--format", "csv")
    (row,) = csv.DictReader(io.StringIO(done.stdout))
    assert (row["Note"], row["noun"], row["reading_name"]) == ("'=1+1", "lamb", "meat")
    assert float(row["p_metonymic"]) > 0.5


def test_running_text_has_offsets_into_its_file(cli, tmp_path):
    text = "Café 😀\r\n\r\nFrom São Paulo to \x1b[31m New York.\r\n"
    (tmp_path / "a.txt").write_bytes(text.encode())
    rows = jsonl(cli("tag", "--fast", tmp_path / "a.txt", "--format", "jsonl"))
    assert [(text[r["start"] : r["end"]], r["line"]) for r in rows] == [
        ("São Paulo", 3),
        ("New York", 3),
    ]
    shown = cli("tag", "--fast", tmp_path / "a.txt").stdout
    assert "[New York]" in shown
    assert "\x1b" not in shown


def test_output_begins_before_the_input_ends():
    command = [sys.executable, "-m", "polyseme", "tag", "--fast"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        print("We ate roast lamb.\n", file=run.stdin, flush=True)
        assert "[lamb]" in run.stdout.readline()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "lamb", "start": 2, "end": 9}', "mark nothing in a text of 4"),
        ('{"text": "lamb", "start": -1, "end": 2}', "mark nothing"),
        ('{"text": "lamb", "start": true, "end": 2}', '"start" must be a whole number'),
        ('{"text": "a  b", "start": 1, "end": 3}', "only white space"),
        ('{"text": "a lamb", "start": 1, "end": 5}', "cuts through a word"),
        ('{"text": "the lamb", "start": 2, "end": 6}', "cuts through a word"),
        ('{"text": "lamb"}', "square brackets"),
        ('{"text": "\\ud83d [lamb]"}', "surrogates"),
        ('{"text": "lamb",', "not one JSON object"),
    ],
)
def test_a_bad_row_is_named(cli, line, cause):
    done = cli("tag", "--fast", input=f'{{"text": "[lamb]"}}\n\n{line}\n', status=1)
    assert "standard input, line 3" in done.stderr
    assert cause in done.stderr


def test_a_span_may_be_part_of_a_compound_or_have_a_stray_space():
    marked = [("Lammfleisch", 0, 4), ("我吃羊肉了", 2, 4), ("a lamb ran", 1, 7)]
    rows = tag(marked, "animeat", fast=True, language="en")
    assert rows.column("noun") == ["Lamm", "羊肉", "lamb"]


def test_an_unknown_dot_type_lists_the_known():
    with pytest.raises(PolysemeError, match="choose from animeat"):
        tag("lamb", "meat", fast=True)


def test_fast_needs_neither_pytorch_nor_spacy():
    code = (
        "import sys; from polyseme.readings.tagging import tag; assert tag('lamb', fast=True);"
        "assert not {'torch', 'transformers', 'spacy', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_an_index_is_tagged_in_place_of_files(cli, kitchen, tmp_path):
    index = shutil.copytree(kitchen.path, tmp_path / "index")
    before = set(index.rglob("*"))
    assert jsonl(cli("tag", "--fast", "--index", index, "--jobs", 1, "--format", "jsonl"))
    assert set(index.rglob("*")) > before
    assert "takes no files" in cli("tag", "a.txt", "--index", index, status=2).stderr


def test_no_rows_and_a_json_array_are_explained(cli, tmp_path):
    done = cli("tag", "--fast", "--format", "jsonl", input="Nothing to see here.")
    assert not done.stdout
    assert "--all" in done.stderr
    (tmp_path / "rows.json").write_text('[{"text": "roast [lamb]"}]')
    assert "one JSON array" in cli("tag", "--fast", tmp_path / "rows.json", status=1).stderr

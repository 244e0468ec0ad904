import csv
import json
import subprocess
import sys

import pytest

from polyseme import Model, PolysemeError, find_gaps, list_alternations, profile, rank


@pytest.fixture(scope="module")
def model():
    return Model.open()


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_it_is_small_and_broad(model):
    assert sum(file.stat().st_size for file in model.path.iterdir()) < 25_000_000
    assert sum(noun.islower() and " " not in noun for noun in model.nouns) >= 20_000
    assert {"England", "Boston", "sweet potato", "Turkey", "turkey"} <= set(model.nouns)


def test_lamb_and_chicken_are_among_the_first_fifty(model):
    assert {"lamb", "chicken"} <= set(rank("animal-food", model=model, top=50).column("word"))


@pytest.mark.parametrize(
    ("typed", "noun"),
    [
        ("Lambs", "lamb"),
        ("GEESE", "goose"),
        ("Turkey", "Turkey"),
        ("turkeys", "turkey"),
        ("england", "England"),
        (" sweet  potatoes", "sweet potato"),
    ],
)
def test_plurals_and_capitals_find_their_lemma(model, typed, noun):
    assert profile(typed, model=model).word == noun


def test_an_unknown_word_gets_suggestions_and_the_rest_still_print(cli):
    done = cli("word", "chiken", "lamb", "--format", "jsonl", status=1)
    assert "Did you mean: chicken" in done.stderr
    [lamb] = rows(done)
    assert {"anm", "fod"} <= set(lamb["known"]) and len(lamb["predicted"]) == 39
    assert lamb["alternations"][0]["alternation"] == "anm-fod"
    assert lamb["alternations"][0]["relation"] == "metonymy"


def test_every_listed_word_gets_a_row_and_unknown_ones_come_last(cli, tmp_path):
    (tmp_path / "w.csv").write_text(
        "\ufeffWord;Note\r\n=cmd;\r\nIdea;x\r\nTurkey ;\r\n".replace("=cmd", "Zzz"), "utf-8"
    )
    ranked = rows(cli("rank", "animal-food", "--words", tmp_path / "w.csv", "--format", "jsonl"))
    assert [(row["word"], row["score"] is None) for row in ranked] == [
        ("turkey", False),
        ("idea", False),
        ("Zzz", True),
    ]


def test_a_name_in_a_lower_case_list_stays_a_name(model):
    assert (
        rank("anm-fod", model=model, words=["Turkey", "turkey", "cod"]).column("word")[-1]
        == "Turkey"
    )


def test_a_word_listed_in_two_cases_gets_one_row(model):
    ranked = rank("anm-fod", model=model, words=["Lamb", "lamb", "lambs"])
    assert ranked.column("word") == ["lamb", "lambs"]


def test_regular_patterns_stand_above_chance_ones(model):
    by_name = {row["alternation"]: row for row in list_alternations(model=model)}
    meat, chance = by_name["anm-fod"], by_name["anm-art"]
    assert meat["regularity"] > 2 * chance["regularity"] > 2 * chance["regularity_without_homonyms"]
    assert "lamb" in meat["members"] and {"adder", "bat"} <= set(chance["probable_homonyms"])
    assert rank("anm-art", model=model, words="crane").column("relation") == ["metaphor"]


def test_association_and_nearby_filing_are_not_gaps(model):
    found = {(row["word"], row["missing"]) for row in find_gaps(model=model)}
    assert ("monastery", "grs") in found
    assert not {("venison", "anm"), ("almond", "fod")} & found
    every = find_gaps(model=model, has="plant", missing="food", every_verdict=True)
    assert [row["verdict"] for row in every if row["word"] == "almond"] == ["filed nearby"]


def test_the_first_gaps_rest_on_mentions(model):
    assert all(2 <= gap["attested"] <= gap["sampled"] for gap in find_gaps(model=model, top=100))


def test_a_name_spelled_like_a_noun_has_its_own_shares(model):
    name, fruit = (profile(word, model=model) for word in ("Apple", "apple"))
    assert (name.senses[0]["code"], name.homographs) == ("grs", ["apple"])
    assert (fruit.senses[0]["code"], fruit.homographs) == ("fod", ["Apple"])


def test_gaps_as_a_spreadsheet(cli):
    done = cli("gaps", "--has", "plant", "--missing", "fod", "--top", 5, "--format", "csv")
    found = list(csv.DictReader(done.stdout.splitlines()))
    assert [row["alternation"] for row in found] == ["fod-plt"] * 5
    assert all(int(row["attested"]) > 1 and "plt" in row["synsets"] for row in found)


def test_only_corelex_models_compare_with_it(planted_folder, model):
    assert (
        profile("lamb", model=model, compare=True).bundled == profile("lamb", model=model).predicted
    )
    other = Model.open(planted_folder / "model")
    with pytest.raises(PolysemeError, match="CoreLex"):
        profile(other.nouns[0], model=other, compare=True)


@pytest.mark.parametrize("arguments", [["word", "lamb"], ["rank", "anm-fod"], ["gaps"]])
def test_queries_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "polyseme", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "numpy" in imported
    assert not imported & {"scipy", "polars", "numba", "torch", "spacy", "altair"}


def test_stimuli_are_matched_in_pairs(cli):
    found = rows(cli("match", "plant-food", "animal-human", "--format", "jsonl"))
    assert [row["alternation"] for row in found] == ["fod-plt", "anm-hum"] * 20
    assert len({row["word"] for row in found}) == 40
    for one, other in zip(found[::2], found[1::2], strict=True):
        assert abs(one["length"] - other["length"]) <= 1
        assert 0.5 < one["frequency"] / other["frequency"] < 2
    assert "has only" in cli("match", "plant-food", "animal-time", status=1).stderr

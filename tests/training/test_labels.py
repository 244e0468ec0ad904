"""The model labels that the repository keeps, and the sheets that they came from."""

import polars as pl
import pytest

from polyseme.encoders.senses import bundled_encoder
from training import own, schema
from training.examples import Example, Target
from training.labelling import sheets
from training.paths import LABELS


@pytest.mark.parametrize("folder", ["written", "prose", "news", "modern-written", "words"])
def test_written_examples_have_labels_that_the_encoder_knows(folder):
    supersenses = {supersense for supersense, _ in bundled_encoder().classes}
    examples = list(own.written(folder))
    targets = [target for example in examples for target in example.targets]
    assert len(examples) > 1000
    assert not [example.text for example in examples if "|" in example.text]
    assert {name for target in targets for name in target.supersenses} <= supersenses
    for reading in {target.reading for target in targets}:
        assert schema.reading_shares(reading).sum() == pytest.approx(1)


def test_a_sheet_is_stored_by_position_and_its_faults_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "SHEETS", tmp_path)
    monkeypatch.setattr(sheets, "LABELS", tmp_path)
    marks = [[["news", number, 0, 6, True]] for number in range(3)]
    sheets.write_items("places-00", [("[1 France] signed.", own) for own in marks])
    (tmp_path / "places-00.answers").write_text("1 - -\n2 locorg6\n3 -\n3 location/locorg5\n")
    assert sheets.store("places-00") == ["#1 has 1 marks and 2 labels", "#2: locorg6 is no label"]
    stored = pl.read_csv(tmp_path / "places" / "places-00.tsv", separator="\t")
    assert stored.rows() == [("news", 2, 0, 6, True, "location/locorg5")]


def test_the_labels_of_corpus_sentences_hold_no_text():
    columns = {file.read_text().partition("\n")[0] for file in LABELS.glob("*/*.tsv")}
    assert {name for line in columns for name in line.split("\t")} == {
        *sheets.POSITION,
        *("name", "lemma", "label"),
    }


def test_a_stretch_keeps_the_mentions_that_it_holds_whole():
    text = "Long before that, France signed a treaty with Spain."
    france, spain = Target(18, 24, reading="locorg5"), Target(46, 51, reading="locorg4")
    stretch = Example(text, [france, spain]).around(spain, 8)
    assert stretch.text == "treaty with Spain."
    assert [stretch.text[own.start : own.end] for own in stretch.targets] == ["Spain"]

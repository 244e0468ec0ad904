import json
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from polyseme.errors import InputError, PolysemeError
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.labelled import read_labelled
from polyseme.readings.taggers.distilling import distill
from polyseme.readings.taggers.loading import bundled_tagger, load_tagger
from polyseme.readings.taggers.training import train
from polyseme.readings.tagging import tag

TIMBER = """reading,text
tree,An old [oak] stood in the field.
tree,[Pines] grow on the ridge.
tree,The storm blew down a [maple].
tree,Birds nest in the [pine].
wood,The table is made of [oak].
wood,They laid a floor of polished [maple].
wood,The shelves are solid [pine].
wood,He carved a bowl from [oak].
"""


@pytest.fixture
def timber(tmp_path):
    (tmp_path / "timber.csv").write_text(TIMBER)
    return tmp_path / "timber.csv"


@pytest.mark.parametrize("encoder", ["FacebookAI/roberta-base", "bundled"])
def test_a_few_examples_carry_over_to_other_nouns(timber, tmp_path, encoder):
    tagger = train(timber, literal="tree", metonymic="wood", encoder=encoder)
    assert tagger.dot_type.members == ("oak", "maple", "pine")
    tagger.save(tmp_path / "tagger")
    marked = ["A tall [birch] shaded the path.", "The cabinet is built of [walnut]."]
    rows = tag(marked, tagger=tmp_path / "tagger")
    assert rows.column("reading_name") == ["tree", "wood"]
    assert rows.column("probabilities") == tag(marked, tagger=tagger).column("probabilities")
    assert rows[0]["probabilities"]["other"] == 0
    assert "stood in the field" not in (tmp_path / "tagger" / "manifest.json").read_text()


@pytest.mark.parametrize("bundled", [False, True])
def test_a_labelled_set_is_cross_validated(tiny_encoder, tmp_path, bundled):
    draw = random.Random(0)

    def row(label):
        noun = draw.choice(["lamb", "duck"] if label else ["goat", "field"])
        left = " ".join(draw.choices(["the", "a", "we", "in", "of"], k=4))
        return {"text": f"{left} [{noun}] was", "label": label}

    rows = [row(number % 2) for number in range(260)]
    (tmp_path / "set.jsonl").write_text("\n".join(map(json.dumps, rows[:220])))
    tagger = train(tmp_path / "set.jsonl", encoder="bundled" if bundled else tiny_encoder)
    assert tagger.summary()[0]["cross_validated_accuracy"] > 0.95
    verdicts = tagger.probabilities([Mention.from_brackets(row["text"]) for row in rows[220:]])
    assert verdicts.argmax(axis=1).tolist() == [row["label"] for row in rows[220:]]


def test_capitals_in_a_member_list_and_the_language_are_as_in_the_examples(tiny_encoder, tmp_path):
    (tmp_path / "timber.csv").write_text(TIMBER)
    (tmp_path / "trees.txt").write_text("Oak\nPine\nBirch\n")
    names = {"literal": "tree", "metonymic": "wood", "encoder": tiny_encoder}
    train(tmp_path / "timber.csv", tmp_path / "trees.txt", **names).save(tmp_path / "tagger")
    tagger = load_tagger(tmp_path / "tagger")
    assert tag("A birch grew by the Birch.", tagger=tagger).column("lemma") == ["birch"] * 2
    assert tagger.languages == ("en",)
    assert train(tmp_path / "timber.csv", language="de", **names).languages == ("de",)


def test_a_table_as_a_spreadsheet_saves_it(timber, tmp_path):
    lines = ["Trees", "", "Sentence;Label;Note"]
    lines += ["{1};{0};".format(*line.split(",")) for line in TIMBER.splitlines()[1:]]
    messy = "\r\n".join([*lines, ";;", "Not yet [labelled];;"])
    (tmp_path / "messy.csv").write_bytes(messy.encode("utf-8-sig"))
    found, clean = (read_labelled(path).items for path in (tmp_path / "messy.csv", timber))
    assert [item[:2] for item in found] == [item[:2] for item in clean]


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_tagged_running_text_can_be_read_back_as_labels(cli, tmp_path, format):
    done = cli("tag", "--fast", "--format", format, input="Lambs ran about. We ate [1] roast duck.")
    (tmp_path / f"rows.{format}").write_text(done.stdout)
    items = read_labelled(tmp_path / f"rows.{format}").items
    assert [(i.mention.noun, i.label) for i in items] == [
        ("Lambs", "literal"),
        ("duck", "metonymic"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TIMBER.replace("tree", "trunk"), "line 2: 'trunk' is no reading.*--literal"),
        ("reading,text\nliteral,The oak fell.", "line 2: .*square brackets"),
        ("reading,text\nliteral,The [oak] fell.", "no example of the reading metonymic"),
        ("reading,text\n", "no labelled mentions"),
    ],
)
def test_faulty_examples_are_explained(tmp_path, text, cause):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        train(tmp_path / "bad.csv", encoder="never loaded")


def test_the_command_refuses_to_replace_a_folder_before_it_trains(cli, timber, tmp_path):
    assert "already exists" in cli("train", timber, "-o", tmp_path, status=1).stderr


def test_another_encoder_than_the_taggers_is_refused(timber, tiny_encoder):
    names = {"literal": "tree", "metonymic": "wood"}
    tagger = train(timber, encoder="FacebookAI/roberta-base", **names)
    with pytest.raises(PolysemeError, match="was not trained on"):
        tag("an old oak", tagger=tagger, encoder=tiny_encoder)
    with pytest.raises(PolysemeError, match="--encoder does not apply"):
        tag("an old oak", tagger=train(timber, encoder="bundled", **names), encoder=tiny_encoder)


def test_without_pytorch_training_takes_the_bundled_encoder(timber):
    code = (
        "import sys, polyseme; from polyseme.readings.taggers import training;"
        "training.find_spec = lambda name: None;"
        "tagger = training.train(sys.argv[1], literal='tree', metonymic='wood');"
        "assert polyseme.tag('An oak fell.', tagger=tagger) and 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, timber], check=True)


def test_a_tagger_from_another_releases_encoder_is_fitted_again(timber, tmp_path, caplog):
    tagger = train(timber, literal="tree", metonymic="wood", encoder="bundled")
    older = tagger.encoding._replace(fingerprint="older")
    replace(tagger, encoding=older, weights=-tagger.weights).save(tmp_path / "tagger")
    opened = load_tagger(tmp_path / "tagger")
    assert "fitted again to the 8 mentions" in caplog.text
    np.testing.assert_allclose(opened.weights, tagger.weights, atol=1e-5)
    caplog.clear()
    opened.save(tmp_path / "tagger", overwrite=True)
    assert load_tagger(tmp_path / "tagger").dot_type == tagger.dot_type
    assert not caplog.text


def test_the_bundled_encoder_is_not_trained_on_a_language_that_it_lacks(timber):
    with pytest.raises(PolysemeError, match=r"language 'fi'.*multilingual --encoder"):
        train(timber, literal="tree", metonymic="wood", encoder="bundled", language="fi")


def test_the_default_tagger_teaches_a_fast_one(cli, kitchen, tmp_path):
    cli("distill", "animeat", "--index", kitchen.path, "-o", tmp_path / "fast", "--mentions", 200)
    marked = ["Serve the roasted [chicken] with sauce.", "The wild [chicken] ran across the farm."]
    taught, own = (
        [row["probabilities"]["metonymic"] for row in rows]
        for rows in (tag(marked, tagger=tmp_path / "fast"), tag(marked, "animeat"))
    )
    np.testing.assert_allclose(taught, own, atol=0.2)
    assert taught[0] > max(0.5, taught[1])
    assert load_tagger(tmp_path / "fast").languages == ("en",)
    with pytest.raises(PolysemeError, match="give a dot type's name"):
        distill(bundled_tagger(), kitchen)


def test_a_distilled_tagger_imitates_its_teacher_and_survives_saving(kitchen, tmp_path):
    teacher = bundled_tagger("animeat", True)
    distill(teacher, kitchen).save(tmp_path / "fast")
    marked = ["Serve the roasted [chicken] with sauce.", "The wild [chicken] ran across the farm."]
    mentions = list(map(Mention.from_brackets, marked))
    found = load_tagger(tmp_path / "fast").probabilities(mentions)
    np.testing.assert_allclose(found, teacher.probabilities(mentions), atol=0.15)
    assert found.argmax(axis=1).tolist() == [1, 0]


def test_a_fingerprint_stands_for_one_taggers_verdicts(timber, tmp_path):
    trained = train(timber, literal="tree", metonymic="wood", encoder="bundled")
    trained.save(tmp_path / "tagger")
    opened = load_tagger(tmp_path / "tagger")
    assert opened.fingerprint == load_tagger(tmp_path / "tagger").fingerprint
    assert trained.fingerprint is replace(opened, languages=()).fingerprint is None
    bundled = [bundled_tagger(name, fast) for name in (None, "locorg") for fast in (False, True)]
    assert len({tagger.fingerprint for tagger in (opened, trained, *bundled)}) == 6
    assert "sheep" in bundled[0].gloss_of("02412440-n")


def test_distilling_needs_mentions(kitchen):
    with pytest.raises(PolysemeError, match="0 mentions of authwork"):
        distill(bundled_tagger("authwork", True), kitchen)

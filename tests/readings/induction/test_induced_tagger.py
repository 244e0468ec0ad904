import json
import subprocess
import sys

import numpy as np
import pytest
from planted_senses import MEMBERS, index_of

from polyseme.charts.senses import member_shares, sense_map
from polyseme.charts.style import to_svg
from polyseme.errors import PolysemeError
from polyseme.readings.induction.induce import induce
from polyseme.readings.mentions import Mention
from polyseme.readings.taggers.loading import load_tagger

NEW = [
    Mention.between("The shepherd chased a young ", "lamb", " across the meadow."),
    Mention.between("Señor 🐑\r\n" + "Hm. " * 9000 + "We roasted tender ", "duck", " with gravy."),
    Mention.between("A child painted pink ", "rabbits", " on paper."),
]


def test_the_summary(induced):
    kitchen = induced.summary()[1]
    assert (kitchen["mentions"], kitchen["share"]) == (60, pytest.approx(60 / 190))
    assert {"object of roast", "~ with garlic"} <= set(kitchen["distinctive"])
    assert kitchen["frequent"][0] == "bare singular" not in kitchen["distinctive"]
    examples = [row for row in induced.examples(3) if row["sense"] == "c0"]
    assert {row["text"][row["start"] : row["end"]] for row in examples} == set(MEMBERS)
    assert {row["source"] for row in examples} == {"farm"}
    shares = [row["share"] for row in induced.members() if row["member"] == "lamb"]
    assert sum(shares) == pytest.approx(1)


def test_shares_undo_the_even_sampling(tmp_path):
    index = index_of(tmp_path, ["we eat lamb/NOUN"] * 90 + ["a duck/NOUN swims"] * 10)
    summary = induce(["lamb", "duck"], index, 2, sample=20).summary()
    assert summary.column("mentions") == [10, 10]
    assert sorted(summary.column("share")) == pytest.approx([0.1, 0.9])


@pytest.mark.parametrize("how", [{"paper": True}, {"contexts": "window"}, {"contexts": "syntax"}])
def test_a_saved_tagger_reads_new_text_whatever_the_batch(planted, english, tmp_path, how):
    tagger = induce(MEMBERS, planted, **how)
    tagger.save(tmp_path / "tagger")
    opened = load_tagger(tmp_path / "tagger")
    probabilities = opened.probabilities(NEW)
    assert probabilities.argmax(axis=1).tolist() == [0, 1, 2]
    assert probabilities.sum(axis=1) == pytest.approx(1)
    alone = np.vstack([tagger.probabilities([mention]) for mention in NEW])
    assert probabilities == pytest.approx(alone, abs=1e-5)
    assert opened.summary().rows == tagger.summary().rows


def test_a_mention_with_no_context_has_no_preferred_sense(induced, english):
    assert induced.probabilities([Mention(" ", 0, 1)]) == pytest.approx(np.full((1, 3), 1 / 3))
    assert induced.probabilities([]).shape == (0, 3)


def test_merged_senses_keep_their_mentions(induced, english):
    merged = induced.merge(["c0", "c2"], "animal").rename({"c1": "meat"})
    assert merged.readings == ("animal", "meat")
    assert merged.summary().column("mentions") == [130, 60]
    assert merged.probabilities(NEW).argmax(axis=1).tolist() == [0, 1, 0]
    assert induced.readings == ("c0", "c1", "c2")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tagger: tagger.rename({"c9": "meat"}), "the senses are c0, c1, c2"),
        (lambda tagger: tagger.rename({"c0": "c1"}), "same name"),
        (lambda tagger: tagger.rename({"c0": " "}), "empty"),
        (lambda tagger: tagger.merge(["c0", "c0"]), "at least two"),
        (lambda tagger: tagger.merge(["c0", "c1"], "c2"), "same name"),
    ],
)
def test_no_sense_is_lost_by_a_slip(induced, change, message):
    with pytest.raises(PolysemeError, match=message):
        change(induced)


@pytest.mark.parametrize("chart", [sense_map, member_shares])
def test_markup_in_a_name_stays_text_in_charts(induced, chart):
    svg = to_svg(chart(induced.rename({"c0": "<b>"})))
    assert "&lt;b&gt;" in svg
    assert "<b>" not in svg


def test_from_index_to_tagged_text_on_the_command_line(cli, planted, english, tmp_path):
    tagger, marked = tmp_path / "tagger", tmp_path / "marked.jsonl"
    made = cli("induce", ",".join(MEMBERS), "--index", planted.path, "-o", tagger)
    assert "c1: 60 mentions" in made.stdout
    cli("senses", "rename", tagger, "c1", "meat")
    cli("senses", "merge", tagger, "c0", "c2", "--name", "animal")
    marked.write_text("".join(json.dumps(mention._asdict()) + "\n" for mention in NEW))
    tagged = cli("tag", marked, "--tagger", tagger, "--format", "jsonl").stdout.splitlines()
    assert [json.loads(row)["reading"] for row in tagged] == ["animal", "meat", "animal"]
    again = cli("induce", "lamb", "--index", planted.path, "-o", tagger, status=1)
    assert "already exists" in again.stderr


def test_inducing_needs_no_extra(planted):
    script = """
import sys
sys.modules.update(spacy=None, torch=None, transformers=None)
from polyseme.readings.induction.induce import induce
for how in ({"paper": True}, {"contexts": "window"}, {}):
    print(len(induce("lamb", sys.argv[1], **how).summary()))
"""
    printed = subprocess.check_output([sys.executable, "-c", script, planted.path], text=True)
    assert printed.split() == ["3"] * 3

import json

import numpy as np
import pytest

from polyseme.evaluation.taggers.measures import calibration_error
from polyseme.evaluation.taggers.scoring import (
    evaluate_tagger,
    threshold_losses,
)
from polyseme.lexicon.dot_types import READINGS, DotType, load_dot_type
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.labelled import Item, Labelled
from polyseme.readings.taggers.members import MemberTagger

L, M, U, OTHER = READINGS


class Scripted(MemberTagger):
    """Gives 0.7 to the reading that the text names."""

    dot_type = DotType("test", ("lamb", "duck"))
    readings = READINGS

    def probabilities(self, mentions):
        return np.array([[0.7 if r in m.text else 0.1 for r in READINGS] for m in mentions])


def labelled(cases, binary=False):
    items = tuple(
        Item(Mention.from_brackets(f"[{noun}] {verdict}"), label, expert=expert)
        for noun, verdict, label, expert in cases
    )
    return Labelled("set", items, binary=binary)


def scored(cases, binary=False, **options):
    table = evaluate_tagger(labelled(cases, binary), tagger=Scripted(), **options)
    return {row["lemma"]: row for row in table}


ROWS = [
    ("lamb", L, L, L),
    ("lambs", L, L, M),
    ("lamb", OTHER, L, L),
    ("duck", M, M, M),
    ("duck", U, M, U),
]


def test_scores_worked_out_on_paper():
    rows = scored(ROWS)
    expected = {
        "accuracy": 3 / 5,
        "baseline_accuracy": 3 / 5,
        "macro_f1": (4 / 5 + 2 / 3) / 2,
        "baseline_macro_f1": (3 / 4 + 0) / 2,
        "calibration_error": 0.1,
        "brier": (3 * 0.12 + 2 * 1.32) / 5,
        "baseline_brier": 0.48,
        "recall_literal": 2 / 3,
        "recall_metonymic": 1 / 2,
        "clear_accuracy": 3 / 4,
        "expert_clear_accuracy": 3 / 4,
        "underspecified_auc": 1,
        "metonymic_auc": 3 / 4,
    }
    assert {key: rows["all"][key] for key in expected} == pytest.approx(expected)
    assert rows["all"]["recall_underspecified"] is None
    assert (rows["lamb"]["mentions"], rows["duck"]["baseline_accuracy"]) == (3, 0)


def test_on_two_labels_underspecified_is_metonymic_and_other_is_wrong():
    assert scored(ROWS, binary=True)["all"]["accuracy"] == 4 / 5


def test_a_dot_types_own_label_is_not_met_by_another_types_reading():
    class OneOfMany(Scripted):
        dot_type = load_dot_type("locpeople")
        dot_types = tuple(map(load_dot_type, ("animeat", "locorg", "locpeople")))
        gives_senses = True

    def accuracy(label):
        gold = labelled([("town", M, label, None)])
        return evaluate_tagger(gold, tagger=OneOfMany())[0]["accuracy"]

    # An organization takes in a place's people.
    labels = [M, OneOfMany.dot_type.metonymic, "organization", "meat"]
    assert list(map(accuracy, labels)) == [1, 1, 1, 0]


def test_what_each_threshold_drops():
    table = threshold_losses(labelled([*ROWS, ("lamb", M, L, L)]), tagger=Scripted())
    found = {row["threshold"]: list(row.values())[2:] for row in table}
    assert (found[0.6], found[0.8]) == ([1 / 4, None, 1 / 2], [0, None, 0])


def test_odd_rows_count_from_zero():
    row = scored(ROWS, rows="odd")["all"]
    assert (row["mentions"], row["accuracy"]) == (2, 1)


def test_errors_of_calibration_do_not_cancel_between_bins():
    assert calibration_error(np.array([0.5, 1.0]), np.array([True, False])) == 0.75


def test_the_command_on_a_users_file(cli, tmp_path):
    text = "reading,text\nMeat,Serve the roast [lamb].\nlocation,She lives in [Peru].\n"
    (tmp_path / "mine.csv").write_text(text)
    options = ("--fast", "--by-lemma", "--format", "jsonl", "-o", tmp_path / "report")
    done = cli("evaluate", "tagger", tmp_path / "mine.csv", *options)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["lemma"], row["accuracy"]) for row in rows] == [
        ("all", 1),
        ("Peru", 1),
        ("lamb", 1),
    ]
    assert "Calibration" in (tmp_path / "report" / "report.html").read_text()


def test_the_fast_tagger_on_the_gold_standard(shared):
    mean = evaluate_tagger(shared / "gold" / "dot_types", fast=True, rows="even")[-1]
    assert mean["accuracy"] > 0.74 > mean["baseline_accuracy"]
    assert mean["v_measure"] > 0.22

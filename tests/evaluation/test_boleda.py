import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from polyseme import (
    Index,
    Model,
    PolysemeError,
    compare_scorers,
    evaluate_alternations,
    load_inventory,
)
from polyseme.evaluation.boleda.protocol import Protocol, average_precision, vocabulary_of
from polyseme.evaluation.significance import bootstrap_p, mean_interval


@given(st.integers(0, 1000))
def test_average_precision_is_the_standard_one(seed):
    scores, relevant = np.random.default_rng(seed).random(40), np.arange(40) < 10
    assert average_precision(scores, relevant) == pytest.approx(
        average_precision_score(relevant, scores)
    )


def test_ties_do_not_favour_the_targets_which_are_listed_first():
    tied = [average_precision(np.zeros(40), np.arange(40) < 10, seed) for seed in range(500)]
    assert np.mean(tied) == pytest.approx(0.313, abs=0.015)


def test_resampling_tells_a_real_difference_from_none():
    noise = np.random.default_rng(0).standard_normal((2, 200))
    assert bootstrap_p(noise[0] + 0.5, noise[1]) < 0.01 < bootstrap_p(noise[0], noise[0][::-1])
    low, high = mean_interval(noise[0])
    assert high - low == pytest.approx(2 * 1.96 * noise[0].std() / 200**0.5, rel=0.1)


def test_items_follow_the_papers_design():
    vocabulary = vocabulary_of(Model.open())
    items = Protocol(vocabulary, samples=1).items
    assert len(items) >= 45
    mismatch = []
    for pair, [rows] in items.items():
        shares = vocabulary.known[rows][..., vocabulary.senses.columns(pair)]
        assert (shares == np.array([[1, 1], [1, 0], [0, 1], [0, 0]])[:, None]).all()
        assert (vocabulary.known[rows].sum(axis=2) == 2).all() and len(np.unique(rows)) == 40
        assert vocabulary.frequency[rows].min() >= 50
        mismatch.append(np.log(vocabulary.frequency[rows[1:]] / vocabulary.frequency[rows[0]]))
    assert np.median(np.abs(mismatch)) < 0.1


def test_the_bundled_model_has_twice_cams_precision():
    cam, learned = compare_scorers({"learned": Model.open().scorer(only=True)}, samples=2)
    assert learned["map"] > 1.9 * cam["map"] and learned["p_vs_cam"] < 0.01


def test_the_report_on_a_planted_corpus(planted_folder, tmp_path):
    index, model = Index.open(planted_folder / "index"), Model.open(planted_folder / "model")
    inventory = load_inventory(planted_folder / "senses.csv")
    table = evaluate_alternations(
        index, tmp_path / "r", model=model, inventory=inventory, ablation=True
    )
    maps = {row["scorer"]: row["map"] for row in table if row["lemmas"] == "all"}
    assert maps["CAM, the paper's best variant"] > 0.95
    assert maps["random"] < 0.45 and maps["learned: types shuffled among nouns"] < 0.5
    with (tmp_path / "r/variants.csv").open() as file:
        assert len(list(csv.DictReader(file))) == 24
    page = (tmp_path / "r/report.html").read_text("utf-8")
    assert page.count("<svg") == 2 and "<script" not in page
    with pytest.raises(PolysemeError, match="lower --min-mentions"):
        evaluate_alternations(index, tmp_path / "s", inventory=inventory, min_mentions=500)

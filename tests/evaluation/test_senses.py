import json
import random

import numpy as np
import pytest
from planted_senses import planted_index, words_of

from polyseme.evaluation.gold import GoldMention, read_dot_type_gold
from polyseme.evaluation.romeo.report import verdict
from polyseme.evaluation.romeo.runs import KS, Run
from polyseme.evaluation.romeo.scoring import LABELS, SenseEvaluation

HEADER = "lemma leftcontext headword rightcontext gs_expert C1 C2 C3 C4 C5 VOTE"


def evaluation(labels, clusters):
    """`clusters(method, k)` stands in for the clustering."""
    gold = [GoldMention(None, "lamb", 0, LABELS[label], "", ()) for label in labels]
    runs = [
        Run(method, "kmeans", k, "animeat", 0, clusters(method, k), [[]] * k)
        for method in ("paper", "syntax")
        for k in KS
    ]
    settings = {"seeds": [0], "methods": ["paper", "syntax"], "clusterers": ["kmeans"]}
    return SenseEvaluation({"animeat": gold}, runs, settings)


def test_table_1_is_recomputed(shared):
    table = SenseEvaluation(read_dot_type_gold(shared / "gold"), [], {}).agreement()
    assert len(table) == 5
    for row in table:
        assert row["observed_agreement"] == pytest.approx(row["published_agreement"], abs=0.02)
        assert row["alpha"] == pytest.approx(row["published_alpha"], abs=0.02)


def test_the_hypothesis_survives_real_structure_and_not_noise():
    chance = np.random.default_rng(0)
    labels = chance.integers(3, size=300)
    result = evaluation(
        labels, lambda method, k: chance.integers(k, size=300) if method == "paper" else labels % k
    )
    assert "does not survive (paper)" in verdict(result)
    assert "survives for k = 3 and k = 6 (syntax)" in verdict(result)
    noise, exact = (row for row in result.summary() if (row["rows"], row["k"]) == ("odd", 3))
    assert noise["v_measure_low"] < noise["chance"] < noise["v_measure_high"]
    assert exact["gain_low"] < exact["gain"] == 1 - noise["v_measure"] < exact["gain_high"]


def test_underspecified_mentions_and_splits_are_counted():
    labels = [0, 0, 0, 2, 1, 1, 1, 1, 2, 2, 2, 0]
    clusters = np.repeat([0, 1, 2], 4)
    result = evaluation(labels, lambda method, k: np.minimum(clusters, k - 1))
    two, three = result.underspecified()[:2]
    assert (two["with_literal"], two["with_metonymic"]) == (0.25, 0.75)
    assert (three["with_underspecified"], three["expected_with_literal"]) == (0.75, 1 / 3)
    moves = [(row["cluster"], row["next_cluster"], row["mentions"]) for row in result.splits()[:3]]
    assert moves == [(0, 0, 4), (1, 1, 4), (1, 2, 4)]


def test_the_command_scores_planted_senses_and_writes_the_report(cli, english, tmp_path):
    index, chance, rows = planted_index(tmp_path), random.Random(1), [HEADER.split()]
    for sense, label in [("farm", "ANIMAL"), ("kitchen", "MEAT"), ("studio", "DOT")] * 11:
        *left, noun, preposition, thing = words_of(sense, chance)
        rows.append([noun, " ".join(left), noun, f"{preposition} {thing} .", *[label] * 7])
    (tmp_path / "ANIMEATannotated.csv").write_text("\n".join(map("\t".join, rows)))
    options = "--gold", tmp_path, "--index", index.path, "-o", tmp_path / "report", "--seeds", 2
    printed = cli("evaluate", "senses", *options, "--format", "jsonl").stdout
    summary = [json.loads(line) for line in printed.splitlines()]
    assert len(summary) == 2 * 3 * 2 * 3
    assert all(row["v_measure"] > 0.85 for row in summary if row["k"] == 3)
    page = (tmp_path / "report" / "report.html").read_text("utf-8")
    for part in ("Table 1", "Table 2", "Table 3", "Table 4", "Figure 1", "Figure 2", "110 / 51"):
        assert part in page

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from polyseme.evaluation.agreement import (
    against_chance,
    krippendorff_alpha,
    observed_agreement,
    v_measure,
)


def unfolded(table):
    pairs = [(label, cluster) for (cluster, label), n in np.ndenumerate(table) for _ in range(n)]
    return tuple(zip(*pairs, strict=True))


ANIMEAT = unfolded([[110, 51, 3], [127, 43, 1], [121, 41, 3]])
LOCORG = unfolded([[62, 69, 8], [151, 17, 5], [94, 85, 9]])


def test_the_papers_table_3_gives_its_table_2():
    assert v_measure(*ANIMEAT) == pytest.approx((0.0055, 0.0033, 0.0041), abs=1e-4)
    assert v_measure(*LOCORG) == pytest.approx((0.1070, 0.0788, 0.0908), abs=1e-4)


def test_the_baseline_tells_the_papers_starred_result_from_its_unstarred_one():
    assert against_chance(*LOCORG).p_value < 0.001
    assert against_chance(*ANIMEAT).p_value > 0.05


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 5)), min_size=1))
def test_v_measure_agrees_with_scikit_learn(pairs):
    labels, clusters = zip(*pairs, strict=True)
    expected = metrics.homogeneity_completeness_v_measure(labels, clusters)
    assert v_measure(labels, clusters) == pytest.approx(expected, abs=1e-9)


def test_the_correction_removes_what_more_clusters_gain_by_chance():
    random = np.random.default_rng(0)
    labels, clusters = random.integers(3, size=200), random.integers(40, size=200)
    chance = against_chance(labels, clusters)
    assert v_measure(labels, clusters).v_measure > 0.07
    assert abs(chance.adjusted) < 0.03
    exact = metrics.adjusted_mutual_info_score(labels, clusters)
    assert chance.adjusted == pytest.approx(exact, abs=0.001)


def test_one_cluster_is_no_better_than_chance():
    assert against_chance(list("aabb"), [0, 0, 0, 0]) == (0, 0, 1)


def test_agreement_worked_by_hand():
    judgements = ["aaa", "aab", "bb", "a"]
    assert observed_agreement(judgements) == pytest.approx((1 + 1 / 3 + 1) / 3)
    # Of 8 pairable values, 5 are a and 3 are b; the coincidences off the diagonal sum to 2.
    assert krippendorff_alpha(judgements) == pytest.approx(1 - 2 / (2 * 5 * 3 / 7))


def test_agreement_needs_two_annotators():
    with pytest.raises(ValueError, match="two judgements"):
        krippendorff_alpha(["a", "b"])

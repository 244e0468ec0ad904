import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.special import expit

from polyseme import Alternation, CentroidAttributeModel, Contexts, Space, load_inventory
from polyseme.alternations.building import regression
from polyseme.alternations.building.vocabulary import variant_groups
from polyseme.alternations.scorers.learned import LearnedScorer
from polyseme.lexicon.meta_senses import MetaSenses
from polyseme.space.vectors import unit

SENSES = MetaSenses({"a": "a", "b": "b", "c": "c"})
averagings = st.sampled_from(["micro", "macro"])


@given(st.integers(0, 1000), averagings, averagings)
def test_cam_is_equations_1_to_5(seed, inner, outer):
    random = np.random.default_rng(seed)
    counts, frequency = random.poisson(3, (12, 9)) + 1.0, random.integers(1, 50, 12)
    known = np.eye(3, dtype=bool)[np.arange(12) % 3]
    known[9:] = True
    space = Space(list("abcdefghijkl"), frequency, [], csr_array(counts), Contexts())
    cam = CentroidAttributeModel.fit(space, known, SENSES, sense_averaging=inner, averaging=outer)

    def centroid(vectors, weights, averaging):
        return np.average(vectors, 0, weights) if averaging == "micro" else unit(vectors).mean(0)

    lemmas, members = counts / frequency[:, None], ([0, 3, 6], [2, 5, 8])
    senses = np.array([centroid(lemmas[rows], frequency[rows], inner) for rows in members])
    alternation = centroid(senses, [frequency[rows].sum() for rows in members], outer)
    assert cam.score(Alternation("a", "c")) == pytest.approx(
        unit(lemmas) @ unit(alternation), abs=1e-5
    )


def test_only_punishes_a_third_sense_and_plain_ranking_does_not():
    logits = np.array([[2.0, 1, -3], [2, 1, 3]])
    both, only = (
        LearnedScorer("xy", SENSES, logits, only).score(Alternation("a", "b"))
        for only in (False, True)
    )
    assert both == pytest.approx([expit(2) * expit(1)] * 2)
    assert only == pytest.approx(both * expit([3, -3]), rel=1e-5)


def noisy_world(seed, size):
    random = np.random.default_rng(seed)
    features = random.standard_normal((size, 6)).astype(np.float32)
    known = random.random((size, 3)) < expit(3 * features[:, :3])
    known[~known.any(axis=1), 0] = True
    return unit(features), known, random.integers(5, 500, size), random.integers(0, 10**6, size)


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_no_label_of_a_nouns_fold_reaches_its_prediction(seed):
    features, known, frequency, groups = noisy_world(seed, 300)
    fold = groups % regression.FOLDS == groups[0] % regression.FOLDS
    changed = np.where(fold[:, None], np.roll(known, 1, axis=1), known)
    before, after = (
        regression.held_out_logits(features, labels, frequency, groups)
        for labels in (known, changed)
    )
    assert (before[fold] == after[fold]).all()
    assert (before[~fold] != after[~fold]).any()


def test_one_inversion_gives_each_folds_own_regression():
    features, known, *_ = noisy_world(0, 600)
    labels, held = known.astype(np.float32), np.arange(600) < 60
    weights, mean, left_out = regression._without(
        regression._inverse_kernel(features), labels, held
    )

    def refit(rows):
        kernel = regression._kernel(features[rows], features[rows]) + regression._RIDGE * np.eye(
            len(rows)
        )
        return np.linalg.solve(kernel, labels[rows] - mean)

    assert weights[60:] == pytest.approx(refit(np.arange(60, 600)), abs=2e-3)
    last = regression._kernel(features[599:], features[60:599]) @ refit(np.arange(60, 599)) + mean
    assert left_out[599] == pytest.approx(last[0], abs=2e-3)


def test_probabilities_are_calibrated_beyond_the_training_limit_too(monkeypatch):
    monkeypatch.setattr(regression, "MAX_TRAINING_NOUNS", 1000)
    features, known, frequency, groups = noisy_world(1, 4000)
    predicted = expit(regression.held_out_logits(features, known, frequency, groups))
    for low in (0, 0.25, 0.5, 0.75):
        band = (predicted >= low) & (predicted < low + 0.25)
        assert known[band].mean() == pytest.approx(predicted[band].mean(), abs=0.04)


def test_variants_share_a_fold():
    pairs = [
        "colour/color",
        "Turkey/turkey",
        "ice cream/icecream",
        "grey/gray",
        "anaemia/anemia",
        "café/cafe",
        "centre/center",
    ]
    groups = variant_groups("/".join(pairs).split("/"), load_inventory()).reshape(-1, 2)
    assert (groups[:, 0] == groups[:, 1]).all()
    assert len(set(groups[:, 0])) == len(pairs)

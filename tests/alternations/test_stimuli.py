import statistics

import numpy as np
import pytest
from planted import NOUNS
from planted_senses import index_of

from polyseme import Model, PolysemeError, list_alternations, match_nouns, rank, stimulus_balance


@pytest.fixture(scope="module")
def model():
    return Model.open()


@pytest.fixture(scope="module")
def patterns(model):
    return {row["alternation"]: row for row in list_alternations(model=model)}


def test_real_alternations_come_before_neighbouring_types(patterns):
    place = {name: number for number, name in enumerate(patterns)}
    real = [place[name] for name in ("fod-plt", "anm-fod", "art-qui", "anm-hum", "grs-log")]
    assert max(real) < 15 <= min(place[name] for name in ("frm-prt", "loc-log", "act-pro"))
    assert [patterns["anm-hum"][key] for key in ("relation", "base")] == ["metaphor", "anm"]
    assert [patterns[name]["base"] for name in ("fod-plt", "nat-plt", "plt-sub")] == ["plt"] * 3


def test_counts_agree_with_the_lists(model, patterns):
    for row in patterns.values():
        assert row["words"] == len(row["members"]) >= row["used_in_both"]
        assert row["words"] == row["metonymies"] + row["metaphors"] + len(row["probable_homonyms"])
        assert row["ratio"] == pytest.approx(row["words"] / row["expected"])
    ranked = rank("anm-hum", model=model, show="listed")
    members = {
        own["word"] for own in ranked if own["word"].islower() and own["link"] != "one sense"
    }
    assert members == set(patterns["anm-hum"]["members"])


def test_stimuli_are_typical_and_of_one_relation(model, patterns):
    stimuli = match_nouns("animal-food", "artifact-communication", model=model)
    assert set(stimuli.column("relation")) == {"metonymy"}
    assert {"book", "journal", "lamb"} <= set(stimuli.column("word"))
    assert not {"peg", "dump"} & set(stimuli.column("word"))
    assert all(abs(row["difference"]) < 0.3 for row in stimulus_balance(stimuli)[:4])
    assert "book" in patterns["art-com"]["members"][:5]
    by_relation = match_nouns("art-com:metonymy", "art-com:metaphor", 5, model=model)
    assert by_relation.column("relation") == ["metonymy", "metaphor"] * 5


def test_controls_are_matched_too(model):
    stimuli = match_nouns("plant-food", "homonyms", 12, controls="one-sense", model=model)
    assert stimuli.column("link") == ["related", "homonym", None] * 12
    assert len(set(stimuli.column("word"))) == 36
    assert all(model.known[model.row[row["word"]]].sum() == 1 for row in stimuli[2::3])
    balance = stimulus_balance(stimuli)
    assert all(abs(row["difference"]) < 0.3 for row in balance if row["trait"] != "share")
    lengths = stimuli[1::3].column("length")
    assert (balance[4]["mean"], balance[4]["sd"]) == pytest.approx(
        (statistics.mean(lengths), statistics.stdev(lengths))
    )


def test_measured_shares_are_matched():
    model = Model.open()
    unmeasured = match_nouns("plant-food", "animal-human", 8, model=model)
    model.tagged[:] = np.random.default_rng(0).integers(1, 50, model.known.shape) * model.known

    def gap(stimuli):
        counts = (
            model.tagged[
                model.row[row["word"]], [model.senses.column[row[n]] for n in ("first", "second")]
            ]
            for row in stimuli
        )
        shares = np.array([own.max() / own.sum() for own in counts])
        return np.abs(shares[::2] - shares[1::2]).mean()

    assert (
        gap(match_nouns("plant-food", "animal-human", 8, model=model, shares=True))
        < gap(unmeasured) / 2
    )


def test_an_index_gives_a_sentence_for_each_sense(model, tmp_path):
    noun = match_nouns("animal-food", "one-sense", 1, model=model)[0]["word"]
    alive = f"This species of {noun}/NOUN breeds in spring , and its young hide from predators ."
    cooked = f"We had grilled {noun}/NOUN with rice and a salad for dinner ."
    index = index_of(tmp_path, [alive, cooked])
    member, control = match_nouns("animal-food", "one-sense", 1, model=model, index=index)
    assert "breeds" in member["sentence_first"] and "dinner" in member["sentence_second"]
    assert control["sentence_first"] is None


def test_an_inventory_without_glosses_is_matched(planted_folder):
    options = {"model": planted_folder / "model", "index": planted_folder / "index"}
    stimuli = match_nouns("animal-food", "one-sense", 3, **options)
    assert [len(NOUNS[word]) for word in stimuli[::2].column("word")] == [2] * 3
    assert all(row["word"] in row["sentence_first"] for row in stimuli)


@pytest.mark.parametrize(
    ("other", "cause"), [("food-plant", "Two conditions"), ("anm-fod:pun", "After a colon")]
)
def test_bad_conditions_are_named(model, other, cause):
    with pytest.raises(PolysemeError, match=cause):
        match_nouns("plant-food", other, model=model)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted_senses import index_of

from polyseme import Executor, Model, UnknownNoun, profile
from polyseme.alternations.tagged import Quota, count_senses, sample_sizes

EATEN = [
    f"We had grilled herring/NOUN with {side} and a salad for dinner ."
    for side in ("bread", "rice", "potatoes")
]
ALIVE = ["This species of herring/NOUN swims in large schools and spawns in the ocean ."]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    seats = ["She sat down on a wooden chair/NOUN by the window ."] * 30
    return index_of(tmp_path_factory.mktemp("usage"), (EATEN + ALIVE) * 10 + seats)


def test_a_profile_leads_with_the_senses_in_use(index):
    herring = profile("herring", index=index)
    food, animal = herring.senses[:2]
    assert (herring.sampled, food["code"], food["share"], animal["share"]) == (
        40,
        "fod",
        0.75,
        0.25,
    )
    assert [" grilled " in line["text"] for line in food["examples"]] == [True] * 3
    assert ["spawns" in line["text"] for line in animal["examples"]] == [True]


def test_the_terminal_keeps_shares_and_probabilities_apart(cli, index):
    shown = cli("word", "herring", "--index", index.path).stdout
    assert shown.index("40 tagged mentions") < shown.index("75% █") < shown.index("p is the")
    plain = cli("word", "lamb").stdout
    assert "█" not in plain and "metonymy, from animal" in plain


def test_a_sense_with_neither_evidence_nor_mentions_is_hidden():
    chair = profile("chair")
    shown = {sense["code"] for sense in chair.senses}
    assert chair.predicted["loc"] > 0.1 and "loc" not in shown and {"art", "hum"} <= shown
    assert all(set(row["alternation"].split("-")) <= shown for row in chair.alternations)


def test_a_noun_that_only_the_wordnet_has_shows_its_entry(cli):
    found = profile("Zarfs")
    assert (found.word, found.frequency, found.known, found.predicted) == ("zarf", 0, ["art"], {})
    assert "coffee cup" in cli("word", "zarf").stdout
    with pytest.raises(UnknownNoun):
        profile("zarff")


def test_a_sample_has_each_nouns_quota(index):
    senses, quota = (
        Model.open().senses,
        Quota(["herring", "chair"], np.array([40, 30]), np.array([40, 10])),
    )
    counts = count_senses(index, quota, senses, 0, Executor(1))
    assert counts.sum(axis=1).tolist() == [40, 10]
    assert counts[0, senses.column["fod"]] == 30 and counts[1, senses.column["art"]] == 10


@given(st.lists(st.tuples(st.integers(0, 500), st.booleans()), min_size=1), st.integers(0, 5000))
def test_a_build_tags_at_most_a_tenth(nouns, sentences):
    frequency, several = map(np.array, zip(*nouns, strict=True))
    sizes = sample_sizes(frequency, np.column_stack([several, several]), sentences)
    assert sizes.sum() <= sentences / 10 and (sizes <= frequency).all()
    assert not ((sizes > 0) & (sizes < 10)).any()

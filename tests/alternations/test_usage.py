import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted_senses import index_of

from polyseme import (
    Executor,
    InputError,
    Model,
    UnknownNoun,
    build_model,
    find_gaps,
    measure_model,
    profile,
)
from polyseme.alternations.measuring.shares import sample_sizes, tagged_nouns, within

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
    assert "█" not in cli("word", "aardvark").stdout
    bundled = cli("word", "lamb").stdout
    assert "█" in bundled and "metonymy, from animal" in bundled


def test_a_sense_with_neither_evidence_nor_mentions_is_hidden():
    chair = profile("chair")
    shown = {sense["code"] for sense in chair.senses}
    assert chair.predicted["loc"] > 0.1 and not {"loc", "log"} & shown and {"art", "hum"} <= shown
    assert all(set(row["alternation"].split("-")) <= shown for row in chair.alternations)


def test_a_noun_that_only_the_wordnet_has_shows_its_entry(cli):
    found = profile("Zarfs")
    assert (found.word, found.frequency, found.known, found.predicted) == ("zarf", 0, ["art"], {})
    assert "coffee cup" in cli("word", "zarf").stdout
    with pytest.raises(UnknownNoun):
        profile("zarff")


def test_a_sample_has_each_nouns_quota(index):
    model = Model.open()
    model.frequency[[model.row["herring"], model.row["chair"]]] = 40, 30
    lines = tagged_nouns(model, index, 60, 0, Executor(1))
    found = {noun: json.loads(rest)[1] for noun, rest in (line.split("\t") for line in lines)}
    assert found["chair"] == [["art", found["chair"][0][1], 20]]
    assert "seat for one" in model.record("synsets", model.row["chair"])[found["chair"][0][1]][2]
    assert [code for code, *_ in found["herring"]] == ["fod", "anm"]
    assert len(tagged_nouns(model, index, 39, 0, Executor(1))) == 1


@given(st.lists(st.tuples(st.integers(0, 5000), st.booleans()), min_size=1), st.floats(0, 0.1))
def test_a_sample_is_never_too_small_to_show(nouns, part):
    frequency, sought = map(np.array, zip(*nouns, strict=True))
    sizes = sample_sizes(frequency, sought, part)
    assert (sizes <= np.minimum(frequency, 100)).all() and not ((sizes > 0) & (sizes < 10)).any()
    assert (sizes[sought & (frequency >= 10)] > 0).all()


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9)), min_size=1), st.integers(0, 10))
def test_the_budget_keeps_whole_samples_of_the_commonest_nouns(mentions, sentences):
    drawn = pl.DataFrame(mentions, ["noun", "lot"], orient="row")
    kept = within(drawn, np.array([40, 30, 20, 10]), sentences)
    last = max(kept["noun"], default=-1)
    assert kept["lot"].n_unique() <= sentences
    assert len(kept) == sum(noun <= last for noun, _ in mentions)


def test_only_a_models_own_corpus_measures_it(index, tmp_path):
    with pytest.raises(InputError, match="not the corpus"):
        measure_model(Model.open(), index, tmp_path / "model")


def test_a_model_gains_shares_and_attested_gaps_and_keeps_its_scores(tmp_path):
    nouns = [noun for noun in Model.open().nouns[:60] if noun.islower()]
    others = [f"The {noun}/NOUN was there ." for noun in nouns] * 4
    new = [f"She plugged the chipset/NOUN into the {place} ." for place in ("board", "computer")]
    index = index_of(tmp_path, (EATEN + ALIVE) * 10 + others + new * 4 + ["Yes ."] * 1200)
    plain = build_model(index, tmp_path / "model", shares=False)
    logits = plain.logits
    assert not profile("herring", model=plain).sampled
    model = measure_model(plain, index, tmp_path / "model", overwrite=True)
    assert (model.logits == logits).all() and "Shares: from" in (model.path / "CARD.md").read_text()
    assert profile("herring", model=model).senses[0]["share"] > 0.5
    [chipset] = find_gaps(model=model, has="none")
    assert (chipset["word"], chipset["attested"], chipset["sampled"]) == ("chipset", 8, 8)

"""The planted language, written with one Chinese character for each noun."""

import re

import planted
import pytest

from polyseme import build_index, build_model, find_gaps, list_alternations, match_nouns

SPELLED = {noun: chr(0x4E00 + number) for number, noun in enumerate(planted.NOUNS)}
NAME = [SPELLED[noun] for noun, own in planted.NOUNS.items() if own == ("animal", "food")][-1]


def respelled(text):
    return re.sub(r"\b([a-z]{5})(en)?\b", lambda word: SPELLED.get(word[1], word[0]), text)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("caseless")
    corpus = respelled(planted.corpus()).replace(f"{NAME}\tNOUN", f"{NAME}\tPROPN")
    (folder / "c.conllu").write_text(corpus, "utf-8")
    (folder / "senses.csv").write_text(respelled(planted.inventory_table()), "utf-8")
    build_index(folder / "c.conllu", folder / "index", language="zh")
    return build_model(folder / "index", folder / "model", inventory=folder / "senses.csv")


def test_common_nouns_are_told_from_names_by_their_tag(model):
    assert model.language == "zh"
    assert model.summary()[0]["common_nouns"] == len(SPELLED) - 1
    meat = {row["alternation"]: row for row in list_alternations(model=model)}["animal-food"]
    assert len(meat["members"]) == 11 and NAME not in meat["members"]


def test_gaps_and_stimuli_are_found(model):
    assert find_gaps(model=model)[0]["word"] == SPELLED[planted.HALF_LISTED]
    assert len(match_nouns("animal-food", "building-group", 5, model=model)) == 10

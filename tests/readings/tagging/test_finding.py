import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme.lexicon.dot_types import DotType, load_dot_type
from polyseme.readings.taggers.loading import bundled_tagger
from polyseme.readings.taggers.members import MemberTaggers
from polyseme.readings.tagging import tag

MEMBERS = ["lamb", "goose", "can", "diary", "sea bass", "bass", "York", "New York", "US", "U.S."]
TAGGER = replace(
    bundled_tagger("animeat", fast=True),
    dot_type=DotType.of_words([*MEMBERS, "São Paulo", "Côte d'Ivoire"]),
    languages=(),
)


def found_in(text):
    return tag(text, tagger=TAGGER)


@pytest.mark.parametrize(
    ("text", "nouns"),
    [
        ("Lambs, GEESE and diaries; lambda, lambskin.", ["Lambs", "GEESE", "diaries"]),
        ("Sea  bass in New York, not york or York.", ["Sea  bass", "New York", "York"]),
        ("Tell us about the US, the U.S. and NEW YORK.", ["US", "U.S.", "NEW YORK"]),
        ("I can't, she can’t, the can's lid can.", ["can", "can"]),
        ("_lamb_ and (lamb) and lamb-like", ["lamb"] * 3),
        ("São Paulo and Côte d’Ivoire", ["São Paulo", "Côte d’Ivoire"]),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_which_words_are_mentions(text, nouns, form):
    found = found_in(unicodedata.normalize(form, text))
    assert [unicodedata.normalize("NFC", item["noun"]) for item in found] == nouns


def test_a_mention_gets_its_own_sentence():
    (found,) = found_in('It rained. "Mr. J. Smith ate the lamb." Then he left.\nA heading\n')
    assert found["sentence"] == '"Mr. J. Smith ate the [lamb]."'


def test_wrapped_lines_are_joined():
    text = "A heading\r\n\r\nAfter years abroad she flew to New\r\nYork and stayed.\r\n\r\nlamb"
    york, lamb = found_in(text)
    assert york["sentence"] == "After years abroad she flew to [New York] and stayed."
    assert (york["line"], lamb["line"], lamb["sentence"]) == (3, 6, "[lamb]")


PIECES = ["lamb", "New York", " ", " ", "\r\n", "\n", ". A", "😀", "é", "e\u0301", "x" * 45]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_offsets_and_lines_point_into_the_text(text):
    for row in found_in(text):
        assert row["noun"] in ("lamb", "New York", "York")
        assert text[row["start"] : row["end"]] == row["noun"]
        assert row["line"] == text.count("\n", 0, row["start"]) + 1


@pytest.mark.parametrize(("event", "chosen"), [(0.9, "locevent"), (0.5, "locorg")])
def test_a_dot_type_gives_way_to_a_sure_reading_that_it_includes(event, chosen):
    def constant(name, chances):
        weights = np.zeros_like(TAGGER.weights)
        weights[-1] = np.log(chances)
        dot_type = replace(load_dot_type(name), members=("Verdun",))
        return replace(TAGGER, dot_type=dot_type, weights=weights)

    place = constant("locorg", [0.1, 0.8, 0.09, 0.01])
    battle = constant("locevent", [0.93 - event, event, 0.02, 0.05])
    assert tag("after Verdun", tagger=MemberTaggers([place, battle]))[0]["dot_type"] == chosen

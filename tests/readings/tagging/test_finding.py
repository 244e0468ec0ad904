import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme.lexicon.dot_types import DotType
from polyseme.readings.taggers.loading import bundled_tagger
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

import io
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme.readings.mentions.spelling import MentionFinder

MEMBERS = ["lamb", "goose", "can", "diary", "sea bass", "bass", "York", "New York", "US", "U.S."]
FINDER = MentionFinder([*MEMBERS, "São Paulo", "Côte d'Ivoire"])


def found_in(text):
    return list(FINDER.in_lines(io.StringIO(text, newline="")))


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
    assert [unicodedata.normalize("NFC", item.mention.noun) for item in found] == nouns


def test_a_mention_gets_its_own_sentence():
    (found,) = found_in('It rained. "Mr. J. Smith ate the lamb." Then he left.\nA heading\n')
    assert found.mention.text == '"Mr. J. Smith ate the lamb."'


def test_wrapped_lines_are_joined_and_short_ones_are_not():
    text = "A heading\r\nAfter many long years abroad she flew to New\r\nYork and stayed.\r\nlamb"
    york, lamb = found_in(text)
    assert (
        york.mention.bracketed()
        == "After many long years abroad she flew to [New York] and stayed."
    )
    assert (york.line, lamb.line, lamb.mention.text) == (2, 4, "lamb")


PIECES = ["lamb", "New York", " ", " ", "\r\n", "\n", ". A", "😀", "é", "e\u0301", "x" * 45]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_offsets_and_lines_point_into_the_text(text):
    for mention, start, line in found_in(text):
        assert mention.noun in ("lamb", "New York", "York")
        assert text[start:].startswith(mention.noun)
        assert line == text.count("\n", 0, start) + 1

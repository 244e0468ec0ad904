"""Varied examples keep their labels on the right words."""

import random

from hypothesis import given
from hypothesis import strategies as st

from polyseme.encoders.words import NAME, NOUN
from training.examples import Example, Target
from training.variation import renamed

TEXT = "An editor said that the Los Angeles Times fired him in the autumn."
EDITOR, PAPER, AUTUMN = (3, 9), (24, 41), (59, 65)
EXAMPLE = Example(
    TEXT,
    [
        Target(*EDITOR, "editor", reading="-"),
        Target(*PAPER, "los_angeles_times", ("a synset",), ("group",), "publorg5"),
        Target(*AUTUMN, "autumn", reading="-"),
    ],
    [(*EDITOR, NOUN), (*PAPER, NAME), (*AUTUMN, NOUN)],
)


@given(st.integers())
def test_a_disguised_name_keeps_its_reading_and_loses_its_synset(seed):
    varied = renamed(EXAMPLE, random.Random(seed))
    editor, paper, autumn = (varied.text[own.start : own.end] for own in varied.targets)
    assert (editor, autumn) == ("editor", "autumn")
    assert varied.text == TEXT.replace("Los Angeles Times", paper)
    assert [noun[:2] for noun in varied.nouns] == [(own.start, own.end) for own in varied.targets]
    assert (varied.targets[1].reading, varied.targets[1].synsets) == ("publorg5", ())


def test_a_name_becomes_its_initials_or_an_unknown_name():
    texts = {renamed(EXAMPLE, random.Random(seed)).text for seed in range(20)}
    assert TEXT.replace("Los Angeles Times", "LAT") in texts
    assert any(len(text) == len(TEXT) and text != TEXT for text in texts)

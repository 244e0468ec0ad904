import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted_senses import planted_index

from polyseme import Model, concordance, profile
from polyseme.space.wording import in_english, phrases


@pytest.mark.parametrize(
    ("label", "phrase"),
    [
        ("modified by chop", "chopped ~"),
        ("modified by wooden", "wooden ~"),
        ("modifier of paste", "~ paste"),
        ("object of eat", "to eat ~"),
        ("subject of say", "~ says"),
        ("passive subject of build", "~ is built"),
        ("with clause entitle", "~ entitled"),
        ("bear in ~", "born in ~"),
        ("eat … ~", "eat … ~"),
        ("~ against he", None),
        ("~ and .", None),
        ("pcomp of of", None),
        ("↑obj↓nsubj cook", None),
    ],
)
def test_labels_become_phrases(label, phrase):
    assert in_english(label) == phrase


def test_other_languages_get_no_english_endings():
    labels = ["subject of sing", "nk of in", "schlafen in ~", "subject of sing"]
    assert phrases(labels, "de") == ["subject of sing", "schlafen in ~"]


@given(st.sampled_from(["", "~ ", "~ of ", "object of ", "modified by "]), st.text(max_size=8))
def test_any_word_is_safe(role, word):
    phrase = in_english(role + word)
    assert phrase is None or "~" in phrase


def test_the_bundled_evidence_has_no_codes_and_no_repeats():
    found = phrases(Model.open().lines("contexts"))
    assert len(found) > 5000
    assert not [text for text in found if re.search(r"oprd|comp of|quantmod|[↑↓]| he$", text)]
    for sense in profile("chair").senses:
        contexts = [item["context"] for item in sense["evidence"]]
        assert len(contexts) == len(set(contexts))


def test_a_phrase_finds_the_lines_of_its_label(tmp_path):
    index = planted_index(tmp_path)
    by_label = concordance("lamb", index, context="object of roast", limit=None).rows
    assert (
        by_label and concordance("lamb", index, context="to roast ~", limit=None).rows == by_label
    )

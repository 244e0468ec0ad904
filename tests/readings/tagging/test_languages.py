import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme import tag
from polyseme.encoders.hyphens import whole_words
from polyseme.encoders.lemmatising import foreign_lemma
from polyseme.encoders.words import find_words

LEMMAS = {
    "de": "Gründerzeithäusern Gründerzeithaus, Triebwerkherstellers Triebwerkhersteller, "
    "E-Mails E-Mail, Leistungs- Leistungs-, Kinderessen Kinderessen, Halle Halle",
    "es": "fusiones fusión, boletines boletín, corredoras corredora, tuits tuit, lunes lunes, "
    "criptoanálisis criptoanálisis, bailes baile, cines cine",
    "fr": "sapeurs-pompiers sapeur-pompier, arcs-en-ciel arc-en-ciel, youtubeurs youtubeur, "
    "rendez-vous rendez-vous, belle-mère belle-mère, rotavirus rotavirus, vœux vœu, mœurs mœurs",
}


@pytest.mark.parametrize("language", LEMMAS)
def test_compounds_and_new_words_have_their_lemmas(language):
    lemmas = dict(map(str.split, LEMMAS[language].split(", ")))
    assert {noun: foreign_lemma(noun, False, language) for noun in lemmas} == lemmas


@pytest.mark.parametrize(
    ("language", "text", "nouns"),
    [
        ("de", "Die U-[Bahn]-[Höfe] der [CDU]-nahen [Stadt]", ["U-Bahn-Höfe", "CDU", "Stadt"]),
        ("de", "[Kindes]- und [Jugendalter]", ["Kindes", "Jugendalter"]),
        ("fr", "L'[arc]-en-[ciel], le [chef]-d’[œuvre]", ["arc-en-ciel", "chef-d’œuvre"]),
        ("fr", "Ma grand-[mère] voit cet [homme]-là", ["grand-mère", "homme"]),
        ("de", "Die Gru\u0308n-[Anlage]", ["Gru\u0308n-Anlage"]),
        ("es", "El ex-[ministro] de [EE]. [UU]. vino", ["ex-ministro", "EE. UU."]),
        ("en", "A [chicken]-[salad] lunch", ["chicken", "salad"]),
    ],
)
def test_a_hyphenated_noun_is_one_mention(language, text, nouns):
    marks = enumerate(re.finditer(r"\[.+?\]", text))
    found = [(mark.start() - 2 * n, mark.end() - 2 * n - 2) for n, mark in marks]
    text = re.sub(r"[][]", "", text)
    assert [text[start:end] for start, end in whole_words(text, found, language)] == nouns


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("aAsEd'-. ", max_size=20), st.sampled_from(list(LEMMAS)))
def test_grown_nouns_keep_every_word_and_never_overlap(text, language):
    words = find_words(text)[::2]
    grown = whole_words(text, words, language)
    assert all(any(a <= start and end <= b for a, b in grown) for start, end in words)
    bounds = [bound for span in grown for bound in span]
    assert bounds == sorted(bounds)
    assert all(foreign_lemma(text[start:end], False, language) for start, end in grown)


@pytest.mark.parametrize(
    ("text", "nouns"),
    [
        ("Compré pan.", {"pan": "food"}),
        ("Die Hunde bellen.", {"Hunde": "animal"}),
        ("The dogs bark.", {"dogs": "animal"}),
    ],
)
def test_a_very_short_sentence_has_its_noun_and_no_verb(text, nouns):
    assert {row["noun"]: row["supersense"] for row in tag(text, all=True)} == nouns

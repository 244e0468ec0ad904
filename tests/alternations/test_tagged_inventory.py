import json

import numpy as np
import planted
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme import Model, PolysemeError, build_index, build_model, profile, rank
from polyseme.alternations.building.sampling import covering
from polyseme.alternations.building.tagged_inventory import TaggedNouns
from polyseme.lexicon.anchors import corelex_senses
from polyseme.lexicon.lemmas import pointer

CODES = corelex_senses().codes
FRAMES = {
    "Lehrer Arzt Bauer König Soldat Vater Bruder Richter Pfarrer Sohn": "Der {} sagte nichts",
    "Hund Wolf Fuchs Löwe Tiger Adler Hirsch Esel Affe Elefant": "Der {} frisst Gras",
    "Flasche Tasse": "Die {} steht im Schrank|Eine {} Wein trinken",
}


def tagged(**mentions):
    """Each noun's mentions are as "3 art" or "2 art contcont literal"."""
    rows = [
        (number, *[*tags, None, None][:3])
        for number, own in enumerate(mentions.values())
        for count, *tags in map(str.split, own.split(","))
        for _ in range(int(count))
    ]
    schema = {"noun": pl.Int64} | dict.fromkeys(("sense", "dot_type", "reading"), pl.String)
    return TaggedNouns(list(mentions), pl.DataFrame(rows, schema, orient="row"))


def listed(nouns):
    return [" ".join(np.array(CODES)[own]) for own in nouns.known]


def test_a_stray_tag_is_no_sense():
    nouns = tagged(schule="7 art, 3 grs", haus="46 art, 4 grs", knabe="2 hum, 1 art", rar="1 art")
    assert listed(nouns) == ["art grs", "art", "hum", ""]
    schule, haus, knabe, _ = nouns.odds[:, CODES.index("grs")]
    assert schule > haus > knabe
    assert nouns.shares([90, 80, 7, 3]) == [
        'haus\t[80,[["art",null,46],["grs",null,4]]]',
        'schule\t[90,[["art",null,7],["grs",null,3]]]',
    ]


def test_a_dot_type_speaks_for_its_second_sense_where_the_corpus_has_that_reading():
    nouns = tagged(
        glas="3 art contcont literal, 1 art contcont metonymic",
        korb="4 art contcont literal",
        stuhl="4 art",
        hund="4 anm animeat literal",
        bericht="1 act procres literal, 3 com procres metonymic",
    )
    assert listed(nouns) == ["art qui", "art", "art", "anm", "com"]
    odds = {f"{CODES[a]}-{CODES[b]}": own.tolist() for (a, b), own in nouns.member_odds.items()}
    assert odds.keys() == {"art-qui", "anm-fod"} and not any(odds["anm-fod"])
    assert [own > 0 for own in odds["art-qui"]] == [True, True, False, False, False]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.sets(st.tuples(st.integers(0, 4), st.integers(0, 11)), min_size=1), st.integers(0, 4))
def test_every_noun_gets_its_quota_and_nothing_is_read_twice(mentions, size):
    (noun, sentence), quota = np.array(sorted(mentions)).T, np.full(5, size)
    read = np.arange(12) < 2
    added = covering(noun, sentence, quota, read)
    got = np.bincount(noun[(read | added)[sentence]], minlength=5)
    assert (got >= np.minimum(quota, np.bincount(noun, minlength=5))).all()
    assert not (added & read).any() and not covering(noun, sentence, quota, read | added).any()


def test_a_rare_nouns_sentence_serves_a_frequent_one():
    noun, sentence = np.array([(0, 0), (0, 1), (0, 2), (1, 2)]).T
    assert covering(noun, sentence, np.ones(2, int), np.zeros(3, bool)).tolist() == [0, 0, 1]


def german_index(folder, frames):
    sentences = [
        [
            (word, word, "NOUN" if place == 1 else "X", 0 if place == 2 else 3, "dep")
            for place, word in enumerate(frame.format(noun).split())
        ]
        for nouns, own in frames.items()
        for noun in nouns.split()
        for frame in own.split("|")
    ]
    (folder / "c.conllu").write_text(planted.conllu(sentences * 5), "utf-8")
    return build_index(folder / "c.conllu", folder / "i", language="de")


def test_german_needs_no_wordnet(cli, tmp_path):
    index = german_index(tmp_path, FRAMES | {"Wölfe": "Drei {} heulen"})
    cli("build", index.path, "-o", tmp_path / "m")
    model = Model.open(tmp_path / "m")
    assert model.senses == corelex_senses() and "No wordnet" in (model.path / "CARD.md").read_text()
    assert set(rank("contcont", model=model, top=2).column("word")) == {"flasche", "tasse"}
    wolf = profile("Wölfe", model=model)
    assert (wolf.word, wolf.known) == ("wolf", ["anm"])
    assert profile("Flasche", model=model).sampled == 10
    patterns = cli("alternations", "--model", model.path, "--format", "jsonl").stdout.splitlines()
    assert "art-qui" in [json.loads(line)["alternation"] for line in patterns]


def test_too_few_nouns_are_refused(tmp_path):
    with pytest.raises(PolysemeError, match="only 1 of"):
        build_model(german_index(tmp_path, {"Hund": "Der {} bellt"}), tmp_path / "m")


def test_a_german_capital_is_no_sign_of_a_name():
    assert pointer("Glas", ["glas"], "de") is None
    assert "no name" in pointer("Verre", ["verre"], "fr")

import logging
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted_senses import MEMBERS, SIZES, index_of, planted_index
from sklearn.cluster import DBSCAN, AgglomerativeClustering
from tiny_encoder import save_tiny_encoder

from polyseme.errors import PolysemeError
from polyseme.executor import Executor
from polyseme.readings.induction.induce import as_class, induce
from polyseme.readings.induction.induced import InducedTagger
from polyseme.readings.induction.method import Method
from polyseme.readings.induction.random_indexing import RandomIndexing
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.indexed import find_mentions, turns

PLANTED = {(f"c{number}", source): size for number, (source, size) in enumerate(SIZES.items())}


def senses_by_source(tagger):
    return Counter((row["sense"], row["source"]) for row in tagger.points())


def found(index, members, **options):
    mentions = find_mentions(index, members, Executor(1), **options)
    return [text[start:end] for text, start, end, *_ in mentions.passages()]


@pytest.mark.parametrize("clusterer", ["kmeans", "spectral"])
@pytest.mark.parametrize("how", [{"paper": True}, {"contexts": "window"}, {"contexts": "syntax"}])
@pytest.mark.parametrize("members", [MEMBERS, "lamb"])
def test_planted_senses_are_recovered(planted, members, how, clusterer):
    tagger = induce(members, planted, clusterer=clusterer, **how)
    assert len(senses_by_source(tagger)) == len(tagger.readings) == 3


def test_ud_and_spacy_labels_give_the_same_senses_and_contexts(induced, tmp_path):
    from_ud = induce(MEMBERS, planted_index(tmp_path, "ud"))
    assert senses_by_source(from_ud) == senses_by_source(induced) == PLANTED
    assert from_ud.evidence.contexts == induced.evidence.contexts


def test_an_unparsed_corpus_takes_a_window(tmp_path):
    index = planted_index(tmp_path, None)
    tagger = induce(MEMBERS, index)
    assert (tagger.settings["contexts"], senses_by_source(tagger)) == ("window", PLANTED)
    with pytest.raises(PolysemeError, match="not parsed"):
        induce(MEMBERS, index, contexts="syntax")


def test_the_papers_preprocessing(tmp_path):
    sentences = [
        "far one two ,/PUNCT Three/PROPN the Duck/PROPN lamb/NOUN of a b c d far",
        "only ,/PUNCT four words lamb/NOUN ./PUNCT",
        "just five words of lamb/NOUN",
    ]
    method, meat = Method(index_of(tmp_path, sentences), "paper"), as_class(["lamb", "duck"])
    embedded = method.embed(meat, method.mentions(meat), seed=0)
    words = np.array([context.lemma for context in embedded.shown.contexts])
    windows = [sorted(words[row > 0]) for row in embedded.shown.counts.toarray()]
    assert windows[1:] == [
        sorted(["one", "two", "three", "the", "customdot", "of", "a", "b", "c", "d"]),
        sorted(["just", "five", "words", "of"]),
    ]
    summed = embedded.representation.index_vectors(windows[2]).sum(axis=0)
    assert np.array_equal(embedded.vectors[[2]].toarray()[0], summed)


@given(st.lists(st.text(), min_size=1), st.integers(0, 2**32 - 1))
def test_an_index_vector_has_four_signs_and_depends_on_its_word_alone(words, seed):
    vectors = RandomIndexing("dot", [], None, seed).index_vectors
    assert (abs(vectors(words)).sum(axis=1) == 4).all()
    assert np.array_equal(vectors(words).toarray()[-1], vectors(words[-1:]).toarray()[0])


def test_index_vectors_stay_as_saved_taggers_know_them():
    vector = RandomIndexing("dot", [], None).index_vectors(["lamb"])
    assert (vector.indices * vector.data).tolist() == [152, -1880, 2625, 3300]


def test_a_class_keeps_to_common_nouns_or_to_names_however_it_is_typed(tmp_path):
    nouns = "turkey/NOUN Turkey/PROPN lamb/NOUN duck/NOUN duck/VERB"
    index = index_of(tmp_path, [nouns, "China/PROPN china/NOUN Peru/PROPN Chad/PROPN"])
    assert found(index, ["Turkey", "LAMB", "duck", "Duck"]) == ["turkey", "lamb", "duck"]
    assert found(index, ["china", "peru", "chad", "lamb"]) == ["lamb", "China", "Peru", "Chad"]
    assert found(index, ["turkey"]) == ["turkey", "Turkey"]
    assert len(found(index, ["turkey", "lamb", "duck"], any_case=True)) == 4


def test_members_may_have_several_words(tmp_path):
    index = index_of(tmp_path, ["in New/PROPN York/PROPN", "in York/PROPN", "a guinea pig/NOUN"])
    assert found(index, ["new york", "guinea pig"]) == ["New York", "guinea pig"]


@given(st.lists(st.integers(0, 4)))
def test_turns_count_earlier_items_of_the_group(groups):
    assert turns(np.array(groups)).tolist() == [groups[:i].count(g) for i, g in enumerate(groups)]


def test_sampling_is_even_seeded_and_reported(planted, caplog):
    with caplog.at_level(logging.INFO):
        one, same, other = (induce(MEMBERS, planted, sample=60, seed=seed) for seed in (7, 7, 8))
    assert "sample of 60, drawn evenly over the nouns with seed 7" in caplog.text
    assert Counter(one.points().column("member")) == dict.fromkeys(MEMBERS, 20)
    assert one.points().rows == same.points().rows != other.points().rows
    assert (one.settings["mentions"], one.settings["clustered"]) == (190, 60)


@pytest.mark.parametrize("own", [AgglomerativeClustering(3), DBSCAN(eps=0.9)])
def test_a_users_own_clusterer(planted, own):
    assert senses_by_source(induce(MEMBERS, planted, 2, clusterer=own)) == PLANTED


def test_masked_contexts_find_the_senses_and_tag_new_text(planted, tmp_path):
    tagger = induce(MEMBERS, planted, contexts="masked", encoder="distilbert/distilroberta-base")
    assert senses_by_source(tagger) == PLANTED
    tagger.save(tmp_path / "tagger")
    mention = Mention.between("Far away. " * 9000 + "Chefs grilled juicy ", "lamb", " with mint.")
    opened = InducedTagger.load(tmp_path / "tagger")
    assert opened.probabilities([mention]).argmax() == 1
    with pytest.raises(PolysemeError, match="tiny"):
        opened.with_encoder(str(save_tiny_encoder(tmp_path / "tiny"))).probabilities([mention])


@pytest.mark.parametrize(
    "how", [{"paper": True}, {}, {"contexts": "window"}, {"clusterer": "spectral"}]
)
def test_identical_mentions_are_one_sense_and_say_so(tmp_path, caplog, how):
    tagger = induce("lamb", index_of(tmp_path, ["we saw the little lamb/NOUN"] * 5), **how)
    assert tagger.summary().column("mentions") == [5]
    assert "only 1 of the 3 senses" in caplog.text


def test_mentions_with_no_context_take_up_no_cluster(tmp_path):
    sentences = ["roast lamb/NOUN", "lamb/NOUN bleats", "lamb/NOUN"] * 4
    tagger = induce(
        "lamb", index_of(tmp_path, sentences), 2, contexts="window", clusterer="spectral"
    )
    assert tagger.summary().column("mentions") == [4, 4]


def test_a_list_of_bare_words_has_nothing_to_cluster(tmp_path):
    with pytest.raises(PolysemeError, match="with any known context"):
        induce("lamb", index_of(tmp_path, ["lamb/NOUN"] * 4), contexts="window")


@pytest.mark.parametrize(
    ("members", "options", "message"),
    [
        ("yak", {}, "no mentions of yak"),
        ("locorg", {}, "no mentions of Afghanistan"),
        ("lamb", {"k": 3}, "only 2 mentions .* fewer than the 3 senses"),
        ("lamb", {"k": 2, "paper": True}, "no mentions of lamb .* five words or more"),
        ("lamb", {"k": "many"}, "or auto, not many"),
        ("lamb", {"k": 1}, "k must be from 2"),
        ("lamb", {"sample": 2}, "sample must have"),
        ("lamb", {"paper": True, "contexts": "masked"}, "does not go with"),
        ("lamb", {"encoder": "some/model"}, "for --contexts masked"),
        ("lamb", {"clusterer": "ward"}, "kmeans and spectral"),
        ("missing.txt", {}, "neither a file nor"),
    ],
)
def test_what_cannot_be_done_says_why(tmp_path, members, options, message):
    index = index_of(tmp_path, ["a lamb/NOUN", "lamb/NOUN"])
    with pytest.raises(PolysemeError, match=message):
        induce(members, index, **options)


def test_a_foreign_corpus_is_never_read_with_english_models(tmp_path):
    sentences = [
        "tänään söimme hyvää lammasta/NOUN perunoiden kanssa",
        "pieni lammasta/NOUN juoksee",
    ]
    index = index_of(tmp_path, sentences * 9)
    induce("lammasta", index, 2).save(tmp_path / "tagger")
    tagger = InducedTagger.load(tmp_path / "tagger")
    assert tagger.languages == ("fi",)
    with pytest.raises(PolysemeError, match="spacy download fi_core_news_sm"):
        tagger.probabilities([Mention("pieni lammas", 6, 12)])
    with pytest.raises(PolysemeError, match="--encoder"):
        induce("lammasta", index, contexts="masked")
    with pytest.raises(PolysemeError, match="does not know the language 'fi'"):
        induce("lammasta", index, contexts="encoder")


def test_new_text_is_parsed_in_the_language_of_the_corpus(tmp_path, german):
    eaten, grazing = (
        "wir essen heute Lamm/NOUN mit Bohnen",
        "das kleine Lamm/NOUN steht auf der Wiese",
    )
    tagger = induce("Lamm", index_of(tmp_path, [eaten] * 12 + [grazing] * 8), 2, contexts="window")
    new = ["Wir essen heute [Lamm] mit Reis.", "Das kleine [Lamm] steht auf dem Hof."]
    assert tagger.probabilities(list(map(Mention.from_brackets, new))).argmax(1).tolist() == [0, 1]


def test_members_may_be_typed_as_plurals(planted, induced):
    assert induce("Lambs,ducks,rabbit", planted).evidence == induced.evidence


def test_a_class_from_a_name_words_or_a_ranking(tmp_path):
    (tmp_path / "ranked.csv").write_text("word,score\nlamb,0.9\nduck,0.8\n")
    assert as_class(tmp_path / "ranked.csv").members == as_class("lamb, duck").members
    assert len(as_class("locorg").members) == 11 < len(as_class("locorg", all_members=True).members)


def test_a_word_list_in_another_encoding_cannot_steer_the_terminal(cli, planted, tmp_path):
    (tmp_path / "words.txt").write_text("lamb\nrôti\x1b[2J\n", "cp1252")
    command = "induce", "words.txt", "--index", planted.path, "--paper", "-o", "tagger"
    assert "--encoding" in cli(*command, cwd=tmp_path, status=1).stderr
    said = cli(*command, "--encoding", "cp1252", cwd=tmp_path).stderr
    assert "Not in the index as nouns: rôti" in said
    assert "\x1b" not in said

import gzip
import json

import planted
import pytest
from planted import HALF_LISTED, NOUNS, UNLISTED

from polyseme import (
    Index,
    Model,
    PolysemeError,
    build_index,
    build_model,
    compare_inventories,
    evaluate_alternations,
    find_gaps,
    load_inventory,
    profile,
    rank,
)
from polyseme.space.wording import phrases

MEATS = {noun for noun, senses in NOUNS.items() if senses == ("animal", "food")}


@pytest.fixture(scope="module")
def model(planted_folder):
    return Model.open(planted_folder / "model")


@pytest.mark.parametrize(("scorer", "least"), [("learned", 14), ("cam", 10)])
def test_planted_members_come_first(model, scorer, least):
    first = rank("food-animal", model=model, scorer=scorer, top=len(MEATS))
    assert len(MEATS.intersection(first.column("word"))) >= least


def test_new_members_are_told_from_listed_ones(model):
    assert set(rank("animal-food", model=model, show="new", top=2).column("word")) == {
        HALF_LISTED,
        UNLISTED,
    }


def test_the_audit_finds_the_sense_that_was_left_out(model, planted_folder):
    gap = find_gaps(model=model, index=Index.open(planted_folder / "index"))[0]
    assert (gap["word"], gap["missing"], gap["alternation"]) == (HALF_LISTED, "food", "animal-food")
    labels = [f"object of {verb}" for verb in planted.VERBS["food"]]
    labels += [f"modified by {adjective}" for adjective in planted.ADJECTIVES["food"]]
    assert gap["evidence"] and set(gap["evidence"]) <= set(phrases(labels, model.language))
    assert HALF_LISTED in gap["citations"][0]


def test_a_form_seen_in_the_corpus_finds_its_noun(model):
    found = profile(f"{UNLISTED}en".title(), model=model)
    assert (found.word, found.known) == (UNLISTED, [])
    assert set(list(found.predicted)[:2]) == {"animal", "food"}
    assert found.similar[0] in MEATS
    assert all({"animal", "food"} & set(NOUNS[noun]) for noun in found.similar)


def test_an_unparsed_corpus_gives_a_model_and_a_caution(cli, planted_folder, tmp_path):
    (tmp_path / "c.conllu").write_text(planted.corpus(parsed=False))
    build_index(tmp_path / "c.conllu", tmp_path / "i")
    built = cli(
        "build",
        tmp_path / "i",
        "-o",
        tmp_path / "m",
        "--inventory",
        planted_folder / "senses.csv",
        "--monosemous",
    )
    assert "Too little data" in built.stderr
    assert (
        set(rank("animal-food", model=Model.open(tmp_path / "m"), top=len(MEATS)).column("word"))
        == MEATS
    )


def test_induced_meta_senses_recover_the_planted_ones(planted_folder, tmp_path):
    induced = build_model(
        Index.open(planted_folder / "index"), tmp_path / "m", inventory="induced", induced_senses=4
    )
    agreement = compare_inventories(induced, load_inventory(planted_folder / "senses.csv"))
    assert all(row["value"] > 0.9 and row["chance"] < 0.5 for row in agreement)


def test_an_inventory_for_another_language_is_refused(planted_folder, tmp_path):
    with pytest.raises(PolysemeError, match="lists only"):
        build_model(Index.open(planted_folder / "index"), tmp_path / "m")
    assert not (tmp_path / "m").exists()


def test_false_friends_do_not_make_a_model(shared, tmp_path):
    index = build_index(shared / "treebanks/de_gsd.conllu.gz", tmp_path / "i")
    with pytest.raises(PolysemeError, match="English WordNet lists only"):
        build_model(index, tmp_path / "m", inventory="lexnames")


@pytest.mark.parametrize("inventory", ["corelex", "induced"])
def test_a_corpus_of_one_noun_is_refused(tmp_path, inventory):
    words = [("Lambs", "lamb", "NOUN", 2, "nsubj"), ("graze", "graze", "VERB", 0, "root")]
    (tmp_path / "c.conllu").write_text(planted.conllu([words] * 5))
    index = build_index(tmp_path / "c.conllu", tmp_path / "i")
    with pytest.raises(PolysemeError, match=r"only 1 |too few"):
        build_model(index, tmp_path / "m", inventory=inventory)
    with pytest.raises(PolysemeError, match="Only 0 alternations"):
        evaluate_alternations(index, tmp_path / "report")


def test_a_profile_says_when_the_index_has_no_examples(planted_folder, caplog):
    caplog.set_level("INFO", "polyseme")
    profile("lamb", index=Index.open(planted_folder / "index"))
    assert "never has 'lamb'" in caplog.text


def test_a_pretrained_encoder_joins_the_features(planted_folder, model, tmp_path):
    name, index = "sentence-transformers/all-MiniLM-L6-v2", Index.open(planted_folder / "index")
    options = {
        "encoders": [name],
        "token_embeddings": [name],
        "inventory": planted_folder / "senses.csv",
    }
    neural = build_model(index, tmp_path / "m", **options)
    assert name in (tmp_path / "m/CARD.md").read_text()
    assert (neural.logits != model.logits).any()


def test_spanish_end_to_end(cli, shared, tmp_path):
    cli("index", shared / "treebanks/es_ancora.conllu.gz", "-o", tmp_path / "i")
    wordnet = shared / "lexicon/wn-data-spa.tab.gz"
    built = cli(
        "build", tmp_path / "i", "-o", tmp_path / "m", "--inventory", wordnet, "--format", "jsonl"
    )
    summary = json.loads(built.stdout)
    assert summary["listed"] >= 400 and summary["gain_low"] > 0
    assert b"partido\n" in gzip.decompress((tmp_path / "m/nouns.txt.gz").read_bytes())
    measured = Model.open(tmp_path / "m")
    assert 100 < measured.tagged.sum() <= Index.open(tmp_path / "i").sentences / 10
    noun = profile(measured.nouns[measured.tagged.sum(axis=1).argmax()], model=measured)
    assert noun.sampled == 20 and noun.senses[0]["share"] >= 0.2
    plain = build_model(tmp_path / "i", tmp_path / "plain", inventory=wordnet, shares=False)
    assert (measured.logits == plain.logits).all() and not plain.tagged.any()

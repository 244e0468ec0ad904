import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import conllu

import polyseme
from polyseme import Model, PolysemeError, build_index, concordance, profile, rank
from polyseme.corpus.plurals import plurals, singulars
from polyseme.space.occurrences import as_indexed


@pytest.fixture(scope="module")
def model():
    return Model.open()


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """With the slips that lemmatisers make, as (form, lemma, tag, mentions)."""
    words = [
        ("egg", "egg", "NOUN", 6), ("eggs", "eggs", "NOUN", 2),
        ("leaf", "leaf", "NOUN", 2), ("leaves", "leave", "NOUN", 5), ("leave", "leave", "NOUN", 1),
        ("species", "specie", "NOUN", 4), ("species", "species", "NOUN", 1),
        ("apple", "apple", "NOUN", 9), ("Apple", "Apple", "PROPN", 2),
        ("Bruges", "bruge", "NOUN", 3), ("Bruges", "Bruges", "PROPN", 1),
        ("hen", "hen", "NOUN", 3), ("Hens", "Hens", "PROPN", 1),
        ("U.S.", "U.S.", "PROPN", 2), ("cacti", "cactus", "NOUN", 1),
    ]  # fmt: skip
    opening = [(word, word, "PRON", 0, "root") for word in ("They", "talked", "about", "the")]
    sentences = [[*opening, (*word, 2, "obl")] for *word, count in words for _ in range(count)]
    sentences += [[*opening, *((word, word, "NOUN", 2, "obl") for word in ("tin", "-", "opener"))]]
    folder = tmp_path_factory.mktemp("slips")
    (folder / "slips.conllu").write_text(conllu(sentences))
    return build_index(folder / "slips.conllu", folder / "index")


@given(st.text("abcehimnosxy", min_size=2, max_size=8))
def test_every_plural_leads_back_to_its_noun(noun):
    assert all(noun in singulars(plural) for plural in plurals(noun))


@pytest.mark.parametrize(
    ("typed", "noun", "other"),
    [
        ("eggs", "egg", "eggs"), ("crabs", "crab", "crabs"), ("Clams", "clam", "clams"),
        ("men", "man", "men"), ("leaves", "leaf", "leave"), ("Turkey", "Turkey", "turkey"),
        ("china", "china", "China"), ("france", "France", "france"), ("CDs", "CD", "cd"),
        ("U.S.", "US", None), ("u.s.", "US", None), ("taxes", "tax", None),
        ("fungi", "fungus", None), ("policemen", "policeman", None), ("CAT", "cat", None),
        ("species", "species", None), ("mathematics", "mathematics", None), ("news", "news", None),
    ],
)  # fmt: skip
def test_a_model_gives_the_noun_that_is_meant_and_points_to_the_other(model, typed, noun, other):
    found = profile(typed, model=model)
    assert found.word == noun and (other is None or other in found.homographs)


def test_an_acronym_has_its_own_entry(model):
    assert "art" in profile("CD", model=model).known
    assert "art" not in profile("cd", model=model).known


def test_a_name_is_never_silently_a_common_noun(cli):
    done = cli("word", "Carrot", "Bruges", "--format", "jsonl")
    carrot, bruges = map(json.loads, done.stdout.splitlines())
    assert "no name 'Carrot'" in done.stderr and carrot["word"] == "carrot"
    assert (bruges["word"], bruges["frequency"], bruges["known"]) == ("Bruges", 0, ["log"])


def test_the_other_noun_can_be_asked_for(model, index):
    assert profile("eggs", model=model, exact=True).frequency == 10
    assert concordance("Hens", index, exact=True).column("word") == ["Hens"]


def test_a_plural_is_no_new_member_of_its_singulars_alternation(model):
    assert "clams" not in rank("animal-food", model=model, show="new").column("word")
    rows = {row["word"]: row for row in rank("animal-food", model=model)}
    assert rows["clams"]["listed"] and rows["clam"]["listed"]
    assert not {"clams", "eggs", "crabs"} & set(polyseme.find_gaps(model=model).column("word"))


@pytest.mark.parametrize(
    ("typed", "forms"),
    [
        ("eggs", {"egg": 6, "eggs": 2}), ("leaves", {"leaf": 2, "leaves": 5}),
        ("leave", {"leave": 1}), ("species", {"species": 5}), ("Apple", {"Apple": 2}),
        ("apples", {"apple": 9}), ("Bruges", {"Bruges": 1}), ("hens", {"hen": 3}),
        ("u.s.", {"U.S.": 2}), ("Cacti", {"cacti": 1}), ("tin-openers", {"tin - opener": 1}),
    ],
)  # fmt: skip
def test_an_index_gives_the_mentions_that_are_meant(index, typed, forms):
    words = concordance(typed, index.path, limit=None).column("word")
    assert {word: words.count(word) for word in words} == forms


def test_german_forms_that_the_parser_misfiled_are_mentions_too(tmp_path):
    slips = "Glas glas, Glas glas, Gläser gläser, Glases gla, Glaser glaser, Hall hall, Halle halle"
    opening = [(word, word, "PRON", 0, "root") for word in ("Sie", "sprachen", "über", "das")]
    pairs = map(str.split, f"{slips}, Halle halle".split(", "))
    (tmp_path / "de.conllu").write_text(conllu([[*opening, (*p, "NOUN", 2, "obl")] for p in pairs]))
    index = build_index(tmp_path / "de.conllu", tmp_path / "index")
    for typed in ("Glas", "Gläser"):
        assert concordance(typed, index).column("word") == ["Glas", "Glas", "Gläser", "Glases"]
    assert concordance("Hall", index).column("word") == ["Hall"]


def test_examples_points_to_the_other_noun(cli, index):
    assert "See also apple" in cli("examples", "Apple", "--index", index.path).stderr


def test_a_capitalised_list_keeps_its_names_and_says_where_it_chose(model, caplog):
    words = ["Turkey", "China", "France", "Pear", "Lamb", "Goose"]
    places = rank("grs-log", model=model, words=words).column("word")
    assert set(places) == {"Turkey", "China", "France", "pear", "lamb", "goose"}
    assert "Turkey, China" in caplog.text and "France" not in caplog.text
    assert {"turkey", "France"} <= set(rank("anm-fod", model=model, words=words).column("word"))


def test_a_list_for_an_index_follows_the_same_rules(index):
    assert as_indexed(index, ["Eggs", "Apple", "Bruges", "Zzz"]) == [
        "egg",
        "apple",
        "Bruges",
        "Zzz",
    ]


def test_one_string_is_one_word(model):
    assert rank("anm-fod", model=model.path, words="lamb").column("word") == ["lamb"]
    assert polyseme.load_inventory().known("lamb").shape == (1, 39)


def test_empty_results_keep_their_types(model):
    full, empty = (rank("anm-fod", model=model, top=top) for top in (50, 0))
    assert empty.to_polars().schema == full.to_polars().schema
    assert empty.to_pandas()["score"].dtype == float
    full, empty = (polyseme.list_alternations(model=model, min_words=n) for n in (300, 10**6))
    assert not empty and empty.to_polars().schema == full.to_polars().schema


@pytest.mark.parametrize(
    ("call", "needed"),
    [
        (lambda file: profile(None), "A word is a string"),
        (lambda file: profile(["lamb"]), "A word is a string"),
        (lambda file: profile("lamb", model=file), "path of the model"),
        (lambda file: profile("lamb", index=file), "path of the index"),
        (lambda file: concordance("lamb", None), "path of the index"),
        (lambda file: rank("anm-fod", words=polyseme.Model.open().path), "read_words"),
        (lambda file: rank("anm-fod", words=["lamb", float("nan")]), "A word is a string"),
        (lambda file: rank("anm-fod", show="old"), "all, new, listed"),
        (lambda file: rank(None), "not an alternation"),
        (lambda file: polyseme.find_gaps(has=["plant"]), "A meta sense is a string"),
        (lambda file: polyseme.read_words(file), "path of the file"),
        (lambda file: polyseme.load_inventory(None), "path of the inventory"),
        (lambda file: polyseme.compare_scorers([]), "Give each Scorer a name"),
        (lambda file: polyseme.Table(["a"], []).to_csv(file), "path of the file"),
    ],
)
def test_a_wrong_type_says_what_is_needed(tmp_path, call, needed):
    with (tmp_path / "open").open("w+") as file, pytest.raises(PolysemeError, match=needed):
        call(file)


@pytest.mark.parametrize(
    ("language", "nouns"),
    [
        ("de", {"Häusern": "haus", "Fluss": "fluß"}),
        ("fr", {"l’église": "église", "coeur": "cœur", "chevaux": "cheval"}),
    ],
)
def test_a_foreign_noun_is_found_as_people_type_it(tmp_path, language, nouns):
    sentences = [[(noun, noun, "NOUN", 0, "root")] for noun in nouns.values()]
    (tmp_path / "c.conllu").write_text(conllu(sentences), "utf-8")
    index = build_index(tmp_path / "c.conllu", tmp_path / "i", language=language)
    assert {typed: concordance(typed, index)[0]["word"] for typed in nouns} == nouns

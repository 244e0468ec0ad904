import pytest

from polyseme.errors import InputError, PolysemeError
from polyseme.evaluation.gold import read_dot_type_gold
from polyseme.lexicon.dot_types import READINGS, built_in_names, list_dot_types, load_dot_type


@pytest.mark.parametrize("name", built_in_names())
def test_a_built_in_type_has_distinct_examples_of_every_reading(name):
    examples = load_dot_type(name).examples
    assert all(len(examples[reading]) >= 5 for reading in READINGS)
    sentences = [sentence for own in examples.values() for sentence in own]
    assert len(set(sentences)) == len(sentences)


def test_the_list_names_the_readings():
    rows = {row["dot_type"]: row for row in list_dot_types()}
    assert (rows["animeat"]["literal"], rows["animeat"]["metonymic"]) == ("animal", "meat")
    assert {"New Zealand", "São Paulo", "U.S."} <= set(rows["locorg"]["members"])


def test_the_papers_members_are_the_gold_lemmas_and_no_example_is_a_gold_sentence(shared):
    def letters(text):
        return "".join(filter(str.isalpha, text.lower()))

    for name, rows in read_dot_type_gold(shared / "gold").items():
        dot_type = load_dot_type(name)
        assert set(dot_type.paper_members) == {row.lemma for row in rows}
        written = {letters(sentence) for own in dot_type.examples.values() for sentence in own}
        assert not written & {letters(row.mention.text) for row in rows}


def test_a_definition_as_windows_saves_it(tmp_path):
    text = (
        'Literal = " tree "\nmetonymic = "wood"\nmembers = "oak, Scots  pine;ash,\\n"\n'
        "[examples]\nTree = '''\nThe [oak] fell.\n\n'''\nwood = ['A floor of [ash].']\n"
    )
    path = tmp_path / "timber.toml"
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    found = load_dot_type(path)
    assert (found.name, found.literal, found.members) == (
        "timber",
        "tree",
        ("oak", "Scots pine", "ash"),
    )
    assert found.examples == {"literal": ("The [oak] fell.",), "metonymic": ("A floor of [ash].",)}


def test_a_word_list(tmp_path):
    (tmp_path / "trees.csv").write_text("Word\noak\n\n ash \noak\n")
    assert load_dot_type(tmp_path / "trees.csv").members == ("oak", "ash")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("members = oak", "not valid TOML.*line 1"),
        ('member = "oak"', "unknown key 'member'"),
        ("members = 3", "members must be text"),
        ('members = "oak"\nliteral = "a"\nmetonymic = "A"', "a name of its own"),
        ('members = "oak"\nliteral = "other"', "a name of its own"),
        ('[examples]\nwood = "[oak]"', "examples.wood is no reading"),
        ("", "no members and no examples"),
    ],
)
def test_a_faulty_definition_is_explained(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=f"mine.toml.*{cause}"):
        load_dot_type(tmp_path / "mine.toml")


def test_an_unknown_name_lists_the_known():
    with pytest.raises(PolysemeError, match="animeat, artinfo"):
        load_dot_type("animalmeat")

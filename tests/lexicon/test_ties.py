import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme import Alternation, Model, load_inventory
from polyseme.lexicon.links import find_links, senses_of
from polyseme.lexicon.spellings import Spellings, bundled_spellings
from polyseme.lexicon.ties import ListedSense, Pair, find_tie, labelled_tie


@pytest.fixture(scope="module")
def corelex():
    return load_inventory()


@pytest.mark.parametrize(
    ("noun", "pair", "expected"),
    [
        ("bat", "anm-art", ("homonym", None, None)),
        ("lamb", "anm-fod", ("related", "metonymy", "anm")),
        ("lettuce", "fod-plt", ("related", "metonymy", "plt")),
        ("fox", "anm-hum", ("related", "metaphor", "anm")),
        ("paper", "art-sub", ("related", "metonymy", "sub")),
    ],
)
def test_wordnets_senses_have_their_ties(corelex, noun, pair, expected):
    [senses] = senses_of(corelex, [noun])
    assert find_links(noun, senses)[Alternation(*pair.split("-"))][:3] == expected


def test_another_edition_is_known_by_its_glosses(corelex):
    [senses] = senses_of(corelex, ["fox"])
    renumbered = [sense._replace(synset=f"new-{n}") for n, sense in enumerate(senses)]
    assert labelled_tie(*renumbered[:2])
    assert find_links("renard", renumbered) == find_links("fox", senses)


def test_the_classifier_judges_what_the_table_lacks():
    fish = ListedSense("a", ["anm"], "a silvery fish of northern lakes")
    flesh = ListedSense("b", ["fod"], "the flesh of the zander, a fish used as food")
    coin = ListedSense("c", ["qud"], "a monetary unit of a former kingdom")
    assert labelled_tie(fish, flesh) is None
    assert find_tie(Pair("zander", fish, flesh, 2))[:2] == ("metonymy", 0)
    assert find_tie(Pair("zub", fish, coin, 2)).kind == "homonym"


def test_senses_without_glosses_or_of_one_synset_are_not_judged():
    both, bare = ListedSense("a", ["x", "y"], "one thing"), ListedSense(None, ["z"], None)
    links = find_links("thing", [both, bare])
    assert [link.link for link in links.values()] == ["one sense", "unknown", "unknown"]


WORDS = st.lists(st.sampled_from(["person", "who", "fish", "act", "tool", "(law)", "é"]))
SENSES = st.builds(
    ListedSense,
    st.none(),
    st.lists(st.sampled_from(["anm", "hum", "own"]), min_size=1, max_size=2, unique=True),
    WORDS.map(" ".join),
)


@given(SENSES, SENSES)
def test_the_order_of_two_senses_makes_no_difference(one, other):
    assert find_tie(Pair("tool", one, other, 2)) == find_tie(Pair("tool", other, one, 2)).reversed()


def test_a_noun_is_looked_up_in_every_form():
    listed = Spellings.of(
        [("web site", ["com"]), ("Colours", ["art"]), ("plane", ["art"]), ("café", ["grs"])]
    )
    found = [listed.senses(noun) for noun in ("website", "color", "cafes", "plan", "")]
    assert found == [{"com"}, {"art"}, {"grs"}, set(), set()]


def test_the_bundled_tables_are_current(corelex):
    assert bundled_spellings() == Spellings.of_inventory(corelex)
    assert Model.open().neighbours == corelex.neighbours()

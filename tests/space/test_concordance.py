import random

import pytest
from planted import UNLISTED
from planted_senses import index_of

from polyseme import Index, PolysemeError, concordance
from polyseme.space.concordance import count_lines
from polyseme.space.occurrences import find_nouns


@pytest.fixture(scope="module")
def index(planted_folder):
    return Index.open(planted_folder / "index")


def test_a_sample_is_seeded_and_marks_the_noun(index):
    rows = concordance(UNLISTED, index, limit=5).rows
    assert len(rows) == 5
    assert rows == concordance(f"{UNLISTED}en".upper(), index, limit=5).rows
    assert rows != concordance(UNLISTED, index, limit=5, seed=1).rows
    assert all(row["text"][row["start"] : row["end"]].startswith(UNLISTED) for row in rows)


def test_a_context_keeps_exactly_the_mentions_that_have_it(index):
    eaten = [row for row in concordance(UNLISTED, index, limit=None) if " eat " in row["text"]]
    assert eaten
    assert concordance(UNLISTED, index, context="Object of eat", limit=None).rows == eaten


def test_what_is_absent_is_named(index):
    with pytest.raises(PolysemeError, match="It has: object of eat"):
        concordance(UNLISTED, index, context="object of eats")
    with pytest.raises(PolysemeError, match="does not occur"):
        concordance("unicorn", index)


@pytest.fixture(scope="module")
def phrases(tmp_path_factory):
    chance, words = random.Random(0), ["Sweet/ADJ", "sweet/ADJ", "potato/NOUN", "pie/NOUN", "pie"]
    sentences = [" ".join(chance.choices(words, k=chance.randint(1, 6))) for _ in range(300)]
    return index_of(tmp_path_factory.mktemp("phrases"), sentences)


@pytest.mark.parametrize("noun", ["pie", "sweet potato", "sweet potato pie", "pie sweet pie"])
def test_the_mentions_are_those_that_a_model_counts(phrases, noun):
    (shard,) = phrases.shards
    hits = find_nouns(phrases, [noun]).find(shard)
    counted = [passage[:3] for passage in shard.passages(hits.first, hits.last)]
    lines = concordance(noun, phrases, limit=None)
    assert [(line["text"], line["start"], line["end"]) for line in lines] == counted
    assert count_lines(noun, phrases) == len(counted) > 0

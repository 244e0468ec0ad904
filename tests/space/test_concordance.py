import pytest
from planted import UNLISTED

from polyseme import Index, PolysemeError, concordance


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

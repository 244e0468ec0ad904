import csv
import io
import json
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted_senses import index_of

from polyseme.errors import InputError, PolysemeError
from polyseme.executor import Executor
from polyseme.lexicon.dot_types import READINGS, DotType
from polyseme.readings.usage.estimating import Tally, estimate
from polyseme.readings.usage.labels import dot_types_in, reading_under
from polyseme.readings.usage.shares import shares, to_label
from polyseme.space.concordance import concordance

COUNTED = np.array([True, True, True, False])


def meat(table):
    return {row["source"]: row for row in table if row["reading_name"] == "meat"}


def test_shares_by_source(kitchen):
    rows = meat(shares("Chickens", kitchen, fast=True))
    found = {source: (r["count"], r["mentions"], r["documents"]) for source, r in rows.items()}
    assert found == {
        "all": (120, 174, 23),
        "farming": (10, 50, 10),
        "leaflet": (2, 4, 1),
        "recipes": (108, 120, 12),
    }
    assert rows["recipes"]["low"] < rows["recipes"]["share"] == 0.9 < rows["recipes"]["high"]
    assert rows["leaflet"]["low"] is None


def test_a_cluster_gives_the_same_rows(kitchen):
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, processes=False, dashboard_address=None) as cluster:
        executor = Executor(scheduler=cluster.scheduler_address)
        found = shares("chicken", kitchen, fast=True, executor=executor)
    assert found.rows == shares("chicken", kitchen, fast=True).rows


def test_a_sample_is_seeded(kitchen):
    first, again, other = (
        shares("chicken", kitchen, fast=True, sample=40, seed=s) for s in (1, 1, 2)
    )
    assert meat(first)["all"]["mentions"] == 40
    assert first.rows == again.rows != other.rows


def test_labelling_a_sample_corrects_the_shares(cli, kitchen, tmp_path):
    common = ("shares", "chicken", "--index", kitchen.path, "--fast")
    sheet = list(
        csv.DictReader(io.StringIO(cli(*common, "--to-label", 90, "--format", "csv").stdout))
    )
    assert len(sheet) == 90
    # This judge holds that the tagger has the two readings the wrong way round.
    lines = [f"{'animal' if 'Serve' in row['text'] else 'meat'}\t{row['text']}" for row in sheet]
    (tmp_path / "labels.tsv").write_text("\n".join(lines))
    options = ("--labelled", tmp_path / "labels.tsv", "--figure", tmp_path / "shares.svg")
    done = cli(*common, *options, "--format", "jsonl")
    row = meat(map(json.loads, done.stdout.splitlines()))["recipes"]
    assert row["corrected"]
    assert row["share"] == pytest.approx(0.1, abs=0.03)
    assert "leave out" not in done.stderr
    assert "leave out the tagger's errors" in cli(*common).stderr
    assert "recipes" in (tmp_path / "shares.svg").read_text()


def test_too_few_labels_are_refused(kitchen, tmp_path):
    rows = to_label("chicken", kitchen, 5)
    (tmp_path / "few.tsv").write_text("\n".join(f"meat\t{row['text']}" for row in rows))
    with pytest.raises(InputError, match="5 labelled mentions of animeat"):
        shares("chicken", kitchen, fast=True, labelled=tmp_path / "few.tsv")


@pytest.mark.parametrize(
    ("noun", "cause"),
    [("lamb", "'lamb' does not occur"), ("idea", "--type"), ([], "at least one"), (None, "string")],
)
def test_nouns_that_cannot_be_counted(tmp_path, noun, cause):
    with pytest.raises(PolysemeError, match=cause):
        shares(noun, index_of(tmp_path, ["an idea/NOUN"]), fast=True)


def test_a_noun_is_read_under_each_of_its_dot_types(tmp_path):
    sentences = ["she folded the wet newspaper/NOUN", "the newspaper/NOUN fired its editor"]
    index = index_of(tmp_path, sentences * 3)
    table = shares("newspaper", index, fast=True)
    dot_types = dict.fromkeys(table.column("dot_type"))
    assert list(dot_types) == ["artinfo", "makerprod", "publorg"]
    assert table.rows == [
        r for own in dot_types for r in shares("newspaper", index, own, fast=True)
    ]


@pytest.mark.parametrize(
    ("typed", "noun", "mentions"),
    [("Turkey", "Turkey", 2), ("turkey", "turkey", 3), ("turkeys", "turkey", 3)],
)
def test_shares_count_the_mentions_that_a_concordance_shows(
    tmp_path, caplog, typed, noun, mentions
):
    sentences = ["we flew to Turkey/PROPN"] * 2 + ["we roast the turkey/NOUN"] * 3
    index = index_of(tmp_path, sentences)
    with caplog.at_level("INFO"):
        row = shares(typed, index, fast=True)[0]
    assert (row["noun"], row["mentions"] + row["other"]) == (noun, mentions)
    assert len(concordance(typed, index)) == len(to_label(typed, index)) == mentions
    assert typed != "Turkey" or "unless you name them: turkey" in caplog.text


def test_an_english_tagger_refuses_a_german_index(tmp_path):
    index = index_of(tmp_path, ["wir bringen das Geld heute noch auf die bank/NOUN"] * 3)
    with pytest.raises(PolysemeError, match="language 'de'"):
        shares("bank", index, fast=True)


def test_labels_are_read_in_the_encoding_given(cli, kitchen, tmp_path):
    lines = [f"meat\t{row['text']} café" for row in to_label("chicken", kitchen, 30)]
    (tmp_path / "labels.tsv").write_text("\n".join(lines), "cp1252")
    command = "shares", "chicken", "--index", kitchen.path, "--fast", "--labelled", "labels.tsv"
    assert "--encoding" in cli(*command, cwd=tmp_path, status=1).stderr
    assert "recipes" in cli(*command, "--encoding", "cp1252", cwd=tmp_path).stdout


def test_other_is_counted_apart():
    found = estimate(np.array([[3, 1, 0, 50], [3, 1, 0, 70]]), COUNTED, None, 0)
    assert [item.share for item in found] == [0.75, 0.25, 0]


def test_mentions_that_share_a_document_count_for_less():
    def width(counts):
        _, low, high = estimate(np.array(counts), COUNTED, None, 0)[0]
        return high - low

    clumped = width([[50, 0, 0, 0], [0, 50, 0, 0]] * 5)
    assert clumped > 4 * width([[1, 0, 0, 0], [0, 1, 0, 0]] * 250)


def test_corrected_intervals_cover_the_truth_where_plain_ones_miss_it():
    random = np.random.default_rng(0)
    rates = np.array([[0.95, 0.05, 0, 0], [0.25, 0.75, 0, 0]])
    covered = np.zeros(2)
    for seed in range(20):
        # The labelled sample is balanced, and the source is not.
        confusions = np.vstack([random.multinomial(100, rates), np.zeros((2, 4))])
        counts = random.multinomial(10, [0.2, 0.8] @ rates, 200)
        for column, errors in enumerate((None, confusions)):
            _, low, high = estimate(counts, COUNTED, errors, seed)[1]
            covered[column] += low <= 0.8 <= high
    assert covered[0] == 0
    assert covered[1] >= 17


def test_a_reading_that_the_tagger_never_gives_keeps_the_share_that_people_found():
    confusions = np.array([[80, 10, 0, 0], [10, 60, 0, 0], [20, 20, 0, 0], [0, 0, 0, 0]], float)
    counts = np.array([[11, 9, 0, 0]] * 100)
    share, low, high = estimate(counts, COUNTED, confusions, 0)[2]
    assert share == pytest.approx(0.2, abs=0.01)
    assert 0.1 < low < share < high < 0.3


@given(st.lists(st.lists(st.integers(0, 5), min_size=4, max_size=4), min_size=2, max_size=6))
def test_shares_sum_to_one_and_lie_within_their_intervals(counts):
    found = estimate(np.array(counts), COUNTED, None, 0)
    if np.array(counts)[:, :3].any():
        assert sum(item.share for item in found) == pytest.approx(1)
        assert all(0 <= item.low <= item.share <= item.high <= 1 for item in found)
    else:
        assert found == [(None, None, None)] * 3


def test_a_stray_dot_type_has_no_rows_and_counts_as_other():
    main, second, stray = (DotType(name, ()) for name in ("main", "second", "stray"))
    given = [stray, None] + [second] * 4 + [main] * 20
    rows = [(n, own and own.name, "literal" if own else "other") for n, own in enumerate(given)]
    verdicts = pl.DataFrame(rows, ["document", "dot_type", "reading"], orient="row")
    assert dot_types_in(verdicts, SimpleNamespace(dot_types=[stray, main, second])) == [
        main,
        second,
    ]
    row = Tally(READINGS).of(verdicts.with_columns(label=reading_under(main)))["literal"]
    assert (row["mentions"], row["other"], row["share"]) == (20, 6, 1)

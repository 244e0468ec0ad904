from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme import InputError, PolysemeError, Table
from polyseme.alternations.audit import decisions as module
from polyseme.alternations.audit.decisions import DECISIONS, Decisions
from polyseme.tables import tidy

GAPS = Table(
    ("word", "missing", "score"),
    [{"word": w, "missing": m, "score": 0.5} for w in ("almond", "café") for m in ("fod", "plt")],
)


@given(
    st.lists(
        st.tuples(st.integers(0, 3), st.sampled_from([*DECISIONS, None]), st.none() | st.text())
    )
)
def test_the_last_decision_and_the_last_note_count(tmp_path_factory, steps):
    path = tmp_path_factory.mktemp("decisions") / "new" / "decisions.jsonl"
    expected = [("undecided", "")] * len(GAPS)
    for gap, decision, note in steps:
        Decisions(path).decide(GAPS[gap], decision, note)
        earlier, noted = expected[gap]
        expected[gap] = decision or earlier, noted if note is None else tidy(note)
    assert [(row["decision"], row["note"]) for row in Decisions(path).review(GAPS)] == expected
    assert len(Decisions(path).table()) == len(GAPS) - expected.count(("undecided", ""))


def test_writers_that_share_a_file_lose_nothing(tmp_path):
    def accept(number):
        Decisions(tmp_path / "d").decide({"word": str(number), "missing": "fod"}, "accepted")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(accept, range(24)))
    assert len(Decisions(tmp_path / "d").table()) == 24


def test_a_failed_write_keeps_the_earlier_decisions(tmp_path, monkeypatch):
    def disk_full(rows, file):
        file.write('{"word"')
        raise OSError("No space left on device")

    decisions = Decisions(tmp_path / "d")
    decisions.decide(GAPS[0], "accepted")
    monkeypatch.setattr(module, "write_jsonl", disk_full)
    with pytest.raises(OSError, match="No space"):
        decisions.decide(GAPS[1], "rejected")
    assert decisions.table().column("decision") == ["accepted"]


def test_a_file_as_an_editor_saves_it_is_read_and_keeps_its_own_keys(tmp_path):
    line = '{"word": "café", "missing": "fod", "decision": "accepted", "by": "me"}'
    (tmp_path / "d").write_bytes(f"\ufeff\r\n{line}".encode())
    decisions = Decisions(tmp_path / "d")
    decisions.decide(GAPS[0], "rejected")
    assert decisions.review(GAPS).column("decision")[::2] == ["rejected", "accepted"]
    assert line in (tmp_path / "d").read_text("utf-8")


def test_what_is_no_decision_is_refused(tmp_path):
    (tmp_path / "export.csv").write_text("word,missing,decision\n")
    with pytest.raises(InputError, match=r"export\.csv, line 1: not one JSON object"):
        Decisions(tmp_path / "export.csv")
    (tmp_path / "gaps.jsonl").write_text('\n{"word": "fig", "missing": "fod"}')
    with pytest.raises(InputError, match=r"gaps\.jsonl, line 2: not a decision"):
        Decisions(tmp_path / "gaps.jsonl")
    with pytest.raises(InputError, match="folder"):
        Decisions(tmp_path)
    with pytest.raises(PolysemeError, match="accepted, rejected"):
        Decisions(tmp_path / "d").decide(GAPS[0], "maybe")
    with pytest.raises(PolysemeError, match="2,000 characters"):
        Decisions(tmp_path / "d").decide(GAPS[0], "accepted", "x" * 2001)


@given(seen=st.text("ab ", max_size=4), first=st.text("abc ", max_size=6), second=st.text("abc "))
def test_two_edits_of_one_note_both_survive(tmp_path_factory, seen, first, second):
    decisions = Decisions(tmp_path_factory.mktemp("notes") / "d")
    decisions.decide(GAPS[0], note=seen)
    for edit in (first, second):
        kept = decisions.decide(GAPS[0], note=edit, seen={"note": seen})["note"]
    assert all(tidy(edit) in kept for edit in (first, second) if tidy(edit) != tidy(seen))


def test_a_decision_is_changed_only_by_someone_who_has_seen_it(tmp_path):
    decisions = Decisions(tmp_path / "d")
    decisions.decide(GAPS[0], "accepted")
    stale = decisions.decide(GAPS[0], "rejected", "why", seen={"decision": "undecided"})
    assert (stale["decision"], stale["note"]) == ("accepted", "why")
    assert decisions.decide(GAPS[0], "rejected", seen=stale)["decision"] == "rejected"

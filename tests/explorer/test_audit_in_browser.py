"""No decision or note is lost, whatever the tabs and buttons."""

import re

import pytest
from browsing import csv_rows, downloaded, visit
from playwright.sync_api import expect

from polyseme import Decisions, build_index, find_gaps


@pytest.fixture(scope="module")
def server(serving, tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    with serving(folder) as site:
        yield site, folder / "decisions.jsonl"


@pytest.fixture
def decisions(server):
    server[1].unlink(missing_ok=True)
    return Decisions(server[1])


@pytest.fixture
def audit(page, server, decisions):
    visit(page, f"{server[0]}/audit")
    return page


def card(page, number=0):
    return page.locator(".gap").nth(number)


def note(page, number=0):
    return card(page, number).get_by_label("Note")


def press(page, name, number=0):
    card(page, number).get_by_role("button", name=name).click()


def test_decisions_are_saved_at_once_and_survive_a_kill(page, serving, tmp_path):
    gaps = page.locator(".gap")
    with serving(tmp_path) as site:
        visit(page, f"{site}/audit")
        gaps.nth(0).get_by_label("Note").fill("=see the entry")
        gaps.nth(0).get_by_text("Accept").click()
        gaps.nth(1).get_by_text("Reject").click()
        gaps.nth(2).get_by_text("Reject").click()
        gaps.nth(2).get_by_text("Undo").click()
        gaps.nth(3).get_by_label("Note").fill("unsure")
        gaps.nth(3).get_by_label("Note").press("Enter")
        expect(gaps.nth(3).locator("output")).to_have_text("Saved as undecided")
        expect(page.locator("[data-count=rejected]")).to_have_text("1")
    with serving(tmp_path) as site:
        visit(page, f"{site}/audit")
        expect(page.locator("[aria-pressed=true]")).to_have_text(["Accept", "Reject"])
        rows = csv_rows(downloaded(page, page.get_by_role("link", name="your decisions")))
    words = find_gaps(top=4).column("word")
    assert [(row["word"], row["decision"], row["note"]) for row in rows] == [
        (words[0], "accepted", "'=see the entry"),
        (words[1], "rejected", ""),
        (words[3], "undecided", "unsure"),
    ]


def test_a_second_tab_sees_the_firsts_work_and_replaces_none(audit, decisions):
    second = audit.context.new_page()
    visit(second, audit.url)
    second.wait_for_load_state("networkidle")
    # Two people at two machines get no event of focus to tell them.
    second.route("**/audit", lambda r: r.continue_() if r.request.method == "POST" else r.abort())
    note(audit).fill("first thought")
    press(audit, "Accept")
    expect(card(audit).locator("output")).to_have_text("Saved as accepted")
    press(second, "Reject")
    expect(card(second).locator("output")).to_contain_text("Marked accepted elsewhere")
    expect(note(second)).to_have_value("first thought")
    note(second).fill("second thought")
    press(second, "Reject")
    expect(card(second).locator("output")).to_have_text("Saved as rejected")
    note(audit).fill("first thought, revised")
    note(audit).press("Enter")
    expect(note(audit)).to_have_value("second thought / first thought, revised")
    [row] = decisions.table()
    assert (row["decision"], row["note"]) == ("rejected", note(audit).input_value())


def test_saving_a_note_does_not_count_as_having_seen_a_decision(audit, decisions):
    audit.wait_for_load_state("networkidle")
    note(audit).fill("not a food")
    decisions.decide(find_gaps(top=1)[0], "accepted")
    press(audit, "Reject")
    expect(card(audit).locator("output")).to_contain_text("Marked accepted elsewhere")
    assert [(row["decision"], row["note"]) for row in decisions.table()] == [
        ("accepted", "not a food")
    ]


def test_a_tab_catches_up_when_it_gets_the_focus(audit, decisions):
    decisions.decide(find_gaps(top=1)[0], "accepted", "from elsewhere")
    audit.evaluate("() => dispatchEvent(new Event('focus'))")
    expect(note(audit)).to_have_value("from elsewhere")
    expect(audit.locator("[data-count=accepted]")).to_have_text("1")


def test_a_note_survives_a_reload_and_going_back(audit, decisions):
    note(audit).press_sequentially("half typed")
    audit.reload()
    expect(note(audit)).to_have_value("half typed")
    note(audit, 1).fill("finished")
    note(audit, 1).press("Enter")
    expect(card(audit, 1).locator("output")).to_have_text("Saved as undecided")
    audit.get_by_role("link", name="Induced senses").click()
    audit.go_back()
    expect(note(audit, 1)).to_have_value("finished")
    press(audit, "Accept", 1)
    expect(card(audit, 1).locator("output")).to_have_text("Saved as accepted")
    assert decisions.table().column("note") == ["half typed", "finished"]


@pytest.mark.parametrize("width", [375, 1280])
def test_a_long_note_wraps_and_saving_it_moves_no_button(audit, width):
    audit.set_viewport_size({"width": width, "height": 800})
    note(audit).fill("a long note " * 40)
    assert note(audit).evaluate("n => n.scrollWidth <= n.clientWidth && n.clientHeight > 100")
    top = "button => button.getBoundingClientRect().top + scrollY"
    button = card(audit, 1).get_by_role("button", name="Accept")
    before = button.evaluate(top)
    note(audit).blur()
    expect(card(audit).locator("output")).to_have_text("Saved as undecided")
    assert button.evaluate(top) == before


def test_working_through_the_undecided_gaps_skips_and_repeats_none(audit):
    words, shown = find_gaps(top=60).column("word"), audit.locator(".gap h2 .noun")
    visit(audit, f"{audit.url}?status=undecided")
    for done, start in ((1, 20), (2, 40)):
        press(audit, "Accept", 3)
        expect(audit.locator("[data-count=accepted]")).to_have_text(str(done))
        audit.get_by_text("Next →").click()
        expect(shown).to_have_text(words[start : start + 20])
    audit.get_by_text("← Previous").click()
    expect(shown).to_have_text(words[19:23] + words[24:40])


def test_only_a_context_that_the_index_has_becomes_a_link(page, serving, tmp_path):
    gaps = [gap for gap in find_gaps(top=20) if " " not in gap["word"]]
    noun, verb = next(
        (gap["word"], context.split()[1])
        for gap in gaps
        for context in gap["evidence"]
        if re.fullmatch(r"to \w+ ~", context)
    )
    rows = [f"1\t{verb}\t{verb}\tVERB\t_\t_\t0\troot", f"2\t{noun}\t{noun}\tNOUN\t_\t_\t1\tobj"]
    (tmp_path / "one.conllu").write_text("".join(f"{row}\t_\t_\n" for row in rows))
    build_index(tmp_path / "one.conllu", tmp_path / "index")
    with serving(tmp_path, "--index=index") as site:
        visit(page, f"{site}/audit")
        own = page.locator(".gap", has=page.get_by_role("heading").get_by_text(noun, exact=True))
        own.first.scroll_into_view_if_needed()
        expect(page.locator(".chips a[href]")).to_have_text([f"to {verb} ~"])
        page.locator(".chips a[href]").click()
        expect(page.locator("#concordance")).to_contain_text("1 mention with this context")
        page.locator(".chips[data-links]").first.scroll_into_view_if_needed()
        expect(page.locator(".chips a[href]", has_text=f"to {verb} ~")).to_have_count(1)
        page.close()  # or a request in flight fails when the server goes

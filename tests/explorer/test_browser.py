"""Each view in Chromium, through the real command."""

import re
from urllib.parse import quote

import pytest
from browsing import csv_rows, downloaded, drawn, visit
from marked_up import MARKUP, NOUN, SENSE
from planted_senses import index_of
from playwright.sync_api import expect

from polyseme import build_index, list_alternations, rank


@pytest.fixture(scope="module")
def site(serving, lambs, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("site"), "--index", lambs) as address:
        yield address


@pytest.fixture(scope="module")
def marked_site(serving, marked):
    with serving(marked, "--model=model", "--index=index", "--tagger=induced") as address:
        yield address


def test_the_map_has_every_pair_and_a_cell_leads_to_its_alternation(page, site):
    visit(page, site)
    expect(page.locator(".plot [role=link]")).to_have_count(39 * 38)
    expect(page.locator("tbody a").first).to_have_text(list_alternations()[0]["name"])
    cell = page.locator(".plot [aria-label^='animal / food']").first
    cell.hover()
    expect(page.locator(".tip")).to_contain_text("times chance")
    cell.click()
    expect(page).to_have_url(f"{site}/alternation/anm-fod")


def test_an_alternation_is_plotted_filtered_and_downloaded(page, site):
    visit(page, f"{site}/alternation/food-animal")
    assert set(page.locator("tbody .status").all_inner_texts()) >= {"listed, a metonymy", "new"}
    expect(page.locator(".plot [role=link]")).to_have_count(100)
    page.select_option("[name=show]", "new")
    page.fill("[name=min_frequency]", "500")
    page.get_by_role("button", name="Apply").click()
    expect(page).to_have_url(re.compile("show=new"))
    drawn(page)
    expected = rank("anm-fod", show="new", min_frequency=500).column("word")
    assert page.locator("tbody .noun").all_inner_texts() == expected[:100]
    rows = csv_rows(downloaded(page, page.get_by_text("Download CSV")))
    assert [row["word"] for row in rows] == expected
    svg = downloaded(page, page.get_by_role("button", name="SVG"))
    assert "Probability of animal" in svg.read_text()
    assert ">animal / food<" in svg.read_text()
    png = downloaded(page, page.get_by_role("button", name="PNG"))
    assert png.read_bytes().startswith(b"\x89PNG")


def test_the_keyboard_finds_a_noun_and_moves_within_a_chart(page, site):
    visit(page, f"{site}/alternation/anm-fod")
    page.get_by_text("Download CSV").focus()
    page.keyboard.press("Tab")
    first = page.locator(":focus").get_attribute("aria-label")
    page.keyboard.press("ArrowLeft")
    word = page.locator(".tip dd").first.inner_text()
    assert not first.startswith(f"{word},")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{site}/word/{quote(word)}")
    drawn(page)
    page.keyboard.type("/lamb")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_have_text("lamb")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{site}/word/lamb")


def test_a_noun_has_senses_a_coloured_concordance_and_shares(page, site):
    visit(page, f"{site}/word/lambs")
    expect(page.locator(".plot")).to_contain_text("animal")
    expect(page.locator("#concordance")).to_contain_text("200 of 240 mentions, read by the fast")
    colours = "marks => new Set(marks.map(mark => getComputedStyle(mark).backgroundColor)).size"
    assert page.locator(".concordance mark").evaluate_all(colours) >= 2
    page.locator(".legend a", has_text="meat").click()
    expect(page).to_have_url(re.compile("reading=metonymic"))
    expect(page.locator(".concordance summary", has_text="bleating")).to_have_count(0)
    expect(page.locator(".verdict", has_text="meat")).to_have_count(20)
    page.get_by_text("Shares by source").click()
    expect(page.locator("tr", has_text="kitchen")).to_contain_text("100%")
    expect(page.locator(".plot")).to_contain_text("farm")


def test_a_passage_is_tagged_and_the_tagger_is_named(page, site):
    visit(page, f"{site}/text")
    passage = "\n😀 A ewe licked her newborn lamb.\nWe ate roast lamb."
    page.fill("textarea", passage)
    page.get_by_role("button", name="Tag the passage").click()
    expect(page.locator("#result h2")).to_contain_text("read by the fast tagger")
    lambs = page.locator(".passage mark", has_text="lamb")
    expect(lambs).to_have_text([re.compile(r"animal \d+%"), re.compile(r"meat \d+%")])
    expect(page.locator("textarea")).to_have_value(passage)
    page.fill("textarea", "A passage that was never tagged.")
    rows = csv_rows(downloaded(page, page.get_by_text("Download CSV")))
    assert rows[-1]["reading_name"] == "meat"
    assert float(rows[-1]["p_metonymic"]) > float(rows[-1]["p_literal"])
    page.get_by_text("Link to this passage").click()
    expect(page).to_have_url(re.compile(r"\?text="))
    expect(lambs).to_have_count(2)


def test_a_download_follows_a_filter_not_yet_applied_and_so_does_the_page(page, site):
    visit(page, f"{site}/alternation/anm-fod")
    page.select_option("[name=show]", "listed")
    rows = csv_rows(downloaded(page, page.get_by_text("Download CSV")))
    expected = rank("anm-fod", show="listed")
    assert tuple(rows[0]) == expected.columns
    assert [row["word"] for row in rows] == expected.column("word")
    expect(page.locator("tbody .noun")).to_have_text(expected.column("word")[:100])


@pytest.mark.parametrize(
    ("path", "label", "field", "without", "with_it"),
    [
        ("/alternation/animal-building", "No third sense", "scorer", "cam", "learned"),
        ("/text", "Dot type", "tagger", "induced", "fast"),
    ],
)
def test_an_option_that_would_be_ignored_is_not_offered(
    page, marked_site, path, label, field, without, with_it
):
    visit(page, f"{marked_site}{path}?{field}={without}")
    expect(page.get_by_label(label)).to_be_hidden()
    page.select_option(f"[name={field}]", with_it)
    expect(page.get_by_label(label)).to_be_visible()
    expect(page.get_by_label(label)).to_be_enabled()
    page.select_option(f"[name={field}]", without)
    expect(page.get_by_label(label)).to_be_hidden()


def test_a_concordance_keeps_its_filters_and_says_when_they_leave_nothing(page, site):
    visit(page, f"{site}/word/lamb?seed=4")
    page.locator(".legend a", has_text="meat").click()
    page.get_by_text("Draw another sample").click()
    page.fill("[name=context]", "young")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#concordance")).to_contain_text("No line of this sample has that reading")
    expect(page).to_have_url(re.compile("seed=5"))
    page.get_by_text("Show every reading").click()
    expect(page.locator(".concordance summary", has_text="young")).to_have_count(20)


def test_a_phone_marks_cut_lines_and_saves_a_whole_chart(page, serving, tmp_path):
    source = "minutes_of_the_parish_council_from_1890_to_1914_second_series"
    index_of(tmp_path, ["we ate roast lamb/NOUN " + "and more " * 40] * 12)
    (tmp_path / "corpus.conllu").rename(tmp_path / f"{source}.conllu")
    build_index(tmp_path / f"{source}.conllu", tmp_path / "parish")
    with serving(tmp_path, "--index=parish") as address:
        page.set_viewport_size({"width": 375, "height": 700})
        visit(page, f"{address}/shares/Lambs")
        svg = downloaded(page, page.get_by_role("button", name="SVG")).read_text()
        assert all(f">{text}" in svg for text in ("lamb in parish", "From its 12 mentions", source))
        visit(page, f"{address}/word/lamb")
        line, verdict = (page.locator(f".concordance .{own}").first for own in ("right", "verdict"))
        expect(line).to_contain_text("…")
        above, below = line.bounding_box(), verdict.bounding_box()
        assert below["y"] >= above["y"] + above["height"]
        page.close()  # or a late request finds the server gone


def test_a_class_is_told_where_its_passage_goes_and_can_decide(page, serving, tmp_path):
    with serving(tmp_path, "--allow-host=class.localhost") as address:
        visit(page, f"{address}/text")
        expect(page.locator("main")).not_to_contain_text("network")
        named = address.replace("127.0.0.1", "class.localhost")
        visit(page, f"{named}/text")
        expect(page.locator("main")).to_contain_text("unencrypted over the network")
        visit(page, f"{named}/audit")
        page.get_by_role("button", name="Accept").first.click()
        expect(page.locator("[data-count=accepted]")).to_have_text("1")
        page.close()


def test_an_induced_tagger_has_a_map_and_typical_sentences(page, marked_site):
    visit(page, f"{marked_site}/senses")
    expect(page.locator(".sense")).to_have_count(2)
    expect(page.locator(".sentences mark", has_text=NOUN).first).to_be_visible()
    page.locator(".plot [aria-label*='onerror'][aria-label*='source']").first.focus()
    expect(page.locator(".tip")).to_contain_text(MARKUP)
    expect(page.locator(".tip img")).to_have_count(0)


@pytest.mark.parametrize(
    ("path", "text", "in_chart"),
    [
        ("/", SENSE, SENSE),
        ("/alternation/animal-building", "animal", "animal"),
        (f"/word/{NOUN}", MARKUP, SENSE),
        (f"/shares/{NOUN}", MARKUP, "<i>source"),
        ("/audit?all=1", SENSE, None),
        ("/senses/induced", MARKUP, "</script>"),
        (f"/text?text={quote(f'</textarea>{MARKUP} {NOUN}')}", MARKUP, None),
    ],
)
def test_markup_stays_text_and_a_phone_needs_no_sideways_scrolling(
    request, page, marked_site, path, text, in_chart
):
    if NOUN in path:
        request.getfixturevalue("english")  # the induced tagger parses what it reads
    page.set_viewport_size({"width": 375, "height": 700})
    visit(page, marked_site + path)
    expect(page.locator("main")).to_contain_text(text)
    if in_chart:
        expect(page.locator(".plot").first).to_contain_text(in_chart)
    expect(page.locator("main img")).to_have_count(0)
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 375

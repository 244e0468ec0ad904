"""A noun's senses in the corpus, rates by group, and a passage's glosses."""

import csv
import io
import re
from html import unescape

import pytest
from browsing import visit
from planted_senses import index_of
from playwright.sync_api import expect

from polyseme import tag_index
from polyseme.explorer.app import create_app
from polyseme.explorer.workspace import Workspace

SENTENCES = [
    *["We ate roast lamb/NOUN with mint sauce and potatoes ."] * 3,
    "The young lamb/NOUN was bleating for its mother in the field .",
    "She sat down on a wooden chair/NOUN by the <b>fire</b> .",
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return index_of(tmp_path_factory.mktemp("senses"), SENTENCES)


def client_of(index):
    return create_app(Workspace.open(None, index, [], index.path.parent / "d")).test_client()


@pytest.mark.parametrize(
    ("path", "status", "text"),
    [
        ("/uses/chairs", 200, "a seat for one person"),
        ("/uses/chair", 200, "&lt;b&gt;fire"),
        ("/uses/lamb?of=synsets", 200, "75%"),
        ("/uses/yak", 400, "does not occur"),
        ("/shares/chair?tagger=neural", 200, "How often each sense"),
        ("/shares/lamb?tagger=neural&of=synsets", 200, "young sheep"),
        ("/shares/lamb?by=colour", 400, "one of source"),
        ("/word/lamb", 200, "listed, a metonymy"),
        ("/alternation/anm-fod", 200, "usually a metonymy, from animal"),
        ("/rates", 200, "every metonymy"),
        ("/rates?class=facet", 200, "every sentence"),
        ("/sentences?noun=lamb&sense=hum&tagger=neural", 200, "No mention that was read"),
        ("/text?text=She+sat+on+a+wooden+chair.", 200, "a seat for one person"),
    ],
)
def test_what_an_address_gives(index, path, status, text):
    response = client_of(index).get(path)
    assert (response.status_code, text in response.text) == (status, True)


@pytest.mark.parametrize(
    "path",
    ["/rates?class=animeat", "/shares/lamb?seed=1", "/shares/lamb?tagger=neural&of=senses"],
)
def test_each_figure_leads_to_the_sentences_that_it_counts(index, path):
    client = client_of(index)
    links = re.findall(r'href="(/sentences[^"]+)', client.get(path).text)
    counts = [client.get(unescape(link)).text.count("<cite>") for link in links]
    rows = csv.DictReader(io.StringIO(client.get(f"{path}&format=csv").data.decode("utf-8-sig")))
    assert counts == [int(row["count"]) for row in rows if row["count"] != "0"] != []


def test_the_sentences_behind_a_rate_are_not_read_again(index, monkeypatch):
    client = client_of(index)
    link = re.search(r'href="(/sentences[^"]+)', client.get("/rates?class=conversion").text)[1]
    monkeypatch.delattr("polyseme.encoders.sentences.SentenceEncoder.encode")
    assert "<cite>" in client.get(unescape(link)).text


def test_stored_rows_are_counted_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("polyseme.explorer.usage.SLOW_SHARES_SAMPLE", 2)
    index = index_of(tmp_path, SENTENCES)
    client = client_of(index)

    def first_row():
        text = client.get("/rates?class=animeat&format=csv").data.decode("utf-8-sig")
        return next(csv.DictReader(io.StringIO(text)))

    assert first_row()["sampled"] == "True"
    tag_index(index)
    assert (first_row()["sampled"], first_row()["mentions"]) == ("False", "4")


def test_a_nouns_page_gains_its_senses_and_fits_a_phone(page, serving, index):
    with serving(index.path.parent, "--index", index.path, fast=False) as address:
        page.set_viewport_size({"width": 375, "height": 700})
        visit(page, f"{address}/word/lamb")
        expect(page.locator("#uses h3")).to_have_text(
            [re.compile("food 75%"), re.compile("animal")]
        )
        expect(page.locator("#uses .use").last).to_contain_text("bleating")
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 375
        visit(page, f"{address}/rates?class=animeat")
        expect(page.locator(".plot")).to_contain_text("Per 1,000 words")
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 375
        page.locator("tbody a").last.click()
        expect(page.locator(".sentences")).to_contain_text("roast")
        page.close()  # or a request in flight fails when the server goes

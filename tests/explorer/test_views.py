import csv
import io
import re
from html import unescape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from marked_up import NOUN
from planted_senses import index_of, planted_index
from tiny_encoder import save_tiny_encoder

from polyseme import find_gaps, induce, rank
from polyseme.explorer.app import create_app
from polyseme.explorer.workspace import Workspace

PATHS = ["/", "/alternation", "/alternation/anm-fod", "/word/lamb", "/shares/lamb", "/audit"]
PARAMETERS = [
    *("start", "show", "scorer", "only", "min_frequency", "first", "has", "missing", "status"),
    *("all", "tagger", "type", "context", "reading", "seed", "format", "text", "q"),
    *("noun", "of", "exact", "by", "class", "group", "sense", "synset"),
]


@pytest.mark.parametrize(
    ("path", "status", "text"),
    [
        ("/word/lambb", 404, 'href="/word/lamb"'),
        ("/word/<b>", 404, "&lt;b&gt;"),
        ("/word/idea", 200, "does not occur as a noun"),
        ("/word/field", 200, "in no dot type"),
        ("/word/field?type=locorg", 200, "Shares by source"),
        ("/word/lamb?context=object+of+fly", 200, "never has the context"),
        ("/word/lamb?context=roast", 200, "60 mentions with this context"),
        ("/search?q=+Lambs+", 200, "<h1>lamb"),
        ("/alternation/anm-fud", 404, "Did you mean"),
        ("/alternation?first=fod&second=anm", 200, "<h1>animal / food"),
        ("/alternation?first=fod&second=fod", 400, "one meta sense twice"),
        ("/alternation/anm-fod?min_frequency=many", 400, "whole number"),
        ("/alternation/anm-fod?min_frequency=999999999", 200, "No noun passes"),
        ("/audit?missing=food&has=plant", 200, "food / plant"),
        ("/audit?has=none", 200, '<span class="quiet">none</span>'),
        ("/audit?has=plant", 200, '<option value="plt" selected>'),
        ("/shares/Lambs", 200, "lamb</a> by source"),
        ("/search?q=U.S.", 200, "<h1>US"),
        ("/search?q=eggs", 200, "<h1>egg\n"),
        ("/search?q=Carrot", 200, "no name &#39;Carrot&#39;"),
        ("/search?q=Apple", 200, "social group"),
        ("/search?q=eggs", 200, 'href="/word/eggs?exact=1"'),
        ("/word/eggs?exact=1", 200, "<h1>eggs"),
        ("/search?q=..", 200, "How nouns change"),
        ("/senses", 200, "polyseme induce"),
        ("/text?text=Nothing+here", 200, "0 mentions"),
    ],
)
def test_what_an_address_gives(client, path, status, text):
    response = client.get(path, follow_redirects=True)
    assert (response.status_code, text in response.text) == (status, True)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=80)
@given(
    st.sampled_from(
        [*PATHS, "/text", "/search", "/suggest", "/contexts", "/rates", "/sentences", "/uses/lamb"]
    ),
    st.dictionaries(
        st.sampled_from(PARAMETERS), st.text() | st.integers().map(str), min_size=1, max_size=3
    ),
)
def test_no_parameter_crashes_a_view(client, path, parameters):
    assert client.get(path, query_string=parameters, follow_redirects=True).status_code < 500


def test_a_decision_needs_no_script_and_filters_the_audit(client):
    gap = find_gaps(top=2)[1]
    form = {"word": gap["word"], "missing": gap["missing"], "decision": "rejected"}
    assert client.post("/audit?start=21", data=form).location == "/audit?start=21"
    stale = form | {"decision": "accepted", "seen_decision": "undecided"}
    assert "Marked rejected elsewhere" in client.post("/audit", data=stale).text
    listed = client.get("/audit?status=rejected&format=csv").data.decode("utf-8-sig")
    assert [row["word"] for row in csv.DictReader(io.StringIO(listed))] == [gap["word"]]
    assert client.post("/audit", data=form | {"word": "no such"}).status_code == 404


def test_a_decision_that_cannot_be_saved_says_so(client, workspace):
    workspace.decisions.path.write_text("my own notes\n")
    form = {**find_gaps(top=1)[0], "decision": "accepted"}
    response = client.post("/audit", data=form, headers={"Accept": "application/json"})
    assert "line 1: not one JSON object" in response.json["error"]
    assert workspace.decisions.path.read_text() == "my own notes\n"


def test_a_passage_goes_to_the_best_tagger_and_a_noun_to_the_quickest(client, tmp_path):
    workspace = Workspace.open(None, None, [], tmp_path / "d")
    assert workspace.choice_for_text().key == "neural"
    assert workspace.choice_for_noun("lamb").key == "fast"
    assert "--index" in create_app(workspace).test_client().get("/word/lamb").text
    assert "which --fast leaves out" in client.post("/text", data={"text": "We ate lamb."}).text


def test_own_taggers_of_one_name_are_all_offered_for_their_nouns(marked, tmp_path):
    workspace = Workspace.open(None, None, [marked / "induced"] * 2, tmp_path / "d")
    assert list(workspace.induced) == ["induced", "induced+"]
    assert workspace.induced["induced"].fingerprint  # by which its stored rows are found
    assert [workspace.choice_for_noun(noun).key for noun in (NOUN, "lamb")] == ["induced", "fast"]


def explorer_of(index, *taggers, **options):
    workspace = Workspace.open(None, index, taggers, index.path.parent / "d", fast=True, **options)
    return create_app(workspace).test_client()


def test_a_context_links_to_sentences_or_not_at_all(tmp_path):
    client = explorer_of(planted_index(tmp_path))
    page = client.get("/word/lamb?seed=3").text
    asked = map(unescape, re.findall(r'data-links="([^"]+)', page))
    links = [link for address in asked for link in client.get(address).json.values()]
    assert 0 < len(links) < page.count("<li><a>")
    for link in links:
        assert "seed=3" in link
        assert "with this context" in client.get(link).text


def test_the_headline_counts_the_nouns_that_are_listed(client):
    listed = len(rank("agt-sub", show="listed"))
    page = client.get("/alternation/agt-sub?show=listed").text
    assert f"lists <b>{listed}</b>" in page
    assert f"1–100 of {listed}" in page


def test_a_noun_of_several_dot_types_shows_each(tmp_path):
    sentences = [
        "he folded the crumpled newspaper/NOUN and put it on the table",
        "the newspaper/NOUN fired its editor",
    ]
    client = explorer_of(index_of(tmp_path, sentences * 9))
    assert client.get("/word/newspaper").text.count('<ul class="legend"') == 3
    assert client.get("/shares/newspaper").text.count("<table>") == 3
    listed = client.get("/word/newspaper?format=csv").data.decode("utf-8-sig")
    assert len({row["dot_type"] for row in csv.DictReader(io.StringIO(listed))}) == 3


def test_a_german_corpus_is_shown_but_not_read_by_an_english_tagger(tmp_path):
    client = explorer_of(index_of(tmp_path, ["wir bringen das Geld heute auf die bank/NOUN"] * 3))
    page = client.get("/word/bank").text
    assert "das Geld" in page
    assert "does not know the corpus’s language (de)" in page
    assert client.get("/shares/bank").status_code == 400


def test_an_encoder_serves_the_users_own_tagger_or_is_said_not_to(marked, tmp_path, caplog):
    Workspace.open(None, None, marked / "induced", tmp_path / "d", encoder="copy")
    assert "copy is not used" in caplog.text
    encoder = str(save_tiny_encoder(tmp_path / "encoder"))
    induce(NOUN, marked / "index", 2, contexts="masked", encoder=encoder).save(tmp_path / "own")
    workspace = Workspace.open(None, None, tmp_path / "own", tmp_path / "d", encoder="copy")
    assert workspace.choice_for_text().tagger().encoder == "copy"

import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.encoders.lemmatising import english_lemma, foreign_lemma
from polyseme.encoders.senses import bundled_encoder
from polyseme.encoders.words import find_words, join_mentions
from polyseme.errors import PolysemeError
from polyseme.readings.taggers.interface import Sentence, Span, Tag
from polyseme.readings.taggers.sense import SenseTagger
from polyseme.readings.tagging import tag

PARAGRAPHS = [
    "The cows slept in the barn.",
    "France signed the treaty, and we flew to Paris.",
    "She drank two glasses of wine. Then she left the school.",
    "He painted the door.",
    "😀 and so on",
]
OWN_PLACE = ("line", "start", "end")


def by_noun(text, **options):
    return {row["noun"]: row for row in tag(text, all=True, **options)}


def test_any_noun_gets_its_sense():
    rows = by_noun("The nurses deposited their money in the bank.")
    assert list(rows) == ["nurses", "money", "bank"]
    assert (rows["nurses"]["lemma"], rows["nurses"]["supersense"]) == ("nurse", "person")
    assert "financial" in rows["bank"]["gloss"] or "banking" in rows["bank"]["gloss"]
    assert "land" in by_noun("We sat on the grassy bank of the river.")["bank"]["gloss"]


def test_a_word_in_no_wordnet_has_a_sense_but_no_synset():
    row = by_noun("Two young vloggers told me that they were married.")["vloggers"]
    assert (row["lemma"], row["sense"], row["synset"]) == ("vlogger", "hum", None)


def test_capitals_change_no_verdict():
    text = "France signed the treaty with Spain."
    plain, shouted = (tag(own, all=True) for own in (text, text.upper()))
    for column in ("start", "reading", "supersense"):
        assert plain.column(column) == shouted.column(column) != []


def test_the_sense_goes_with_the_reading():
    meat, animal = tag(["We ate roast [lamb] with rice.", "A [lamb] was born on the farm today."])
    assert [(row["reading_name"], row["sense"]) for row in (meat, animal)] == [
        ("meat", "fod"),
        ("animal", "anm"),
    ]


def test_an_unknown_name_that_is_given_as_a_place_is_one_unless_it_is_plainly_not():
    rows = tag(["[Ermatingeu], 4. Dec. Der Rath tagt."], "locorg", language="de")
    assert rows.column("reading") == ["literal"]
    assert tag(["[Obama] signed the bill."], "locorg").column("reading") == ["other"]


def test_a_type_keeps_only_its_own_mentions():
    text = "We flew to Portugal and ate grilled chicken."
    assert {"locorg", "animeat"} <= set(tag(text).column("dot_type"))
    for name in ("animeat", "anm-fod", "food-animal", "Animal-Meat"):
        assert [(row["noun"], row["dot_type"]) for row in tag(text, name)] == [
            ("chicken", "animeat")
        ]
    assert tag(text, "grs-log").column("noun") == ["Portugal"]


@settings(max_examples=8)
@given(st.lists(st.sampled_from(PARAGRAPHS), min_size=1, max_size=5), st.integers(1, 3))
def test_a_row_depends_on_its_paragraph_alone(paragraphs, jobs):
    def rows(text, jobs):
        found = tag(text, tagger=SenseTagger(jobs=jobs), all=True)
        return [{key: row[key] for key in row if key not in OWN_PLACE} for row in found]

    alone = [row for paragraph in paragraphs for row in rows(paragraph, 1)]
    times = 1 + 25 // len(paragraphs) if jobs > 1 else 1
    assert rows("\n\n".join(paragraphs * times), jobs) == alone * times


def test_wrapping_changes_no_verdict():
    plain, wrapped = (tag(f"We flew to New{gap}York by night.", all=True) for gap in (" ", " \r\n"))
    assert plain.column("lemma") == wrapped.column("lemma")
    assert plain.column("probabilities") == wrapped.column("probabilities")


ODD = ["lamb", "The U.S.", " ", "\n", "\0", "\ud83d", "😀", "e\u0301", "羊", "<s>", "-", "\u200b"]


@given(st.lists(st.sampled_from(ODD) | st.text(max_size=3), max_size=8).map("".join))
def test_any_text_gives_spans_that_lie_apart_and_within_it(text):
    done = 0
    for found in SenseTagger().tag([Sentence(text)], "en")[0]:
        assert done <= found.start < found.end <= len(text)
        assert found.lemma and 0 <= found.sense.probability <= 1 + 1e-9
        assert sum(found.probabilities.values()) == pytest.approx(1)
        done = found.end
    if text:
        ((marked,),) = SenseTagger().tag([Sentence(text, [Span(0, len(text))])], "en")
        assert sum(marked.probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize("text", ["", " \n", "😀😀", "?!", "x" * 5000, "https://example.org/lamb"])
def test_text_without_nouns_gives_an_empty_table(text):
    rows = tag(text, all=True)
    assert len(rows) == 0
    assert {"sense", "unsure", "sentence"} <= set(rows.columns)


def test_an_endless_sentence_is_read_in_parts_of_bounded_size(monkeypatch):
    encoder, sizes = bundled_encoder().sentences, []
    encode = encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda t, n: sizes.append(len(t)) or encode(t, n))
    text = f"the cow sat{' ' * 90}" * 120
    (tags,) = SenseTagger().tag([Sentence(text)])
    assert [text[found.start : found.end] for found in tags].count("cow") > 110
    assert sum(sizes) == len(text) > 3 * max(sizes)


@pytest.mark.parametrize(
    ("text", "roles", "nouns"),
    [
        ("the Head of the Bank", "02302", ["Head", "Bank"]),
        ("the Bank of England's", "02333", ["Bank of England"]),
        ("Trump and Gates", "202", ["Trump", "Gates"]),
        ("a snack bar", "011", ["snack bar"]),
        ("some chicken soup", "011", ["chicken", "soup"]),
        ("d'aujourd'hui", "010", ["aujourd'hui"]),
        ("hot dogs", "01", ["hot dogs"]),
        ("the U.S. had COVID-19", "023020", ["U.S.", "COVID-19"]),
        ("mail bob@example.org in 1999", "012302", []),
    ],
)
def test_words_are_joined_into_mentions(text, roles, nouns):
    roles = [int(role) for role in roles]
    spans = join_mentions(text, find_words(text), roles, bundled_encoder().is_compound)
    assert [text[start:end] for start, end in spans] == nouns


@pytest.mark.parametrize(
    ("noun", "listed", "is_name", "lemma"),
    [
        ("Blackberry", "blackberry", True, "Blackberry"),
        ("Gates", None, True, "Gates"),
        ("PARIS", "Paris", True, "Paris"),
        ("Americans", "American", True, "American"),
        ("Old men", "old man", True, "old man"),
        ("NGOs", None, True, "NGO"),
        ("Smartwatches", None, False, "smartwatch"),
        ("cryptocurrencies", None, False, "cryptocurrency"),
        ("iPhones", None, False, "iPhone"),
        ("bioinformatics", None, False, "bioinformatics"),
    ],
)
def test_english_lemmas(noun, listed, is_name, lemma):
    assert english_lemma(noun, listed, is_name, bundled_encoder().entries) == lemma


@pytest.mark.parametrize(
    ("language", "lemmas"),
    [
        ("de", {"Häusern": "Haus", "Essen": "Essen", "Regierungskrisen": "Regierungskrise"}),
        ("es", {"luces": "luz", "hijas": "hija", "flores": "flor", "cocina": "cocina"}),
        ("fr", {"portes": "porte", "chevaux": "cheval", "pays": "pays", "chattes": "chatte"}),
    ],
)
def test_foreign_lemmas_are_nouns(language, lemmas):
    assert {noun: foreign_lemma(noun, False, language) for noun in lemmas} == lemmas


@pytest.mark.parametrize(
    ("text", "noun", "lemma", "supersense"),
    [
        ("Compré pan y lo comí con mis amigos.", "pan", "pan", "food"),
        ("Nous avons mangé du pain avec nos amis.", "pain", "pain", "food"),
        ("Die Kinder spielen mit den Hunden im Garten.", "Hunden", "Hund", "animal"),
    ],
)
def test_a_foreign_noun_is_never_looked_up_in_english(text, noun, lemma, supersense):
    rows = by_noun(text)
    assert (rows[noun]["lemma"], rows[noun]["supersense"]) == (lemma, supersense)
    assert not any(row["synset"] for row in rows.values())
    assert by_noun(text, tagger=SenseTagger(inventory="corelex")) == rows


def test_a_wordnet_of_the_language_gives_synsets(cli, tmp_path):
    mouse, device, cheese = "02330245-n", "03793489-n", "07850329-n"
    lines = [(mouse, "souris"), (device, "souris"), (cheese, "fromage")]
    (tmp_path / "fra.tab").write_text("".join(f"{at}\tfra:lemma\t{word}\n" for at, word in lines))
    text = (
        "Le chat a tué une souris. Il mange des fromages. Cliquez avec la souris de l'ordinateur."
    )
    tagger = SenseTagger(inventory=tmp_path / "fra.tab")
    rows = tag(text, tagger=tagger, all=True)
    assert [row["synset"] for row in rows if row["synset"]] == [mouse, cheese, device]
    assert list(tag(text, tagger=pickle.loads(pickle.dumps(tagger)), all=True)) == list(rows)
    assert "rodents" in cli("tag", "--all", "--inventory", tmp_path / "fra.tab", input=text).stdout


def test_a_wordnets_own_synsets_have_their_glosses(tmp_path):
    (tmp_path / "own.xml").write_text(
        '<LexicalResource><Lexicon id="own" language="fr"><LexicalEntry id="e">'
        '<Lemma writtenForm="fromage" partOfSpeech="n"/><Sense id="s" synset="own-1-n"/>'
        '</LexicalEntry><Synset id="own-1-n" ili="i78427" partOfSpeech="n">'
        "<Definition>du lait caillé</Definition></Synset></Lexicon></LexicalResource>",
        "utf-8",
    )
    tagger = SenseTagger(inventory=tmp_path / "own.xml").with_jobs(1)
    (tmp_path / "own.xml").unlink()  # it is read once
    [row] = tag(["Il mange du [fromage]."], tagger=tagger.with_jobs(2), language="fr")
    assert (row["synset"], row["gloss"]) == ("own-1-n", "du lait caillé")
    assert tagger.gloss_of("own-1-n") == "du lait caillé"


def test_an_inventory_must_have_synsets_and_a_tagger_that_gives_them(cli, tmp_path):
    (tmp_path / "own.csv").write_text("word,sense\npain,food\nchat,animal\n")
    with pytest.raises(PolysemeError, match="gives no synsets to choose from"):
        tag("Le chat dort.", tagger=SenseTagger(inventory=tmp_path / "own.csv"))
    done = cli("tag", "--fast", "--inventory", tmp_path / "own.csv", input="lamb", status=1)
    assert "needs the default tagger" in done.stderr


@pytest.mark.parametrize(("likeliest", "unsure"), [(0.5, True), (0.9, False)])
def test_a_close_call_is_unsure(likeliest, unsure):
    chances = {"literal": likeliest, "metonymic": 0.9 - likeliest, "other": 0.1}
    assert Tag(0, 4, "lamb", None, chances).unsure is unsure


def test_the_table_shows_doubt_and_with_all_the_senses(cli):
    text = "Lamb. The school. A book. A bottle. England. Dinner. A door. The nurse slept."
    rows, lines = tag(text), cli("tag", "--jobs", 1, input=text).stdout.splitlines()
    assert [line.split()[1].endswith("?") for line in lines] == rows.column("unsure")
    assert set(rows.column("unsure")) == {True, False}
    last = cli("tag", "--all", input=text).stdout.splitlines()[-1]
    assert all(part in last for part in ("[nurse]", "hum person", "caring for"))


def test_a_script_that_names_an_encoder_still_runs(cli):
    done = cli("tag", "--encoder", "roberta-copy", input="We flew to Portugal.")
    assert "[Portugal]" in done.stdout
    assert "not needed" in done.stderr


@pytest.mark.parametrize("fast", [False, True])
def test_one_sentence_imports_nothing_heavy(fast):
    heavy = {"torch", "spacy", "sklearn", "scipy", "polars", "numba", "simplemma"}
    code = (
        f"import sys, polyseme; assert polyseme.tag('We ate lamb for dinner.', fast={fast});"
        f"assert not (found := {heavy | {'onnxruntime' * fast}} & set(sys.modules)), found"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

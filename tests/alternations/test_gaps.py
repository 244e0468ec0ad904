import json
from collections import Counter

import pytest
import wn
from hypothesis import given
from hypothesis import strategies as st
from planted_senses import index_of
from wn import lmf
from wn.validate import validate

from polyseme import Decisions, InputError, Model, PolysemeError, export_gaps, find_gaps
from polyseme.alternations.audit.attesting import read_line
from polyseme.alternations.audit.candidates import Gap, varied

WORDNET = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.3.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="t" label="Tiny" language="en" email="a@example.org" license="CC0" version="7">
{entries}{synsets}</Lexicon></LexicalResource>"""
# Each synset has a noun, a lexicographer file, and a sense key or a hypernym.
SYNSETS = [
    ("plant", "Tops", "plant%1:03:00::", None),
    ("food", "Tops", "food%1:03:00::", None),
    ("herb", "food", None, 1),
    ("parsley", "food", None, 2),
    ("sesame", "plant", None, 0),
    ("Cassavas", "food", None, 1),
    ("quinoa", "plant", None, 0),
]


@pytest.fixture(scope="module")
def model():
    return Model.open()


@pytest.fixture
def tiny(tmp_path):
    entries = synsets = ""
    for n, (noun, lexfile, key, above) in enumerate(SYNSETS):
        keyed = f' dc:identifier="{key}"' if key else ""
        links = [("hypernym", above)] * (above is not None)
        links += [("hyponym", m) for m, own in enumerate(SYNSETS) if own[3] == n]
        entries += f'<LexicalEntry id="t-{noun}"><Lemma writtenForm="{noun}" partOfSpeech="n"/>'
        entries += f'<Sense id="t-{noun}-1" synset="t-{n}"{keyed}/></LexicalEntry>\n'
        synsets += f'<Synset id="t-{n}" ili="" partOfSpeech="n" lexfile="noun.{lexfile}">'
        synsets += "".join(f'<SynsetRelation relType="{a}" target="t-{b}"/>' for a, b in links)
        synsets += "</Synset>\n"
    (tmp_path / "tiny.xml").write_text(WORDNET.format(entries=entries, synsets=synsets))
    return tmp_path / "tiny.xml"


def pairs(gaps):
    return [(gap["word"], gap["missing"]) for gap in gaps]


def test_a_sense_listed_under_another_form_is_no_gap(model):
    nouns = ["brussels sprout", "chive", "Sesames"]
    assert pairs(find_gaps(nouns, model=model)) == [("sesame", "fod")]
    every = find_gaps("brussels sprout", model=model, missing="food", every_verdict=True)
    assert every.column("verdict") == ["filed nearby"]


def test_a_noun_with_no_entry_is_a_gap(model, caplog):
    [podcast] = find_gaps(["podcasts", "zzzq"], model=model)
    assert (podcast["missing"], podcast["known"], podcast["alternation"]) == ("com", [], None)
    assert "zzzq" in caplog.text
    assert not find_gaps("website", model=model, missing="com")
    with pytest.raises(PolysemeError, match="Did you mean"):
        find_gaps("sesamee", model=model)


def test_a_surname_that_passed_for_a_plural_is_no_missing_entry(model):
    people = set(find_gaps(model=model, missing="human").column("word"))
    assert people >= {"gamer", "folklorist"}
    assert people.isdisjoint({"dawkin", "hendrick", "hawke"})


def test_no_type_floods_the_top(model):
    top = find_gaps(model=model, top=100)
    assert "smartphone" in top.column("word") and "your" not in top.column("word")
    for size in (30, 100):
        assert max(Counter(top[:size].column("missing")).values()) <= size / 3


@given(st.lists(st.tuples(st.sampled_from([None, "x"]), st.sampled_from("abcde"))))
def test_varying_the_list_loses_nothing(kinds):
    gaps = [Gap(row, has, code, -row, "missing") for row, (has, code) in enumerate(kinds)]
    assert sorted(varied(gaps, lambda gap: gap.row != 1)) == gaps[:1] + gaps[2:]


def test_what_another_wordnet_has_is_left_out(model, tiny):
    nouns = ["sesame", "cassava", "quinoa"]
    assert {word for word, _ in pairs(find_gaps(nouns, model=model))} == set(nouns)
    assert pairs(find_gaps(nouns, model=model, against=tiny)) == [("sesame", "fod")]


def test_with_an_index_a_gap_needs_sentences_that_have_the_sense(model, tmp_path):
    eaten = [
        "Add one cup of toasted sesame/NOUN to the dough and bake .",
        "Sprinkle the noodles with sesame/NOUN , salt and soy sauce .",
    ]
    grown = [
        "Wild sesame/NOUN is a tall plant with hairy leaves and white flowers .",
        "The pigeon/NOUN flew off the roof .",
    ]
    options = {"model": model, "missing": "food", "index": index_of(tmp_path, eaten + grown)}
    [gap] = find_gaps(["pigeon", "sesame"], **options)
    assert gap["word"] == "sesame" and len(gap["citations"]) == 2
    assert not any("hairy" in citation for citation in gap["citations"])
    assert find_gaps("pigeon", every_verdict=True, **options).column("verdict") == ["unattested"]


def test_a_word_that_is_part_of_another_attests_nothing():
    def as_noun(left, right):
        line = {"text": f"{left}absorber{right}", "left": left, "word": "absorber", "right": right}
        return read_line(line | {"start": len(left), "end": len(left) + 8}, "en").noun

    assert as_noun("We fitted a new ", " to the pipe.") > 0.5
    assert as_noun("We fitted a shock ", ".") == as_noun("It is a heat-", ".") == 0


def test_entries_and_senses_can_be_listed_apart(model):
    assert not any(find_gaps(model=model, has="none", top=20).column("known"))
    assert all(find_gaps(model=model, has="any", top=20).column("known"))
    assert find_gaps("protestor", model=model, every_verdict=True).column("verdict") == [
        "filed nearby"
    ]


def faults(base, extension):
    """The validator passes over extensions, so it is given the two lexicons as one."""
    [whole], [added] = (lmf.load(path, None)["lexicons"] for path in (base, extension))
    for part, inner in (("entries", "senses"), ("synsets", "relations")):
        by_id = {item["id"]: item for item in whole[part]}
        for item in added[part]:
            if item.get("external"):
                by_id[item["id"]].setdefault(inner, []).extend(item[inner])
            else:
                whole[part].append(item)
    report = validate(whole, progress_handler=None)
    assert report
    return {code: check["items"] for code, check in report.items() if check["items"]}


def test_an_export_loads_beside_its_wordnet(cli, model, tiny, tmp_path, monkeypatch):
    decisions, output = Decisions(tmp_path / "decisions.jsonl"), tmp_path / "new.xml"
    sesame, cassava = find_gaps(["sesame", "cassava"], model=model, missing="food")
    decisions.decide(sesame | {"citations": ["Toast <the> sesame\x0c & serve. (menu)"]}, "accepted")
    decisions.decide(sesame, note="as in tahini")
    decisions.decide(cassava, "accepted")
    decisions.decide({"word": "pigeon", "missing": "fod"}, "rejected")
    decisions.decide({"word": "bird's nest", "missing": "fod"}, "accepted")
    done = cli("gaps", "--export", output, "--against", tiny, "--format", "jsonl", cwd=tmp_path)
    exported = [json.loads(line)["word"] for line in done.stdout.splitlines()]
    assert exported == ["sesame", "bird's nest"]
    assert faults(tiny, output) == {}
    monkeypatch.setattr(wn.config, "data_directory", tmp_path / "wn")
    for path in (tiny, output):
        wn.add(path, progress_handler=None)
    both = wn.Wordnet("t t-proposed")
    [word] = both.words("sesame")
    [new] = [synset for synset in word.synsets() if synset.id != "t-4"]
    assert [above.lemmas() for above in new.hypernyms()] == [["herb"]]
    assert new.examples() == ["Toast <the> sesame & serve."] and "herb" in new.definition()
    assert all(text in new.metadata()["description"] for text in ("parsley", "as in tahini"))
    assert both.synsets("bird's nest")[0].hypernyms()[0].lemmas() == ["food"]


def test_the_command_accepts_gaps_and_says_what_an_export_lacks(cli, tiny, tmp_path):
    export = ("gaps", "--export", "new.xml")
    assert "--against" in cli(*export, status=1, cwd=tmp_path).stderr
    assert "--accept" in cli(*export, "--against", tiny, status=1, cwd=tmp_path).stderr
    cli(*export, "sesame", "--accept", "--against", tiny, cwd=tmp_path)
    assert pairs(Decisions(tmp_path / "decisions.jsonl").accepted()) == [("sesame", "fod")]
    assert "already exists" in cli(*export, "--against", tiny, status=1, cwd=tmp_path).stderr


def test_only_wn_lmf_is_extended(model, tmp_path):
    (tmp_path / "senses.csv").write_text("word,sense\nfig,fod\noak,plt\n")
    with pytest.raises(InputError, match="only a WN-LMF file"):
        export_gaps([], tmp_path / "new.xml", tmp_path / "senses.csv", model=model)

import gzip
import lzma
from collections import defaultdict
from dataclasses import replace
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import pytest

from polyseme import PolysemeError, load_inventory
from polyseme.lexicon.anchors import spread_anchors
from polyseme.lexicon.wordnets import read_database


@pytest.fixture(scope="module")
def corelex():
    return load_inventory()


def types(inventory, *nouns):
    return ["-".join(np.array(inventory.senses.codes)[row]) for row in inventory.known(nouns)]


def test_the_anchor_rule_with_two_parents_a_cycle_and_an_orphan():
    hypernyms = {
        "animal": ["life"],
        "cod": ["animal", "food"],
        "moss": ["life", "peat"],
        "peat": ["moss"],
        "idea": [],
    }
    spread = spread_anchors(hypernyms, {"life": ["lfr"], "animal": ["anm"], "food": ["fod"]})
    assert (spread["cod"], spread["peat"]) == ({"anm", "fod"}, {"lfr"})
    assert "idea" not in spread


def test_names_are_kept_apart_from_common_nouns(corelex):
    assert len(corelex.senses.codes) == 39
    assert types(corelex, "carp", "Turkey", "peter") == ["anm-fod", "log", "prt"]
    assert types(corelex, "dna") == types(corelex, "DNA") == ["chm"]


def test_the_papers_examples_get_their_pair(corelex, shared):
    lines = (shared / "lexicon/boleda_examples.tsv").read_text().splitlines()[1:]
    nouns, pairs = zip(*(line.split("\t") for line in lines), strict=True)
    assert (
        sum(ours == theirs for ours, theirs in zip(types(corelex, *nouns), pairs, strict=True))
        == 35
    )


def test_agreement_with_the_1998_table(corelex, shared):
    with gzip.open(shared / "lexicon/corelex_1998.tab.gz", "rt") as file:
        rows = [line.rstrip("\n").replace(">", "").replace("_", " ").split("\t") for line in file]
    theirs = {noun: "-".join(sorted(set(codes.split()))) for _, codes, noun in rows}
    # That table ignores case: *peter* is also the apostle.
    lowered = corelex.table.with_columns(corelex.table["lemma"].str.to_lowercase())
    ours = types(replace(corelex, table=lowered), *theirs)
    agree = [a == b for a, b in zip(ours, theirs.values(), strict=True) if a]
    assert (len(agree), round(np.mean(agree), 3)) == (39_291, 0.811)


def test_the_bundled_table_is_what_the_command_regenerates(cli, corelex, wordnet, tmp_path):
    import polars as pl

    cli("inventory", "--inventory", wordnet, "-o", tmp_path / "table.parquet")
    assert pl.read_parquet(tmp_path / "table.parquet").equals(corelex.table.drop("princeton"))


def as_lmf(table):
    entries, synsets = defaultdict(list), {}
    for number, sense in enumerate(table.iter_rows(named=True)):
        key = quoteattr(sense["sense_key"])
        entries[sense["lemma"]].append(
            f'<Sense id="s{number}" synset="x-{sense["synset"]}" dc:identifier={key}/>'
        )
        kind = "instance_hypernym" if sense["instance"] else "hypernym"
        links = "".join(
            f'<SynsetRelation relType="{kind}" target="x-{to}"/>' for to in sense["hypernyms"]
        )
        synsets[sense["synset"]] = (
            f'<Synset id="x-{sense["synset"]}" ili="" partOfSpeech="n" '
            f'lexfile="noun.{sense["lexfile"]}">'
            f"<Definition>{escape(sense['gloss'])}</Definition>{links}</Synset>\n"
        )
    words = (
        f'<LexicalEntry id="w{number}"><Lemma writtenForm={quoteattr(lemma)} partOfSpeech="n"/>'
        f"{''.join(senses)}</LexicalEntry>\n"
        for number, (lemma, senses) in enumerate(entries.items())
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM '
        '"http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">\n'
        '<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">\n'
        '<Lexicon id="x" label="x" language="en" email="" license="" version="1">\n'
        f"{''.join(words)}{''.join(synsets.values())}</Lexicon></LexicalResource>"
    )


def test_wordnet_as_lmf_gives_the_same_inventory_as_its_folder(corelex, wordnet, tmp_path):
    (tmp_path / "wn.xml").write_text(as_lmf(read_database(wordnet)))
    lmf, columns = (
        load_inventory(tmp_path / "wn.xml"),
        ["lemma", "sense_key", "types", "lexfile", "gloss"],
    )
    assert (
        lmf.table.select(columns)
        .sort(columns[:2])
        .equals(corelex.table.select(columns).sort(columns[:2]))
    )


def test_a_small_lmf_file_is_anchored_through_the_interlingual_index(shared):
    assert types(load_inventory(shared / "formats/wn_lmf_example.xml"), "grandfather") == ["hum"]


def test_an_omw_file_takes_either_set_of_classes(tmp_path):
    rows = "# made up\n02412440-n\tspa:lemma\tcordero\n07667151-n\tlemma\tcordero\n"
    rows += "00001740-v\tlemma\trespirar\n"
    (tmp_path / "wn.tab.gz").write_bytes(gzip.compress(rows.encode()))
    assert types(load_inventory(tmp_path / "wn.tab.gz"), "cordero", "respirar") == ["anm-fod", ""]
    assert types(load_inventory(tmp_path / "wn.tab.gz", classes="lexnames"), "cordero") == [
        "animal-food"
    ]


def test_a_users_own_anchors(tmp_path):
    (tmp_path / "a.csv").write_text("Code;Sense key\nBird;bird%1:05:00::\nmeat;07649854-n\n")
    assert types(load_inventory(classes=tmp_path / "a.csv"), "duck", "beef", "idea") == [
        "bird-meat",
        "meat",
        "",
    ]


def test_a_table_from_a_spreadsheet(tmp_path):
    saved = "\ufeffWord;Meta sense\r\nLamb ;Animal\r\n;\r\nLamb;Social group\r\nCod;animal\r\n"
    (tmp_path / "t.csv").write_bytes(saved.encode())
    assert types(load_inventory(tmp_path / "t.csv"), "lamb", "cod") == [
        "animal-social_group",
        "animal",
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.csv", "word,sense\nlamb,animal\ncod,\n", "line 3: each row needs"),
        ("t.csv", "lamb,animal\n", "1 meta senses"),
        ("t.tab", "02412440-n lemma cordero\n", "line 1: expected an offset"),
        ("t.xml", "<html>", "not valid WN-LMF"),
        ("t.tab.gz", "plain", "Not a gzipped file"),
    ],
)
def test_a_bad_inventory_names_the_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(PolysemeError, match=cause):
        load_inventory(tmp_path / name)


@pytest.mark.parametrize(
    "typed", ["art-grs", "grs-art", "Artifact-social group", "social-group-artifact"]
)
def test_an_alternation_in_any_spelling(corelex, typed):
    assert str(corelex.senses.alternation(typed)) == "art-grs"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("animl-food", "Did you mean 'animal'"), ("anm-animal", "twice"), ("food", "join two")],
)
def test_a_bad_alternation_says_what_to_type(corelex, typed, cause):
    with pytest.raises(PolysemeError, match=cause):
        corelex.senses.alternation(typed)


LMF = """<?xml version='1.0' encoding='{encoding}'?>
<!-- <Synset id="no"/> -->
<LexicalResource xmlns:dc="http://purl.org/dc/elements/1.1/"><Lexicon id="t">
<LexicalEntry><Lemma writtenForm="Hähnchen" partOfSpeech="n"/>
  <Sense id="h1" synset="a"/><Sense id="h2" synset="b"/></LexicalEntry>
<LexicalEntry><Lemma writtenForm="X-ray tube" partOfSpeech="n"/>
  <Sense id="t-x--ray_tube__1.06.00.." synset="c"/></LexicalEntry>
<Synset id="a" partOfSpeech="n" dc:subject="noun.animal"/>
<Synset id="b" partOfSpeech="n" dc:subject="noun.food"/>
<Synset id="c" partOfSpeech="n"/>
</Lexicon></LexicalResource>"""


@pytest.mark.parametrize(
    ("name", "pack", "encoding"),
    [
        ("w.xml", bytes, "utf-8"),
        ("w.xml.xz", lzma.compress, "UTF-8"),
        ("W.XML", bytes, "iso-8859-1"),
    ],
)
def test_lmf_of_any_version_packing_and_encoding(tmp_path, name, pack, encoding):
    (tmp_path / name).write_bytes(pack(LMF.format(encoding=encoding).encode(encoding)))
    inventory = load_inventory(tmp_path / name, classes="lexnames")
    assert types(inventory, "Hähnchen", "X-ray tube") == ["animal-food", "artifact"]


def test_a_lexical_gap_is_no_noun(cli, tmp_path):
    rows = "01846331-n\tlemma\tGAP!\n01846331-n\tlemma\tPSEUDOGAP!\n07667151-n\tlemma\tagné\n"
    (tmp_path / "w.tab").write_bytes(rows.encode("cp1252"))
    assert load_inventory(tmp_path / "w.tab", encoding="cp1252").lemmas() == ["agné"]
    done = cli("inventory", "agné", "--inventory", tmp_path / "w.tab", "--encoding", "cp1252")
    assert "fod" in done.stdout


def test_an_inventory_reads_what_it_wrote(corelex, tmp_path):
    corelex.lookup(["lambs", "church"]).to_csv(tmp_path / "t.csv")
    small = load_inventory(tmp_path / "t.csv")
    small.save(tmp_path / "t.parquet")
    for again in (small, load_inventory(tmp_path / "t.parquet")):
        assert types(again, "lamb", "church") == types(corelex, "lamb", "church")


def test_looking_up_a_listed_plural_gives_both_entries(corelex):
    assert list(dict.fromkeys(corelex.lookup("eggs").column("word"))) == ["egg", "eggs"]


def test_a_dot_type_names_its_alternation(corelex):
    assert str(corelex.senses.alternation("animeat")) == "anm-fod"

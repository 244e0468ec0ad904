import pytest
from corpus.samples import column, index_of, refusal, sentences, texts, write

from polyseme.corpus.indexing import build_index
from polyseme.errors import PolysemeError
from polyseme.executor import Executor

VERTICAL = """\
<text id="a&amp;b?x=1&y">
<s>
Lambs\tlamb\tNNS
<\t<\tSYM
grazed\t<unknown>\tVVD
<g/>
.\t.\tSENT
</s>
<s n="2">
#\t#\t#
<crule>\t-\tNN
</s>
</text>
"""
BNC = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE bncDoc SYSTEM "{dtd}">
<bncDoc xml:id="A00"><teiHeader><title>Not text</title></teiHeader><wtext>
<!-- <s><w c5="NN1" hw="ghost">ghost</w></s> -->
<s n="1"><w c5="NN2" hw="lamb" pos="SUBST">Lambs </w><mw c5="PRP"><w c5="PRP" hw="in">in </w></mw>\
<w c5="NP0" hw="wales">Wales</w><c c5="PUN">, </c><w c5="NN1-VVB" hw="r&amp;d">R&amp;D</w></s>
</wtext></bncDoc>
"""


def test_a_vertical_file_shows_how_it_was_understood(tmp_path, caplog):
    caplog.set_level("INFO")
    index = index_of(tmp_path, VERTICAL, "corpus.vrt", columns="word, lemma, tag")
    assert texts(index) == ["Lambs < grazed.", "# <crule>"]
    assert column(index, "key") == ["lamb", "<", "grazed", ".", "#", "<crule>"]
    assert sentences(index)[0]["name"] == "a&b?x=1&y"
    assert ["Lambs", "lamb", "NNS", "NOUN"] in map(str.split, caplog.text.splitlines())


@pytest.mark.parametrize(
    "content",
    [
        VERTICAL.replace("\n", "\r\n"),
        '\ufeff<?xml version="1.0"?>\n<!DOCTYPE c SYSTEM "c.dtd">\n' + VERTICAL.rstrip(),
        VERTICAL.replace("<g/>", "<!-- </s>\n<s>\nghost\tghost\tNN\n-->\n<g/>"),
        VERTICAL.replace("<s>", "<!-- <s> --><s>"),
        VERTICAL.replace("<s>", "  <s>").replace("</s>", "\t</s>"),
        VERTICAL.replace("</s>\n<s", "</s><s"),
        VERTICAL.replace("<s>\n", "").replace("</s>\n", "").replace('<s n="2">\n', ""),
    ],
)
@pytest.mark.parametrize("shard_tokens", [1, 1000])
def test_untidy_vertical_files_give_the_same(tmp_path, content, shard_tokens):
    index = index_of(tmp_path, content, "corpus.vrt", shard_tokens=shard_tokens)
    assert sentences(index) == sentences(index_of(tmp_path, VERTICAL, "corpus.vrt"))


def test_sentences_without_tags_end_after_a_full_stop_and_what_is_glued_to_it(tmp_path):
    content = 'Go\tVB\n<g/>\n!\t.\n<g/>\n"\t"\nLambs\tNNS\n<p>\nEwes\tNNS\n.\t.\nRams\tNNS\n'
    for size in (1, 1000):
        index = index_of(tmp_path, content, "corpus.vert", shard_tokens=size)
        assert texts(index) == ['Go!"', "Lambs", "Ewes .", "Rams"]


def test_a_column_of_sets_is_known_as_lemmas(tmp_path):
    assert column(index_of(tmp_path, "Fåren\tNN\t|får|\n", "a.vrt"), "key") == ["får"]


def test_a_lempos_column_loses_its_suffix(tmp_path):
    index = index_of(tmp_path, "Lambs\tNNS\tlamb-n\ngrazed\tVVD\tgraze-v\n", "corpus.vert")
    assert column(index, "key") == ["lamb", "graze"]


def test_columns_that_cannot_be_told_must_be_named(tmp_path):
    content = "1\tNNS\tLambs\tlamb\n2\tVVD\tgrazed\tgraze\n"
    assert "--columns" in refusal(tmp_path, content, "corpus.vert")
    index = index_of(tmp_path, content, "corpus.tsv", columns="id,tag,word,lemma")
    assert column(index, "key") == ["lamb", "graze"]
    assert "check --columns" in refusal(tmp_path, content, "c.vert", columns="_,word,tag,lemma")
    with pytest.raises(PolysemeError, match="'lemmma' is not one of"):
        index_of(tmp_path, content, "corpus.vert", columns="word,lemmma")


def test_faults_in_a_vertical_file(tmp_path):
    assert "line 3: 2 tab" in refusal(tmp_path, VERTICAL.replace("\tlamb", ""), "corpus.vrt")
    assert "not closed" in refusal(tmp_path, VERTICAL.replace("<g/>", "<!-- x"), "corpus.vrt")


def test_bnc_xml_is_read_without_its_comments_or_its_dtd(tmp_path):
    dtd = tmp_path / "bnc.dtd"
    dtd.write_text("This is no DTD, so reading it would fail.")
    index = index_of(tmp_path, BNC.format(dtd=dtd.as_uri()), "A00.xml")
    assert texts(index) == ["Lambs in Wales, R&D"]
    assert column(index, "key") == ["lamb", "in", "Wales", ",", "r&d"]
    assert column(index, "pos") == ["NOUN", "ADP", "PROPN", "PUNCT", "NOUN"]


def test_xml_entities_are_never_expanded(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("secret")
    for definition in (f'SYSTEM "{secret.as_uri()}"', '"lol"'):
        content = f'<!DOCTYPE d [<!ENTITY x {definition}>]><d><s><w c5="NN1">&x;</w></s></d>'
        assert "&x; is not expanded" in refusal(tmp_path, content, "corpus.xml")
    assert "&pound;" in refusal(tmp_path, BNC.replace("R&amp;D", "&pound;"), "corpus.xml")


def test_faults_in_xml(tmp_path):
    assert "line 5: not well-formed" in refusal(tmp_path, BNC.replace("</mw>", ""), "corpus.xml")
    assert "nested" in refusal(tmp_path, "<a>" * 5000, "corpus.xml")
    assert "no tokens" in refusal(tmp_path, "<html><p>Lambs</p></html>", "corpus.xml")


@pytest.mark.parametrize(
    ("name", "tokens", "nouns", "parsed", "start"),
    [
        ("pukwac_6col.vert", 9_239, ["hooligan", "passion"], True, "Hooligans , unbridled"),
        ("dewac_3col.vrt", 12_946, ["Nikita", "episodenführer"], False, "Nikita ( La Femme"),
        ("susanne_sketchengine.vert", 10_701, ["Fulton", "jury"], False, "The Fulton County"),
        ("bnc_FX8.xml", 151, ["doctor", "week"], False, "Ah there we are"),
        ("conllx_de_universal.conll", 4_611, ["Manasse", "parfümeur"], True, "Manasse ist ein"),
        ("conllx_es_conll2007.conll", 3_746, ["reserva", "Rusia"], True, "Las reservas de"),
        ("conll2009_en.conll", 40, ["economy", "point"], True, "The economy 's"),
    ],
)
def test_files_from_other_tools(tmp_path, shared, name, tokens, nouns, parsed, start):
    path, encoding = shared / "formats" / name, "latin-1" if "dewac" in name else "utf-8"
    whole, cut = (
        build_index(
            path, tmp_path / str(n), encoding=encoding, shard_tokens=n, executor=Executor(1)
        )
        for n in (100_000, 900)
    )
    assert (whole.tokens, whole.parsed) == (tokens, parsed)
    assert set(nouns) <= set(whole.lemmas.filter(whole.lemmas["noun_count"] > 0)["lemma"])
    assert column(whole, "pos").count("X") < 0.05 * tokens
    assert texts(whole)[0].startswith(start)
    assert sentences(cut) == sentences(whole)


@pytest.mark.parametrize(("noun_tag", "expected"), [("NN1", "ADP"), ("NN", "PRON")])
def test_prp_is_a_preposition_only_among_claws_tags(tmp_path, noun_tag, expected):
    rows = f"<s>\nx\tPRP\ny\tPRF\nlamb\t{noun_tag}\n</s>\n"
    index = index_of(tmp_path, rows, "a.vert", columns="word,tag")
    assert column(index, "pos") == [expected, expected, "NOUN"]


def test_utterances_are_sentences_where_there_are_no_others(tmp_path):
    content = """<text id="S9" year="2014"><u who="A">
        <w pos="NN2" lemma="ewe">ewes</w>\n<w pos="VV0" lemma="graze">graze</w></u>
        <u who="B"><w pos="NP1" lemma="kent">Kent</w><w pos="YQUE" lemma="PUNC">?</w></u></text>"""
    index = build_index(write(tmp_path / "in/a.xml", content).parent, tmp_path / "index")
    assert column(index, "key") == ["ewe", "graze", "Kent", "?"]
    assert (index.sentences, index.document_table.rows()) == (2, [(0, "S9", "a", 4, "2014")])


def test_tei_has_punctuation_joins_and_features(tmp_path):
    content = """<t:TEI xmlns:t="http://www.tei-c.org/ns/1.0"><t:p><t:s>
        <t:w lemma="ewe" msd="UPosTag=NOUN|Number=Plur">Ewes</t:w><t:w pos="PRP">we</t:w>
        <t:w lemma="keep" pos="VERB" join="right">keep</t:w>
        <t:pc>,</t:pc> <t:w pos="NN">wool</t:w> <t:pc join="left">.</t:pc></t:s></t:p></t:TEI>"""
    index = index_of(tmp_path, content, "a.xml")
    assert texts(index) == ["Ewes we keep, wool."]
    assert column(index, "pos") == ["NOUN", "PRON", "VERB", "PUNCT", "NOUN", "PUNCT"]
    assert column(index, "plural")[0]


@pytest.mark.parametrize(
    ("form", "lemma", "key"),
    [
        ("B&amp;Bs", "b&amp;b", "b&b"),
        ("caf&#233;s", "caf&eacute;", "café"),
        ("x&copy", "x&copy", "x&copy"),
        ("lamm", "|lamm|", "lamm"),
        ("fåren", "|får|fåra:2|", "får"),
        ("tackor", "|", "tackor"),
        ("|", "|", "|"),
        ("villapaidat", "villa#paita", "villapaita"),
        ("schaapskooien", "schaaps_kooi", "schaapskooi"),
        ("Rollen", "Rolle|Rollen", "rolle"),
        ("comics", "comic_strip", "comic_strip"),
        ("C#s", "c#", "c#"),
        ("ice_creams", "ice_cream", "ice_cream"),
    ],
)
def test_entities_and_a_taggers_marks_are_no_part_of_a_lemma(tmp_path, form, lemma, key):
    index = index_of(tmp_path, f"{form}\tNN\t{lemma}\n", "a.vrt", columns="word,tag,lemma")
    assert column(index, "key") == [key]


@pytest.mark.parametrize("shard_tokens", [1, 1000])
def test_a_segment_is_a_sentence_only_where_nothing_else_is(tmp_path, shard_tokens):
    rows = "Ewes\tNNS\n<seg>\ngraze\tVVP\n</seg>\n<seg>\nhere\tRB\n</seg>\n"
    for content, expected in ((f"<s>\n{rows}</s>\n", 1), (rows, 3)):
        assert index_of(tmp_path, content, "a.vrt", shard_tokens=shard_tokens).sentences == expected


def test_eagles_in_capitals(tmp_path):
    tags = {"NCFS000": "NOUN", "VMIS3S0": "VERB", "VAIP3S0": "AUX", "SPS00": "ADP", "SP": "ADP"}
    tags |= {"AQ0FS0": "ADJ", "DI0FS0": "DET", "PR0CN00": "PRON", "RN": "ADV", "VMFIN": "AUX"}
    rows = "".join(f"x\t{tag}\n" for tag in tags)
    assert column(index_of(tmp_path, rows, "a.vrt", columns="word,tag"), "pos") == [*tags.values()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conllup", "# global.columns = FORM UPOS LEMMA\n# text = Ewes\nEwes\tNOUN\tewe\n"),
        ("a.vrt", "<!-- #vrt positional-attributes: pos lex/ word lemma -->\nN\t|\tEwes\tewe\n"),
        ("a.conll", "1\tEwes\tewe\tNNS\tO\t0\tROOT\n"),
    ],
)
def test_columns_are_told_by_a_header_or_by_their_number(tmp_path, name, content):
    assert index_of(tmp_path, content, name).lemmas.rows() == [("ewe", 1, 1)]


def test_other_conll_columns_get_a_hint(tmp_path):
    assert "--columns" in refusal(tmp_path, "Ewes\tNNS\tB-NP\tO\n", "a.conll")


@pytest.mark.parametrize("tag", ['type="NNS"', 'ana="#NNS"'])
def test_tei_tags_are_found_in_older_attributes(tmp_path, tag):
    index = index_of(tmp_path, f'<TEI><s><w lemma="eel" {tag}>Eels</w></s></TEI>', "old.xml")
    assert column(index, "pos") == ["NOUN"]


def test_only_the_first_alternative_of_a_tei_choice_is_text(tmp_path):
    content = """<TEI><s>
    <choice> <orig><w pos="NN">olde</w></orig> <reg><w pos="NN">old</w></reg> </choice>
    <w pos="NN"><choice> <sic>eeel</sic> <corr>eel</corr> </choice></w> <w pos="NN">pie</w>
    </s></TEI>"""
    assert texts(index_of(tmp_path, content, "choice.xml")) == ["olde eeel pie"]


def test_a_taggers_output_in_a_txt_file_is_not_parsed_as_prose(tmp_path):
    tagged = "The\tDT\tthe\neels\tNNS\teel\nswim\tVVP\tswim\n.\tSENT\t.\n"
    assert "--from vertical" in refusal(tmp_path, tagged, "tagged.txt")
    assert texts(index_of(tmp_path, tagged, "tagged.txt", format="vertical")) == ["The eels swim ."]


def test_each_tei_text_is_a_document_and_a_contraction_has_its_parts(tmp_path):
    content = """<teiCorpus><TEI><text><s><w pos="NOUN">Lana</w>
    <w>del<w norm="de" pos="ADP"/><w norm="el" pos="DET"/></w> <w pos="NOUN">sur</w></s></text></TEI
    ><TEI><text><s><w pos="NOUN">Ovejas</w></s></text></TEI></teiCorpus>"""
    index = index_of(tmp_path, content, "corpus.xml")
    assert (texts(index), index.documents) == (["Lana de el sur", "Ovejas"], 2)

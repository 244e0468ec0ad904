import gzip
import json
from collections import Counter

import pytest

from polyseme.errors import InputError
from polyseme.evaluation.gold import read_any_labelled, read_dot_type_gold, read_gold_file

HEADER = "lemma\tleftcontext\theadword\trightcontext\tgs_expert\tC1\tC2\tC3\tC4\tC5\tvote\n"
LABELS = "\tDOT\tMEAT\tMEAT\tMEAT\tANIMAL\tMEAT\tMEAT\n"


def contents(path):
    data = read_any_labelled(path)
    return [(i.mention.bracketed(), data.reading(i, data.dot_type)) for i in data.items]


def test_the_dot_type_files_oddities(tmp_path):
    row = 'lamb\t "Cheap&#44 &#34good&#34&#442&#44000\tlambs\t0'
    (tmp_path / "ANIMEATannotated.csv").write_text(HEADER + row + LABELS)
    (found,) = read_dot_type_gold(tmp_path)["animeat"]
    assert found.mention.bracketed() == '"Cheap, "good", 2,000 [lambs]'
    assert (found.vote, found.expert, found.crowd[3]) == ("metonymic", "underspecified", "literal")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("lamb\ta\tlamb\n", "3 cells"),
        ("lamb\ta\tlamb\tb" + LABELS.replace("DOT", "X"), "label 'X'"),
    ],
)
def test_a_faulty_row_is_named(tmp_path, row, cause):
    (tmp_path / "gold.csv").write_text(HEADER + row)
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read_gold_file(tmp_path / "gold.csv")


def test_token_spans(tmp_path):
    rows = [{"sentence": ["So", "New", "Zealand", "won"], "pos": [1, 3], "label": 1}]
    (tmp_path / "a.json").write_text(json.dumps(rows))
    assert contents(tmp_path / "a.json") == [("So [New Zealand] won", "metonymic")]
    (tmp_path / "a.json").write_text(json.dumps([*rows, rows[0] | {"pos": [7, 8]}]))
    with pytest.raises(InputError, match="entry 2"):
        contents(tmp_path / "a.json")


def test_xml_with_a_title_and_its_own_entities(tmp_path):
    text = (
        '<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE d [<!ENTITY dash "-">]><d><sample>'
        '<title>No</title><par>Peru &dash; été\n<annot><location reading="mixed"> Peru </location>'
        "</annot> won</par></sample></d>"
    )
    (tmp_path / "a.xml").write_bytes(text.encode("latin-1"))
    assert contents(tmp_path / "a.xml") == [("Peru - été [Peru] won", "metonymic")]


def test_xml_never_reads_another_file(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    entity = f'<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">'
    text = f'<!DOCTYPE d [{entity}]><d><sample>&e;<loc reading="lit">Peru</loc></sample></d>'
    (tmp_path / "a.xml").write_text(text)
    with pytest.raises(InputError, match="not well-formed"):
        contents(tmp_path / "a.xml")


def test_hipe_joins_broken_words_and_keeps_documents_apart(tmp_path):
    text = (
        "TOKEN NE-COARSE-LIT NE-COARSE-METO MISC\n#~one\nFrank B-loc B-org NoSpaceAfter\n"
        "¬ I-loc I-org EndOfLine\nreich I-loc I-org _\nwill O O _\n\n"
        "#~two\nIn O O _\nBern B-loc O _\n"
    )
    packed = gzip.compress(text.replace(" ", "\t").replace("~", " ").encode())
    (tmp_path / "a.tsv.gz").write_bytes(packed)
    assert contents(tmp_path / "a.tsv.gz") == [
        ("[Frankreich] will", "metonymic"),
        ("In [Bern]", "literal"),
    ]
    (tmp_path / "a.tsv.gz").write_bytes(packed[:-12])
    with pytest.raises(InputError, match="cut off"):
        contents(tmp_path / "a.tsv.gz")


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("dot_types/ANIMEATannotated.csv", (358, 135, 7)),
        ("dot_types/LOCORGannotated.csv", (307, 171, 22)),
        ("relocar/ReLocaR_Train.xml", (509, 517, 0)),
        ("relocar/relocar_train.json", (509, 517, 0)),
        ("semeval2007/SemEval.train.xml", (737, 188, 0)),
        ("semeval2007/semeval_train.json", (737, 188, 0)),
        ("hipe_de/train.tsv.gz", (1434, 306, 0)),
    ],
)
def test_the_published_files_totals(shared, name, counts):
    found = Counter(reading for _, reading in contents(shared / "gold" / name))
    assert (found["literal"], found["metonymic"], found["underspecified"]) == counts

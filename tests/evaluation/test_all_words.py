import pytest

from polyseme.errors import PolysemeError
from polyseme.evaluation.all_words import read_all_words
from polyseme.evaluation.taggers.report import tagger_report
from polyseme.evaluation.taggers.scoring import evaluate_tagger
from polyseme.evaluation.taggers.sets import GoldSets
from polyseme.lexicon.dot_types import READINGS
from polyseme.readings.taggers.interface import Sense, Tag, Tagger
from polyseme.readings.tagging import tag

MEAT = Sense("fod", 0.8, "food", "07667151-n", "the flesh of a young sheep", "animal")
LAMB = '<instance id="{}" lemma="lamb" pos="NOUN">lamb</instance>'
XML = f"""<corpus lang="en">
<text id="farm.d0"><sentence><wf>``</wf><wf>My</wf>{LAMB.format("a")}<wf>'s</wf>
  <instance id="v" lemma="ill" pos="ADJ">ill</instance><wf>!</wf><wf>''</wf></sentence></text>
<text id="menu.d0"><sentence>{LAMB.format("b")}<wf>,</wf>{LAMB.format("c")}</sentence></text>
</corpus>"""
KEYS = "a lamb%1:05:00::\nb lamb%1:13:00::\nc lamb%1:13:00:: lamb%1:05:00::\nv ill%3:00:01::\n"


class AlwaysMeat(Tagger):
    dot_types, readings, languages, gives_senses = (), READINGS, ("en",), True

    def tag(self, sentences, language=None):
        return [
            [Tag(*span[:2], "lamb", None, {"other": 1.0}, MEAT) for span in spans or [(0, 4)]]
            for _, spans, _ in sentences
        ]


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "own.data.xml").write_text(XML)
    (tmp_path / "own.gold.key.txt").write_text(KEYS)
    return tmp_path


def scores(gold, **options):
    table = evaluate_tagger(GoldSets(gold, **options), tagger=AlwaysMeat())
    assert tagger_report(table).tables["senses"].rows == table.rows
    return {(row["subset"], row["measure"]): row for row in table}


def test_tokens_become_prose_with_the_nouns_marked(gold):
    part, (text, (span,), _), keys = read_all_words(gold / "own.data.xml").sentences[0]
    assert (part, text, keys) == ("farm", '"My lamb\'s ill!"', [["lamb%1:05:00::"]])
    assert text[span.start : span.end] == span.lemma == "lamb"


def test_scores_worked_out_on_paper(gold):
    rows = scores(gold)
    found = {key: (r["mentions"], r["accuracy"], r["baseline_accuracy"]) for key, r in rows.items()}
    assert found["all", "synset"] == found["all", "supersense"] == (3, 2 / 3, 2 / 3)
    assert found["not the first sense", "synset"] == found["not in SemCor", "synset"] == (1, 1, 0)
    assert found["farm", "supersense"] == (1, 0, 1)
    assert found["farm", "supersense, no wordnet"] == (1, 1, 1)
    assert rows["all", "meta sense"]["calibration_error"] == pytest.approx(0.8 - 2 / 3)


def test_parts_are_chosen_by_name(gold):
    assert scores(gold, parts="menu")["all", "synset"]["accuracy"] == 1
    with pytest.raises(PolysemeError, match="the parts are farm, menu"):
        scores(gold, parts=["test"])


def test_a_missing_key_and_a_tagger_without_senses_are_named(gold):
    with pytest.raises(PolysemeError, match="gives only readings"):
        evaluate_tagger(gold, fast=True)
    (gold / "own.gold.key.txt").write_text(KEYS.replace("b lamb", "x lamb"))
    with pytest.raises(PolysemeError, match="no sense key for b"):
        scores(gold)


def test_the_first_sense_baseline_is_the_published_one(shared):
    rows = scores(shared / "gold" / "all_words")
    assert rows["all", "synset"]["mentions"] == 4300
    assert rows["all", "synset"]["baseline_accuracy"] == pytest.approx(0.676, abs=0.001)
    assert rows["all", "supersense"]["baseline_accuracy"] == pytest.approx(0.775, abs=0.001)


def test_a_sense_has_its_keys_and_all_keeps_nouns_of_no_dot_type():
    assert not tag("lamb", tagger=AlwaysMeat())
    (row,) = tag("lamb", tagger=AlwaysMeat(), all=True)
    keys = ("sense", "sense_probability", "supersense", "synset", "gloss")
    assert tuple(row[key] for key in keys) == MEAT[:5]

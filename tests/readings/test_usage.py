"""Senses, rates, examples and stored rows, by a tagger whose verdicts are planted in the text."""

import json
import shutil
from dataclasses import dataclass, field

import numpy as np
import pytest
from planted_senses import index_of

from polyseme import (
    Executor,
    Having,
    Index,
    InputError,
    PolysemeError,
    Sense,
    Tag,
    Tagger,
    build_index,
    compare_shares,
    concordance,
    examples,
    load_dot_type,
    rates,
    shares,
    tag_index,
    to_label,
)
from polyseme.charts.shares import shares_chart
from polyseme.charts.style import to_svg
from polyseme.lexicon.dot_types import READINGS
from polyseme.readings.usage.differences import p_value
from polyseme.readings.usage.estimating import rate

# By a sentence's first word: sense, synset, its probability, dot type and reading.
CUES = {
    "eat": ("fod", "00000001-n", 0.9, "animeat", "metonymic"),
    "taste": ("fod", "00000001-n", 0.6, "animeat", "metonymic"),
    "feed": ("anm", "00000002-n", 0.8, "animeat", "literal"),
    "ask": ("grs", None, 0.7, "locpeople", "metonymic"),
    "have": ("psy", "00000003-n", 0.9, None, "other"),
}
DOCUMENTS = {
    "food": [("cookery", ["eat lamb"] * 3 + ["taste lamb", "feed lamb", "have idea"])] * 12,
    "farm": [("news", ["feed lamb"] * 3 + ["ask New York", "have idea"])] * 12
    + [(None, ["eat lamb", "ask York"])],
}


@dataclass(eq=False)
class Cued(Tagger):
    fingerprint: str | None = "one"
    read: list = field(default_factory=list)
    lasts: float = np.inf  # sentences

    dot_types = tuple(map(load_dot_type, ["animeat", "locorg", "locpeople"]))
    readings, gives_senses = READINGS, True

    def tag(self, sentences, language=None):
        self.read += sentences
        if len(self.read) > self.lasts:
            raise KeyboardInterrupt
        return [[self._tag(text, span) for span in spans] for text, spans, _ in sentences]

    def _tag(self, text, span):
        code, synset, chance, dot_type, reading = CUES[text.split()[0]]
        chances = {own: chance if own == reading else (1 - chance) / 3 for own in READINGS}
        sense = Sense(code, chance, "any", synset, synset and self.gloss_of(synset))
        return Tag(*span[:3], dot_type and load_dot_type(dot_type), chances, sense)

    def gloss_of(self, synset):
        return {"00000001-n": "meat", "00000002-n": "young sheep", "00000003-n": "thought"}.get(
            synset
        )


def write(folder, source, documents):
    lines = []
    for number, (genre, sentences) in enumerate(documents):
        lines += [f"# newdoc id = {source}{number}", *[f"# genre = {genre}"] * bool(genre)]
        for copy, sentence in enumerate(sentences):
            words = f"{sentence} in the very best of the {source}{number}x{copy} .".split()
            for place, word in enumerate(words, 1):
                pos = "PROPN" if word.istitle() else "NOUN" if place == 2 else "X"
                lines.append(
                    "\t".join([str(place), word, word, "PUNCT" if word == "." else pos, *"______"])
                )
            lines.append("")
    (folder / f"{source}.conllu").write_text("\n".join(lines) + "\n")
    return folder / f"{source}.conllu"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cued")
    files = [write(folder, *item) for item in DOCUMENTS.items()]
    return build_index(files, folder / "index", shard_tokens=300, language="en")


@pytest.fixture
def copy(index, tmp_path):
    return Index.open(shutil.copytree(index.path, tmp_path / "index"))


def cells(table, *keys):
    return [tuple(row[key] for key in keys) for row in table]


def test_shares_of_senses_and_synsets(index):
    table = shares("lambs", index, of="senses", tagger=Cued())
    assert cells(table, "source", "sense_name", "count", "gloss")[:4] == [
        ("all", "food", 49, "meat"),
        ("all", "animal", 48, "young sheep"),
        ("farm", "food", 1, "meat"),
        ("farm", "animal", 36, "young sheep"),
    ]
    assert table[4]["low"] < table[4]["share"] == 0.8 < table[4]["high"]
    synsets = shares(["lamb", "New York"], index, of="synsets", tagger=Cued())
    whole = [row for row in synsets if row["source"] == "all"]
    assert cells(whole, "synset", "sense", "count")[1:] == [
        ("00000002-n", "anm", 48),
        (None, "grs", 12),
    ]
    assert "not in the wordnet" in to_svg(shares_chart(synsets))


def test_a_noun_with_no_dot_type_gets_its_senses(index):
    assert shares("lamb", index, tagger=Cued())[0]["reading_name"] == "animal"
    assert cells(shares("idea", index, tagger=Cued())[:1], "sense", "share") == [("psy", 1)]
    assert "sense" in shares(["lamb", "idea"], index, tagger=Cued()).columns


def test_a_sample_tags_no_more_and_says_so_in_rows_and_chart(index):
    tagger = Cued()
    table = shares("lamb", index, tagger=tagger, sample=30)
    assert len(tagger.read) == 30
    assert cells(table[:1], "sampled", "mentions", "in_index") == [(True, 30, 97)]
    assert "in a sample" in to_svg(shares_chart(table))
    whole = shares("lamb", index, tagger=tagger, sample=97)
    assert not any(whole.column("sampled"))
    assert "sample" not in to_svg(shares_chart(whole))


@pytest.mark.parametrize(
    ("of", "animal", "food"), [("senses", "Animal", "fod"), ("synsets", "2", "00000001-n")]
)
def test_labels_correct_the_shares_of_senses(index, tmp_path, of, animal, food):
    sheet = to_label("lamb", index, 90, of=of)
    for row in sheet:  # this judge holds that the tagger has them the wrong way round
        row["sense"] = food if row["text"].startswith("feed") else animal
    sheet.to_csv(tmp_path / "labels.csv")
    table = shares("lamb", index, of=of, tagger=Cued(), labelled=tmp_path / "labels.csv")
    assert cells(table[4:5], "source", "sense", "corrected") == [("food", "fod", True)]
    assert table[4]["share"] == pytest.approx(0.2, abs=0.03)
    sheet[:5].to_csv(tmp_path / "few.csv")
    with pytest.raises(InputError, match="needs 20 labelled mentions of lamb"):
        shares("lamb", index, of=of, tagger=Cued(), labelled=tmp_path / "few.csv")
    sheet[0]["sense"] = "mutton"
    sheet.to_csv(tmp_path / "labels.csv")
    with pytest.raises(InputError, match="line 2: There is no meta sense 'mutton'"):
        shares("lamb", index, of=of, tagger=Cued(), labelled=tmp_path / "labels.csv")


def test_shares_by_a_field(index):
    table = shares("lamb", index, by="genre", tagger=Cued())
    assert cells(table[::3], "genre", "mentions") == [
        ("all", 97), ("(none)", 1), ("cookery", 60), ("news", 36),
    ]  # fmt: skip
    assert "cookery" in to_svg(shares_chart(table))
    with pytest.raises(PolysemeError, match=r"no document field 'year'. It has: source, genre"):
        shares("lamb", index, by="year", tagger=Cued())


def test_rates_count_a_name_once_and_no_punctuation(index):
    table = rates(index, "locorg", tagger=Cued())
    farm, food = (row for row in table[3:] if row["reading"] == "metonymic")
    words = 50 * 9 + 12 * 10
    assert (farm["count"], farm["words"]) == (13, words)
    assert farm["rate_low"] < farm["per_1000_words"] == 13_000 / words < farm["rate_high"]
    assert (food["per_1000_words"], food["share"]) == (0, None)
    assert food["rate_high"] > 0
    assert "Per 1,000 words" in to_svg(shares_chart(table))


def test_rates_of_a_kind_from_a_sample(index):
    assert rates(index, kind="conversion", tagger=Cued())[0]["mentions"] == 97
    tagger = Cued()
    row = rates(index, kind="conversion", tagger=tagger, sample=60)[0]
    assert (len(tagger.read), row["sampled"]) == (60, True)
    assert row["mentions_per_1000_words"] == pytest.approx(97_000 / (134 * 9 + 12), rel=0.25)


def test_rate_intervals_cover_a_clumped_truth():
    random, covered = np.random.default_rng(0), 0
    for _ in range(200):
        words = random.integers(200, 2000, 80)
        _, low, high = rate(random.poisson(words * 0.005 * random.exponential(size=80)), words)
        covered += low <= 5 <= high
    assert 180 <= covered < 200


def test_the_nouns_that_differ_come_first(index):
    table = compare_shares(index, ["cookery", "news"], by="genre", tagger=Cued())
    assert cells(table, "noun", "label_name", "share_first", "share_second") == [
        ("lamb", "food", 0.8, 0),
        ("idea", "psychological feature", 1, 1),
    ]
    assert table[0]["q"] == pytest.approx(2 * table[0]["p"])
    assert table[0]["q"] < 0.001 and table[1]["q"] == 1
    named = compare_shares(
        index, ["food", "farm"], "lambs", of="readings", tagger=Cued(), sample=20
    )
    assert cells(named, "label_name", "mentions_first", "sampled") == [("meat", 20, True)]
    assert not compare_shares(index, ["food", "farm"], "York", tagger=Cued())
    with pytest.raises(PolysemeError, match=r"No document has the source 'fod'. There are: food"):
        compare_shares(index, ["fod", "farm"], tagger=Cued())


def test_documents_that_keep_to_one_sense_are_no_evidence_of_a_difference():
    random = np.random.default_rng(0)

    def group(shares):
        return random.multinomial(random.geometric(0.15, 25), random.dirichlet(shares, 25))

    null = [(group([0.6, 0.3, 0.1]), group([0.6, 0.3, 0.1])) for _ in range(300)]
    assert np.mean([p_value(*pair) < 0.05 for pair in null]) <= 0.07
    assert np.mean([p_value(*pair, clustered=False) < 0.05 for pair in null]) > 0.3
    real = [p_value(group([0.7, 0.2, 0.1]), group([0.2, 0.7, 0.1])) for _ in range(50)]
    assert np.mean(np.array(real) < 0.05) > 0.8


@pytest.mark.parametrize(
    ("noun", "having", "count", "cue"),
    [
        ("lamb", Having(sense="animal"), 48, "feed"),
        ("lamb", Having(synset="2"), 48, "feed"),
        ("lamb", Having(reading="Animal", fields={"genre": "cookery"}), 12, "feed"),
        ("lamb", Having(reading="metonymic", fields={"source": "farm"}), 1, "eat"),
        ("lamb", Having(sense="fod", context="taste ~"), 12, "taste"),
        ("lamb", Having(sense="psy"), 0, ""),
        ("York", Having(dot_type="locpeople"), 13, "ask"),
        ("York", Having(dot_type="locorg"), 0, ""),
        (None, Having(dot_type="locorg", reading="metonymic"), 13, "ask"),
        (None, Having(kind="conversion", fields={"genre": "news"}), 36, "feed"),
        (None, Having(reading="other"), 24, "have"),
    ],
)
def test_examples_have_what_was_asked_for(index, noun, having, count, cue):
    table = examples(noun, index, having, limit=None, tagger=Cued())
    assert [row["text"].split()[0] for row in table] == [cue] * count
    assert len(examples(noun, index, having, limit=5, tagger=Cued())) == min(count, 5)


def test_examples_tag_only_as_much_as_they_need(index):
    tagger = Cued()
    assert len(examples("lamb", index, Having(sense="food"), limit=5, tagger=tagger)) == 5
    assert len(tagger.read) <= 25


def test_examples_can_keep_to_the_sample_behind_a_bar(index):
    drawn = {"tagger": Cued(), "sample": 30, "seed": 3}
    having = Having(reading="literal", dot_type="animeat", fields={"source": "farm"})
    for noun, bars in (("lamb", shares("lamb", index, **drawn)), (None, rates(index, **drawn))):
        assert cells(bars[3:4], "source", "reading") == [("farm", "literal")]
        assert 0 < len(examples(noun, index, having, limit=None, **drawn)) == bars[3]["count"] < 36


def test_a_search_for_a_sense_that_never_occurs_ends(index, monkeypatch, caplog):
    monkeypatch.setattr("polyseme.readings.usage.examples._LEAST_PATIENCE", 10)
    tagger = Cued()
    assert not examples("lamb", index, Having(sense="psy"), limit=1, tagger=tagger)
    assert 20 <= len(tagger.read) < 40
    assert f"gave up after tagging {len(tagger.read)} of 97" in caplog.text


def test_the_clearest_come_first(index):
    table = examples("lamb", index, Having(sense="food"), clearest=True, limit=40, tagger=Cued())
    assert table.column("sense_probability") == [0.9] * 37 + [0.6] * 3


def test_a_plain_concordance_keeps_a_group(index):
    assert len(concordance("lamb", index, fields={"genre": "news"}, limit=None)) == 36


@pytest.mark.parametrize(
    ("having", "cause"),
    [
        (Having(sense="foood"), "Did you mean 'food'"),
        (Having(synset="9"), "no noun synset"),
        (Having(reading="mutton"), "choices are: literal"),
        (Having(kind="metaphor"), "The kinds are"),
    ],
)
def test_a_mistyped_filter_tags_nothing(index, having, cause):
    with pytest.raises(PolysemeError, match=cause):
        examples("lamb", index, having, tagger=Cued(lasts=0))


def queries(index, tagger):
    return [
        shares(["lamb", "York", "New York"], index, of="synsets", tagger=tagger, sample=40).rows,
        rates(index, tagger=tagger, sample=70).rows,
        compare_shares(index, ["food", "farm"], tagger=tagger).rows,
        examples("lamb", index, Having(sense="food"), limit=7, tagger=tagger).rows,
        examples(None, index, Having(reading="metonymic"), limit=7, tagger=tagger).rows,
    ]


def test_stored_rows_give_the_same_answers_with_no_tagging(index, copy):
    assert tag_index(copy, tagger=Cued())[0]["mentions"] == 134
    assert queries(Index.open(copy.path, checksums=True), Cued(lasts=0)) == queries(index, Cued())


def test_another_tagger_uses_none_of_them(copy):
    tag_index(copy, tagger=Cued())
    for other in (Cued("two"), Cued(None)):
        shares("lamb", copy, tagger=other)
        assert len(other.read) == 97
    with pytest.raises(PolysemeError, match="bundled or saved"):
        tag_index(copy, tagger=Cued(None))


def stored(index):
    return {path.name: path.read_bytes() for path in index.path.glob("tags/*/*.parquet")}


def test_an_interrupted_run_resumes_to_the_same_rows(copy):
    with pytest.raises(KeyboardInterrupt):
        tag_index(copy, tagger=Cued(lasts=80), executor=Executor(1))
    done = len(stored(copy))
    assert 0 < done < len(copy.shards)
    assert tag_index(copy, tagger=Cued())[0]["newly_tagged"] == len(copy.shards) - done
    resumed = stored(copy)
    shutil.rmtree(copy.path / "tags")
    tag_index(copy, tagger=Cued())
    assert stored(copy) == resumed


def test_added_and_replaced_files_are_tagged_anew(copy, tmp_path):
    tag_index(copy, tagger=Cued())
    more, tagger = write(tmp_path, "more", [("news", ["eat lamb"] * 4)]), Cued()
    grown = build_index(more, copy.path, append=True, language="en")
    assert shares("lamb", grown, tagger=tagger)[0]["mentions"] == 101
    assert len(tagger.read) == 4
    assert tag_index(grown, tagger=Cued())[0]["newly_tagged"] == 1
    write(tmp_path, "more", [("news", ["feed lamb"] * 4)])
    replaced = build_index(more, copy.path, overwrite=True, language="en")
    assert not stored(replaced)
    assert shares("lamb", replaced, tagger=tagger)[0]["share"] == 1


def test_damaged_rows_are_not_used(index, copy, caplog):
    tag_index(copy, tagger=Cued())
    whole, file = stored(copy), next(copy.path.glob("tags/*/*.parquet"))
    file.write_bytes(file.read_bytes().replace(b"fod", b"anm")[:-1])
    assert queries(copy, Cued()) == queries(index, Cued())
    assert "is damaged" in caplog.text
    assert tag_index(copy, tagger=Cued())[0]["newly_tagged"] == 1
    assert stored(copy) == whole


def test_a_cluster_stores_the_same_rows(copy):
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, processes=False, dashboard_address=None) as cluster:
        tag_index(copy, tagger=Cued(), executor=Executor(scheduler=cluster.scheduler_address))
    theirs = stored(copy)
    shutil.rmtree(copy.path / "tags")
    tag_index(copy, tagger=Cued())
    assert stored(copy) == theirs


def test_the_commands_agree_with_the_default_tagger(cli, tmp_path):
    sentences = ["She sat on a wooden chair/NOUN", "We ate roast lamb/NOUN in New/PROPN York/PROPN"]
    index = index_of(tmp_path, sentences * 2)

    def run(*arguments):
        done = cli(*arguments, "--index", index.path, "--format", "jsonl")
        return list(map(json.loads, done.stdout.splitlines()))

    before = run("shares", "chair", "--of", "synsets")
    assert (before[0]["sense"], before[0]["count"]) == ("art", 2)
    assert tag_index(index)[0]["mentions"] == 6
    assert shares("chair", index, of="synsets").rows == before
    assert (
        run("examples", "chair", "--synset", before[0]["synset"])[0]["gloss"] == before[0]["gloss"]
    )
    meat = run("shares", "--type", "animeat")[1]
    assert (meat["reading_name"], meat["per_1000_words"]) == ("meat", pytest.approx(2000 / 26))
    lines = cli("examples", "--type", "animeat", "--where", "source=corpus", "--index", index.path)
    assert lines.stdout.count("meat") == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("shares lamb --kind facet", "name none"),
        ("shares --of senses", "needs at least one noun"),
        ("shares --between food farm --figure a.svg", "does not go with --figure"),
        ("shares lamb --fast --of senses", "Only the default tagger"),
        ("examples", "Name a noun"),
        ("examples lamb --where genre", "as in source=news"),
    ],
)
def test_options_that_cannot_be_met_are_refused(cli, index, arguments, cause):
    assert cause in cli(*arguments.split(), "--index", index.path, status=1).stderr


@pytest.mark.parametrize(
    ("noun", "sentence"),
    [
        ("Hund", "Der große Hund/NOUN bellt die ganze Nacht und schläft dann auf dem Hof"),
        ("chien", "Le grand chien/NOUN aboie toute la nuit et dort ensuite dans la cour"),
        ("perro", "El perro/NOUN grande ladra toda la noche y luego duerme en el patio"),
    ],
)
def test_other_languages(tmp_path, noun, sentence):
    index = index_of(tmp_path, [sentence] * 3)
    assert index.language != "en"
    assert shares(noun, index, of="senses")[0]["sense"] == "anm"
    assert examples(noun, index, Having(sense="animal")).column("word") == [noun] * 3
    with pytest.raises(PolysemeError, match="--inventory"):
        shares(noun, index, of="synsets")

import bz2
import gzip
import lzma

import conllu
import pytest
from corpus.samples import CLEAN, column, index_of, refusal, row, sentences, texts

from polyseme.corpus.indexing import build_index
from polyseme.corpus.limits import MAX_LINE_BYTES, MAX_SENTENCE_BYTES, MAX_SENTENCE_TOKENS


def test_a_clean_file_is_read_whole(tmp_path):
    index = index_of(tmp_path, CLEAN)
    assert (index.documents, index.sentences, index.tokens, index.parsed) == (2, 2, 7, True)
    assert texts(index) == ["The lambs grazed.", "Turkey exports turkey"]
    assert column(index, "key") == ["the", "lamb", "graze", ".", "Turkey", "export", "turkey"]
    assert column(index, "head") == [2, 3, 0, 3, 2, 0, 2]
    assert column(index, "plural") == [False, True, *[False] * 5]
    assert [(s["id"], s["name"], s["source"]) for s in sentences(index)] == [
        (0, "farm", "corpus"),
        (1, "café", "corpus"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("# newdoc", "\ufeff# newdoc"),
        CLEAN.replace("\n1\tTurkey", "\n\ufeff1\tTurkey"),
        "\n\n" + CLEAN.replace("\n\n", "\n\n \t\n\n"),
        CLEAN.rstrip("\n"),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace("_\n", "_\t\t \n"),
        CLEAN.replace("3\tgrazed", row("2.1", "were", "_") + row("3-3", "x", "_") + "3\tgrazed"),
        CLEAN.replace("SpaceAfter=No", "=|a=b=c||SpaceAfter=No|é"),
    ],
)
def test_untidy_files_give_the_same_as_the_clean_one(tmp_path, content):
    assert sentences(index_of(tmp_path, content)) == sentences(index_of(tmp_path, CLEAN))


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_compressed_files(tmp_path, suffix, module):
    packed, name = module.compress(CLEAN.encode()), f"corpus.conllu.{suffix}"
    assert sentences(index_of(tmp_path, packed, name)) == sentences(index_of(tmp_path, CLEAN))
    assert "cut off" in refusal(tmp_path, packed[:-12], name)
    assert "cannot be read" in refusal(tmp_path, CLEAN, name)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_other_encodings_must_be_named(tmp_path, encoding):
    assert "--encoding" in refusal(tmp_path, CLEAN.encode(encoding))
    index = index_of(tmp_path, CLEAN.encode(encoding), encoding=encoding)
    assert sentences(index) == sentences(index_of(tmp_path, CLEAN))


def test_a_contraction_shifts_no_head_and_keeps_its_spelling(tmp_path):
    rows = [row(1, "Voy"), row("2-3", "al", "_"), row(2, "a", 4), row(3, "el", 4)]
    rows += [row("4-5", "mar's", "_", misc="SpaceAfter=No"), row(4, "mar", 1), row(5, "'s", 4)]
    index = index_of(tmp_path, "".join([*rows, row(6, "!", 1)]))
    assert column(index, "head") == [0, 4, 4, 1, 4, 1]
    passages = index.shards[0].passages(range(6), range(6))
    assert passages[0].text == "Voy al mar's!"
    assert [p.text[p.start : p.end] for p in passages] == ["Voy", "al", "al", "mar", "'s", "!"]


def test_odd_words_are_kept(tmp_path):
    words = ["#", "_", '"', "NA", "null", "New York", "=cmd", "<b>", "-", "\u2028", "🐑"]
    content = "".join(row(n, word, upos="PROPN", feats="=|x") for n, word in enumerate(words, 1))
    index = index_of(tmp_path, content)
    assert column(index, "form") == column(index, "key") == words
    assert index.summary()[0]["missing_lemmas"] == 0


def test_the_form_stands_in_for_a_missing_lemma(tmp_path, caplog):
    index = index_of(tmp_path, row(1, "Lambs", lemma="_") + row(2, "Cafe\u0301", 1, lemma=""))
    assert column(index, "key") == ["lamb", "café"]
    assert index.summary()[0]["missing_lemmas"] == 2
    assert "2 token(s) have no lemma" in caplog.text


@pytest.mark.parametrize("tags", [{"xpos": "NNS"}, {"feats": "Number=Plur"}, {}])
def test_an_english_plural_without_a_lemma_counts_as_its_singular(tmp_path, tags):
    nouns = {
        "Lambs": "lamb", "boxes": "box", "leaves": "leaf", "geese": "goose", "cookies": "cookie",
        "skies": "sky", "smartphones": "smartphone", "species": "species", "clothes": "clothes",
        "stomachs": "stomach", "arches": "arch",
    }  # fmt: skip
    rows = (row(n, form, lemma="_", **tags) for n, form in enumerate(nouns, 1))
    assert column(index_of(tmp_path, "".join(rows)), "key") == list(nouns.values())


def test_only_english_plural_nouns_lose_their_ending(tmp_path):
    others = [{"xpos": "NN"}, {"upos": "VERB"}, {"upos": "PROPN"}, {"lemma": "arms"}]
    rows = (row(n, "arms", **{"lemma": "_"} | own) for n, own in enumerate(others, 1))
    assert column(index_of(tmp_path, "".join(rows)), "key") == ["arms"] * 4
    french = ["nous", "avons", "acheté", "deux", "fois", "des", "tables", "pour", "leur", "fils"]
    rows = (row(n, form, lemma="_") for n, form in enumerate(french, 1))
    assert column(index_of(tmp_path, "".join(rows)), "key") == french


def test_an_unparsed_corpus_says_so(tmp_path, caplog):
    assert not index_of(tmp_path, row(1, "lamb", "_") + row(2, "chops", "_")).parsed
    assert "window contexts only" in caplog.text


@pytest.mark.parametrize(
    "tags",
    [
        "NN NNS NNP VBD JJ IN",
        "NN NNS NP VVD JJ IN",
        "NN1-VVB NN2 NP0 VVD AJ0 II",
        "NN1c NNL2 NP1s VVDv JJ II",
        "NN NN NE VVFIN ADJA APPR",
        "NCMS000 ncfp000 np00000 vmis3s0 aq0ms0 sps00",
    ],
)
def test_known_tag_sets_give_parts_of_speech(tmp_path, tags):
    content = "".join(row(n, "x", upos="_", xpos=tag) for n, tag in enumerate(tags.split(), 1))
    index = index_of(tmp_path, content)
    assert column(index, "pos") == ["NOUN", "NOUN", "PROPN", "VERB", "ADJ", "ADP"]
    assert column(index, "plural")[:2] == [False, "NE" not in tags]


def test_an_unknown_tag_set_needs_a_pattern(tmp_path):
    content = row(1, "owca", upos="_", xpos="SUBST:sg")
    assert "'SUBST:sg'" in (message := refusal(tmp_path, content))
    assert "--tag" in message
    assert column(index_of(tmp_path, content, tags={"NOUN": "SUBST.*"}), "pos") == ["NOUN"]


@pytest.mark.parametrize(
    ("bad", "line", "cause"),
    [
        (row(1, "a") + row(2, "b", 1).replace("\t", " "), 2, "spaces instead of tabs"),
        (row(1, "a") + row(2, "\n", 1) + row(3, "c", 1), 2, "broken by a newline"),
        (row(1, "a") + row(2, "\n\n", 1) + row(3, "c", 1), 2, "broken by a newline"),
        (row(1, "a") + row(2, "b", 3), 2, "head 3 is outside"),
        (row(1, "a") + row(2, "b", 3) + row(3, "c", 2), 2, "cycle"),
        (row(1, "a", 1), 1, "cycle"),
        (row(1, "a", "-1"), 1, "not a number"),
        (row(1, "a", 2**32), 1, "not a number"),
        (row(1, "a") + row(3, "b", 1), 2, "out of order"),
        (row("x", "a"), 1, "ID 'x'"),
        (row(1, ""), 1, "word is empty"),
        (row(1, "a\tb"), 1, "12 tab-separated"),
        pytest.param(row(1, "a", misc="x" * MAX_LINE_BYTES), 1, "limit", id="long line"),
        pytest.param(
            "".join(row(n + 1, "a") for n in range(MAX_SENTENCE_TOKENS + 1)),
            MAX_SENTENCE_TOKENS + 1,
            "limit",
            id="long sentence",
        ),
    ],
)
@pytest.mark.parametrize("shard_tokens", [2, 1000])
def test_a_bad_sentence_is_located_or_skipped(tmp_path, bad, line, cause, shard_tokens):
    content = CLEAN + bad + "\n" + CLEAN
    message = refusal(tmp_path, content, shard_tokens=shard_tokens)
    assert f"line {CLEAN.count(chr(10)) + line}:" in message
    assert cause in message
    index = index_of(tmp_path, content, skip_bad=True, shard_tokens=shard_tokens)
    assert sentences(index) == sentences(clean := index_of(tmp_path, 2 * CLEAN))
    assert index.lemmas.equals(clean.lemmas)
    assert index.summary()[0]["skipped_sentences"] == 1


def test_the_longest_sentence_may_hang_from_one_token(tmp_path):
    content = row(1, "a") + "".join(row(n + 1, "b", 1) for n in range(1, MAX_SENTENCE_TOKENS))
    assert index_of(tmp_path, content).shards[0].head[-1] == 1 - MAX_SENTENCE_TOKENS


def test_an_endless_line_is_refused_without_reading_it_all(tmp_path):
    endless = gzip.compress(b"a" * MAX_SENTENCE_BYTES, 1) * 200
    assert "limit" in refusal(tmp_path, endless, "corpus.conllu.gz")


def test_conll_2009_falls_back_on_its_predicted_columns(tmp_path):
    content = "1\tLambs\t_\tlamb\t_\tNNS\t_\t_\t_\t2\t_\tSBJ\t_\t_\tA0\n"
    content += "2\tgraze\t_\tgraze\t_\tVBP\t_\t_\t_\t0\t_\tROOT\tY\tgraze.01\t_\n"
    index = index_of(tmp_path, content, "corpus.conll")
    assert [column(index, name)[0] for name in ("key", "head", "relation")] == ["lamb", 2, "SBJ"]


def test_conllu_plus_names_its_own_columns(tmp_path):
    content = "# global.columns = ID FORM UPOS PARSEME:MWE LEMMA\n1\tLambs\tNOUN\t*\tlamb\n"
    assert column(index_of(tmp_path, content, "corpus.conllup"), "key") == ["lamb"]


@pytest.mark.parametrize(
    ("name", "words", "count"),
    [("en_ewt", 254_818, 16_622), ("es_ancora", 107_041, 3_375), ("de_gsd", 28_979, 1_776)],
)
def test_treebanks_agree_with_the_conllu_package(tmp_path, shared, name, words, count):
    path = shared / "treebanks" / f"{name}.conllu.gz"
    index = build_index(path, tmp_path / "index", shard_tokens=50_000)
    assert (index.tokens, index.sentences) == (words, count)
    fields = ("form", "lemma", "upos", "xpos", "feats", "head", "relation")
    as_written = dict.fromkeys(["xpos", "feats", "deps", "misc"], lambda line, i: line[i])
    with gzip.open(path, "rt", encoding="utf-8") as file:
        expected = conllu.parse_incr(file, field_parsers=as_written)
        for ours, theirs in zip(sentences(index), expected, strict=True):
            rows = [list(token.values())[1:8] for token in theirs if isinstance(token["id"], int)]
            assert [[token[field] for field in fields] for token in ours["tokens"]] == rows
            if "text" in theirs.metadata:
                assert ours["text"].split() == theirs.metadata["text"].split()

import gzip
import io
import json
import os
import pickle
import random
from collections import Counter
from pathlib import Path

import numpy as np
import psutil
import pytest
from corpus.samples import (
    CLEAN,
    column,
    index_of,
    random_conllu,
    refusal,
    row,
    sentences,
    snapshot,
    write,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load_file

from polyseme.corpus.arrays import string_starts
from polyseme.corpus.formats.vocabulary import Vocabulary
from polyseme.corpus.index import Index
from polyseme.corpus.indexing import build_index
from polyseme.corpus.shard import OPEN_SHARDS
from polyseme.errors import InputError, PolysemeError

PIECES = [row(1, "a"), row(1, "b") + row(2, "a", 1), "# newdoc id = x\n", "# newdoc\n", "", "bad\n"]


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6), min_size=1, max_size=3))
def test_nothing_depends_on_the_size_of_shards(tmp_path_factory, files):
    folder = tmp_path_factory.mktemp("sizes")
    for number, pieces in enumerate([[CLEAN], *files]):
        write(folder / "in" / f"{number}.conllu", "\n".join(pieces))
    one, many = (
        build_index(folder / "in", folder / str(size), shard_tokens=size, skip_bad=True)
        for size in (1000, 1)
    )
    assert len(one.shards) == 1 < len(many.shards)
    assert sentences(one) == sentences(many)
    assert one.lemmas.equals(many.lemmas)
    assert one.document_table.equals(many.document_table)
    assert (one.summary().rows, one.sources) == (many.summary().rows, many.sources)
    assert {sentence["id"] for sentence in sentences(many)} == set(range(many.documents))


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return index_of(tmp_path_factory.mktemp("index"), random_conllu(400), shard_tokens=100)


def test_lemmas_are_counted_and_ordered(index):
    keys = column(index, "key")
    nouns = Counter(
        key for key, pos in zip(keys, column(index, "pos"), strict=True) if pos == "NOUN"
    )
    expected = sorted(Counter(keys).items(), key=lambda item: (-item[1], item[0]))
    assert index.lemmas.rows() == [(key, count, nouns[key]) for key, count in expected]


@given(st.lists(st.integers(0, 60), max_size=8))
def test_positions_are_those_of_the_nouns(index, ids):
    for shard in index.shards[:3]:
        wanted = np.isin(shard.word_lemma, ids) & (shard.word_pos == 7)
        assert shard.positions(ids).tolist() == np.flatnonzero(wanted[shard.word]).tolist()


def test_passages_give_character_offsets_in_any_order(tmp_path):
    shard = index_of(tmp_path, CLEAN.replace("The", "Thé🐑")).shards[0]
    assert shard.passages([6, 1, 0, 1], [6, 3, 0, 1]) == [
        ("Turkey exports turkey", 15, 21, "corpus", "café"),
        ("Thé🐑 lambs grazed.", 5, 18, "corpus", "farm"),
        ("Thé🐑 lambs grazed.", 0, 4, "corpus", "farm"),
        ("Thé🐑 lambs grazed.", 5, 10, "corpus", "farm"),
    ]
    assert shard.passages([], []) == []


def test_a_pass_keeps_few_shards_open_and_a_shard_travels_light(index):
    assert sum(len(shard.word) for shard in index.shards) == index.tokens
    assert sum("arrays" in vars(shard) for shard in index.shards) <= OPEN_SHARDS < len(index.shards)
    sent = pickle.dumps(index.shards[-1])
    assert len(sent) < 1000
    assert np.array_equal(pickle.loads(sent).word_lemma, index.shards[-1].word_lemma)


def test_the_safetensors_library_opens_a_shard(index):
    arrays = load_file(index.shards[0].path)
    assert index.shards[0].path.stat().st_mode == (index.path / "manifest.json").stat().st_mode
    assert len(arrays["word"]) == index.shards[0].tokens
    assert all(np.array_equal(index.shards[0].arrays[name], own) for name, own in arrays.items())


def test_the_vocabulary_numbers_strings_like_a_dict():
    vocabulary, expected = Vocabulary(), {}
    for numbers in np.random.default_rng(0).integers(0, 30_000, (3, 20_000)).tolist():
        packed = np.frombuffer("".join(f"{number}\n" for number in numbers).encode(), np.uint8)
        ids = vocabulary.add(packed, string_starts(packed))
        assert ids.tolist() == [expected.setdefault(number, len(expected)) for number in numbers]


def test_a_folder_gives_its_corpus_files_once_each(tmp_path, caplog):
    for name in ("a/news.conllu", "b/news.conllu", "b/c/v1.2.conllu", ".hidden/x.conllu"):
        write(tmp_path / name, CLEAN)
    write(tmp_path / "README.txt", "Not a corpus.")
    write(tmp_path / "stats.xml", "<treebank/>")
    (tmp_path / "b/loop").symlink_to(tmp_path)
    for _ in range(2):
        index = build_index([tmp_path, tmp_path / "a"], tmp_path / "index", overwrite=True)
        assert index.sources == ["a/news", "v1.2", "b/news"]
    assert "left out 2 file(s)" in caplog.text


def test_raw_text_beside_annotated_files_is_not_dropped(tmp_path):
    for name, content in (("a.conllu", CLEAN), ("a.txt", "Its text."), ("LICENSE.txt", "Free.")):
        write(tmp_path / "in" / name, content)
    assert build_index(tmp_path / "in", tmp_path / "one").tokens == 7
    write(tmp_path / "in/b.txt", "Another text.")
    with pytest.raises(InputError, match=r"b\.txt.*--from conll or --from text"):
        build_index(tmp_path / "in", tmp_path / "two")
    assert build_index(tmp_path / "in", tmp_path / "two", format="conll").tokens == 7


def test_a_compressed_copy_is_the_same_file(tmp_path):
    plain = write(tmp_path / "in/a.conllu", CLEAN)
    packed = write(tmp_path / "in/a.conllu.gz", gzip.compress(CLEAN.encode()))
    assert build_index(tmp_path / "in", tmp_path / "both").tokens == 7
    for name, first, second in (("one", plain, packed), ("two", packed, plain)):
        build_index(first, tmp_path / name)
        assert build_index(second, tmp_path / name, append=True).tokens == 7
    write(plain, CLEAN + row(1, "more"))
    with pytest.raises(InputError, match="differs from"):
        build_index(tmp_path / "in", tmp_path / "three")


def test_an_index_names_no_folder_of_its_maker(tmp_path):
    corpus = write(tmp_path / "private/a.conllu", CLEAN + "bad\n")
    index = build_index(corpus, tmp_path / "index", skip_bad=True, pipeline=corpus.parent / "own")
    assert not [name for name, data in snapshot(index.path).items() if b"private" in data]


def test_a_name_that_is_not_utf8(tmp_path):
    assert index_of(tmp_path, CLEAN, os.fsdecode(b"caf\xe9.conllu")).sources == [r"caf\xe9"]


def test_files_that_are_no_corpus(tmp_path):
    assert "empty" in refusal(tmp_path, "")
    assert "no tokens" in refusal(tmp_path, "# a comment\n\n")
    assert "PDF" in refusal(tmp_path, b"%PDF-1.7\n\xff", "corpus.conllu")
    assert "PDF" in refusal(tmp_path, b"%PDF-1.7\n\xff", "paper.pdf")
    assert "--from" in refusal(tmp_path, CLEAN, "corpus.dat")
    (tmp_path / "folder").mkdir()
    for name, cause in (("folder", "folder is empty"), ("missing", "no such file")):
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            build_index(tmp_path / name, tmp_path / "index")
    assert not list(tmp_path.rglob("index"))


def test_an_output_is_replaced_only_when_asked_and_only_if_it_is_an_index(tmp_path):
    corpus, output = write(tmp_path / "in/a.conllu", CLEAN), tmp_path / "index"
    build_index(write(tmp_path / "b.conllu", random_conllu(5)), output)
    before = snapshot(output)
    with pytest.raises(InputError, match="--overwrite"):
        build_index(corpus, output)
    with pytest.raises(InputError, match="line 1"):
        build_index(write(tmp_path / "bad.conllu", "bad"), output, overwrite=True)
    with pytest.raises(InputError, match="never replaced"):
        build_index(corpus, corpus.parent, overwrite=True)
    assert snapshot(output) == before
    build_index(corpus, output, overwrite=True)
    assert snapshot(output) == snapshot(build_index(corpus, tmp_path / "fresh").path)


def test_appending_adds_the_new_files_and_equals_indexing_all_at_once(tmp_path):
    folder, output = tmp_path / "in", tmp_path / "index"
    write(folder / "a.conllu", random_conllu(30, 1))
    shard = Path(build_index(folder, output).shards[0].path)
    written = shard.stat().st_mtime_ns
    write(folder / "b.conllu", random_conllu(30, 2))
    whole = build_index(folder, tmp_path / "whole")
    for _ in range(2):
        added = build_index(folder, output, append=True)
        assert sentences(added) == sentences(whole)
        assert added.lemmas.equals(whole.lemmas)
    assert shard.stat().st_mtime_ns == written
    write(folder / "a.conllu", CLEAN)
    with pytest.raises(InputError, match="has changed"):
        build_index(folder, output, append=True)
    other = write(tmp_path / "other/a.conllu", CLEAN)
    assert build_index(other, output, append=True).sources == ["a", "b", "other/a"]
    with pytest.raises(InputError, match="no such index"):
        build_index(folder, tmp_path / "missing", append=True)


def _flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[-1] ^= 1
    path.write_bytes(data)
    os.utime(path, (later := path.stat().st_mtime + 1, later))


def _restate(path, **entries):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | entries))


@pytest.mark.parametrize(
    ("pattern", "damage", "reason"),
    [
        ("shards/*", Path.unlink, "missing"),
        ("shards/*", lambda path: os.truncate(path, 100), "changed"),
        ("shards/*", _flip_a_byte, "changed"),
        ("lemmas/*.safetensors", _flip_a_byte, "changed"),
        ("manifest.json", Path.unlink, "not a finished"),
        ("manifest.json", lambda path: os.truncate(path, 100), "damaged manifest"),
        ("manifest.json", lambda path: _restate(path, shards=[]), "damaged manifest"),
        ("manifest.json", lambda path: _restate(path, format_version=99), "newer polyseme"),
    ],
)
def test_a_damaged_index_is_refused_with_the_reason(tmp_path, pattern, damage, reason):
    folder = index_of(tmp_path, CLEAN).path
    damage(next(folder.glob(pattern)))
    with pytest.raises(InputError, match=reason):
        Index.open(folder)


def test_any_flipped_bit_of_a_large_index_is_refused_or_never_read(tmp_path, monkeypatch):
    monkeypatch.setattr("polyseme.corpus.index.SMALL_BYTES", 0)
    index = index_of(tmp_path, CLEAN)
    expected, chance, refused = sentences(index), random.Random(0), 0
    for name in ["manifest.json", *index.manifest["files"]]:
        whole = (path := index.path / name).read_bytes()
        for _ in range(60):
            damaged = bytearray(whole)
            damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
            path.write_bytes(damaged)
            os.utime(path, (0, 0))
            try:
                assert sentences(Index.open(index.path)) == expected
            except InputError:
                refused += 1
        path.write_bytes(whole)
    assert refused > 200


def test_an_index_can_be_replaced_while_it_is_in_use(tmp_path):
    """Windows deletes no file that is open or mapped."""
    index = index_of(tmp_path, CLEAN)
    assert sentences(index)
    process = psutil.Process()
    held = [*process.open_files(), *process.memory_maps()]
    assert not [each.path for each in held if str(index.path) in each.path]


@pytest.mark.parametrize("wrong", [None, 3, io.StringIO("a")])
def test_what_is_no_path_is_named(tmp_path, wrong):
    corpus = write(tmp_path / "a.conllu", CLEAN)
    with pytest.raises(PolysemeError, match="paths or spaCy Docs, not"):
        build_index(wrong, tmp_path / "index")
    for call in (lambda: Index.open(wrong), lambda: build_index(corpus, wrong)):
        with pytest.raises(PolysemeError, match=r"path of the .* is needed"):
            call()


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "klingon"},
        {"format": "pdf"},
        {"shard_tokens": 0},
        {"tags": {"NOUNS": "N"}},
        {"tags": {"NOUN": "("}},
        {"columns": "lemma,tag"},
        {"append": True, "overwrite": True},
    ],
)
def test_wrong_options_are_refused(tmp_path, options):
    with pytest.raises(PolysemeError):
        index_of(tmp_path, CLEAN, **options)


def test_the_command_reads_standard_input(tmp_path, cli):
    done = cli("index", "-", "-o", tmp_path / "index", "--format", "jsonl", input=CLEAN)
    assert json.loads(done.stdout).items() >= {"documents": 2, "sentences": 2, "tokens": 7}.items()
    again = cli("index", "-", "-o", tmp_path / "index", "--append", input=CLEAN, status=1)
    assert "already" in again.stderr

"""Runs that are killed, run out of room or meet each other."""

import errno
import os
import random
import subprocess
import sys
import time

import pytest
from corpus.samples import CLEAN, random_conllu, snapshot, write

from polyseme.corpus.index import Index
from polyseme.corpus.indexing import build_index, conversion, draft
from polyseme.errors import InputError
from polyseme.executor import Executor

# Every step that changes the folders is a rename, so dying before the nth covers every state.
DIE_AT_RENAME = """
import os, signal, sys
from polyseme.corpus.indexing import build_index

def die(event, arguments):
    global left
    if event == "os.rename" and "__pycache__" not in str(arguments[0]) and (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)

corpus, output, mode, left = *sys.argv[1:4], int(sys.argv[4])
sys.addaudithook(die)
build_index(corpus, output, shard_tokens=200, **{mode: True})
"""


@pytest.fixture
def corpus(tmp_path):
    return write(tmp_path / "corpus.conllu", random_conllu(60))


def start(tmp_path, name, old):
    if old:
        build_index(write(tmp_path / "old.conllu", CLEAN), tmp_path / name)
    return tmp_path / name


@pytest.mark.parametrize(
    ("mode", "old"), [("overwrite", False), ("overwrite", True), ("append", True)]
)
def test_a_rerun_after_a_kill_gives_the_undisturbed_index(tmp_path, corpus, mode, old):
    options = {"shard_tokens": 200, mode: True}
    calm = build_index(corpus, start(tmp_path, "calm", old), **options)
    new_shards = len(calm.shards) - (mode == "append")
    renames = 2 * new_shards + 2 + (new_shards + 3 if old else 2)
    for moment in (random.Random(mode).randrange(renames - 2), renames - 2, renames - 1)[old:]:
        output = start(tmp_path, f"killed-{moment}", old)
        arguments = [corpus, output, mode, str(moment)]
        assert subprocess.run([sys.executable, "-c", DIE_AT_RENAME, *arguments]).returncode == -9
        assert Index.open(output, checksums=True).tokens == 7 if old else not output.exists()
        build_index(corpus, output, **options)
        assert snapshot(output) == snapshot(calm.path)
    assert not list(tmp_path.glob(".*.unfinished"))


@pytest.mark.parametrize("old", [False, True])
def test_a_rerun_after_a_full_disk_gives_the_undisturbed_index(tmp_path, corpus, monkeypatch, old):
    options = {"shard_tokens": 200, "overwrite": True, "executor": Executor(1)}
    calm = build_index(corpus, tmp_path / "calm", **options)
    for room in range(2 * len(calm.shards) + 3):
        output, writes = start(tmp_path, f"full-{room}", old), iter(range(room))

        def replace(written, path, writes=writes, original=os.replace):
            if next(writes, None) is None:
                os.truncate(written, 5)
                raise OSError(errno.ENOSPC, "No space left on device")
            original(written, path)

        with monkeypatch.context() as patch, pytest.raises(InputError, match="no space left"):
            patch.setattr(os, "replace", replace)
            build_index(corpus, output, **options)
        assert Index.open(output, checksums=True).tokens == 7 if old else not output.exists()
        assert snapshot(build_index(corpus, output, **options).path) == snapshot(calm.path)


def test_a_rerun_reads_only_what_is_unfinished_or_damaged(tmp_path, corpus, monkeypatch):
    monkeypatch.setattr(draft, "WORTH_KEEPING_BYTES", 1)
    last = write(tmp_path / "last.conllu", "bad")
    with pytest.raises(InputError, match=r"last\.conllu"):
        build_index([corpus, last], tmp_path / "index", shard_tokens=100)
    next(tmp_path.glob(".index.unfinished/index/shards/*")).write_bytes(b"damaged")
    read, original = [], draft.read_block
    monkeypatch.setattr(draft, "read_block", lambda *a: read.append(a) or original(*a))
    index = build_index([corpus, write(last, CLEAN)], tmp_path / "index", shard_tokens=100)
    assert 2 <= len(read) <= 3 < len(index.shards)
    Index.open(index.path, checksums=True)


def test_a_rerun_does_not_parse_again(tmp_path, english, monkeypatch):
    monkeypatch.setattr(draft, "WORTH_KEEPING_BYTES", 1)
    files = [write(tmp_path / "a.txt", "Lambs graze."), write(tmp_path / "b.conllu", "bad")]
    with pytest.raises(InputError, match=r"b\.conllu"):
        build_index(files, tmp_path / "index", executor=Executor(1))
    write(files[1], CLEAN)
    monkeypatch.delattr(conversion, "parse_texts")
    assert build_index(files, tmp_path / "index", executor=Executor(1)).tokens == 10


def test_a_second_run_on_one_output_is_turned_away(tmp_path, corpus):
    output = tmp_path / "index"
    command = [sys.executable, "-m", "polyseme", "index", "-", "-o", output]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as first:
        while first.poll() is None and not (tmp_path / ".index.unfinished").exists():
            time.sleep(0.05)
        with pytest.raises(InputError, match="another run"):
            build_index(corpus, output, overwrite=True)
        first.communicate(CLEAN.encode())
    assert Index.open(output, checksums=True).tokens == 7

"""What a release stored opens, and gives the rows that it gave then.

Each archive holds one folder, with an `expected.jsonl` of commands and their rows.
"""

import json
import shlex
import tarfile
from pathlib import Path

import pytest

from polyseme import Decisions, Index, InputError

DEVELOPMENT_COMMANDS = 10


def unpacked(archive, folder):
    with tarfile.open(archive) as opened:
        opened.extractall(folder, filter="data")
    return folder / "format-1"


def cases(folder):
    return [json.loads(line) for line in (folder / "expected.jsonl").read_bytes().splitlines()]


def assert_holds(found, expected):
    """Later releases may add keys, and processors differ in their last digits."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value)
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, abs=0.02)
    else:
        assert found == expected


def replay(cli, folder, case):
    done = cli(*shlex.split(case["command"]), "--format", "jsonl", cwd=folder)
    assert_holds([json.loads(line) for line in done.stdout.splitlines()], case["rows"])


@pytest.fixture(scope="module")
def development(shared, tmp_path_factory):
    folder = unpacked(shared / "released/format-1.tar.xz", tmp_path_factory.mktemp("released"))
    assert len(cases(folder)) == DEVELOPMENT_COMMANDS
    return folder


@pytest.mark.parametrize("number", range(DEVELOPMENT_COMMANDS))
def test_the_development_samples_give_their_rows(cli, development, number, request):
    case = cases(development)[number]
    if any(f"--tagger induced-{kind}" in case["command"] for kind in ("paper", "syntax", "window")):
        request.getfixturevalue("english")
    replay(cli, development, case)


def test_audit_decisions_open(development):
    stored = [
        json.loads(line) for line in (development / "decisions.jsonl").read_bytes().splitlines()
    ]
    assert_holds(list(Decisions(development / "decisions.jsonl").table()), stored)


@pytest.fixture
def made_up(tmp_path):
    return unpacked(Path(__file__).with_name("format-1.tar.xz"), tmp_path)


def test_the_made_up_samples_give_their_rows(cli, made_up):
    assert len(cases(made_up)) >= 4
    for case in cases(made_up):
        replay(cli, made_up, case)


def test_a_released_index_takes_more_files(cli, made_up):
    before = Index.open(made_up / "small.index", checksums=True)
    (made_up / "more.conllu").write_text("1\tLambs\tlamb\tNOUN\tNNS\t_\t0\troot\t_\t_\n")
    cli("index", "farm.conllu", "more.conllu", "-o", "small.index", "--append", cwd=made_up)
    after = Index.open(made_up / "small.index", checksums=True)
    assert after.document_table["name"].to_list() == ["farm-1", "kitchen-1", "studio-1", "more"]
    assert (before.language, after.manifest["language"]) == ("en", "en")
    assert "/corpus" not in (after.path / "manifest.json").read_text()
    assert (after.tokens, after.sources) == (before.tokens + 1, [*before.sources, "more"])


def test_a_released_shard_is_checked_when_it_is_read(made_up, monkeypatch):
    monkeypatch.setattr("polyseme.corpus.index.SMALL_BYTES", 0)
    shard = Index.open(made_up / "small.index").shards[0]
    data = bytearray(shard.path.read_bytes())
    data[-1] ^= 1
    shard.path.write_bytes(data)
    with pytest.raises(InputError, match="changed"):
        shard.passages([0], [0])

"""Odd file names and installs."""

import os
import runpy

from corpus.samples import CLEAN, write

from polyseme.corpus.compiled import compiled


def test_escape_codes_in_names_reach_no_terminal(tmp_path, cli):
    name = "\x1b[31mred\x9b"
    write(tmp_path / "in/a.conllu", CLEAN)
    write(tmp_path / f"in/{name}.vert", "Lambs\tNNS\n")
    shown = cli("index", tmp_path / "in", "-o", tmp_path / "index").stderr
    refused = cli("index", name, "-o", tmp_path / "other", status=1).stderr
    misused = cli("inventory", "lamb", f"--{name}", status=2).stderr
    for message in (shown, refused, misused):
        assert r"\x1b[31mred" in message
        assert not {"\x1b", "\x9b"} & set(message)


def test_an_index_under_a_name_that_is_not_utf8(tmp_path, cli):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    cli("index", write(folder / "a.conllu", CLEAN), "-o", folder / "index")
    assert "lambs" in cli("examples", "lamb", "--index", folder / "index").stdout


def test_compiling_is_announced_once_and_not_when_the_result_was_kept(tmp_path, caplog):
    caplog.set_level("INFO", "polyseme")
    write(tmp_path / "loops.py", "def double(n): return 2 * n\ndef half(n): return n // 2\n")
    for _ in ("first run", "second run"):
        loops = runpy.run_path(tmp_path / "loops.py", run_name=__name__)
        double, half = compiled(loops["double"]), compiled(loops["half"])
        assert half(double(4)) == 4
        assert caplog.text.count("Compiling for this machine") == 1


def test_code_is_compiled_where_no_cache_can_be_written(caplog):
    caplog.set_level("INFO", "polyseme")
    scope = {}
    exec("def double(number): return 2 * number", scope)  # has no folder to keep a cache in
    assert compiled(scope["double"])(4) == 8
    assert "set NUMBA_CACHE_DIR" in caplog.text

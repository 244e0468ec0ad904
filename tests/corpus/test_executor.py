import json
import math
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from itertools import count, islice

import psutil
import pytest
from corpus.samples import random_conllu, snapshot, write
from distributed import Client

from polyseme import executor
from polyseme.corpus.indexing import build_index
from polyseme.errors import InputError, PolysemeError
from polyseme.executor import Executor


@pytest.mark.parametrize("processes", [False, True])
def test_results_come_in_order_and_few_items_are_taken_ahead(processes):
    items = count()
    results = Executor(2).map(math.factorial, items, processes=processes)
    assert list(islice(results, 6)) == [1, 1, 2, 6, 24, 120]
    assert next(items) <= 10


def test_a_process_that_dies_gives_a_message():
    with pytest.raises(PolysemeError, match="worker process died"):
        list(Executor(2).map(os._exit, [1], processes=True))


def test_a_terminal_gets_a_bar(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert list(Executor(1).map(abs, [-1], description="[b]Counting")) == [1]
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    list(Executor(1).map(abs, [-1], description="[b]Counting"))
    assert "[b]Counting" in capsys.readouterr().err


def test_a_scheduler_that_is_not_there(monkeypatch):
    monkeypatch.setattr(executor, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed, pytest.raises(PolysemeError, match="No Dask scheduler"):
        closed.bind(("127.0.0.1", 0))
        list(Executor(scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}").map(abs, [1]))


@pytest.fixture
def cluster(tmp_path):
    """The address of a scheduler, and its two worker processes."""
    file = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments):
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", *arguments, *local, "--scheduler-file", file]
            process = stack.enter_context(subprocess.Popen(command))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with Client(scheduler_file=str(file), timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(file.read_text())["address"], workers


def test_a_cluster_gives_the_local_index_even_if_a_worker_dies(tmp_path, cluster, english):
    address, workers = cluster
    folder, remote = tmp_path / "in", Executor(scheduler=address)
    write(folder / "a.conllu", random_conllu(1500))
    files = [folder / "a.conllu", write(folder / "b.txt", "The lambs grazed. We ate lamb.")]
    local = build_index(files, tmp_path / "local", shard_tokens=200, executor=Executor(1))
    command = [sys.executable, "-m", "polyseme", "index", *files, "-o", tmp_path / "remote"]
    with subprocess.Popen([*command, "--shard-tokens", "200", "--scheduler", address]) as run:
        while run.poll() is None and len(list(tmp_path.glob(".remote.*/receipts/*"))) < 5:
            time.sleep(0.01)
        assert run.poll() is None
        workers[0].kill()
    assert run.returncode == 0
    assert snapshot(tmp_path / "remote") == snapshot(local.path)
    with pytest.raises(InputError, match=r"bad\.conllu, line 1"):
        build_index(write(tmp_path / "bad.conllu", "bad"), tmp_path / "bad", executor=remote)


def test_workers_end_when_their_parent_is_killed():
    script = """
import os, time
from polyseme import Executor
for pid in Executor(2).map(lambda _: os.getpid(), range(9), processes=True):
    print(pid, flush=True)
    time.sleep(60)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    with suppress(psutil.NoSuchProcess):
        for _ in range(300):
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.1)
        pytest.fail("the worker lives on")

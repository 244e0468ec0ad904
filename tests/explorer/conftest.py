import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import marked_up
import planted
import pytest
from playwright.sync_api import sync_playwright

from polyseme import build_index
from polyseme.explorer.app import create_app
from polyseme.explorer.workspace import Workspace

PHRASES = {
    "farm": ["The young lamb was bleating in the field", "A ewe licked her newborn lamb"],
    "kitchen": ["We ate roast lamb with mint sauce", "Season the minced lamb with salt"],
}


@pytest.fixture(scope="session")
def marked(tmp_path_factory):
    return marked_up.build(tmp_path_factory.mktemp("marked"))


@pytest.fixture(scope="session")
def lambs(tmp_path_factory):
    """An index with 120 mentions of lamb on the farm, and as many in the kitchen."""
    folder = tmp_path_factory.mktemp("lambs")
    for source, phrases in PHRASES.items():
        sentences = [
            [(w, w, "NOUN" if w in ("lamb", "field") else "X", "_", "_") for w in phrase.split()]
            for phrase in phrases
        ]
        (folder / f"{source}.conllu").write_text(planted.conllu(sentences * 60))
    return build_index(sorted(folder.glob("*.conllu")), folder / "index").path


@pytest.fixture
def workspace(lambs, tmp_path):
    return Workspace.open(None, lambs, [], tmp_path / "decisions.jsonl", fast=True)


@pytest.fixture
def client(workspace):
    return create_app(workspace).test_client()


@pytest.fixture(scope="session")
def serving():
    """Run `polyseme serve` on a free port, give its address, and kill it without warning."""

    @contextmanager
    def serve(folder, *arguments, fast=True):
        command = [sys.executable, "-m", "polyseme", "serve", "--port=0", *arguments]
        command += ["--fast"] * fast
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
            try:
                said = []
                for line in server.stderr:
                    said.append(line)
                    if found := re.search(r"is at (http://\S+)/", line):
                        break
                assert found, said
                yield found[1]
            finally:
                server.kill()

    return serve


@pytest.fixture(scope="module")
def chromium():
    path = shutil.which("chromium")
    if path is None:
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--host-resolver-rules=MAP class.localhost 127.0.0.1"]
        )


@pytest.fixture
def page(chromium):
    """A page that fails its test on any console error, or any request to another host."""
    faults = []
    context = chromium.new_context(viewport={"width": 1280, "height": 800})
    page = context.new_page()
    page.set_default_timeout(60_000)
    page.on("console", lambda said: said.type in ("error", "warning") and faults.append(said.text))
    page.on("pageerror", faults.append)
    local = re.compile(r"(blob:)?http://(127\.0\.0\.1|class\.localhost):")
    context.route(lambda url: not local.match(url), lambda route: faults.append(route.request.url))
    yield page
    context.close()
    assert not faults

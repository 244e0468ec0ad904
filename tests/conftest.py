import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is not here")
    return folder


@pytest.fixture(scope="session")
def english():
    """The name of spaCy's English pipeline."""
    pytest.importorskip("en_core_web_sm", reason="spaCy's English pipeline is not installed")
    return "en_core_web_sm"


@pytest.fixture(scope="session")
def wordnet():
    folder = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
    if not (folder / "data.noun").is_file():
        pytest.skip("WordNet is not installed")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Run the command in a process of its own, and check how it ends."""

    def run(*arguments, status=0, input=None, cwd=None):
        command = [sys.executable, "-m", "polyseme", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", input=input, cwd=cwd)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("POLYSEME_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def planted_folder(tmp_path_factory):
    """Holds the planted corpus's `index` and `model`, and its inventory, `senses.csv`."""
    import planted

    from polyseme import build_index, build_model

    folder = tmp_path_factory.mktemp("planted")
    (folder / "made-up.conllu").write_text(planted.corpus())
    (folder / "senses.csv").write_text(planted.inventory_table())
    index = build_index(folder / "made-up.conllu", folder / "index")
    build_model(index, folder / "model", inventory=folder / "senses.csv")
    return folder


@pytest.fixture(scope="session")
def german():
    """The name of spaCy's German pipeline."""
    pytest.importorskip("de_core_news_sm", reason="spaCy's German pipeline is not installed")
    return "de_core_news_sm"

"""The docs' `sh` and `python` blocks run, links lead somewhere, and references are current."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
SOURCES = ("recipes_modern", "news_onestop")


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture(scope="module")
def reader_folder(cli, shared, english, tmp_path_factory):
    """What the docs take a reader to have: `corpus/`, `corpus.index`, `texts/` and a wordnet."""
    folder = tmp_path_factory.mktemp("reader")
    for format, output in (("conllu", "corpus"), ("txt", "texts")):
        unpack = [sys.executable, shared / "corpus/unpack.py", format, folder / output]
        subprocess.run([*unpack, "--only", *SOURCES], check=True, capture_output=True)
    for text in (folder / "texts").iterdir():
        lines = text.read_text("utf-8").splitlines(keepends=True)
        wanted = [line for line in lines if re.search(r"\b(school|church|bank|chicken)", line)]
        text.write_text("".join(wanted[:: max(len(wanted) // 40, 1)]), "utf-8")
    shutil.copy(shared / "lexicon/oewn-2026.xml.gz", folder / "oewn.xml.gz")
    cli("index", folder / "corpus", "-o", folder / "corpus.index")
    return folder


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=name)
def test_examples_run(page, reader_folder, tmp_path):
    folder = shutil.copytree(reader_folder, tmp_path / "reader")
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    # A page is one program, so that a later block can use what an earlier one defined.
    shell = "__import__('subprocess').run(['bash', '-ec', {!r}], check=True)\n"
    program = "".join(shell.format(code) if kind == "sh" else code for kind, code in blocks(page))
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("reference", ["commands", "python"])
def test_the_references_are_current(reference):
    command = [sys.executable, ROOT / "docs/reference.py", reference]
    written = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    assert written == (ROOT / f"docs/{reference}.md").read_text("utf-8"), "see CONTRIBUTING.md"

"""Induction on the bundled encoder, the choice of k, and the list of all mentions."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
from planted_senses import MEMBERS, SIZES, index_of

from polyseme import Mention, PolysemeError, induce, load_tagger

RIVER = [
    "We sat on the grassy bank/NOUN of the river .",
    "The boat drifted to the far bank/NOUN of the stream .",
    "Willows grow along a muddy bank/NOUN by the water .",
    "The river flooded its north bank/NOUN in spring .",
]
MONEY = [
    "The bank/NOUN raised its interest rates on loans .",
    "She took out a mortgage with a large bank/NOUN last year .",
    "His bank/NOUN charges a fee for every account .",
    "Investors sold their shares in the failing bank/NOUN on Monday .",
]


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    return index_of(tmp_path_factory.mktemp("banks"), RIVER + MONEY + MONEY[:1])


def test_one_noun_is_split_by_sense_with_neither_pytorch_nor_spacy(banks, tmp_path):
    program = (
        "import atexit, sys; from polyseme import cli; "
        "atexit.register(lambda: print({'torch', 'spacy'} & set(sys.modules))); cli.main()"
    )
    arguments = ["induce", "bank", "--index", banks.path, "-k", "auto", "-o", tmp_path / "tagger"]
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True
    )
    assert "Chose k = 2" in done.stderr
    assert done.stdout.endswith("set()\n")
    tagger = load_tagger(tmp_path / "tagger")
    assert tagger.mentions(banks).column("sense") == ["c1"] * 4 + ["c0"] * 5
    new = ["The [bank] approved my loan.", "Ducks nested on the river [bank]."]
    assert tagger.probabilities(list(map(Mention.from_brackets, new))).argmax(1).tolist() == [0, 1]


def test_senses_from_other_weights_are_read_but_not_applied(banks):
    tagger = induce("bank", banks, 2)
    old = replace(tagger, representation=replace(tagger.representation, fingerprint="old"))
    assert old.summary().rows == tagger.summary().rows
    with pytest.raises(PolysemeError, match="another release's encoder"):
        old.probabilities([Mention.from_brackets("The [bank] shut.")])


def test_k_is_chosen_for_counted_contexts_too(planted):
    assert induce(MEMBERS, planted, "auto").summary().column("mentions") == list(SIZES.values())


@pytest.mark.parametrize("how", [{"paper": True}, {"contexts": "window"}, {"contexts": "syntax"}])
def test_every_mention_is_listed_though_few_were_clustered(cli, planted, tmp_path, how):
    tagger = induce(MEMBERS, planted, sample=100, **how)
    tagger.rename({"c0": "animal"}).save(tmp_path / "tagger")
    done = cli("senses", "mentions", tmp_path / "tagger", "--index", planted.path, "--format=jsonl")
    rows = list(map(json.loads, done.stdout.splitlines()))
    assert len(rows) == sum(SIZES.values())
    senses = {(row["source"], row["sense"]) for row in rows}
    assert len(senses) == 3 and {sense for _, sense in senses} == {"animal", "c1", "c2"}
    assert all(row["text"][row["start"] : row["end"]] == row["member"] for row in rows)

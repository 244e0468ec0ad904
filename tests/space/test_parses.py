import shutil
import tempfile
from types import SimpleNamespace

import pytest
from corpus.samples import CLEAN, index_of
from planted import conllu

from polyseme import Contexts, InputError, count_space


def contexts(index, noun):
    space = count_space(index.path, Contexts("syntax", max_path=1), noun)
    return {space.columns[column].describe() for column in space.matrix.indices}


@pytest.mark.parametrize("label", ["obl", "obl:mod", "obl:tmod", "nmod:loc", "nmod:poss"])
@pytest.mark.parametrize("case", ["case", "case:loc"])
def test_every_subtype_has_its_preposition_collapsed(tmp_path, label, case):
    words = [("swim", "VERB", 0, "root"), ("in", "ADP", 3, case), ("pond", "NOUN", 1, label)]
    index = index_of(tmp_path, conllu([[(word[0], *word) for word in words]]))
    assert contexts(index, "pond") == {"swim in ~", "bare singular"}


def test_german_labels_give_the_contexts_that_english_ones_do(tmp_path, german):
    text = "Wir essen Brot und Käse. Der Hund schläft in der kleinen Küche."
    index = index_of(tmp_path, text, "a.txt", pipeline=german)
    assert {"object of essen", "~ and käse"} <= contexts(index, "brot")
    assert contexts(index, "küche") == {
        "schlafen in ~",
        "with determiner der",
        "modified by klein",
        "singular with a determiner",
    }


def test_cd_is_still_the_object_in_spanish(tmp_path):
    words = [("come", "comer", "VERB", 0, "sentence"), ("pan", "pan", "NOUN", 1, "cd")]
    assert "object of comer" in contexts(index_of(tmp_path, conllu([words])), "pan")


def test_a_full_temporary_folder_is_named(tmp_path, monkeypatch):
    index = index_of(tmp_path, CLEAN)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(InputError, match=f"{tempfile.gettempdir()}: no room.*TMPDIR"):
        contexts(index, "lamb")

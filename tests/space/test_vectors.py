from dataclasses import replace

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.sparse import csr_array, load_npz

from polyseme import Contexts, PolysemeError, Space, export_spaces
from polyseme.space.contexts import Context
from polyseme.space.vectors import reduce
from polyseme.space.weighting import weigh

TABLE = csr_array(np.array([[10, 20], [30, 940]], np.float32))


def space_of(nouns):
    matrix = csr_array(np.arange(1, 2 * len(nouns) + 1, dtype=np.float32).reshape(-1, 2))
    return Space(
        nouns,
        np.ones(len(nouns), int),
        [Context((), "a"), Context((), "b")],
        matrix,
        Contexts("lex"),
    )


def test_log_likelihood_is_dunnings():
    assert weigh(TABLE, "loglikelihood").toarray() == pytest.approx(
        np.full((2, 2), 30.069), abs=1e-3
    )


def test_ppmi_drops_what_is_rarer_than_chance():
    expected = [[np.log(10 * 1000 / (30 * 40)), 0], [0, np.log(940 * 1000 / (970 * 960))]]
    assert weigh(TABLE, "ppmi").toarray() == pytest.approx(np.array(expected))


def test_reduction_keeps_the_inner_products_of_a_low_rank_matrix():
    random = np.random.default_rng(0)
    dense = (random.random((80, 5)) @ random.random((5, 60))).astype(np.float32)
    reduced = reduce(csr_array(dense), 5)
    assert reduced @ reduced.T == pytest.approx(dense @ dense.T, rel=1e-3)


def test_gensim_loads_odd_words(tmp_path):
    export_spaces(
        [space_of(["#", "_", '"', "NA", "null", "sweet potato"])], tmp_path / "s", format="word2vec"
    )
    vectors = KeyedVectors.load_word2vec_format(tmp_path / "s/lex.vec")
    assert vectors.index_to_key == ["#", "_", '"', "NA", "null", "sweet_potato"]
    assert vectors["NA"].tolist() == [7, 8]


def test_word2vec_refuses_a_collision_and_leaves_nothing(tmp_path):
    with pytest.raises(PolysemeError, match="would merge"):
        export_spaces([space_of(["a b", "a_b"])], tmp_path / "s", format="word2vec")
    assert not (tmp_path / "s").exists()


def test_empty_vectors_are_not_exported_in_silence(tmp_path, caplog):
    space = space_of(["lamb", "zzz"])
    export_spaces([replace(space, frequency=np.array([3, 0]))], tmp_path / "some")
    assert "zero: zzz." in caplog.text
    with pytest.raises(PolysemeError, match="lamb, zzz"):
        export_spaces([replace(space, frequency=np.zeros(2))], tmp_path / "none")
    with pytest.raises(PolysemeError, match="Every vector is zero"):
        space_of(["lamb"]).weighted("ppmi").reduced(2)


def test_the_command_exports_a_labelled_matrix(cli, planted_folder, tmp_path):
    cli(
        "space",
        planted_folder / "index",
        "-o",
        tmp_path / "s",
        "--contexts",
        "gram",
        "--max-path",
        1,
        "--weighting",
        "raw",
    )
    matrix = load_npz(tmp_path / "s/gram.npz").toarray()
    assert (tmp_path / "s/gram.columns.txt").read_text("utf-8").split() == ["↓amod", "↑obj"]
    assert len((tmp_path / "s/rows.txt").read_text().split()) == len(matrix) == 204
    assert (matrix[:, 0] == matrix[:, 1]).all() and matrix.min() >= 55

import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tiny_encoder import save_tiny_encoder
from transformers import AutoModel, AutoTokenizer

from polyseme.encoders.huggingface import Encoder, View
from polyseme.errors import PolysemeError


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="module")
def encoder(folder):
    return Encoder(folder, bfloat16=False)


def plainly(folder, text):
    inputs = AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    with torch.no_grad():
        output = AutoModel.from_pretrained(folder)(**inputs, output_hidden_states=True)
    return [layer[0].numpy() for layer in output.hidden_states]


def test_the_slots_are_those_of_a_plain_forward_pass(folder, encoder):
    layers = plainly(folder, "we ate the ox or [MASK] stew")  # "ox" is two tokens
    found = encoder.vectors([("we ate the ox stew", 11, 13)], View("{noun} or {mask}", (1, -1)))
    expected = [part for layer in layers[1:] for part in (layer[4:6].mean(axis=0), layer[7])]
    np.testing.assert_allclose(found[0], np.concatenate(expected), atol=1e-4)


def test_text_vectors_are_unit_means(folder, encoder):
    mean = plainly(folder, "the lamb")[-1].mean(axis=0)
    found = encoder.text_vectors(["a goat in the field and a duck", "the lamb"])
    np.testing.assert_allclose(found[1], mean / np.linalg.norm(mean), atol=1e-4)


def test_token_vectors_average_the_input_embeddings(encoder):
    lamb, stew, both, nothing = encoder.token_vectors(["lamb", "stew", "lamb stew", ""])
    np.testing.assert_allclose(both, (lamb + stew) / 2, atol=1e-6)
    assert lamb.any()
    assert not nothing.any()


def test_a_mask_token_in_the_text_is_ordinary_text(encoder):
    typed, spelled = encoder.vectors([("[MASK] the lamb", 11, 15), ("[ mask] the lamb", 12, 16)])
    np.testing.assert_allclose(typed, spelled, atol=1e-5)


def test_only_the_window_counts_however_long_the_text(encoder):
    texts = ["goat " * 200_000 + "the " * 8 + "lamb", "the " * 8 + "lamb", "the " * 7 + "lamb"]
    long, short, shorter = encoder.vectors([(t, len(t) - 4, len(t)) for t in texts], View(window=8))
    np.testing.assert_allclose(long, short, atol=1e-5)
    assert not np.allclose(short, shorter, atol=1e-3)


@given(
    st.lists(
        st.tuples(st.text(max_size=60), st.text(min_size=1, max_size=9), st.text(max_size=60)),
        min_size=1,
        max_size=5,
    )
)
def test_a_vector_depends_on_its_mention_alone(encoder, parts):
    spans = [(left + noun + right, len(left), len(left + noun)) for left, noun, right in parts]
    view = View("{noun} (or even {mask})", window=6)
    alone = np.vstack([encoder.vectors([span], view) for span in spans])
    assert np.isfinite(alone).all()
    np.testing.assert_allclose(encoder.vectors(spans, view), alone, atol=1e-4)


def test_pytorch_keeps_its_threads(encoder):
    before = torch.get_num_threads()
    encoder.vectors([("the lamb", 4, 8)])
    assert torch.get_num_threads() == before


def test_a_model_that_cannot_be_had_says_what_to_do(tmp_path):
    with pytest.raises(PolysemeError, match=r"Cannot load the encoder .*--encoder.*--fast"):
        Encoder(str(tmp_path / "nothing" / "here"))


def test_without_pytorch_the_fast_tagger_is_offered(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(PolysemeError, match=r"(?s)\[neural\].*--fast"):
        Encoder()


def test_a_damaged_model_is_named(folder, tmp_path):
    copy = save_tiny_encoder(tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"cut off")
    with pytest.raises(PolysemeError, match="Cannot load the encoder"):
        Encoder(copy)


def test_a_layer_that_is_not_there(encoder):
    with pytest.raises(PolysemeError, match="only 2 layers"):
        encoder.vectors([("the lamb", 4, 8)], View(layers=(3,)))

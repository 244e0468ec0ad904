import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tiny_encoder import save_tiny_encoder
from transformers import AutoConfig, AutoModel, AutoTokenizer, ByT5Tokenizer
from transformers.utils.hub import hf_api

from polyseme.encoders.checkpoints import Checkpoint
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


def replaced(folder, model_type, **settings):
    """The tiny encoder's tokenizer beside a new model."""
    size = AutoConfig.from_pretrained(save_tiny_encoder(folder)).vocab_size
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = AutoConfig.for_model(model_type, vocab_size=size, **sizes | settings)
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


def test_a_model_without_its_tokenizer_is_refused(tmp_path):
    for file in list(Path(save_tiny_encoder(tmp_path)).glob("[tv]o*")):
        file.unlink()
    with pytest.raises(PolysemeError, match="tokenizer's files are missing"):
        Encoder(tmp_path)


def test_missing_weights_are_not_made_up(tmp_path):
    config = AutoConfig.from_pretrained(save_tiny_encoder(tmp_path), num_hidden_layers=3)
    config.save_pretrained(tmp_path)
    with pytest.raises(PolysemeError, match=r"lacks 16 of the weights.*layer\.2"):
        Encoder(tmp_path)


def test_a_copy_is_known_at_either_precision_and_another_model_is_not(encoder, tmp_path):
    copy = encoder.checkpoint.at(save_tiny_encoder(tmp_path / "copy"))
    assert Encoder(copy, bfloat16=True).checkpoint == copy
    other = replaced(tmp_path / "other", "bert", intermediate_size=64)
    with pytest.raises(PolysemeError, match="was not trained on"):
        Encoder(encoder.checkpoint.at(other))


def test_the_recorded_revision_is_loaded_after_the_model_has_changed(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    home, old, new = tmp_path / "models--made--up", "a" * 40, "b" * 40
    save_tiny_encoder(home / "snapshots" / old)
    replaced(home / "snapshots" / new, "bert", intermediate_size=64)
    (home / "refs").mkdir()
    (home / "refs" / "main").write_text(old)
    recorded = Encoder("made/up").checkpoint
    (home / "refs" / "main").write_text(new)
    assert Encoder(Checkpoint.stated(recorded.fields())).checkpoint.revision == old
    assert Encoder("made/up").checkpoint.fingerprint != recorded.fingerprint


@pytest.mark.parametrize("silent_on", ["/made/up", "/api/"])
def test_a_hub_that_stops_answering_is_given_up(folder, tmp_path, monkeypatch, silent_on):
    ended, waited_out = threading.Event(), []

    class Hub(SimpleHTTPRequestHandler):
        def send_head(self):
            if silent_on not in self.path:
                return super().send_head()
            waited_out.append(not ended.wait(30))
            return None

        def translate_path(self, path):
            return str(Path(folder, Path(path).name))

        def end_headers(self):
            self.send_header("ETag", Path(self.path).name)
            self.send_header("X-Repo-Commit", "a" * 40)
            super().end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        site = f"http://127.0.0.1:{hub.server_port}"
        template = site + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(hf_api(), "endpoint", site)
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", site)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT", 1)
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        try:
            with pytest.raises(PolysemeError, match=r"Check its name.*(timed out|couldn't conn)"):
                Encoder("made/up")
        finally:
            ended.set()
            hub.shutdown()
    assert not any(waited_out)


@pytest.mark.parametrize("model_type", ["bart", "t5"])
def test_an_encoder_decoder_is_named(tmp_path, model_type):
    AutoConfig.for_model(model_type).save_pretrained(tmp_path)
    with pytest.raises(PolysemeError, match="encoder-decoder"):
        Encoder(tmp_path)


def test_a_tokenizer_without_offsets_is_named(tmp_path):
    (Path(save_tiny_encoder(tmp_path)) / "tokenizer.json").unlink()
    ByT5Tokenizer().save_pretrained(tmp_path)
    with pytest.raises(PolysemeError, match="in Python only"):
        Encoder(tmp_path)


@pytest.mark.parametrize("model_type", ["fnet", "convbert"])
def test_a_model_that_sees_padding_gets_none(tmp_path, model_type):
    folder = replaced(tmp_path, model_type, intermediate_size=64, initializer_range=0.2)
    found = Encoder(folder, bfloat16=False).vectors([("we ate lamb", 7, 11)])
    np.testing.assert_allclose(found[0], plainly(folder, "we ate [MASK]")[-1][3], atol=1e-4)
    assert np.isfinite(Encoder(folder, bfloat16=True).vectors([("we ate lamb", 7, 11)])).all()


def test_a_layer_that_is_not_there(encoder):
    with pytest.raises(PolysemeError, match="only 2 layers"):
        encoder.vectors([("the lamb", 4, 8)], View(layers=(3,)))

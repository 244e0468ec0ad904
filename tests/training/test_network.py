"""The steps between the trained network and the bundled one."""

import numpy as np
import onnxruntime
import torch
from transformers import BertConfig, BertModel

from training import graph
from training.narrowing import fewer_units


def test_units_that_others_repeat_go_first_and_are_not_missed():
    torch.manual_seed(0)
    distinct = torch.randn(2000, 32)
    units = torch.cat([distinct, 2 * distinct, torch.ones(2000, 1)], dim=1)
    weights = torch.randn(8, 65)
    kept, fewer = fewer_units(weights, units.T @ units, 32, at_once=1)
    assert sorted((kept % 32).tolist()) == list(range(32))
    before, after = units @ weights.T, units[:, [*kept, -1]] @ fewer.T
    assert (before - after).norm() < 0.05 * before.norm()


@torch.no_grad()
def test_the_graph_gives_the_vectors_that_pytorch_does_and_its_weights_back():
    torch.manual_seed(0)
    sizes = {"hidden_size": 48, "intermediate_size": 64, "num_hidden_layers": 2, "vocab_size": 4}
    model = BertModel(BertConfig(**sizes, initializer_range=0.1), add_pooling_layer=False).eval()
    state = {name: weights.numpy() for name, weights in model.state_dict().items()}
    peaks = {
        name: np.full(layer.in_features, 3, np.float32)
        for name, layer in model.named_modules()
        if isinstance(layer, torch.nn.Linear)
    }
    built = graph.build(state, peaks, 16)
    session = onnxruntime.InferenceSession(built.SerializeToString())
    pieces = torch.randn(1, 9, 48)
    (ours,) = session.run(None, {"pieces": pieces.numpy()})
    np.testing.assert_allclose(ours, model(inputs_embeds=pieces).last_hidden_state, atol=0.1)

    reopened = BertModel(model.config, add_pooling_layer=False).eval()
    graph.load(built, reopened)
    np.testing.assert_allclose(ours, reopened(inputs_embeds=pieces).last_hidden_state, atol=0.1)

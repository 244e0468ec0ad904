"""A checkpoint from the bundled encoder: `python -m training.reopen`.

`python -m training` then runs only its last passes, which is enough to learn new labels.
"""

import shutil

import numpy as np
import onnx
import torch
from tokenizers import Tokenizer

from polyseme.encoders.choosing import KEY_SCALE
from polyseme.encoders.senses import SenseEncoder, bundled_encoder
from training import base, fit, graph, passes
from training.network import Network
from training.paths import WORK

_PASSES_LEFT = 5


@torch.no_grad()
def reopened(encoder: SenseEncoder) -> Network:
    folder, arrays = encoder.folder, encoder.arrays
    weights, bias = arrays["weights"], arrays["bias"]
    queries = slice(-base.DIMENSIONS, None)
    # With these files in place, `base` makes no tokenizer and no gloss vectors of its own.
    whole = Tokenizer.from_pretrained(base.ENCODER)
    own = Tokenizer.from_file(shutil.copy(folder / "tokenizer.json", WORK))
    numbers = [whole.token_to_id(own.id_to_token(n)) for n in range(base.PIECES)]
    np.save(WORK / "pieces.npy", numbers)
    keys = np.load(folder / "glosses.npy") / KEY_SCALE
    np.savez(WORK / "glosses.npz", keys, weights[queries], bias[queries])

    network = Network()
    network.set_width(passes.NARROW)
    graph.load(onnx.load(folder / "layers.onnx"), network.encoder)
    pieces = np.load(folder / "pieces.npy") * np.load(folder / "piece_scales.npy")[:, None]
    network.pieces.weight.copy_(torch.tensor(pieces))
    network.mixture.copy_(torch.tensor(arrays["mixture"] / 10))
    for head in (network.roles, network.classes, network.readings):
        size = head.out_features
        head.weight.copy_(torch.tensor(weights[:size]))
        head.bias.copy_(torch.tensor(bias[:size]))
        weights, bias = weights[size:], bias[size:]
    return network


if __name__ == "__main__":
    checkpoint = WORK / fit.CHECKPOINT
    if checkpoint.exists():
        raise SystemExit(f"There is a checkpoint already: {checkpoint}")
    WORK.mkdir(parents=True, exist_ok=True)
    done = (len(passes.PASSES) - _PASSES_LEFT, 0)
    torch.save({"done": done, "states": [reopened(bundled_encoder()).state_dict()]}, checkpoint)

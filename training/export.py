"""A trained network as the folder that polyseme opens."""

import gzip
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import torch

from polyseme.encoders.choosing import KEY_SCALE
from polyseme.storage import saving
from training import base, batches, graph, schema, sources, wordnet
from training.network import MAX_PIECES, Network
from training.paths import ROOT, WORK

LANGUAGES = ("en", "de", "es", "fr")
_MEASURED_STEPS = 3


@torch.no_grad()
def export(network: Network, folder: Path) -> None:
    entries = schema.entries(*sources.counted())
    heads = (network.roles, network.classes, network.readings, network.query)
    arrays = {
        "weights": torch.cat([head.weight for head in heads]).numpy(),
        "bias": torch.cat([head.bias for head in heads]).numpy(),
        "mixture": 10 * network.mixture.numpy(),
        "novelty": np.array([1.0, 0, 0, -3]),
        "synsets": entries.synsets,
        "counts": entries.counts,
        "synset_classes": schema.synset_classes().astype(np.int16),
    }
    manifest = {"languages": LANGUAGES, "labels": schema.LABELS, "classes": schema.classes()}
    state = {name: weights.numpy() for name, weights in network.encoder.state_dict().items()}
    layers = graph.build(state, _peaks(network, batches.Batcher(entries, ())), MAX_PIECES)
    pieces, scales = graph.quantised(network.embedded(torch.arange(base.PIECES)).numpy())
    keys = network.keys(torch.arange(len(wordnet.rivalled()))).numpy() * KEY_SCALE
    with saving(folder, "encoder", manifest, overwrite=True) as draft:
        (draft / "layers.onnx").write_bytes(layers.SerializeToString())
        np.save(draft / "pieces.npy", pieces)
        np.save(draft / "piece_scales.npy", scales)
        np.save(draft / "glosses.npy", keys.round().clip(-127, 127).astype(np.int8))
        np.savez_compressed(draft / "heads.npz", **arrays)
        shutil.copy(WORK / "tokenizer.json", draft)
        _write(draft, "lemmas", entries.lemmas)
        _write(draft, "irregular", map("\t".join, entries.irregular.items()))
        _write(
            draft, "synsets", (f"{n}\t{wordnet.synsets()[n].gloss}" for n in schema.synset_rows())
        )


def amend(source: Path, folder: Path, manifest: Mapping, arrays: Mapping[str, np.ndarray]) -> None:
    """A copy of an exported encoder with other heads, and with its card."""
    with saving(folder, "encoder", manifest, overwrite=True) as draft:
        shutil.copytree(source, draft, dirs_exist_ok=True, ignore=lambda *_: ["manifest.json"])
        shutil.copy(ROOT / "training" / "CARD.md", draft)
        np.savez_compressed(draft / "heads.npz", **arrays)


def _write(folder: Path, name: str, lines: Iterable[str]) -> None:
    (folder / f"{name}.txt.gz").write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


def _peaks(network: Network, batcher: batches.Batcher) -> dict[str, np.ndarray]:
    names = {layer: name for name, layer in network.encoder.named_modules()}
    peaks: dict[str, np.ndarray] = {}

    def note(layer: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        largest = inputs[0].float().abs().amax(dim=(0, 1)).numpy()
        peaks[names[layer]] = np.maximum(peaks.get(names[layer], 0.1), largest)

    linear = [layer for layer in names if isinstance(layer, torch.nn.Linear)]
    hooks = [layer.register_forward_pre_hook(note) for layer in linear]
    for step in batches.plan(sources.source("semcor")[::20], 0)[:_MEASURED_STEPS]:
        for group in step:
            network(batcher(group))
    for hook in hooks:
        hook.remove()
    return peaks

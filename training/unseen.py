"""What a noun loses if no reading of it is trained on: `python -m training.unseen`.

The second pass ends with none for a fifth of the nouns, and the later passes read them. So the
loss is how much further that fifth is behind the other nouns at that point than at the end.
"""

from collections import defaultdict

import torch

from polyseme.encoders.senses import SenseEncoder, bundled_encoder
from polyseme.readings.taggers.labels import Labels
from training import export, own, passes
from training.measure import share, truth
from training.network import Network
from training.paths import WORK


def gap(encoder: SenseEncoder) -> float:
    """Accuracy on the fifth less that on the rest, over held-out mentions of a dot type."""
    labels, hits = Labels(encoder.labels), defaultdict(list)
    for example in own.held_out("strata"):
        typed = [target for target in example.targets if target.reading not in ("", "-")]
        spans = [(target.start, target.end) for target in typed]
        if not spans:
            continue
        _, chances = encoder.readings(encoder.sentences.encode(example.text, spans).means(spans))
        for target, row in zip(typed, chances, strict=True):
            readings = labels.of_found(row)[1]
            unseen = passes.is_unseen(example.text[target.start : target.end])
            hits[unseen].append(max(readings, key=readings.get) == truth(target)[1])
    print("the fifth", share(hits[True]), "the rest", share(hits[False]))
    return sum(hits[True]) / len(hits[True]) - sum(hits[False]) / len(hits[False])


if __name__ == "__main__":
    network = Network()
    network.restore(torch.load(WORK / "pass-1.pt", map_location="cpu"))
    export.export(network, WORK / "early")
    early = gap(SenseEncoder(WORK / "early"))
    print(f"loss {gap(bundled_encoder()) - early:.3f}")

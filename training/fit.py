"""The training loop. It saves as it goes, and goes on from where it stopped."""

import logging
from collections import Counter

import torch

from polyseme.storage import replacing
from training import batches, passes, schema
from training.network import Batch, Network
from training.paths import WORK

log = logging.getLogger(__name__)

CHECKPOINT = WORK / "checkpoint.pt"
WARM_UP = 60
_SAVE_EVERY = 100


def optimisers(network: Network) -> list[torch.optim.Optimizer]:
    heads = torch.nn.ModuleList([network.roles, network.classes, network.readings])
    dense = [
        {"params": network.encoder.parameters(), "peak": 1.3e-4},
        {"params": [*network.query.parameters(), network.key], "peak": 2e-4},
        {"params": [network.capital, network.mixture], "peak": 5e-4},
        {"params": heads.parameters(), "peak": 1.5e-3},
    ]
    sparse = [
        {"params": network.pieces.parameters(), "peak": 3e-4},
        {"params": network.glosses.parameters(), "peak": 8e-4},
    ]
    return [
        torch.optim.AdamW(dense, betas=(0.9, 0.99), weight_decay=0, fused=True),
        torch.optim.SparseAdam(sparse),
    ]


def fit() -> Network:
    torch.manual_seed(0)
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    network = Network().to(device)
    parts = [network, *optimisers(network)]
    done = (0, 0)
    if CHECKPOINT.exists():
        saved = torch.load(CHECKPOINT, map_location=device)
        done = saved["done"]
        for part, state in zip(parts, saved["states"], strict=True):
            part.load_state_dict(state)
    batcher = batches.Batcher(schema.entries(*passes.counted()), passes.counted())
    for number, (examples, (opening, closing), weights) in list(enumerate(passes.PASSES))[
        done[0] :
    ]:
        steps = batches.plan(examples(), number)
        losses: Counter[str] = Counter()
        for step in range(done[1] if number == done[0] else 0, len(steps)):
            rate = opening + (closing - opening) * step / len(steps)
            rate *= 1 if number else min(1, (step + 1) / WARM_UP)
            for group in steps[step]:
                loss = network(Batch(*(part.to(device) for part in batcher(group))))
                sum(weights[name] * value for name, value in loss.items()).backward()
                losses.update({name: value.item() for name, value in loss.items()})
            _step(network, parts[1:], rate)
            if (last := step + 1 == len(steps)) or (step + 1) % _SAVE_EVERY == 0:
                states = [part.state_dict() for part in parts]
                with replacing(CHECKPOINT) as draft:
                    torch.save(
                        {"done": (number + 1, 0) if last else (number, step + 1), "states": states},
                        draft,
                    )
                rounded = {name: round(value) for name, value in losses.items()}
                log.info(f"Pass {number}, {step + 1} of {len(steps)}: {rounded}")
                losses.clear()
        torch.save(network.state_dict(), WORK / f"pass-{number}.pt")
    return network


def _step(network: Network, own: list[torch.optim.Optimizer], rate: float) -> None:
    # The losses are sums, so this leaves most steps as they are and tames the few outliers.
    torch.nn.utils.clip_grad_norm_(network.encoder.parameters(), 400)
    for optimiser in own:
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * rate
        optimiser.step()
        optimiser.zero_grad()

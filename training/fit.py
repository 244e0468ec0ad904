"""The training loop. It saves as it goes, and goes on from where it stopped."""

import logging
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

import torch

from polyseme.storage import replacing
from training import batches, passes, schema, sources
from training.examples import Example
from training.narrowing import narrow
from training.network import Batch, Network
from training.paths import WORK

log = logging.getLogger(__name__)

CHECKPOINT = "checkpoint.pt"
WARM_UP = 60
_SAVE_EVERY = 100
_NARROWING_STEPS = 28
_UNKNOWN_PIECE, _BLOTTED = 3, 0.03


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


def fit(recipe: Sequence[passes.Pass] = passes.PASSES, folder: Path = WORK) -> Network:
    folder.mkdir(parents=True, exist_ok=True)
    checkpoint = folder / CHECKPOINT
    torch.manual_seed(0)
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    network, done, states = Network().to(device), (0, 0), []
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        done, (weights, *states) = saved["done"], saved["states"]
        network.restore(weights)
    own = optimisers(network)
    for optimiser, state in zip(own, states, strict=False):
        optimiser.load_state_dict(state)
    batcher = batches.Batcher(schema.entries(*sources.counted()), sources.counted())

    def prepared(step: list[list[Example]]) -> list[Batch]:
        return [_blotted(Batch(*(part.to(device) for part in batcher(group)))) for group in step]

    # On few cores, a thread for each group is a third quicker than all cores for each product.
    cores = max(1, torch.get_num_threads() // batches.GROUPS)
    threads = ThreadPoolExecutor(
        batches.GROUPS, initializer=torch.set_num_threads, initargs=[cores]
    )

    for number, settings in list(enumerate(recipe))[done[0] :]:
        steps = batches.plan(settings.examples(), number)
        if settings.width < network.width:
            sample = chain.from_iterable(map(prepared, steps[:_NARROWING_STEPS]))
            narrow(network, settings.width, sample)
            own = optimisers(network)
        if settings.kept and (number, 0) >= done:
            torch.save(network.state_dict(), folder / f"start-{number}.pt")
        losses: Counter[str] = Counter()
        for step in range(done[1] if number == done[0] else 0, len(steps)):
            learn = partial(_learn, network, settings.weights)
            for loss in threads.map(learn, prepared(steps[step])):
                losses.update(loss)
            opening, closing = settings.rates
            _step(network, own, opening + (closing - opening) * step / len(steps))
            if (last := step + 1 == len(steps)) or (step + 1) % _SAVE_EVERY == 0:
                reached = (number + 1, 0) if last else (number, step + 1)
                states = [part.state_dict() for part in (network, *own)]
                with replacing(checkpoint) as draft:
                    torch.save({"done": reached, "states": states}, draft)
                rounded = {name: round(value) for name, value in losses.items()}
                log.info(f"Pass {number}, {step + 1} of {len(steps)}: {rounded}")
                losses.clear()
    for number, settings in enumerate(recipe):
        if settings.kept:
            earlier = torch.load(folder / f"start-{number}.pt", map_location=device)
            for name, weights in network.state_dict().items():
                weights.lerp_(earlier[name], settings.kept)
    return network


def _blotted(batch: Batch) -> Batch:
    """With a few pieces made unknown, or the network learns its sentences by heart."""
    luck = torch.rand_like(batch.pieces, dtype=torch.float)
    blots = (batch.pieces > _UNKNOWN_PIECE) & (luck < _BLOTTED)
    return batch._replace(pieces=batch.pieces.masked_fill(blots, _UNKNOWN_PIECE))


def _learn(network: Network, weights: dict[str, float], batch: Batch) -> dict[str, float]:
    loss = network(batch)
    sum(weights[name] * value for name, value in loss.items()).backward()
    return {name: value.item() for name, value in loss.items()}


def _step(network: Network, own: list[torch.optim.Optimizer], rate: float) -> None:
    # The losses are sums, so this leaves most steps as they are and tames the few outliers.
    torch.nn.utils.clip_grad_norm_(network.encoder.parameters(), 560)
    taken = own[0].state[network.key].get("step", 0)
    rate *= min(1, (int(taken) + 1) / WARM_UP)
    for optimiser in own:
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * rate
        optimiser.step()
        optimiser.zero_grad()

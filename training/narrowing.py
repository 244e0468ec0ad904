"""Fewer units in each feed-forward block, which is most of the network's cost.

The units that others can best stand in for go first, and the rest are refitted by least squares.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from training.network import Batch, Network

_DAMPING = 0.01


@torch.no_grad()
def narrow(network: Network, width: int, sample: Iterable[Batch]) -> None:
    layers = list(network.encoder.encoder.layer)
    products: dict[nn.Module, Tensor] = {}

    def note(block: nn.Module, inputs: tuple[Tensor]) -> None:
        units = nn.functional.pad(inputs[0].flatten(0, 1).float(), (0, 1), value=1)  # the bias
        with torch.autocast("cpu", enabled=False):
            products[block] = products.get(block, 0) + units.T @ units

    hooks = [layer.output.dense.register_forward_pre_hook(note) for layer in layers]
    for batch in sample:
        network(batch)
    for hook in hooks:
        hook.remove()
    wide = [(layer.intermediate.dense, layer.output.dense) for layer in layers]
    network.set_width(width)
    for layer, (inward, outward) in zip(layers, wide, strict=True):
        weights = torch.cat([outward.weight, outward.bias[:, None]], dim=1)
        kept, weights = fewer_units(weights, products[outward], width)
        layer.intermediate.dense.load_state_dict(
            {"weight": inward.weight[kept], "bias": inward.bias[kept]}
        )
        layer.output.dense.load_state_dict({"weight": weights[:, :-1], "bias": weights[:, -1]})


def fewer_units(
    weights: Tensor, products: Tensor, width: int, at_once: int = 32
) -> tuple[Tensor, Tensor]:
    """The units to keep, and their new weights, given the summed `products` of each two.

    The last column is the bias, which stays.
    """
    kept = torch.arange(len(products), device=products.device)
    damping = _DAMPING * products.diag()[:-1].mean() * torch.ones_like(kept).diag()
    inverse = torch.linalg.inv(products + damping)
    while len(kept) > width + 1:
        costs = weights.square().sum(dim=0) / inverse.diag()
        costs[-1] = torch.inf
        order = costs.argsort()
        gone, rest = order[:at_once], order[at_once:].sort().values
        stand_ins = torch.linalg.solve(inverse[gone][:, gone], inverse[gone][:, rest])
        weights = weights[:, rest] - weights[:, gone] @ stand_ins
        inverse, kept = inverse[rest][:, rest] - inverse[rest][:, gone] @ stand_ins, kept[rest]
    return kept[:-1], weights

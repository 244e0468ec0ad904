"""The network's layers as an ONNX graph with 8-bit weights."""

from collections.abc import Mapping

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import nn

HEADS = 12
# Processors without VNNI add pairs of 8-bit products in 16 bits, which larger weights overflow.
_LARGEST_WEIGHT = 64
_EPSILON = 1e-12
_PLACES, _TYPES = (f"embeddings.{own}_embeddings.weight" for own in ("position", "token_type"))


def quantised(table: np.ndarray, largest: int = 127) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and the scale of each row."""
    scales = np.abs(table).max(axis=1) / largest
    return np.round(table / scales[:, None]).astype(np.int8), scales.astype(np.float32)


class _Builder:
    def __init__(self, state: Mapping[str, np.ndarray], peaks: Mapping[str, np.ndarray]) -> None:
        self.state, self.peaks = state, peaks
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray, fused: bool = True, **settings) -> str:
        names = [own if isinstance(own, str) else self._constant(own) for own in inputs]
        output, domain = f"n{len(self.nodes)}", "com.microsoft" if fused else ""
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **settings))
        return output

    def _constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def linear(self, value: str, name: str) -> str:
        weights, bias = self.state[f"{name}.weight"], self.state[f"{name}.bias"]
        # A few large inputs would use up the 8 bits, so the weights take on part of their size.
        share = np.sqrt(self.peaks[name] / np.abs(weights).max(axis=0))
        value = self.add("Mul", value, 1 / share, fused=False)
        weights, scales = quantised(weights * share, _LARGEST_WEIGHT)
        weights = weights.T.copy()
        return self.add("DynamicQuantizeMatMul", value, weights, scales, "", bias, name=name)

    def normalised(self, value: str, skipped: str, name: str) -> str:
        scale, shift = self.state[f"{name}.weight"], self.state[f"{name}.bias"]
        # ONNX Runtime's fused SkipLayerNormalization takes six times as long as these two.
        value = self.add("Add", value, skipped, fused=False)
        settings = {"fused": False, "epsilon": _EPSILON, "name": name}
        return self.add("LayerNormalization", value, scale, shift, **settings)

    def layer(self, value: str, name: str) -> str:
        views = (
            self.linear(value, f"{name}.attention.self.{v}") for v in ("query", "key", "value")
        )
        attended = self.add("MultiHeadAttention", *views, num_heads=HEADS)
        attended = self.linear(attended, f"{name}.attention.output.dense")
        value = self.normalised(attended, value, f"{name}.attention.output.LayerNorm")
        inner = self.add("Gelu", self.linear(value, f"{name}.intermediate.dense"))
        inner = self.linear(inner, f"{name}.output.dense")
        return self.normalised(inner, value, f"{name}.output.LayerNorm")


def build(
    state: Mapping[str, np.ndarray], peaks: Mapping[str, np.ndarray], positions: int
) -> onnx.ModelProto:
    """From the pieces' embeddings to their vectors, both of shape (1, pieces, width).

    `peaks` has the largest value that each input of each linear layer takes.
    """
    graph = _Builder(state, peaks)
    places = state[_PLACES][None, :positions] + state[_TYPES][0]
    length = graph.add("Shape", "pieces", fused=False, start=1, end=2)
    placed = graph.add("Slice", places, np.array([0]), length, np.array([1]), fused=False)
    value = graph.normalised("pieces", placed, "embeddings.LayerNorm")
    for number in range(sum(name.endswith("query.bias") for name in state)):
        value = graph.layer(value, f"encoder.layer.{number}")
    ends = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "pieces", places.shape[2]])]
        for name in ("pieces", value)
    )
    return helper.make_model(
        helper.make_graph(graph.nodes, "layers", *ends, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )


def load(model: onnx.ModelProto, encoder: nn.Module) -> None:
    """Gives an encoder the weights that a graph was built from, as nearly as 8 bits hold them."""
    constants = {own.name: numpy_helper.to_array(own) for own in model.graph.initializer}
    inputs = {node.output[0]: list(map(constants.get, node.input)) for node in model.graph.node}
    state = {name: weights.numpy() for name, weights in encoder.state_dict().items()}
    for node in model.graph.node:
        own = inputs[node.output[0]]
        if node.op_type == "Slice":
            state[_PLACES][: own[0].shape[1]] = own[0][0] - state[_TYPES][0]
        elif node.name:
            if node.op_type == "DynamicQuantizeMatMul":
                own[1] = (own[1] * own[2]).T * inputs[node.input[0]][1]
            state[f"{node.name}.weight"][:], state[f"{node.name}.bias"][:] = own[1], own[-1]

"""Quicker arithmetic for spaCy's networks on a CPU. It serves for prediction, not for training."""

import ctypes
from functools import cache
from typing import Any

import numpy as np
from numba import cfunc, njit, types
from numba.extending import get_cython_function_address
from thinc.api import NumpyOps
from thinc.types import Ragged

_EMBEDDER = ["extract_features", "list2ragged", "with_array", "with_array", "ragged2list"]
_FLOATS, _FLOAT, _INT = types.CPointer(types.float32), types.float32, types.intc
_REORDER = {"reassoc", "contract"}


def speed_up(model: Any) -> None:
    """Swap the layers that are known for equivalents. Any others are left as they are."""
    for layer in model.walk():
        if type(layer.ops) is not NumpyOps:
            continue
        # NumPy's matrix product is up to four times as fast as the BLIS that spaCy brings.
        layer.ops = _Ops(use_blis=False)
        parts = [part.name.partition("(")[0] for part in layer.layers]
        if layer.name == "maxout>>layernorm" and parts == ["maxout", "layernorm"]:
            layer._func = _maxout_and_norm
        elif parts == _EMBEDDER and "hashembed" in layer.name and "window" not in layer.name:
            layer._func = _embed_distinct


def _embed_distinct(model: Any, docs: list[Any], is_train: bool) -> tuple[Any, None]:
    """A token's first vector depends on its features alone, and most tokens are repeats."""
    extract, to_ragged, embed, mix, to_list = model.layers
    features = to_ragged.predict(extract.predict(docs))
    rows = np.ascontiguousarray(features.dataXd)
    keys = rows.view((np.void, rows.itemsize * rows.shape[1])).ravel()
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    vectors = mix.predict(embed.predict(Ragged(rows[first], np.array([len(first)], np.int32))))
    return to_list.predict(Ragged(vectors.dataXd[which], features.lengths)), None


def _maxout_and_norm(model: Any, inputs: np.ndarray, is_train: bool) -> tuple[np.ndarray, None]:
    maxout, norm = model.layers
    weights = maxout.get_param("W").transpose(1, 0, 2).reshape(-1, inputs.shape[1])
    bias = np.ascontiguousarray(maxout.get_param("b").T)
    pieces = (inputs @ weights.T).reshape(len(inputs), *bias.shape)
    return _best_normed(
        pieces, bias, np.array(norm.get_param("G")), np.array(norm.get_param("b"))
    ), None


@njit(cache=True, nogil=True, fastmath=_REORDER)
def _best_normed(
    pieces: np.ndarray, bias: np.ndarray, scale: np.ndarray, shift: np.ndarray
) -> np.ndarray:
    """Shapes: `pieces` (tokens, pieces, width), `bias` (pieces, width), the others (width,)."""
    tokens, count, width = pieces.shape
    result = np.empty((tokens, width), np.float32)
    best = np.empty(width, np.float32)
    for token in range(tokens):
        for i in range(width):
            best[i] = pieces[token, 0, i] + bias[0, i]
        for piece in range(1, count):
            for i in range(width):
                best[i] = max(best[i], pieces[token, piece, i] + bias[piece, i])
        mean = variance = np.float32(0)
        for i in range(width):
            mean += best[i]
        mean /= np.float32(width)
        for i in range(width):
            variance += (best[i] - mean) * (best[i] - mean)
        spread = np.float32(1 / np.sqrt(variance / width + 1e-8))
        for i in range(width):
            result[token, i] = (best[i] - mean) * spread * scale[i] + shift[i]
    return result


@cfunc(types.void(_INT, _FLOAT, _FLOATS, _INT, _FLOATS, _INT), cache=True)
def _saxpy(count: int, alpha: float, x: Any, x_step: int, y: Any, y_step: int) -> None:
    if x_step == 1 and y_step == 1:  # on its own, so that it is vectorised
        for i in range(count):
            y[i] += alpha * x[i]
    else:
        for i in range(count):
            y[i * y_step] += alpha * x[i * x_step]


@cfunc(
    types.void(*[_INT] * 5, _FLOAT, _FLOATS, _INT, _FLOATS, _INT, _FLOAT, _FLOATS, _INT),
    cache=True,
    fastmath=_REORDER,
)
def _sgemm(
    turn_a: int, turn_b: int, rows: int, columns: int, depth: int, alpha: float,
    a: Any, a_step: int, b: Any, b_step: int, beta: float, c: Any, c_step: int,
) -> None:  # fmt: skip
    for row in range(rows):
        for column in range(columns):
            total = np.float32(0)
            if turn_b and not turn_a:  # the parser's case, in which both run along memory
                for i in range(depth):
                    total += a[row * a_step + i] * b[column * b_step + i]
            else:
                for i in range(depth):
                    left = a[i * a_step + row] if turn_a else a[row * a_step + i]
                    total += left * (b[column * b_step + i] if turn_b else b[i * b_step + column])
            at = row * c_step + column
            c[at] = alpha * total + (beta * c[at] if beta else np.float32(0))


@cache
def _blas() -> Any:
    """Thinc lets a backend supply these two. The parser calls them on a few numbers at a time."""
    table, setter = NumpyOps().cblas(), ctypes.PYFUNCTYPE(None, ctypes.py_object, ctypes.c_void_p)
    for name, function in (("set_saxpy", _saxpy), ("set_sgemm", _sgemm)):
        setter(get_cython_function_address("thinc.backends.cblas", name))(table, function.address)
    return table


class _Ops(NumpyOps):
    def cblas(self) -> Any:
        return _blas()

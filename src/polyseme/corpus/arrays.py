"""Named arrays in one file, in the safetensors layout, and strings as arrays."""

import json
import mmap
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import polars as pl

Arrays = dict[str, np.ndarray]

NEWLINE = 10
_TYPES = {"I64": "<i8", "I32": "<i4", "I16": "<i2", "U16": "<u2", "U8": "u1", "BOOL": "?"}
_NAMES = {np.dtype(dtype): name for name, dtype in _TYPES.items()}


def write_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    # Widest first keeps every array aligned without padding, which the layout forbids.
    ordered = sorted(arrays.items(), key=lambda item: -item[1].itemsize)
    header, offset = {}, 0
    for name, array in ordered:
        span = [offset, offset := offset + array.nbytes]
        header[name] = {"dtype": _NAMES[array.dtype], "shape": [len(array)], "data_offsets": span}
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    with path.open("wb") as file:
        file.write(len(text).to_bytes(8, "little") + text)
        for _, array in ordered:
            file.write(np.ascontiguousarray(array).data)


def map_arrays(path: Path) -> Arrays:
    """Read-only views of one memory map, which closes when the last of them is dropped."""
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    start = 8 + int.from_bytes(data[:8], "little")
    return {
        name: np.frombuffer(
            data, _TYPES[entry["dtype"]], entry["shape"][0], start + entry["data_offsets"][0]
        )
        for name, entry in json.loads(data[8:start]).items()
    }


def pack_strings(strings: "pl.Series") -> np.ndarray:
    """UTF-8 bytes with a newline after each string, which must have none of its own."""
    text = strings.str.join("\n").item()
    return np.frombuffer((text + "\n").encode() if len(strings) else b"", np.uint8)


def unpack_strings(packed: np.ndarray) -> "pl.Series":
    import polars as pl

    return pl.Series([packed.tobytes()]).cast(pl.String).str.split("\n")[0][:-1]


def string_starts(packed: np.ndarray) -> np.ndarray:
    """Where each packed string starts, and where the last one ends."""
    return np.append(0, np.flatnonzero(packed == NEWLINE) + 1).astype(np.int32)


def pick_strings(packed: np.ndarray, starts: np.ndarray, rows: np.ndarray) -> list[str]:
    picked = packed[ranges(starts[rows], starts[rows + 1])]
    return picked.tobytes().decode().split("\n")[:-1]


def ranges(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The integers from each start up to its end, one range after another."""
    lengths = ends - starts
    return np.arange(lengths.sum()) + np.repeat(ends - np.cumsum(lengths), lengths)

"""Named arrays in a safetensors file, and strings as arrays."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from polyseme.errors import InputError

if TYPE_CHECKING:
    import polars as pl

Arrays = dict[str, np.ndarray]

NEWLINE = 10


def write_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    path.write_bytes(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))


class StoredArrays(Arrays):
    """A file's arrays, each read on first use. The file is not held open, so it can be deleted."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __missing__(self, name: str) -> np.ndarray:
        self[name] = self.read(name)
        return self[name]

    def read(self, name: str, part: slice | None = None) -> np.ndarray:
        try:
            with safe_open(self.path, "numpy") as file:
                array = file.get_slice(name)[part] if part else file.get_tensor(name)
        except FileNotFoundError as error:
            cause = "missing: the index was rebuilt since it was opened, or is on no shared folder"
            raise InputError(self.path, cause) from error
        except SafetensorError as error:
            raise InputError(self.path, f"damaged folder: cannot be read ({error})") from error
        array.flags.writeable = False
        return array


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

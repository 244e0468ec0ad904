"""Named arrays in a safetensors file, and strings as arrays."""

import errno
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file
from zlib_ng.zlib_ng import crc32

from polyseme.errors import InputError
from polyseme.storage import CHANGED

if TYPE_CHECKING:
    import polars as pl

Arrays = dict[str, np.ndarray]

NEWLINE = 10


def write_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    """Save arrays, each with its checksum."""
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    checksums = {name: crc32(array.data) for name, array in arrays.items()}
    path.touch()
    mode = path.stat().st_mode
    try:
        save_file(dict(arrays), path, {"crc32": json.dumps(checksums)})
    except SafetensorError as error:
        raise OSError(errno.EIO, str(error)) from error
    path.chmod(mode)  # the library lets only the owner read it


class StoredArrays(Arrays):
    """A file's arrays, each read and checked on first use. No file is held open.

    Format 1 has no checksum for each array, so there `verify` is called to check the whole file.
    """

    def __init__(self, path: Path, verify: Callable[[], object] = lambda: None) -> None:
        self.path, self.verify = path, verify

    def __missing__(self, name: str) -> np.ndarray:
        with _opened(self.path) as file:
            array, stated = file.get_tensor(name), (file.metadata() or {}).get("crc32")
            if stated is None:
                self.verify()
            elif json.loads(stated)[name] != crc32(array.data):
                raise InputError(self.path, CHANGED)
        array.flags.writeable = False
        self[name] = array
        return array


def array_names(path: Path) -> list[str]:
    with _opened(path) as file:
        return file.keys()


def read_part(path: Path, name: str, start: int, end: int) -> np.ndarray:
    """Part of an array, from a file that has been checked."""
    with _opened(path) as file:
        return file.get_slice(name)[start:end]


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with safe_open(path, "numpy") as file:
            yield file
    except FileNotFoundError as error:
        cause = "missing: the index has been rebuilt since it was opened, or is on no shared folder"
        raise InputError(path, cause) from error
    except (SafetensorError, ValueError, KeyError) as error:
        raise InputError(path, CHANGED) from error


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

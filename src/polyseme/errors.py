"""The errors that users can cause and mend."""

import importlib
import re
from os import PathLike
from pathlib import Path
from types import ModuleType

StrPath = str | PathLike[str]

_STEERING = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class PolysemeError(Exception):
    """Base of every error whose message is meant for the user."""


class InputError(PolysemeError):
    """A file or folder cannot be used: says which, where and why."""

    def __init__(self, path: StrPath, cause: str, line: int | None = None) -> None:
        # Keeping the parts as `args` lets the error cross from a worker process.
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = path, cause, line

    def __str__(self) -> str:
        place = f"{self.path}, line {self.line}" if self.line else str(self.path)
        return f"{place}: {self.cause}"


def printable(text: str) -> str:
    """A message with the characters that would steer a terminal spelt out, as in `\\x1b`."""
    return _STEERING.sub(lambda found: ascii(found[0])[1:-1], text)


def as_path(value: object, what: str = "file") -> Path:
    if not isinstance(value, str | PathLike):
        raise PolysemeError(f"The path of the {what} is needed, not {value!r:.60}.")
    return Path(value)


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise PolysemeError(
            f"This needs {error.name}, which comes with the [{extra}] extra. "
            f'In your copy of polyseme, run: pip install ".[{extra}]"'
        ) from error

"""The errors that users can cause and mend."""

import importlib
from os import PathLike
from types import ModuleType

StrPath = str | PathLike[str]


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


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise PolysemeError(
            f"This needs {error.name}, which comes with the [{extra}] extra. "
            f'In your copy of polyseme, run: pip install ".[{extra}]"'
        ) from error

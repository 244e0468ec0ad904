"""Compiles the inner loops."""

import logging
from collections.abc import Callable
from typing import Any

from numba import njit
from numba.core import event

logger = logging.getLogger(__name__)


class _Notice(event.Listener):
    """Explains the wait, once for all loops. Numba sends no event for those in its cache."""

    def __init__(self) -> None:
        self.untold: dict[object, str] = {}

    def on_start(self, started: Any) -> None:
        if outlook := self.untold.get(started.data["dispatcher"]):
            self.untold.clear()
            logger.info(f"Compiling for this machine, which takes some seconds. {outlook}")

    def on_end(self, ended: Any) -> None:
        pass


_notice = _Notice()
event.register("numba:compile", _notice)


def compiled(function: Callable[..., Any]) -> Any:
    """Compiled on first use, without the GIL, and kept on disk if any cache folder is writable."""
    try:
        loop, outlook = njit(cache=True, nogil=True)(function), "Later runs start at once."
    except RuntimeError:
        loop = njit(nogil=True)(function)
        outlook = "To keep the result, set NUMBA_CACHE_DIR to a folder that you can write to."
    _notice.untold[loop] = outlook
    return loop

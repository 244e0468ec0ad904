"""Runs one function over many items: on threads, on processes or on a Dask cluster."""

import concurrent.futures as futures
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import islice
from typing import Any, TypeVar

from polyseme.errors import PolysemeError, printable, require

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 15
# Each process has a core's worth of work, so its libraries must not start threads of their own.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1"
)


class Executor:
    """Where per-shard work runs.

    `jobs` is the number of local cores to use, all by default. With `scheduler`, the address of a
    Dask scheduler, work goes to its workers, which must see the same folders under the same names.

    >>> list(Executor(jobs=2).map(abs, [-1, -2]))
    [1, 2]
    """

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        if jobs is not None and jobs < 1:
            raise PolysemeError(f"jobs must be at least 1, not {jobs}")
        self._jobs, self.scheduler = jobs, scheduler

    @property
    def jobs(self) -> int:
        """The number of local cores in use, within any limit that a container sets."""
        from loky import cpu_count

        return self._jobs or cpu_count()

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        *,
        description: str | None = None,
        total: int | None = None,
        processes: bool = False,
    ) -> Generator[Result, None, None]:
        """Yield `function(item)` for each item in order, taking only a few items ahead.

        Set `processes` for a function that holds the GIL. A `description` turns on the progress
        bar. The function must be safe to run twice on an item, as it is when a worker dies.
        """
        if total is None and isinstance(items, Sized):
            total = len(items)
        waiting = iter(items)
        running: deque[futures.Future[Result]] = deque()
        with self._pool(processes) as (pool, ahead), progress(description, total) as advance:
            try:
                while True:
                    for item in islice(waiting, max(ahead() - len(running), 0)):
                        running.append(pool.submit(function, item))
                    if not running:
                        return
                    yield running.popleft().result()
                    advance(1)
            finally:
                for future in running:
                    future.cancel()

    def _pool(self, processes: bool) -> "AbstractContextManager[_Pool]":
        if self.scheduler:
            return _cluster(self.scheduler)
        return _processes(self.jobs) if processes and self.jobs > 1 else _threads(self.jobs)


# A pool, and how many items to keep in flight on it.
_Pool = tuple[futures.Executor, Callable[[], int]]


@contextmanager
def _threads(jobs: int) -> Iterator[_Pool]:
    with futures.ThreadPoolExecutor(jobs) as pool:
        yield pool, lambda: jobs + 1 + jobs // 4


@contextmanager
def _processes(jobs: int) -> Iterator[_Pool]:
    import loky

    # Every system closes a pipe when its writer dies. Windows has no other sign of that.
    lifeline, held = multiprocessing.Pipe(duplex=False)
    pool = loky.ProcessPoolExecutor(
        jobs, env=_ONE_THREAD, initializer=_die_with_parent, initargs=(lifeline,)
    )
    try:
        yield pool, lambda: 2 * jobs
    except loky.BrokenProcessPool as error:
        raise PolysemeError(
            "A worker process died, most likely for lack of memory; try fewer --jobs"
        ) from error
    finally:
        pool.shutdown(kill_workers=True)
        held.close()
        lifeline.close()


def _die_with_parent(lifeline: Any) -> None:
    """A run that is killed must not leave workers behind, and Ctrl-C is the parent's to handle."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[_Pool]:
    distributed = require("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PolysemeError(f"No Dask scheduler answers at {address}: {error}") from error
    # A block of input is meant to travel with its task.
    warnings.filterwarnings("ignore", "Sending large graph")
    with client:
        try:
            yield client.get_executor(pure=False), lambda: 2 * sum(client.nthreads().values()) or 2
        except (distributed.KilledWorker, futures.CancelledError) as error:
            raise PolysemeError(f"The cluster at {address} gave up: {error!r}") from error


@contextmanager
def progress(description: str | None, total: float | None) -> Iterator[Callable[[float], object]]:
    """A bar with the time left, if standard error is a terminal. Yields `advance(amount)`."""
    if description is None or not sys.stderr.isatty():
        yield lambda amount: None
        return
    from rich import progress as columns
    from rich.console import Console

    with columns.Progress(
        columns.TextColumn("{task.description}", markup=False),
        columns.BarColumn(),
        columns.TaskProgressColumn(),
        columns.TimeElapsedColumn(),
        columns.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=600,
    ) as bar:
        task = bar.add_task(printable(description), total=total)
        yield lambda amount: bar.advance(task, amount)

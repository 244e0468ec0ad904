"""What every benchmark module shares: the inputs, and how a case is described and timed.

A module gives `cases(inputs)`, which prepares what it needs and yields `Case`s.
"""

import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

PEERS = Path(__file__).parent / "peers"


@dataclass(frozen=True)
class Inputs:
    size: str  # "small" or "large"
    corpus: Path  # a folder of CoNLL-U files
    index: Path  # its index
    work: Path  # for whatever a module prepares
    out: Path  # does not exist when a run starts


@dataclass(frozen=True)
class Case:
    """One job, by one interface. The ratio reported is the peer's time over ours."""

    name: str
    ours: Command
    peer: Command | None = None
    peer_name: str = ""
    target: float | None = None  # the least ratio wanted on the large input
    self_timed: bool = False  # the last line printed is the time in seconds, as for a page
    prepare: Command | None = None  # run first, untimed, and only if the case is chosen


def polyseme(*arguments: str | Path) -> Command:
    return [Path(sys.executable).with_name("polyseme"), *arguments]


def python(code: str, *arguments: str | Path) -> Command:
    return [sys.executable, "-c", code, *arguments]


def peer(script: str, *arguments: str | Path) -> Command:
    return [sys.executable, PEERS / script, *arguments]


def measure(
    command: Command, out: Path, repeats: int, self_timed: bool = False
) -> tuple[float, float]:
    """Median wall seconds of the whole process, and its peak memory in MB."""
    times, peak = [], 0.0
    log = out.with_name("last-run.log")
    for _ in range(repeats):
        shutil.rmtree(out, ignore_errors=True)
        done = subprocess.run(
            [sys.executable, __file__, log, *command], capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr}")
        seconds, megabytes = map(float, done.stdout.split())
        times.append(float(log.read_text().split()[-1]) if self_timed else seconds)
        peak = max(peak, megabytes)
    return statistics.median(times), peak


# A process inherits its parent's peak memory, so each run is started from this small one.
if __name__ == "__main__":
    with Path(sys.argv[1]).open("wb") as output:
        start = time.perf_counter()
        subprocess.run(sys.argv[2:], stdout=output, check=True)
    print(
        time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    )

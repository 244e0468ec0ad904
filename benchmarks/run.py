"""Time every command, its Python call, the spaCy component and each page, beside their peers.

    python benchmarks/run.py CORPUS WORK [--only WORD...] [--sizes small large]

CORPUS is a folder of English CoNLL-U files: the large input. The small input is the start of
the largest two, about 300,000 tokens in all. Prepared inputs are kept in WORK.
Prints a Markdown table.
"""

import argparse
import importlib
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import Case, Command, Inputs, measure, polyseme

AREAS = ("corpus", "nouns", "induction", "tagging", "usage", "interfaces", "pages")
SMALL_BYTES = 5_500_000
# Quick commands are repeated until they have run for about this long, and the median is taken.
SECONDS_TO_FILL, MOST_REPEATS = 3, 9


def prepare(size: str, corpus: Path, work: Path) -> Inputs:
    work = work / size
    work.mkdir(parents=True, exist_ok=True)
    if size == "small":
        largest = sorted(corpus.glob("*.conllu"), key=lambda file: file.stat().st_size)[-2:]
        corpus = work / "corpus"
        corpus.mkdir(exist_ok=True)
        for path in largest:
            with path.open("rb") as file:
                start = file.read(SMALL_BYTES)
            (corpus / path.name).write_bytes(start[: start.rindex(b"\n\n") + 2])
    if not (work / "index").exists():
        subprocess.run(
            polyseme("index", corpus, "-o", work / "index"), check=True, capture_output=True
        )
    return Inputs(size, corpus, work / "index", work, work / "out")


def timed(command: Command, out: Path, self_timed: bool) -> tuple[float, float]:
    seconds, peak = measure(command, out, 1, self_timed)
    repeats = min(int(SECONDS_TO_FILL / seconds), 1 if self_timed else MOST_REPEATS)
    return measure(command, out, repeats, self_timed) if repeats else (seconds, peak)


def rows(inputs: Inputs, cases: Iterator[Case]) -> Iterator[list[str]]:
    peers: dict[tuple[str, ...], float] = {}
    for case in cases:
        if case.prepare:
            subprocess.run(case.prepare, check=True, capture_output=True)
        seconds, peak = timed(case.ours, inputs.out, case.self_timed)
        row = [case.name, inputs.size, f"{seconds:.3g}", f"{peak:.0f}", "", "", "", ""]
        if case.peer:
            key = tuple(map(str, case.peer))
            if key not in peers:
                peers[key] = timed(case.peer, inputs.out, case.self_timed)[0]
            ratio = peers[key] / seconds
            row[4:7] = case.peer_name, f"{peers[key]:.3g}", f"{ratio:.3g}"
            if case.target and inputs.size == "large":
                row[7] = f"{case.target:.3g} {'met' if ratio >= case.target else 'missed'}"
        yield row
    shutil.rmtree(inputs.out, ignore_errors=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--areas", nargs="+", choices=AREAS, default=AREAS)
    parser.add_argument("--only", nargs="+", default=[], help="cases whose name has one of these")
    parser.add_argument(
        "--sizes", nargs="+", choices=["small", "large"], default=["small", "large"]
    )
    parser.add_argument("--targets", action="store_true", help="only cases that have a target")
    arguments = parser.parse_args()
    # An install has its bytecode. Without it, every run would compile the source that it imports.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    def wanted(case: Case) -> bool:
        named = not arguments.only or any(word in case.name for word in arguments.only)
        return named and bool(case.target or not arguments.targets)

    print("| Job | Input | Seconds | Peak MB | Peer | Its seconds | Ratio | Target |")
    print("| --- | --- | ---: | ---: | --- | ---: | ---: | --- |")
    # The small input comes first, which also warms the compile cache.
    for size in arguments.sizes:
        inputs = prepare(size, arguments.corpus.resolve(), arguments.work.resolve())
        for area in arguments.areas:
            for row in rows(inputs, filter(wanted, importlib.import_module(area).cases(inputs))):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()

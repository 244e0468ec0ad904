"""Reads every token of a folder of CoNLL-U files with the conllu package, a file a core."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import conllu


def count(path):
    with path.open(encoding="utf-8") as file:
        return sum(len(sentence) for sentence in conllu.parse_incr(file))


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).glob("*.conllu"), key=lambda path: -path.stat().st_size)
    with ProcessPoolExecutor() as pool:
        print(sum(pool.map(count, files)))

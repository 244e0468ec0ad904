"""Rebuilds the bundled taggers: `python -m polyseme.readings.bundle INDEX [DOT_TYPE...]`."""

import logging
import sys

from polyseme.corpus.index import Index
from polyseme.lexicon.dot_types import built_in_names
from polyseme.readings.distilling import distill
from polyseme.readings.labelled import read_labelled
from polyseme.readings.loading import bundled_folder
from polyseme.readings.training import train


def rebuild(index: Index, name: str) -> None:
    examples = read_labelled(name)
    neural = train(examples)
    neural.save(bundled_folder(name, fast=False), overwrite=True)
    fast = distill(neural, index, examples=examples.mentions)
    fast.save(bundled_folder(name, fast=True), overwrite=True)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("polyseme").setLevel(logging.INFO)
    for dot_type in sys.argv[2:] or built_in_names():
        rebuild(Index.open(sys.argv[1]), dot_type)

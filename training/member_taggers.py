"""Rebuilds the bundled taggers: `python -m training.member_taggers INDEX`."""

import logging
import sys

from polyseme.corpus.index import Index
from polyseme.encoders.huggingface import DEFAULT_ENCODER
from polyseme.lexicon.dot_types import built_in_names
from polyseme.readings.mentions.labelled import read_labelled
from polyseme.readings.taggers.distilling import MENTIONS, distill, word_vectors
from polyseme.readings.taggers.loading import BUNDLED_WORDS, bundled_folder
from polyseme.readings.taggers.training import train


def rebuild(index: Index) -> None:
    words = word_vectors(index, DEFAULT_ENCODER)
    for name in built_in_names():
        examples = read_labelled(name)
        neural = train(examples)
        neural.save(bundled_folder(name, fast=False), overwrite=True)
        # A teacher that has seen few examples has less to teach.
        mentions = MENTIONS if len(examples.items) > 200 else MENTIONS // 2
        fast = distill(neural, index, mentions=mentions, examples=examples.mentions, words=words)
        fast.save(bundled_folder(name, fast=True), overwrite=True, words=False)
    words.save(BUNDLED_WORDS)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("polyseme").setLevel(logging.INFO)
    rebuild(Index.open(sys.argv[1]))

"""Writes the sheets of some kinds: `python -m training.labelling.draw KIND...`."""

import sys

from training.labelling import readings, senses

DRAWS = (
    *(readings.strata, readings.rarer, readings.contested, readings.running, readings.places),
    *(readings.dense, readings.articles, readings.events, readings.novels, readings.treebanks),
    *(readings.weak, readings.misfits, readings.common, readings.passages, readings.tuning),
    *(senses.senses, senses.synsets, senses.denser, senses.unsure, senses.rare),
)

if __name__ == "__main__":
    for kind in sys.argv[1:]:
        {draw.__name__: draw for draw in DRAWS}[kind]()

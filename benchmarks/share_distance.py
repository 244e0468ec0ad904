"""How far the default tagger's shares of supersenses are from those of sense-tagged text.

    python benchmarks/share_distance.py ALL.data.xml senseval3 semeval2013 semeval2015

The distance is the part of a noun's mentions that would have to change supersense for its shares
to be the gold's. It is averaged over the nouns with ten mentions in the parts named. A mention
whose keys have several supersenses counts equally for each.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import bootstrap

import polyseme
from polyseme.evaluation.all_words import read_all_words
from polyseme.evaluation.taggers.senses import SENSE_ORDER

FEWEST = 10


def distance(gold: Counter, predicted: Counter) -> float:
    return (gold - predicted).total() / gold.total()


def main(path: str, *parts: str) -> None:
    wordnet = polyseme.load_inventory().table
    supersense = dict(wordnet.select("sense_key", pl.col("lexfile").str.to_lowercase()).rows())
    first_keys = pl.read_parquet(SENSE_ORDER).filter("first")["sense_key"]
    first = {key.partition("%")[0]: supersense[key] for key in first_keys}
    items = [own for own in read_all_words(Path(path)).sentences if own.part in parts]
    gold, ours, baseline = (defaultdict(Counter) for _ in range(3))
    tagged = polyseme.SenseTagger().tag([item.sentence for item in items])
    for item, tags in zip(items, tagged, strict=True):
        for keys, tag in zip(item.keys, tags, strict=True):
            noun, right = keys[0].partition("%")[0], {supersense[key] for key in keys}
            gold[noun].update(dict.fromkeys(right, 1 / len(right)))
            ours[noun][tag.sense.supersense.lower()] += 1
            baseline[noun][first.get(noun, supersense[keys[0]])] += 1
    nouns = [noun for noun, counts in ours.items() if counts.total() >= FEWEST]
    both = [np.array([distance(gold[n], own[n]) for n in nouns]) for own in (ours, baseline)]
    gains = both[1] - both[0]
    low, high = bootstrap([gains], np.mean, rng=0).confidence_interval
    print(f"{len(nouns)} nouns: tagger {both[0].mean():.3f}, first sense {both[1].mean():.3f}")
    print(f"ratio {both[0].mean() / both[1].mean():.2f}; gain {low:.3f} to {high:.3f} at 95%")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Scores the ties on ChainNet: `python -m training.relations.score tune|test [LABELS] [FLAGS]`.

`tune` is the nouns from a to k, and `test` the rest. The classifier is fitted to the model's
labels of the other half only, as it stands in for nouns that have none. FLAGS is what
`released_flag.py` prints.
"""

import csv
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from pathlib import Path

from polyseme.lexicon.meta_senses import HOMONYM, METAPHOR
from polyseme.lexicon.ties import Pair, Tie, find_tie, labelled_tie, predicted_tie
from training import wordnet
from training.paths import LABELS, SHARED
from training.relations.fit import classifier
from training.relations.labels import listed, read_labels

CHAINNET = SHARED / "gold" / "chainnet"


def half_of(noun: str) -> str:
    return "tune" if noun.lower() < "l" else "test"


def pair_of(noun: str, *keys: str) -> Pair | None:
    """None for a name and a common noun, which polyseme holds to be two nouns."""
    one, other = (wordnet.synset_of_key()[key] for key in keys)
    spellings = set(wordnet.synsets()[one].lemmas) & set(wordnet.synsets()[other].lemmas)
    written = max((own for own in spellings if own.lower() == noun), default=None)
    senses = sum(written in wordnet.synsets()[own].lemmas for own in wordnet.senses()[noun])
    return Pair(written, listed(one), listed(other), senses) if written else None


def sense_pairs(half: str) -> Iterator[tuple[Pair | None, bool]]:
    for word in json.loads((CHAINNET / "clusters.json").read_bytes())["content"]:
        if half_of(word["wordform"]) == half:
            cluster = {key: number for number, own in enumerate(word["clusters"]) for key in own}
            for one, other in combinations(filter(wordnet.synset_of_key().get, cluster), 2):
                yield pair_of(word["wordform"], one, other), cluster[one] != cluster[other]


def edges(half: str) -> Iterator[tuple[Pair, str]]:
    with (CHAINNET / "edges.tsv").open() as file:
        for noun, *keys, label in list(csv.reader(file, delimiter="\t"))[1:]:
            known = half_of(noun) == half and all(map(wordnet.synset_of_key().get, keys))
            if known and (pair := pair_of(noun, *keys)):
                yield pair, label


def homonyms(name: str, pairs: Sequence[tuple[Pair | None, bool]], flag: Callable) -> None:
    found = Counter((pair is None or flag(pair), gold) for pair, gold in pairs)
    hits = found[True, True]
    precision, recall = hits / (hits + found[True, False]), hits / (hits + found[False, True])
    print(
        f"{name}: homonyms in {len(pairs):,} pairs: precision {precision:.1%}, recall {recall:.1%}"
    )


def relations(name: str, gold: Sequence[tuple[Pair, str]], tie: Callable) -> None:
    """In a forced choice, a tie that was too distant to be seen is taken for a metaphor."""
    ties = [(tie(pair), label) for pair, label in gold]
    right = sum(own.kind == label for own, label in ties)
    rescued = sum(own.kind == HOMONYM and label == METAPHOR for own, label in ties)
    related = [own for own, _ in ties if own.kind != HOMONYM]
    bases = [own.base == 0 for own in related if own.base is not None]
    print(
        f"{name}: relation on {len(gold):,} edges: {(right + rescued) / len(gold):.1%} in a forced "
        f"choice, {right / len(related):.1%} of those called related, {right / len(gold):.1%} "
        f"with homonyms wrong; base {sum(bases) / len(bases):.1%} of {len(bases):,}"
    )


def main(half: str, labels: str | Path = LABELS / "relations", flags: str | None = None) -> None:
    weights = classifier([own for own in read_labels(Path(labels)) if half_of(own[0].noun) != half])
    everything, gold = list(sense_pairs(half)), list(edges(half))
    pairs = [own for own in everything if own[0]]

    def in_table(pair: Pair) -> Tie | None:
        return labelled_tie(pair.one, pair.other)

    systems = {
        "shipped": find_tie,
        "table": in_table,
        "classifier": lambda pair: predicted_tie(pair, weights),
    }
    for name, tie in systems.items():
        covered = [own for own in pairs if tie(own[0])]
        homonyms(name, covered, lambda pair, tie=tie: tie(pair).kind == HOMONYM)
        relations(name, [own for own in gold if tie(own[0])], tie)
    across = [own for own in gold if set(own[0].one.types).isdisjoint(own[0].other.types)]
    relations("shipped, between two meta senses", across, find_tie)
    homonyms("shipped, with names", everything, lambda pair: find_tie(pair).kind == HOMONYM)
    if flags:
        family = json.loads(Path(flags).read_bytes())
        homonyms("0.1.0", pairs, lambda p: len({family[p.noun][s.synset] for s in p[1:3]}) > 1)
    print(f"The commoner relation: {max(Counter(own for _, own in gold).values()) / len(gold):.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])

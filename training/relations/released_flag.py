"""Prints each noun's families of synsets by the rules of 0.1.0. Run it with that release."""

import json
import sys
from itertools import combinations

from polyseme import load_inventory
from polyseme.lexicon.links import Linker, senses_of


def families(linker, noun, senses) -> dict[str, str]:
    """Every synset is given a meta sense of its own, so that the flag is told for each pair."""
    links = linker.links(noun, [sense._replace(types=[sense.synset]) for sense in senses])
    family = {sense.synset: sense.synset for sense in senses}
    for one, other in combinations(sorted(family), 2):
        if links[one, other] == "related":
            family[other] = family[one]
    return family


if __name__ == "__main__":
    inventory = load_inventory()
    linker, nouns = Linker(inventory), inventory.lemmas()
    listed = zip(nouns, senses_of(inventory, nouns), strict=True)
    json.dump({noun: families(linker, noun, own) for noun, own in listed if own[1:]}, sys.stdout)

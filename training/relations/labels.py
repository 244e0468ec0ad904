"""The model-labelled families of senses, as a tie for every two senses of a noun."""

import logging
import re
from collections.abc import Iterator, Mapping
from itertools import combinations
from pathlib import Path

from polyseme.lexicon.meta_senses import HOMONYM, METAPHOR, METONYMY
from polyseme.lexicon.ties import ListedSense, Pair, Tie
from training import wordnet

_ENTRY = re.compile(r"(\d+)=(?:p|([mf])(\d+))\b")

log = logging.getLogger(__name__)

# Each sense's source and the letter of its tie, or None for a family's prototype.
Sources = Mapping[int, tuple[int, str] | None]


def listed(name: str) -> ListedSense:
    synset = wordnet.synsets()[name]
    return ListedSense(name, synset.types, synset.gloss, synset.hypernyms, synset.supersense)


def read_labels(folder: Path) -> list[tuple[Pair, Tie]]:
    """A sense that a line omits, or whose sources lead to no prototype, has no ties."""
    lines = (line for path in sorted(folder.glob("*.txt")) for line in path.read_text().split("\n"))
    answers = {noun.strip(): rest for noun, _, rest in (line.partition(":") for line in lines)}
    labelled, faulty = [], 0
    for noun, answer in answers.items():
        names = enumerate(wordnet.senses().get(noun, ()), 1)
        senses = {n: listed(own) for n, own in names if noun in wordnet.synsets()[own].lemmas}
        sources = {
            int(number): (int(source), letter) if letter else None
            for number, letter, source in _ENTRY.findall(answer)
            if int(number) in senses
        }
        ties = dict(pair_ties(sources))
        faulty += len(ties) != len(senses) * (len(senses) - 1) // 2
        labelled += [(Pair(noun, senses[a], senses[b], len(senses)), ties[a, b]) for a, b in ties]
    log.info(f"{len(answers):,} nouns, {faulty} of them in part; {len(labelled):,} pairs.")
    return labelled


def pair_ties(sources: Sources) -> Iterator[tuple[tuple[int, int], Tie]]:
    """A chain of ties is a metaphor if any of them is."""
    lineages = {sense: own for sense in sources if (own := _lineage(sense, sources))}
    for one, other in combinations(lineages, 2):
        mine, theirs = lineages[one], lineages[other]
        if mine[-1] != theirs[-1]:
            yield (one, other), Tie(HOMONYM)
            continue
        letters = [sources[sense][1] for sense in set(mine) ^ set(theirs)]
        base = 0 if one in theirs else 1 if other in mine else None
        yield (one, other), Tie(METAPHOR if "f" in letters else METONYMY, base, len(letters))


def _lineage(sense: int, sources: Sources) -> list[int] | None:
    lineage = [sense]
    while source := sources[lineage[-1]]:
        if source[0] in lineage or source[0] not in sources:
            return None
        lineage.append(source[0])
    return lineage

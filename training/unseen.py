"""What a noun loses if no mention of it is trained on: `python -m training.unseen`.

Two networks learn in two passes, the first and last of the full recipe. Each reads no sentence with
a noun of its own fifth of the nouns, and knows only WordNet's entries for those. Both fifths are
then scored by the network that has seen them, and by the one that has not.
"""

import logging
import re
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import bootstrap

from polyseme.encoders.choosing import SenseChooser
from polyseme.encoders.senses import SenseEncoder
from polyseme.lexicon.dot_types import load_dot_type
from polyseme.readings.taggers.labels import Labels
from training import affinities, calibrate, export, fit, own, passes
from training.examples import Example, Target
from training.labelling.sheets import DOT_TYPES
from training.measure import truth
from training.paths import WORK

_FIFTHS = (0, 1)
_SCORED = ("strata", "rarer", "running", "places", "dense", "active")
_RECIPE = (passes.PASSES[0], passes.PASSES[-1]._replace(rates=(0.85, 0)))

Scored = list[tuple[str, Example, Target]]


def _plain(text: str) -> str:
    """Lower-case words without a plural's ending, each between spaces."""
    words = (re.sub("e?s$|e$", "", word) for word in re.findall(r"\w+", text.lower()))
    return f" {' '.join(words)} "


def _fifth(noun: str) -> int:
    return zlib.crc32(noun.encode()) % 5


def scored() -> Scored:
    """The held-out mentions of those nouns of the two fifths that sometimes have a dot type."""
    mentions = [
        (_plain(example.text[target.start : target.end]), example, target)
        for kind in _SCORED
        for example in own.held_out(kind)
        for target in example.targets
        if target.reading
    ]
    typed = {noun for noun, _, target in mentions if target.reading != "-" and noun.strip()}
    return [row for row in mentions if row[0] in typed and _fifth(row[0]) in _FIFTHS]


def without(nouns: set[str], examples: Callable[[], list[Example]]) -> list[Example]:
    mention = re.compile("|".join(map(re.escape, sorted(nouns))))
    return [example for example in examples() if not mention.search(_plain(example.text))]


def trained(nouns: set[str], folder: Path) -> SenseEncoder:
    recipe = [own._replace(examples=partial(without, nouns, own.examples)) for own in _RECIPE]
    export.export(fit.fit(recipe, folder).cpu(), folder / "encoder")
    encoder = SenseEncoder(folder / "encoder")
    encoder.entries.counts[[_plain(lemma) in nouns for lemma in encoder.entries.lemmas]] = 0
    encoder.arrays |= affinities.fitted(encoder, without(nouns, affinities.examples))
    return encoder


def hits(mentions: Scored, fifth: int) -> np.ndarray:
    """Whether a network without this fifth is right: unaided, told the type, and by no senses."""
    nouns = {noun for noun, *_ in mentions if _fifth(noun) == fifth}
    encoder = trained(nouns, WORK / f"unseen-{fifth}")
    marked = [replace(example, targets=[target]) for _, example, target in mentions]
    targets, heads, candidates = calibrate.seen_by(encoder, marked)
    choices = SenseChooser(encoder).choose(heads, candidates)
    unaided, result = Labels(encoder.labels), []
    named = {name: Labels(encoder.labels, [load_dot_type(name)]) for name in DOT_TYPES}
    for target, choice, alone in zip(targets, choices, heads.labels, strict=True):
        name, reading = truth(target)
        verdicts = (
            unaided.of_found(choice.labels),
            named.get(name, unaided).of_marked(choice.labels),
            unaided.of_found(alone),
        )
        result.append([max(chances, key=chances.get) == reading for _, chances in verdicts])
    return np.array(result)


def report(name: str, nouns: np.ndarray, seen: np.ndarray, unseen: np.ndarray) -> None:
    owners = np.unique(nouns, return_inverse=True)[1]
    totals = np.bincount(owners, seen * 1 - unseen), np.bincount(owners)
    drawn = bootstrap(totals, lambda lost, size: lost.sum() / size.sum(), paired=True, rng=0)
    low, high = drawn.confidence_interval
    print(f"{name}: {len(nouns)} mentions of {owners.max() + 1} nouns, seen {seen.mean():.3f},")
    print(f"  loss {seen.mean() - unseen.mean():.3f} [{low:.3f}, {high:.3f}]")


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    rows = scored()
    nouns = np.array([noun for noun, *_ in rows])
    first, second = (hits(rows, fifth) for fifth in _FIFTHS)
    in_first = np.array([[_fifth(noun) == _FIFTHS[0]] for noun in nouns])
    seen, unseen = np.where(in_first, second, first), np.where(in_first, first, second)
    typed = np.array([target.reading != "-" for *_, target in rows])
    report("Unaided", nouns, seen[:, 0], unseen[:, 0])
    report("With its dot type named", nouns[typed], seen[typed, 1], unseen[typed, 1])
    report("Without the senses' say", nouns, seen[:, 2], unseen[:, 2])

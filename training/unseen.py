"""What a noun loses if no mention of it is trained on: `python -m training.unseen`.

Two networks learn readings in one pass. Each reads no sentence with a noun of its own fifth of the
nouns. Both fifths are then scored by the network that has seen them, and by the one that has not.
"""

import logging
import re
import zlib
from functools import partial

import numpy as np
from scipy.stats import bootstrap

from polyseme.encoders.senses import SenseEncoder
from polyseme.lexicon.dot_types import load_dot_type
from polyseme.readings.taggers.labels import Labels
from training import export, fit, own, passes
from training.examples import Example, Target
from training.labelling.sheets import DOT_TYPES
from training.measure import truth
from training.paths import WORK
from training.sources import source

_FIFTHS = (0, 1)
_SCORED = ("strata", "rarer", "running", "places", "dense", "active")
_READ = (*_SCORED, "weak", "written", "prose")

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


def without(nouns: set[str]) -> list[Example]:
    mention = re.compile("|".join(map(re.escape, sorted(nouns))))
    return [e for name in _READ for e in source(name) if not mention.search(_plain(e.text))]


def hits(mentions: Scored, fifth: int) -> list[tuple[bool, bool]]:
    """Whether a network without this fifth is right, unaided and with the dot type named."""
    folder = WORK / f"unseen-{fifth}"
    examples = partial(without, {noun for noun, *_ in mentions if _fifth(noun) == fifth})
    network = fit.fit([passes.PASSES[-1]._replace(examples=examples, rates=(1, 0))], folder)
    export.export(network.cpu(), folder / "encoder")
    encoder = SenseEncoder(folder / "encoder")
    unaided, result = Labels(encoder.labels), []
    named = {name: Labels(encoder.labels, [load_dot_type(name)]) for name in DOT_TYPES}
    for _, example, target in mentions:
        spans, (name, reading) = [(target.start, target.end)], truth(target)
        _, [chances] = encoder.readings(encoder.sentences.encode(example.text, spans).means(spans))
        found, marked = unaided.of_found(chances)[1], named.get(name, unaided).of_marked(chances)[1]
        result.append(
            (max(found, key=found.get) == reading, max(marked, key=marked.get) == reading)
        )
    return result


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
    first, second = (np.array(hits(rows, fifth)) for fifth in _FIFTHS)
    in_first = np.array([[_fifth(noun) == _FIFTHS[0]] for noun in nouns])
    seen, unseen = np.where(in_first, second, first), np.where(in_first, first, second)
    typed = np.array([target.reading != "-" for *_, target in rows])
    report("Unaided", nouns, seen[:, 0], unseen[:, 0])
    report("With its dot type named", nouns[typed], seen[typed, 1], unseen[typed, 1])

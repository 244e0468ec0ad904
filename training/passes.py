"""What each pass of training reads."""

import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from training import corpus, public, wordnet
from training.examples import Example, Target
from training.sources import DENSE, source
from training.variation import misread, recased, renamed

_RENAMED = 0.15  # of the sentences
# A mixed pass reads one of so many parts of a source.
_PARTS = (
    dict.fromkeys(["misfits", "common", "news"], 1)
    | dict.fromkeys(["unsure", "weak", "modern-written"], 2)
    | dict.fromkeys(["written", "prose", "dot types", "words", *public.TREEBANKS.values()], 2)
    | dict.fromkeys(["semcor", "rare", "rare-again", *DENSE], 3)
    | {"examples": 4}
)


def _sample(examples: list[Example], size: int, seed: int = 0) -> list[Example]:
    return random.Random(seed).sample(examples, min(size, len(examples)))


def _is_telling(target: Target) -> bool:
    """Whether its sense is another than WordNet's first."""
    return bool(target.synsets) and wordnet.senses()[target.lemma][0] not in target.synsets


def _telling(name: str, reach: int) -> list[Example]:
    """The words around each sentence's first mention whose sense is not the first."""
    firsts = ((own, next(filter(_is_telling, own.targets), None)) for own in source(name))
    return [example.around(target, reach) for example, target in firsts if target]


def _read_masc() -> list[Example]:
    return _sample(_telling("masc", 50), 4000)


@cache
def unread_masc() -> list[Example]:
    """A sample of the sentences of MASC that no pass reads any part of."""
    read = defaultdict(list)
    for example in _read_masc():
        read[example.document].append(example.text)
    return [
        example
        for example in _sample(source("masc"), 1200, 1)
        if not any(part in example.text for part in read[example.document])
    ]


def _dense_masc() -> list[Example]:
    """MASC labels only some nouns, so most of its sentences teach little for their length."""
    kept_back = {example.text for example in unread_masc()}
    dense = (own for own in source("masc") if len(own.text) < 75 * len(own.targets))
    return [example for example in dense if example.text not in kept_back]


def first() -> list[Example]:
    """Other people's labels."""
    glosses = [e for e in source("glosses") if any(map(_is_telling, e.targets))]
    treebanks = _sample(source("de"), 900) + _sample(source("es"), 500)
    return recased(source("semcor") + source("examples") + glosses + _read_masc() + treebanks)


def _balanced_senses(seed: int, most: int) -> list[Example]:
    """As many lines of each sense, for nouns that were found in several. They carry no prior."""
    lines = defaultdict(lambda: defaultdict(list))
    for example in source("senses"):
        for target in example.targets:
            if target.synsets:
                lines[target.lemma][target.synsets[0]].append((example, target))
    luck = random.Random(seed)
    return [
        replace(example.around(target, 42), document="")
        for senses in lines.values()
        if len(senses) > 1
        for own in senses.values()
        for example, target in luck.sample(own, min(most, len(own)))
    ]


def _novels() -> list[Example]:
    return [example for name in corpus.NOVELS.values() for example in source(name)]


def second() -> list[Example]:
    """Our own labels."""
    names = ("strata", "rarer", "running", "written")
    readings = [example for name in names for example in source(name)] + _novels()
    useful = [e for e in readings if any(target.reading for target in e.targets)]
    return recased(useful + _balanced_senses(0, 2) + source("rare")[::2])


def _is_contested(example: Example) -> bool:
    return any(target.reading[-1:] in tuple("2345") for target in example.targets)


def _headings(seed: int) -> list[Example]:
    """Place names that stand alone, which nothing makes metonymic."""
    names = {
        example.text[target.start : target.end]
        for example in source("places")
        for target in example.targets
        if target.reading.startswith("locorg") and example.text[target.start].isupper()
    }
    luck = random.Random(seed)
    texts = [luck.choice([name, name.upper()]) for name in luck.sample(sorted(names), 300)]
    return [Example(text, [Target(0, len(text), reading="locorg1")]) for text in texts]


def _slice(examples: list[Example], parts: int, number: int) -> list[Example]:
    return examples[number % parts :: parts]


def mixed(number: int) -> list[Example]:
    """Whole sentences of every kind. Of most sources, each pass reads another part."""
    examples = [e for name, parts in _PARTS.items() for e in _slice(source(name), parts, number)]
    drawn = [e for name in ("strata", "rarer", "active") for e in source(name) if _is_contested(e)]
    examples += _slice(drawn + _novels() + _dense_masc(), 3, number)
    examples += _sample(_balanced_senses(number, 1), 3000, number)
    german = [example for example in examples if example.language == "de"]
    places = [e for e in german if any(t.reading.startswith("locorg") for t in e.targets)]
    luck = random.Random(number)
    examples = [renamed(e, luck) if luck.random() < _RENAMED else e for e in examples]
    examples += [misread(example, luck) for example in places]
    return recased(examples + _headings(number), number)


class Pass(NamedTuple):
    """`rates` are the learning rate at its start and end. `weights` are those of the losses.

    `width` is the number of units in each feed-forward block. The network that a pass starts
    from is the share `kept` of the final one, which would otherwise know the senses' sentences by
    heart.
    """

    examples: Callable[[], list[Example]]
    rates: tuple[float, float]
    weights: dict[str, float]
    width: int = 1536
    kept: float = 0


_SENSES = {"roles": 0.5, "classes": 1, "synsets": 1.5, "readings": 1.5, "within types": 0}
_BOTH = _SENSES | {"roles": 0.3, "synsets": 2, "within types": 2}
NARROW = 768
PASSES = (
    Pass(first, (1.0, 0.85), _SENSES),
    Pass(second, (0.85, 0.7), _SENSES),
    Pass(partial(mixed, 4), (0.7, 0.7), _BOTH),
    Pass(partial(mixed, 5), (0.7, 0.7), _BOTH, NARROW),
    Pass(partial(mixed, 6), (0.7, 0.7), _BOTH, NARROW, kept=0.4),
    Pass(partial(mixed, 7), (0.7, 0.65), _BOTH, NARROW),
    Pass(partial(mixed, 8), (0.65, 0.5), _BOTH, NARROW),
    Pass(partial(mixed, 9), (0.5, 0.3), _BOTH, NARROW),
    Pass(partial(mixed, 10), (0.3, 0.0), _BOTH, NARROW),
)

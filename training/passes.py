"""What each pass of training reads."""

import random
import zlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from training import corpus, public, wordnet
from training.examples import Example, Target
from training.sources import DENSE, source

_UNSEEN_ONE_IN = 5
_SLIPS = dict(zip("esnuhlit", "cfunbtlr", strict=True))
_EARLY_PHRASES = 4880  # for the senses of the commoner nouns


def is_unseen(noun: str) -> bool:
    """Whether a noun is in the fifth whose readings the second pass leaves out."""
    return zlib.crc32(noun.lower().removesuffix("s").encode()) % _UNSEEN_ONE_IN == 0


def _sample(examples: list[Example], size: int, seed: int = 0) -> list[Example]:
    return random.Random(seed).sample(examples, min(size, len(examples)))


def _is_telling(target: Target) -> bool:
    """Whether its sense is another than WordNet's first."""
    return bool(target.synsets) and wordnet.senses()[target.lemma][0] not in target.synsets


def _telling(name: str, reach: int) -> list[Example]:
    """The words around each sentence's first mention whose sense is not the first."""
    firsts = ((own, next(filter(_is_telling, own.targets), None)) for own in source(name))
    return [example.around(target, reach) for example, target in firsts if target]


def _recased(examples: list[Example]) -> list[Example]:
    """A few in lower case or without the last stop, as people type."""
    luck, result = random.Random(0), []
    for example in examples:
        text = example.text
        if luck.random() < 0.04 and text.isascii():
            text = text.lower()
        if luck.random() < 0.05 and all(target.end < len(text) for target in example.targets):
            text = text.removesuffix(".")
        result.append(replace(example, text=text))
    return result


def _read_masc() -> list[Example]:
    return _sample(_telling("masc", 50), 4000)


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


def first() -> list[Example]:
    """Other people's labels."""
    glosses = [e for e in source("glosses") if any(map(_is_telling, e.targets))]
    treebanks = _sample(source("de"), 900) + _sample(source("es"), 500)
    return _recased(source("semcor") + source("examples") + glosses + _read_masc() + treebanks)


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


def _without_unseen(example: Example) -> Example:
    targets = [
        replace(target, reading="")
        if is_unseen(example.text[target.start : target.end])
        else target
        for target in example.targets
    ]
    return replace(example, targets=targets)


def _novels() -> list[Example]:
    return [example for name in corpus.NOVELS.values() for example in source(name)]


def second() -> list[Example]:
    """Our own labels."""
    readings = map(
        _without_unseen,
        source("strata") + source("rarer") + source("running") + source("written") + _novels(),
    )
    useful = [e for e in readings if any(target.reading for target in e.targets)]
    return _recased(useful + _balanced_senses(0, 2) + source("rare")[:_EARLY_PHRASES])


def _readings(seed: int) -> list[Example]:
    """The words around a labelled reading of each sentence, less some plainly literal ones."""
    luck, crops = random.Random(seed), []
    for example in source("strata") + source("rarer") + source("active"):
        typed = [target for target in example.targets if target.reading not in ("", "-")]
        harder = [target for target in typed if target.reading[-1] != "1"]
        if typed and (harder or luck.random() < 0.6):
            crops.append(example.around(luck.choice(harder or typed), luck.randint(28, 52)))
    return crops


def third() -> list[Example]:
    """Readings, which need more passes than senses do."""
    return _recased(
        _readings(0)
        + _sample(_readings(1), 7000)
        + source("written")
        + _sample(source("semcor"), 1200)
    )


def fourth() -> list[Example]:
    """All kinds together."""
    readings = _readings(2) + source("running") + _sample(source("written"), 4000)
    senses = _sample(source("semcor"), 10_000, 1) + _sample(_balanced_senses(1, 2), 7000)
    senses += source("rare")[_EARLY_PHRASES:] + _sample(source("examples"), 2000)
    foreign = _sample(_novels(), 1200) + _sample(source("de"), 300) + _sample(source("es"), 200)
    return _recased(readings + senses + foreign)


def fifth() -> list[Example]:
    """The clearest readings, with enough of the rest that it is not forgotten."""
    readings = 2 * source("dot types") + _sample(source("written"), 1500, 1)
    readings += _sample(_readings(3), 1500) + _sample(source("running"), 600)
    return _recased(readings + _sample(source("semcor"), 1400, 2) + _sample(source("de"), 100))


def _contested(seed: int, size: int) -> list[Example]:
    """Whole sentences with a reading that is not plainly literal."""
    examples = source("strata") + source("rarer") + source("active")
    return _sample(
        [e for e in examples if any(t.reading[-1:] in tuple("2345") for t in e.targets)], size, seed
    )


def sixth() -> list[Example]:
    """Whole sentences, since short stretches do not teach it to read long ones."""
    read = set(map(id, _sample(source("semcor"), 10_000, 1)))
    senses = [example for example in source("semcor") if id(example) not in read]
    senses += _sample(source("rare"), 4000) + _sample(source("examples"), 3000, 1)
    readings = _contested(0, 5000) + _sample(source("written"), 1500, 2)
    return _recased(senses + readings + _sample(_novels(), 800, 1) + _sample(source("de"), 200, 1))


def seventh() -> list[Example]:
    """A little of everything, for the narrower network to recover on."""
    senses = _sample(source("semcor"), 6000, 3) + _balanced_senses(2, 1) + source("rare")[::2]
    readings = _contested(1, 3000) + source("written") + source("dot types")[::2]
    foreign = _sample(_novels(), 1500, 2) + _sample(source("de"), 400, 2) + source("es")[::12]
    return _recased(senses + _sample(source("examples"), 3000, 2) + readings + foreign)


def _earlier(seed: int) -> list[Example]:
    """A sample of each source that the first passes read."""
    sizes = {"semcor": 6000, "rare": 3500, "examples": 2500, "written": 2000, "dot types": 1500}
    sampled = [e for name, size in sizes.items() for e in _sample(source(name), size, seed)]
    sampled += _contested(seed, 2500) + _sample(_novels(), 700, seed)
    return sampled + _sample(_balanced_senses(seed, 1), 3000, seed) + _read_masc()[seed % 3 :: 3]


def eighth() -> list[Example]:
    return _recased(_earlier(8) + source("prose") + source("modern-written"))


def _misread(example: Example, luck: random.Random) -> Example:
    """With the slips of a scanner, so that an unknown name is judged by its context."""
    letters = (_SLIPS.get(own, own) if luck.random() < 0.12 else own for own in example.text)
    return replace(example, text="".join(letters))


def _late(seed: int) -> list[Example]:
    """The sentences that teach most for their length, and a sample of the earlier ones."""
    english = [e for name in (*DENSE, "prose", "rare-again") for e in source(name)]
    names = ("modern-written", "words", *public.TREEBANKS.values())
    foreign, luck = [e for name in names for e in source(name)], random.Random(seed)
    places = [e for e in foreign if any(t.reading.startswith("locorg") for t in e.targets)]
    noisy = [_misread(example, luck) for example in places if example.language == "de"]
    return _recased(english + foreign + noisy + _earlier(seed))


class Pass(NamedTuple):
    """`rates` are the learning rate at its start and end. `weights` are those of the losses.

    `width` is the number of units in each feed-forward block.
    """

    examples: Callable[[], list[Example]]
    rates: tuple[float, float]
    weights: dict[str, float]
    width: int = 1536


_SENSES = {"roles": 0.5, "classes": 1, "synsets": 1.5, "readings": 1.5, "within types": 0}
_BOTH = _SENSES | {"roles": 0.3, "synsets": 2, "within types": 2}
NARROW = 768
PASSES = (
    Pass(first, (1.0, 0.85), _SENSES),
    Pass(second, (0.85, 0.6), _SENSES),
    Pass(third, (1.15, 0.85), _SENSES | {"roles": 0.2, "classes": 0.3, "within types": 2.5}),
    Pass(fourth, (0.55, 0.0), _SENSES | {"classes": 0.8, "synsets": 2, "within types": 2}),
    Pass(fifth, (0.3, 0.0), _SENSES | {"classes": 0.8, "synsets": 2, "within types": 2}),
    Pass(sixth, (0.5, 0.5), _BOTH),
    Pass(seventh, (0.7, 0.7), _BOTH, NARROW),
    Pass(eighth, (0.7, 0.65), _BOTH, NARROW),
    Pass(partial(_late, 9), (0.6, 0.35), _BOTH, NARROW),
    Pass(partial(_late, 10), (0.35, 0.0), _BOTH, NARROW),
)

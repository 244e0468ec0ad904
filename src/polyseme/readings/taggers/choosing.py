"""Several taggers as one: each mention goes to the dot types that its noun belongs to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from os import PathLike
from typing import NamedTuple

import numpy as np

from polyseme.errors import PolysemeError, StrPath
from polyseme.lexicon.dot_types import OTHER, READINGS, DotType, built_in_names
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.spelling import MentionFinder
from polyseme.readings.taggers.fast import FastTagger
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.taggers.loading import bundled_tagger, load_tagger
from polyseme.readings.taggers.neural import Encoding, NeuralTagger

PLACES = "locorg"


class Verdict(NamedTuple):
    """What was made of a mention. `dot_type` is None if its noun belongs to none."""

    dot_type: DotType | None
    probabilities: dict[str, float]

    @property
    def reading(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)


class Taggers:
    """One tagger takes every mention that it is given. Several share them out by noun."""

    def __init__(self, taggers: Sequence[Tagger]) -> None:
        self.taggers = tuple(taggers)

    @cached_property
    def finder(self) -> MentionFinder:
        return MentionFinder(self._by_member)

    @cached_property
    def _by_member(self) -> dict[str, list[Tagger]]:
        owners = defaultdict(list)
        for tagger in self.taggers:
            for member in tagger.dot_type.members:
                owners[member].append(tagger)
        return owners

    def candidates(self, noun: str) -> list[Tagger]:
        """The taggers for a noun. A name that is on no list is tried as a place."""
        if len(self.taggers) == 1:
            return list(self.taggers)
        words = noun.split() or [noun]
        for form in (noun, words[-1], noun.title(), noun.upper()):
            if members := self.finder.members(form):
                return list(dict.fromkeys(t for m in members for t in self._by_member[m]))
        return [t for t in self.taggers if t.dot_type.name == PLACES and words[-1][:1].isupper()]

    def judge(
        self, mentions: Sequence[Mention], candidates: Sequence[Sequence[Tagger]] | None = None
    ) -> list[Verdict]:
        """A noun of several dot types gets the one under which it is least likely `other`."""
        if candidates is None:
            known = {noun: self.candidates(noun) for noun in {m.noun for m in mentions}}
            candidates = [known[mention.noun] for mention in mentions]
        rows_of: dict[Tagger, list[int]] = defaultdict(list)
        for row, taggers in enumerate(candidates):
            for tagger in taggers:
                rows_of[tagger].append(row)
        options: list[list[Verdict]] = [[] for _ in mentions]
        for tagger, table in _probabilities(mentions, rows_of).items():
            for row, values in zip(rows_of[tagger], table.tolist(), strict=True):
                named = dict(zip(tagger.readings, values, strict=True))
                options[row].append(Verdict(tagger.dot_type, named))
        return [
            min(found, key=lambda verdict: verdict.probabilities.get(OTHER, 0))
            if found
            else Verdict(None, {reading: float(reading == OTHER) for reading in READINGS})
            for found in options
        ]


def choose_taggers(
    dot_type: str | None = None,
    tagger: Tagger | StrPath | None = None,
    *,
    fast: bool = False,
    encoder: str | None = None,
) -> Taggers:
    """The user's own `tagger`, or the bundled one for `dot_type`, or all the bundled ones.

    `encoder` is the folder of a copy of the encoder that they were trained on.
    """
    if tagger is None:
        chosen = _bundled(dot_type and dot_type.lower(), fast)
    elif dot_type:
        raise PolysemeError("Give --type or --tagger, not both: a tagger has its own dot type.")
    else:
        chosen = Taggers([load_tagger(tagger) if isinstance(tagger, str | PathLike) else tagger])
        if fast and not isinstance(chosen.taggers[0], FastTagger):
            raise PolysemeError("This is no fast tagger; `polyseme distill` makes one from it.")
    if encoder is None:
        return chosen
    neural = [tagger for tagger in chosen.taggers if isinstance(tagger, NeuralTagger)]
    if not neural:
        raise PolysemeError("--encoder applies to the default tagger and to those from `train`.")
    return Taggers([replace(t, encoding=t.encoding._replace(encoder=encoder)) for t in neural])


@lru_cache(maxsize=32)
def _bundled(dot_type: str | None, fast: bool) -> Taggers:
    names = built_in_names()
    if dot_type and dot_type not in names:
        raise PolysemeError(
            f"{dot_type!r} is not a built-in dot type; choose from {', '.join(names)}. "
            "For your own, use `polyseme train` and then --tagger."
        )
    return Taggers([bundled_tagger(name, fast) for name in ([dot_type] if dot_type else names)])


def _probabilities(
    mentions: Sequence[Mention], rows_of: dict[Tagger, list[int]]
) -> dict[Tagger, np.ndarray]:
    """Each tagger's verdicts on its rows. A mention is encoded once, for however many taggers."""
    results = {}
    sharing: dict[Encoding, list[NeuralTagger]] = defaultdict(list)
    for tagger, rows in rows_of.items():
        if isinstance(tagger, NeuralTagger) and len(rows_of) > 1:
            sharing[tagger.encoding].append(tagger)
        else:
            results[tagger] = tagger.probabilities([mentions[row] for row in rows])
    for encoding, taggers in sharing.items():
        wanted = sorted({row for tagger in taggers for row in rows_of[tagger]})
        vectors = encoding.vectors([mentions[row] for row in wanted])
        for neural in taggers:
            results[neural] = neural.classify(vectors[np.searchsorted(wanted, rows_of[neural])])
    return results

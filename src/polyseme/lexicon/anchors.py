"""The anchor rule (Boleda et al., section 3), which maps synsets onto meta senses."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from polyseme.errors import InputError, StrPath
from polyseme.lexicon.meta_senses import MetaSenses, as_code
from polyseme.storage import BUNDLED
from polyseme.tables import read_table, tidy

CORELEX = BUNDLED / "inventory" / "corelex.tsv"
_ALIASES = {
    **dict.fromkeys(("sense_key", "synset"), "anchor"),
    **dict.fromkeys(("meta_sense", "sense", "type"), "code"),
    "name": "name",
}


class Anchor(NamedTuple):
    code: str
    name: str
    target: str  # a sense key or a synset id
    line: int


def read_anchors(path: StrPath, encoding: str = "utf-8") -> list[Anchor]:
    anchors = []
    for line, cells in read_table(path, ["code", "anchor"], aliases=_ALIASES, encoding=encoding):
        code, target = tidy(cells["code"]), tidy(cells["anchor"])
        if not code or not target:
            raise InputError(path, "an anchor needs both a code and a sense key or synset", line)
        anchors.append(Anchor(as_code(code), tidy(cells.get("name", "")) or code, target, line))
    if not anchors:
        raise InputError(path, "there are no anchors in this file")
    return anchors


@cache
def corelex_senses() -> MetaSenses:
    return MetaSenses({anchor.code: anchor.name for anchor in read_anchors(CORELEX)})


def spread_anchors(
    hypernyms: Mapping[str, Sequence[str]], anchored: Mapping[str, Iterable[str]]
) -> dict[str, set[str]]:
    """Each synset takes the codes of the anchors that it reaches with no other anchor between.

    Walking down from the anchors leaves orphans without a code and ends on cycles.
    """
    hyponyms = defaultdict(list)
    for synset, parents in hypernyms.items():
        for parent in parents:
            hyponyms[parent].append(synset)
    types: dict[str, set[str]] = defaultdict(set)
    for anchor, codes in anchored.items():
        reached, waiting = {anchor}, [anchor]
        while waiting:
            synset = waiting.pop()
            types[synset].update(codes)
            below = [s for s in hyponyms[synset] if s not in reached and s not in anchored]
            reached.update(below)
            waiting += below
    return dict(types)

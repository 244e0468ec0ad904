"""The labelled sets that a tagger is scored on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from polyseme.errors import PolysemeError, StrPath
from polyseme.evaluation.all_words import AllWords, is_all_words, read_all_words
from polyseme.evaluation.gold import labelled_files, read_any_labelled
from polyseme.lexicon.lemmas import as_words
from polyseme.readings.mentions.labelled import Labelled

Rows = Literal["all", "even", "odd"]
Gold = StrPath | Labelled | Iterable[StrPath | Labelled]

_ROWS = {"all": slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}


@dataclass(frozen=True)
class GoldSets:
    """Labelled files or folders, with how to read them and which `parts` of all-words files."""

    sources: Gold
    parts: str | Sequence[str] = ()
    language: str | None = None
    encoding: str = "utf-8"


def read_sets(sets: GoldSets, rows: Rows) -> list[Labelled | AllWords]:
    if rows not in _ROWS:
        raise PolysemeError(f"rows must be one of {', '.join(_ROWS)}, not {rows!r}.")
    sources = sets.sources
    found: list[Labelled | AllWords] = []
    for source in (
        sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]
    ):
        if isinstance(source, Labelled):
            found.append(source)
        else:
            found += (
                read_all_words(file)
                if is_all_words(file)
                else read_any_labelled(file, sets.encoding)
                for file in labelled_files(source)
            )
    if not found:
        raise PolysemeError("Name at least one labelled file, or a folder of them.")
    parts = as_words(sets.parts)
    known = dict.fromkeys(s.part for d in found if isinstance(d, AllWords) for s in d.sentences)
    if unknown := [part for part in parts if part not in known]:
        named = f"the parts are {', '.join(known)}" if known else "only all-words files have parts"
        raise PolysemeError(f"There is no part {unknown[0]!r}; {named}.")
    chosen: list[Labelled | AllWords] = []
    for data in found:
        if isinstance(data, Labelled):
            chosen.append(replace(data, items=data.items[_ROWS[rows]]))
        elif kept := [s for s in data.sentences if not parts or s.part in parts][_ROWS[rows]]:
            chosen.append(replace(data, sentences=kept))
    return chosen

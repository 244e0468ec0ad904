"""From the sense encoder's labels, such as `animeat.literal`, to a dot type and its readings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from polyseme.lexicon.dot_types import LITERAL, OTHER, READINGS, DotType, load_dot_type

# Whoever marks a noun and names its dot type makes that type so many times likelier.
NAMED_TYPE_ODDS = 20
# No network knows every village, so a name that is given as a place is believed more readily.
NAMED_PLACE_ODDS = 300
_OTHER = READINGS.index(OTHER)

Verdict = tuple[DotType | None, dict[str, float]]


class Labels:
    """With `only` some dot types, the labels of the rest are `other` unless these include them."""

    def __init__(self, labels: Sequence[str], only: Sequence[DotType] = ()) -> None:
        self._only = {own.name: own for own in only}
        self._found, self._marked = (self._meanings(labels, marked) for marked in (False, True))
        self._named = (self._marked[1] != _OTHER) & bool(only)
        self.asks_for_places = any(own.literal == "location" for own in only)

    def of_found(self, chances: NDArray[np.floating]) -> Verdict:
        """For a noun that was found in running text."""
        return self._verdict(chances, 0, *self._found)

    def of_marked(self, chances: NDArray[np.floating], no_noun: float = 0) -> Verdict:
        """For a marked word, which may be no noun at all, as in "[Book] a flight"."""
        return self._believed(chances, NAMED_TYPE_ODDS, no_noun)

    def of_place(self, chances: NDArray[np.floating]) -> Verdict:
        """For a name that the user or their pipeline takes for a place."""
        return self._believed(chances, NAMED_PLACE_ODDS, 0)

    def _believed(self, chances: NDArray[np.floating], odds: float, no_noun: float) -> Verdict:
        chances = np.where(self._named, odds * chances, chances)
        dot_type, totals = self._verdict(chances, no_noun, *self._marked)
        if dot_type is None and len(self._only) == 1:
            (dot_type,) = self._only.values()
        return dot_type, totals

    def _verdict(
        self, chances: NDArray[np.floating], no_noun: float, owners: list[str], readings: NDArray
    ) -> Verdict:
        totals = np.bincount(readings, chances, len(READINGS)) * (1 - no_noun) / chances.sum()
        totals[_OTHER] += no_noun
        dot_type = None
        if (best := totals.argmax()) != _OTHER:
            name = owners[(chances * (readings == best)).argmax()]
            dot_type = self._only.get(name) or load_dot_type(name)
        return dot_type, dict(zip(READINGS, totals.tolist(), strict=True))

    def _meanings(self, labels: Sequence[str], marked: bool) -> tuple[list[str], NDArray[np.intp]]:
        """The dot type and reading of each label.

        Only a marked noun is taken as literal on the strength of another type's label: otherwise
        every book in a text would be a periodical.
        """
        included = {
            label: (own.name, reading)
            for own in self._only.values()
            for label, reading in own.includes.items()
            if marked or reading != LITERAL
        }
        meanings = []
        for label in labels:
            name, _, reading = label.rpartition(".")
            asked = not self._only or name in self._only
            meanings.append((name, reading) if asked else included.get(label, ("", OTHER)))
        return [name for name, _ in meanings], np.array([READINGS.index(r) for _, r in meanings])

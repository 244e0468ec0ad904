"""Runs a spaCy pipeline's closing rules once per distinct word instead of once per token.

The attribute ruler and the lemmatiser take a large share of a small pipeline's time. What they do
to a token depends on that token alone, except where a rule spans several: such a span is a unit
of its own. New units are strung into a probe, on which the real components run.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

_COLUMNS = ["ORTH", "NORM", "TAG", "POS", "MORPH", "LEMMA", "DEP"]
_ROW = np.dtype((np.void, 8 * len(_COLUMNS)))
_SEPARATOR = "\ue000"
# The above holds for the pipelines that a test compares with stock spaCy; others run as they are.
COMPARED = {"en_core_web_sm": "3.8.0"}
COMPONENTS = ("attribute_ruler", "lemmatizer")


class Rules:
    """The last two components of one of the `COMPARED` pipelines."""

    def __init__(self, nlp: Any) -> None:
        from spacy.matcher import Matcher
        from spacy.tokens import Doc

        self.vocab = nlp.vocab
        self.components = [nlp.get_pipe(name) for name in COMPONENTS]
        patterns = [pattern for rule in self.components[0].patterns for pattern in rule["patterns"]]
        self.opening = Matcher(nlp.vocab)  # finds the first token of any rule that spans several
        self.opening.add("opening", [pattern[:1] for pattern in patterns if len(pattern) > 1])
        self.openers: set[bytes] = set()
        self.longest = max(map(len, patterns))
        self.separator = Doc(nlp.vocab, [_SEPARATOR], pos=["X"]).to_array(_COLUMNS).tobytes()
        self.known: dict[bytes, bytes] = {}

    def apply(self, docs: Sequence[Any]) -> None:
        tokens = [doc.to_array(_COLUMNS).view(_ROW).ravel().tolist() for doc in docs]
        self._find_openers(self._new(tokens))
        units = [self._joined(own) for own in tokens]
        self._learn(self._new(units))
        for doc, own in zip(docs, units, strict=True):
            rows = _rows(b"".join(map(self.known.__getitem__, own)))
            doc.from_array([*_COLUMNS[1:], "HEAD"], np.c_[rows[:, 1:], doc.to_array("HEAD")])

    def _joined(self, tokens: list[bytes]) -> list[bytes]:
        """Each token that may open a span becomes one unit with those that the span may reach."""
        if self.openers.isdisjoint(tokens):
            return tokens
        units: list[bytes] = []
        reach = 0
        for place, token in enumerate(tokens):
            units.append(units.pop() + token if place < reach else token)
            if token in self.openers:
                reach = place + self.longest
        return units

    def _new(self, docs: list[list[bytes]]) -> list[bytes]:
        return list({unit: None for units in docs for unit in units if unit not in self.known})

    def _find_openers(self, tokens: list[bytes]) -> None:
        if tokens:
            matches = self.opening(self._probe(tokens), allow_missing=True)
            self.openers.update(tokens[start] for _, start, _ in matches)

    def _learn(self, units: list[bytes]) -> None:
        if not units:
            return
        # No span may reach from one unit into the next.
        padded = [u + self.separator * (u[: _ROW.itemsize] in self.openers) for u in units]
        probe = self._probe(padded)
        for component in self.components:
            probe = component(probe)
        result = probe.to_array(_COLUMNS).tobytes()
        for unit, start in zip(units, accumulate(map(len, padded), initial=0), strict=False):
            self.known[unit] = result[start : start + len(unit)]

    def _probe(self, units: list[bytes]) -> Any:
        from spacy.tokens import Doc

        rows = _rows(b"".join(units))
        probe = Doc(self.vocab, [self.vocab.strings[orth] for orth in rows[:, 0].tolist()])
        # Relations need heads, and spaCy sets up one flat tree sooner than many.
        heads = -np.arange(len(rows)).astype(np.uint64)
        return probe.from_array([*_COLUMNS[1:], "HEAD"], np.c_[rows[:, 1:], heads])


def _rows(units: bytes) -> np.ndarray:
    return np.frombuffer(units, np.uint64).reshape(-1, len(_COLUMNS))

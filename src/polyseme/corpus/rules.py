"""Runs a spaCy pipeline's closing rules once per distinct word instead of once per token.

The attribute ruler and the lemmatiser take a large share of a small pipeline's time. What they do
to a token depends on that token alone, except where a rule spans several: such a span is a unit
of its own. New units are strung into a probe, on which the real components run.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

_COLUMNS = ["ORTH", "NORM", "TAG", "POS", "MORPH", "LEMMA", "DEP"]
_SETTABLE = set(_COLUMNS[1:])
_LOCAL = {*_COLUMNS, "TEXT", "LOWER", "SHAPE", "LENGTH", "IS_SPACE", "IS_PUNCT", "IS_DIGIT"}
_ROW = np.dtype((np.void, 8 * len(_COLUMNS)))
_SEPARATOR = "\ue000"


class Rules:
    """The components at the end of `nlp` that can be run this way, which may be none."""

    def __init__(self, nlp: Any) -> None:
        from spacy.matcher import Matcher

        self.vocab = nlp.vocab
        self.components: dict[str, Any] = {}
        self.per_token: dict[str, Any] = {}
        self.spanning = Matcher(nlp.vocab)
        self.known: dict[bytes, bytes] = {}
        pipeline = list(nlp.pipeline)
        if pipeline and nlp.get_pipe_meta(pipeline[-1][0]).factory == "lemmatizer":
            # The Spanish one alone looks at where in its sentence a word stands.
            (self.per_token if nlp.lang == "es" else self.components).update([pipeline.pop()])
        if pipeline and nlp.get_pipe_meta(pipeline[-1][0]).factory == "attribute_ruler":
            name, ruler = pipeline[-1]
            if all(map(_is_local, ruler.patterns)):
                self.components = {name: ruler, **self.components}
                patterns = [pattern for rule in ruler.patterns for pattern in rule["patterns"]]
                self.spanning.add("spanning", [p for p in patterns if len(p) > 1])

    @property
    def names(self) -> list[str]:
        return [*self.components, *self.per_token]

    def apply(self, docs: Sequence[Any]) -> None:
        if self.components:
            self._apply_by_unit(docs)
        for lemmatizer in self.per_token.values():
            # What it remembers would make a lemma depend on the texts that a worker had before.
            lemmatizer.cache.clear()
            for doc in docs:
                lemmatizer(doc)

    def _apply_by_unit(self, docs: Sequence[Any]) -> None:
        units = [self._units(doc) for doc in docs]
        self._learn(list({unit: None for own in units for unit in own if unit not in self.known}))
        for doc, own in zip(docs, units, strict=True):
            rows = _rows(b"".join(map(self.known.__getitem__, own)))
            doc.from_array([*_COLUMNS[1:], "HEAD"], np.c_[rows[:, 1:], doc.to_array("HEAD")])

    def _units(self, doc: Any) -> list[bytes]:
        units = doc.to_array(_COLUMNS).view(_ROW).ravel().tolist()
        matches = self.spanning(doc, allow_missing=True) if len(self.spanning) else []
        joined = {token for _, start, end in matches for token in range(start + 1, end)}
        for token in sorted(joined, reverse=True):
            units[token - 1] += units.pop(token)
        return units

    def _learn(self, units: list[bytes]) -> None:
        from spacy.tokens import Doc

        if not units:
            return
        separator = Doc(self.vocab, [_SEPARATOR], pos=["X"]).to_array(_COLUMNS).tobytes()
        rows = _rows(separator.join(units))
        probe = Doc(self.vocab, [self.vocab.strings[orth] for orth in rows[:, 0].tolist()])
        # Without heads a Doc takes no relations; with every token a root, it takes them slowly.
        heads = -np.arange(len(rows)).astype(np.uint64)
        probe.from_array([*_COLUMNS[1:], "HEAD"], np.c_[rows[:, 1:], heads])
        for component in self.components.values():
            probe = component(probe)
        result = probe.to_array(_COLUMNS).tobytes()
        edges = np.cumsum([0, *(len(unit) + len(separator) for unit in units)]).tolist()
        for unit, (start, end) in zip(units, pairwise(edges), strict=True):
            self.known[unit] = result[start : end - len(separator)]


def _rows(units: bytes) -> np.ndarray:
    return np.frombuffer(units, np.uint64).reshape(-1, len(_COLUMNS))


def _is_local(rule: dict[str, Any]) -> bool:
    """Whether a rule sees and sets nothing but the columns of the tokens that it matches."""
    from spacy.attrs import NAMES

    def names(attributes: dict[Any, Any]) -> set[str]:
        return {key.upper() if isinstance(key, str) else NAMES[key] for key in attributes}

    def is_anchored(pattern: list[dict[Any, Any]]) -> bool:
        # A token that accepts nearly anything could match the probe's separator.
        return len(pattern) == 1 or all(t and "NOT_IN" not in str(t) for t in pattern)

    return names(rule["attrs"]) <= _SETTABLE and all(
        is_anchored(pattern) and all(names(token) <= _LOCAL for token in pattern)
        for pattern in rule["patterns"]
    )

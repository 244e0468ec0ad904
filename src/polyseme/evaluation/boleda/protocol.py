"""Scorers measured on the paper's protocol and on the whole vocabulary."""

import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from polyseme.alternations.model import Model
from polyseme.alternations.scorers.framework import Scorer
from polyseme.errors import PolysemeError
from polyseme.evaluation.boleda.items import (
    MIN_MENTIONS,
    ROLES,
    TARGETS,
    Items,
    Vocabulary,
    average_precision,
    sample_items,
)
from polyseme.evaluation.significance import bootstrap_p, mean_interval
from polyseme.lexicon.meta_senses import Alternation
from polyseme.space.weighting import Floats
from polyseme.tables import Row, Table

Half = Literal["all", "held-out", "tuning"]
_IS_TARGET = np.arange(TARGETS * len(ROLES)) < TARGETS


@dataclass(frozen=True)
class Protocol:
    """Several seeded samples of items. Each measure has one value for each of `alternations`.

    Settings were chosen on the `tuning` half of the lemmas, which a hash of their spelling fixes.
    """

    vocabulary: Vocabulary
    samples: int = 5
    seed: int = 0
    min_mentions: int = MIN_MENTIONS
    half: Half = "all"

    @cached_property
    def pool(self) -> NDArray[np.bool_]:
        eligible = self.vocabulary.eligible(self.min_mentions)
        if self.half == "all":
            return eligible
        tuning = np.array(
            [zlib.crc32(f"half{noun}".encode()) % 2 == 0 for noun in self.vocabulary.nouns]
        )
        return eligible & (tuning == (self.half == "tuning"))

    @cached_property
    def items(self) -> Mapping[Alternation, NDArray[np.int64]]:
        """Rows of the vocabulary, of shape (samples, 4, 10)."""
        sampled: dict[Alternation, list[Items]] = defaultdict(list)
        for sample in range(self.samples):
            for items in sample_items(self.vocabulary, self.pool, self.seed + sample):
                sampled[items.alternation].append(items)
        return {pair: np.array([items.rows for items in each]) for pair, each in sampled.items()}

    @property
    def alternations(self) -> Sequence[Alternation]:
        return list(self.items)

    def require_items(self) -> "Protocol":
        if len(self.items) < 3:
            raise PolysemeError(
                f"Only {len(self.items)} alternations have {TARGETS} two-sense nouns with "
                f"{self.min_mentions} mentions each. Add text, or lower --min-mentions."
            )
        return self

    def precision(self, scorer: Scorer) -> Floats:
        """Average precision among the 40 items, averaged over the samples."""
        precisions = [
            [
                average_precision(scores[rows.ravel()], _IS_TARGET, seed)
                for seed, rows in enumerate(samples)
            ]
            for scores, samples in zip(self._scores(scorer), self.items.values(), strict=True)
        ]
        return np.array([np.mean(by_sample) for by_sample in precisions])

    def vocabulary_precision(self, scorer: Scorer) -> Floats:
        """Average precision among all frequent listed nouns, where any with both senses counts."""
        known, senses = self.vocabulary.known[self.pool], self.vocabulary.senses
        return np.array(
            [
                average_precision(scores[self.pool], np.all(known[:, senses.columns(pair)], axis=1))
                for scores, pair in zip(self._scores(scorer), self.items, strict=True)
            ]
        )

    def coherence(self, scorer: Scorer) -> Floats:
        """The paper's κ: how much higher the targets score than their distractors."""
        return np.array(
            [
                scores[rows[:, 0]].mean() - scores[rows[:, 1:]].mean()
                for scores, rows in zip(self._scores(scorer), self.items.values(), strict=True)
            ]
        )

    def item_table(self) -> Table:
        nouns, known = self.vocabulary.nouns, self.vocabulary.known
        codes = self.vocabulary.senses.codes
        rows = [
            {
                "alternation": str(pair),
                "sample": sample,
                "role": ROLES[role],
                "word": nouns[int(row)],
                "types": "-".join(codes[column] for column in np.flatnonzero(known[row]).tolist()),
                "frequency": int(self.vocabulary.frequency[row]),
            }
            for pair, samples in self.items.items()
            for (sample, role, _), row in np.ndenumerate(samples)
        ]
        return Table(list(rows[0]), rows)

    def _scores(self, scorer: Scorer) -> list[Floats]:
        """Scores in the vocabulary's order. A noun that the scorer lacks comes last."""
        own = {noun: row for row, noun in enumerate(scorer.nouns)}
        rows = np.array([own.get(noun, -1) for noun in self.vocabulary.nouns])
        return [np.append(scorer.score(pair), -np.inf)[rows] for pair in self.items]


def vocabulary_of(model: Model) -> Vocabulary:
    return Vocabulary(model.nouns, model.frequency, model.known, model.senses)


def with_interval(name: str, values: Floats, seed: int = 0) -> Row:
    """A mean over alternations, and its 95% interval from resampling them."""
    low, high = mean_interval(values, seed)
    return {name: float(values.mean()), f"{name}_low": low, f"{name}_high": high}


def compare_scorers(
    scorers: Mapping[str, Scorer],
    *,
    model: Model | None = None,
    samples: int = 5,
    seed: int = 0,
    min_mentions: int = MIN_MENTIONS,
) -> Table:
    """Your scorers beside the model's CAM, on the paper's protocol and on the whole vocabulary.

    `p_vs_cam` is a paired bootstrap test that the scorer's MAP is higher than CAM's.
    """
    model = model or Model.open()
    protocol = Protocol(vocabulary_of(model), samples, seed, min_mentions).require_items()
    cam = protocol.precision(model.scorer("cam"))
    rows = [
        {
            "scorer": name,
            **with_interval("map", precision := protocol.precision(scorer), seed),
            "p_vs_cam": bootstrap_p(precision, cam, seed),
            **with_interval("vocabulary_map", protocol.vocabulary_precision(scorer), seed),
        }
        for name, scorer in {"cam": model.scorer("cam"), **scorers}.items()
    ]
    return Table(list(rows[0]), rows)

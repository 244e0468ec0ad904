"""The items of Boleda et al. (section 4.1), and scorers measured on them and on all nouns."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product, starmap
from typing import Literal

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from polyseme.alternations.model import Model, as_model
from polyseme.alternations.scorers.framework import Scorer
from polyseme.errors import PolysemeError, StrPath
from polyseme.evaluation.significance import bootstrap_p, mean_interval
from polyseme.lexicon.lemmas import has_capitals, is_one_word
from polyseme.lexicon.meta_senses import Alternation, MetaSenses
from polyseme.space.occurrences import Integers
from polyseme.space.weighting import Floats
from polyseme.tables import Row, Table, table_of

TARGETS = 10
MIN_MENTIONS = 50
ROLES = ("target", "shares first", "shares second", "shares neither")
# A distractor is drawn from this many nouns, the nearest to its target in frequency.
_NEAREST = 3
Half = Literal["all", "held-out", "tuning"]
_IS_TARGET = np.arange(TARGETS * len(ROLES)) < TARGETS


@dataclass(frozen=True)
class Vocabulary:
    """Nouns with their corpus frequency and, of shape (nouns, meta senses), their listed senses."""

    nouns: Sequence[str]
    frequency: Integers
    known: NDArray[np.bool_]
    senses: MetaSenses
    common: NDArray[np.bool_]


def _sampled(groups: Sequence[Integers], log_frequency: Floats, random: Generator) -> Integers:
    """Ten rows from the group of each of `ROLES`."""
    targets = random.choice(groups[0], TARGETS, replace=False)
    chosen = []
    for left, target in product(map(list, groups[1:]), targets):
        distance = np.abs(log_frequency[left] - log_frequency[target])
        chosen.append(left.pop(random.choice(np.argsort(distance, kind="stable")[:_NEAREST])))
    return np.append(targets, chosen).reshape(len(ROLES), TARGETS)


def half_of(noun: str) -> Half:
    return "held-out" if zlib.crc32(f"half{noun}".encode()) % 2 else "tuning"


def average_precision(scores: Floats, relevant: NDArray[np.bool_], seed: int = 0) -> float:
    """The mean of the precision at each relevant item. Ties are broken at random."""
    shuffled = np.random.default_rng(seed).permutation(len(scores))
    ranks = np.flatnonzero(relevant[shuffled[np.argsort(-scores[shuffled], kind="stable")]]) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks))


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
        """Listed common nouns that are frequent, alphabetic and of three letters or more."""
        vocabulary, nouns = self.vocabulary, self.vocabulary.nouns
        spelled = [is_one_word(n) and (len(n) >= 3 or not has_capitals(n)) for n in nouns]
        halved = [self.half in ("all", half_of(noun)) for noun in nouns]
        frequent, listed = vocabulary.frequency >= self.min_mentions, vocabulary.known.any(axis=1)
        return np.all([spelled, halved], axis=0) & vocabulary.common & frequent & listed

    @cached_property
    def disemous(self) -> Integers:
        """The rows of the pool's two-sense nouns."""
        return np.flatnonzero(self.pool & (self.vocabulary.known.sum(axis=1) == 2))

    @cached_property
    def items(self) -> Mapping[Alternation, Integers]:
        """Rows of the vocabulary, of shape (samples, 4, 10), for alternations with enough nouns."""
        randoms = [np.random.default_rng(self.seed + sample) for sample in range(self.samples)]
        known = self.vocabulary.known[self.disemous]
        log_frequency = np.log(self.vocabulary.frequency[self.disemous])
        items = {}
        for pair in starmap(Alternation, combinations(self.vocabulary.senses.codes, 2)):
            has, also = known[:, self.vocabulary.senses.columns(pair)].T
            roles = has & also, has & ~also, ~has & also, ~has & ~also
            groups = [np.flatnonzero(role) for role in roles]
            if min(map(len, groups)) >= TARGETS:
                items[pair] = self.disemous[[_sampled(groups, log_frequency, r) for r in randoms]]
        return items

    @property
    def alternations(self) -> Sequence[Alternation]:
        return list(self.items)

    def require_items(self) -> "Protocol":
        if len(self.items) < 3:
            raise PolysemeError(
                f"Only {len(self.items)} alternations have {TARGETS} two-sense nouns with "
                f"{self.min_mentions} mentions each. Add text, or lower --min-mentions "
                "(in Python, min_mentions=)."
            )
        return self

    def precision(self, scorer: Scorer) -> Floats:
        """Average precision among the 40 items, averaged over the samples."""
        precisions = [
            [average_precision(own.ravel(), _IS_TARGET, seed) for seed, own in enumerate(scores)]
            for scores in self._item_scores(scorer)
        ]
        return np.mean(precisions, axis=1)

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
        by_role = self._item_scores(scorer)
        return np.array([scores[:, 0].mean() - scores[:, 1:].mean() for scores in by_role])

    def item_table(self) -> Table:
        nouns, known = self.vocabulary.nouns, self.vocabulary.known
        codes = self.vocabulary.senses.codes
        return table_of(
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
        )

    def _item_scores(self, scorer: Scorer) -> list[Floats]:
        """The scores of `items`, in their shape."""
        pairs = zip(self._scores(scorer), self.items.values(), strict=True)
        return [scores[rows] for scores, rows in pairs]

    def _scores(self, scorer: Scorer) -> list[Floats]:
        """Scores in the vocabulary's order. A noun that the scorer lacks comes last."""
        own = {noun: row for row, noun in enumerate(scorer.nouns)}
        rows = np.array([own.get(noun, -1) for noun in self.vocabulary.nouns])
        return [np.append(scorer.score(pair), -np.inf)[rows] for pair in self.items]


def vocabulary_of(model: Model) -> Vocabulary:
    return Vocabulary(model.nouns, model.frequency, model.known, model.senses, model.common)


def with_interval(name: str, values: Floats, seed: int = 0) -> Row:
    """A mean over alternations, and its 95% interval from resampling them."""
    low, high = mean_interval(values, seed)
    return {name: float(values.mean()), f"{name}_low": low, f"{name}_high": high}


def compare_scorers(
    scorers: Mapping[str, Scorer],
    *,
    model: Model | StrPath | None = None,
    samples: int = 5,
    seed: int = 0,
    min_mentions: int = MIN_MENTIONS,
) -> Table:
    """Your scorers beside the model's CAM, on the paper's protocol and on the whole vocabulary.

    `p_vs_cam` is a paired bootstrap test that the scorer's MAP is higher than CAM's.

    >>> cam, learned = compare_scorers({"learned": Model.open().scorer(only=True)}, samples=1)
    >>> learned["map"] > cam["map"]
    True
    """
    if not isinstance(scorers, Mapping) or not all(isinstance(s, Scorer) for s in scorers.values()):
        raise PolysemeError('Give each Scorer a name, as in compare_scorers({"mine": scorer}).')
    model = as_model(model)
    protocol = Protocol(vocabulary_of(model), samples, seed, min_mentions).require_items()
    cam = protocol.precision(model.scorer("cam"))
    return table_of(
        {
            "scorer": name,
            **with_interval("map", precision := protocol.precision(scorer), seed),
            "p_vs_cam": bootstrap_p(precision, cam, seed),
            **with_interval("vocabulary_map", protocol.vocabulary_precision(scorer), seed),
        }
        for name, scorer in {"cam": model.scorer("cam"), **scorers}.items()
    )

"""How regular each alternation is in the inventory, and how well the corpus supports it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.alternations.entries import listed_senses
from polyseme.alternations.model import Model, as_model
from polyseme.alternations.scorers.cam import monosemous_only
from polyseme.alternations.scorers.learned import probability
from polyseme.errors import StrPath
from polyseme.lexicon.links import Link, find_links
from polyseme.lexicon.meta_senses import HOMONYM, METAPHOR, METONYMY, ONE_SENSE, Alternation
from polyseme.space.weighting import Floats
from polyseme.tables import Row, Table

# Added to the observed and the expected count, so that two members do not make a pattern.
_SHRINKAGE = 5
_LOOKALIKE, _SMOOTHING = 0.25, 10
# A sense is in use with this share of the tagged mentions or, lacking those, so many contexts.
_USED_SHARE, _USED_CONTEXTS = 0.05, 3
_CLEAR_BASE = 2 / 3
_COLUMNS = {
    "alternation": str, "name": str, "words": int, "expected": float, "regularity": float,
    "homonyms": int, "regularity_without_homonyms": float, "first_extends": float,
    "second_extends": float, "support": float, "members": list[str], "probable_homonyms": list[str],
    "ratio": float, "relation": str, "base": str, "following": int, "metonymies": int,
    "metaphors": int, "used_in_both": int, "neighbours": bool,
}  # fmt: skip


def list_alternations(*, model: Model | StrPath | None = None, min_words: int = 1) -> Table:
    """Every alternation among the model's listed common nouns, the clearest patterns first.

    `ratio` is `words` over the number `expected` by chance, and `regularity` smooths it.
    `following` members have the pattern's usual `relation` from its usual `base`.

    >>> meat = next(row for row in list_alternations() if row["alternation"] == "anm-fod")
    >>> meat["relation"], meat["base"]
    ('metonymy', 'anm')
    """
    patterns = Patterns(as_model(model))
    rows = [patterns.row(pair) for pair, own in patterns.members.items() if len(own) >= min_words]
    return Table(_COLUMNS, sorted(rows, key=_standing))


def _standing(row: Row) -> tuple[bool, float, str]:
    """Nouns that merely straddle two types have no one relation and no one direction."""
    following = row["following"] if row["relation"] else row["words"] - row["homonyms"]
    strength = following**2 / (row["expected"] + 2 * _SHRINKAGE) / (row["words"] + 6 * _SHRINKAGE)
    return row["neighbours"] or row["base"] is None, -strength, row["alternation"]


class Patterns:
    """The alternations of a model's listed common nouns."""

    def __init__(self, model: Model) -> None:
        self.model, self.common = model, model.common & model.known.any(axis=1)
        self.common[list(model.plural_rows)] = False
        self.sizes = model.known[self.common].sum(axis=0)

    @cached_property
    def members(self) -> Mapping[Alternation, Mapping[int, Link]]:
        """By noun's row. One whose two meta senses are of one sense is no member."""
        model = self.model
        members: dict[Alternation, dict[int, Link]] = defaultdict(dict)
        for row in np.flatnonzero(self.common & (model.known.sum(axis=1) > 1)).tolist():
            for pair, link in find_links(model.nouns[row], listed_senses(model, row)).items():
                if link.link != ONE_SENSE:
                    members[pair][row] = link
        return dict(members)

    def typicality(self, pair: Alternation, rows: list[int]) -> Floats:
        """Up to 1, for a noun that clearly has these two meta senses and little else."""
        columns = list(self.model.senses.columns(pair))
        both = self._predicted[rows][:, columns]
        listed = (self._predicted[rows] * self.model.known[rows]).sum(axis=1)
        # WordNet's *book* is an artifact even when it is read, so contexts count beside tags.
        seen = (self._used[rows] | self._in_contexts[rows])[:, columns]
        used = np.where(seen.all(axis=1), 1, 0.5)
        return both.prod(axis=1) ** 0.5 * both.sum(axis=1) / np.maximum(listed, 1e-9) * used

    def usual_tie(self, pair: Alternation) -> tuple[str | None, str | None]:
        """The relation of its typical members, and the base if two in three of those share it."""
        related = {row: own for row, own in self.members.get(pair, {}).items() if own.relation}
        if not related:
            return None, None
        votes: dict[str | None, float] = defaultdict(float)
        for link, typical in zip(
            related.values(), self.typicality(pair, list(related)), strict=True
        ):
            votes[link.relation] += typical**2
        relation = max(votes, key=votes.__getitem__)
        base, count = _most_in_one_direction(related.values(), relation)
        directed = sum(own.relation == relation and bool(own.base) for own in related.values())
        return relation, base if count >= _CLEAR_BASE * directed else None

    def row(self, pair: Alternation) -> Row:
        links, nouns = self.members[pair], self.model.nouns
        first, second = self.model.senses.columns(pair)
        relation, base = self.usual_tie(pair)
        typical = dict(zip(links, self.typicality(pair, list(links)).tolist(), strict=True))
        rows = sorted(links, key=lambda own: (links[own].relation != relation, -typical[own]))
        homonyms = [nouns[row] for row in rows if links[row].link == HOMONYM]
        relations = Counter(link.relation for link in links.values())
        expected = float(self._expected[first, second])
        scores = self._listed_chances[first] * self._listed_chances[second]
        members = self._predicted[rows, first] * self._predicted[rows, second]
        return {
            "alternation": str(pair),
            "name": self.model.senses.describe(pair),
            "words": len(rows),
            "expected": expected,
            "regularity": regularity_of(len(rows), expected),
            "homonyms": len(homonyms),
            "regularity_without_homonyms": regularity_of(len(rows) - len(homonyms), expected),
            "first_extends": len(rows) / int(self.sizes[first]),
            "second_extends": len(rows) / int(self.sizes[second]),
            "support": _wins(members, scores[self._has[first] ^ self._has[second]]),
            "members": [nouns[row] for row in rows],
            "probable_homonyms": homonyms,
            "ratio": len(rows) / expected,
            "relation": relation,
            "base": base,
            "following": _most_in_one_direction(links.values(), relation)[1],
            "metonymies": relations[METONYMY],
            "metaphors": relations[METAPHOR],
            "used_in_both": int((self._used[rows, first] & self._used[rows, second]).sum()),
            "neighbours": list(pair) in self.model.neighbours
            or bool(self._alike[first, second] | self._alike[second, first]),
        }

    @cached_property
    def _predicted(self) -> Floats:
        return probability(self.model.logits)

    @cached_property
    def _listed_chances(self) -> Floats:
        return np.ascontiguousarray(self._predicted[self.common].T)

    @cached_property
    def _has(self) -> NDArray[np.bool_]:
        return np.ascontiguousarray(self.model.known[self.common].T)

    @cached_property
    def _expected(self) -> Floats:
        return expected_pairs(self.sizes, sum(map(len, self.members.values())))

    @cached_property
    def _alike(self) -> NDArray[np.bool_]:
        return lookalikes(self._has.T, self._listed_chances.T)

    @cached_property
    def _used(self) -> NDArray[np.bool_]:
        tagged = self.model.tagged
        sampled = tagged.sum(axis=1, keepdims=True)
        return np.where(sampled, tagged >= _USED_SHARE * sampled, self._in_contexts)

    @cached_property
    def _in_contexts(self) -> NDArray[np.bool_]:
        model, contexts = self.model, np.zeros(self.model.known.shape, int)
        nouns = np.repeat(np.arange(len(contexts)), np.diff(model.array("evidence_starts")))
        np.add.at(contexts, (nouns, model.array("evidence")[0]), 1)
        return contexts >= _USED_CONTEXTS


def _most_in_one_direction(links: Iterable[Link], relation: str | None) -> tuple[str | None, int]:
    bases = Counter(link.base for link in links if link.base and link.relation == relation)
    return bases.most_common(1)[0] if bases else (None, 0)


def lookalikes(known: NDArray[np.bool_], predicted: Floats) -> NDArray[np.bool_]:
    """Whether nouns with just one meta sense seem to have another, as processes seem acts."""
    alone = monosemous_only(known)
    return alone.T @ predicted > _LOOKALIKE * (alone.sum(axis=0)[:, None] + _SMOOTHING)


def expected_pairs(sizes: NDArray[np.int64], pairs: int) -> Floats:
    """How `pairs` would fall among the alternations if meta senses of these sizes met by chance."""
    products = np.outer(sizes, sizes).astype(float)
    return products * 2 * pairs / max(products.sum() - products.trace(), 1)


def regularity_of(observed: Any, expected: Any) -> Any:
    return (observed + _SHRINKAGE) / (expected + _SHRINKAGE)


def _wins(members: Floats, others: Floats) -> float | None:
    """The area under the ROC curve."""
    if not len(others):
        return None
    return float(np.searchsorted(np.sort(others), members).mean() / len(others))

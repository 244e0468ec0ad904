"""How regular each alternation is in the inventory, and how well the corpus supports it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.alternations.model import Model, as_model
from polyseme.errors import StrPath
from polyseme.lexicon.meta_senses import HOMONYM, LINKS, ONE_SENSE, Alternation
from polyseme.space.weighting import Floats
from polyseme.tables import Row, Table

# Added to the observed and the expected count, so that two members do not make a pattern.
_SHRINKAGE = 5
_COLUMNS = {
    "alternation": str, "name": str, "words": int, "expected": float, "regularity": float,
    "homonyms": int, "regularity_without_homonyms": float, "first_extends": float,
    "second_extends": float, "support": float, "members": list[str], "probable_homonyms": list[str],
}  # fmt: skip


def list_alternations(*, model: Model | StrPath | None = None, min_words: int = 1) -> Table:
    """Every alternation among the model's listed common nouns, the most regular first.

    `regularity` is `words` over the number `expected` if senses were dealt to nouns at random.
    `first_extends` is the share of nouns with the first sense that have the second too.
    `support` is how often the corpus scores a member above a noun with just one of the senses.

    >>> "anm-fod" in list_alternations(min_words=50).column("alternation")
    True
    """
    model = as_model(model)
    common = model.common & model.known.any(axis=1)
    links = model.array("links")
    links = links[common[links[:, 0]] & (links[:, 3] != LINKS.index(ONE_SENSE))]
    known, logits = model.known[common], model.logits[common].astype(np.float32)
    log_probability = np.ascontiguousarray(-np.logaddexp(0, -logits).T)
    has, sizes = np.ascontiguousarray(known.T), known.sum(axis=0)
    expected = expected_pairs(sizes, len(links))
    pair_ids = links[:, 1] * len(sizes) + links[:, 2]
    place = common.cumsum() - 1
    rows = []
    for pair_id in np.unique(pair_ids).tolist():
        own, (first, second) = links[pair_ids == pair_id], divmod(pair_id, len(sizes))
        if len(own) < min_words:
            continue
        scores = log_probability[first] + log_probability[second]
        members = scores[place[own[:, 0]]]
        # Typical members first: clearly of these two senses, and of few others.
        untypical = np.log(model.known[own[:, 0]].sum(axis=1)) - members
        own = own[np.argsort(untypical, kind="stable")]
        support = _wins(members, scores[has[first] ^ has[second]])
        rows.append(_row(model, own, sizes, float(expected[first, second]), support))
    return Table(_COLUMNS, sorted(rows, key=lambda row: -row["regularity"]))


def expected_pairs(sizes: NDArray[np.int64], pairs: int) -> Floats:
    """How `pairs` would fall among the alternations if meta senses of these sizes met by chance."""
    products = np.outer(sizes, sizes).astype(float)
    return products * 2 * pairs / max(products.sum() - products.trace(), 1)


def regularity_of(observed: Any, expected: Any) -> Any:
    return (observed + _SHRINKAGE) / (expected + _SHRINKAGE)


def _row(
    model: Model,
    links: NDArray[np.int32],
    sizes: NDArray[np.int64],
    expected: float,
    support: float | None,
) -> Row:
    """`links` are one alternation's, as rows of (noun, first sense, second sense, kind of link)."""
    first, second = links[0, 1:3].tolist()
    pair = Alternation(model.senses.codes[first], model.senses.codes[second])
    members = [model.nouns[row] for row in links[:, 0].tolist()]
    homonyms = [model.nouns[row] for row in links[links[:, 3] == LINKS.index(HOMONYM), 0].tolist()]
    return {
        "alternation": str(pair),
        "name": model.senses.describe(pair),
        "words": len(members),
        "expected": expected,
        "regularity": regularity_of(len(members), expected),
        "homonyms": len(homonyms),
        "regularity_without_homonyms": regularity_of(len(members) - len(homonyms), expected),
        "first_extends": len(members) / int(sizes[first]),
        "second_extends": len(members) / int(sizes[second]),
        "support": support,
        "members": members,
        "probable_homonyms": homonyms,
    }


def _wins(members: Floats, others: Floats) -> float | None:
    """The area under the ROC curve."""
    if not len(others):
        return None
    return float(np.searchsorted(np.sort(others), members).mean() / len(others))

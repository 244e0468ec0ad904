"""How well a model's meta senses, such as induced ones, agree with a reference inventory's."""

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import adjusted_mutual_info_score, normalized_mutual_info_score

from polyseme.alternations.model import Model
from polyseme.errors import PolysemeError
from polyseme.lexicon.inventory import Inventory, load_inventory
from polyseme.tables import Table

_SHUFFLES = 20


def compare_inventories(
    model: Model, reference: Inventory | None = None, *, seed: int = 0
) -> Table:
    """Agreement on the nouns that both list, beside its mean when the nouns are shuffled.

    Each of the model's meta senses stands for the reference type that most of its nouns have.
    """
    theirs = (reference or load_inventory()).known(model.nouns)
    shared = model.known.any(axis=1) & theirs.any(axis=1)
    if shared.sum() < _SHUFFLES:
        raise PolysemeError("The model and the reference inventory have too few nouns in common")
    ours, theirs = model.known[shared], theirs[shared]
    main = np.where(ours, model.logits[shared], -np.inf).argmax(axis=1)
    random = np.random.default_rng(seed)
    shuffled = [_measures(ours, main, random.permutation(theirs)) for _ in range(_SHUFFLES)]
    rows = [
        {
            "measure": name,
            "value": value,
            "chance": float(np.mean([each[name] for each in shuffled])),
        }
        for name, value in _measures(ours, main, theirs).items()
    ]
    return Table(("measure", "value", "chance"), rows)


def _measures(
    ours: NDArray[np.bool_], main: NDArray[np.int64], theirs: NDArray[np.bool_]
) -> dict[str, float]:
    stands_for = np.eye(theirs.shape[1])[(ours.T.astype(float) @ theirs).argmax(axis=1)]
    mapped = ours @ stands_for > 0
    single, pairs = theirs.sum(axis=1) == 1, mapped.sum(axis=1) == 2
    labels = theirs[single].argmax(axis=1), main[single]
    return {
        "one-sense nouns: normalised mutual information": normalized_mutual_info_score(*labels),
        "one-sense nouns: adjusted mutual information": adjusted_mutual_info_score(*labels),
        "a noun's main sense is listed": float((stands_for[main] * theirs).sum(axis=1).mean()),
        "both senses of an alternating noun are listed": float(
            ((mapped & theirs)[pairs].sum(axis=1) == 2).sum() / max(pairs.sum(), 1)
        ),
    }

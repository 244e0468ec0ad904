"""How well a model's meta senses, such as induced ones, agree with a reference inventory's."""

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import adjusted_mutual_info_score, normalized_mutual_info_score

from polyseme.alternations.model import Model, as_model
from polyseme.errors import PolysemeError, StrPath
from polyseme.lexicon.inventory import Inventory, as_inventory
from polyseme.tables import Table, table_of

_SHUFFLES = 20


def compare_inventories(
    model: Model | StrPath | None, reference: Inventory | StrPath | None = None, *, seed: int = 0
) -> Table:
    """Agreement on the nouns that both list, beside its mean when the nouns are shuffled.

    Each of the model's meta senses stands for the reference type that most of its nouns have.

    >>> first = compare_inventories(Model.open(), "lexnames")[0]
    >>> first["value"] > 10 * first["chance"]
    True
    """
    model = as_model(model)
    theirs = as_inventory(reference).known(model.nouns)
    shared = model.known.any(axis=1) & theirs.any(axis=1)
    if shared.sum() < _SHUFFLES:
        raise PolysemeError("The model and the reference inventory have too few nouns in common")
    ours, theirs = model.known[shared], theirs[shared]
    main = np.where(ours, model.logits[shared], -np.inf).argmax(axis=1)
    random = np.random.default_rng(seed)
    shuffled = [_measures(ours, main, random.permutation(theirs)) for _ in range(_SHUFFLES)]
    return table_of(
        {
            "measure": name,
            "value": value,
            "chance": float(np.mean([each[name] for each in shuffled])),
        }
        for name, value in _measures(ours, main, theirs).items()
    )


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

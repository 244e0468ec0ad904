"""Stimuli from two alternations, matched in pairs for frequency and length."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from polyseme.alternations.model import Model, as_model
from polyseme.alternations.ranking import rank
from polyseme.errors import PolysemeError, StrPath
from polyseme.lexicon.lemmas import is_one_word
from polyseme.lexicon.meta_senses import HOMONYM, ONE_SENSE, Alternation
from polyseme.tables import Row, Table

_COLUMNS = ("pair", "alternation", "word", "frequency", "length", "score", "link")
# Among equally good matches, prefer nouns whose two senses the corpus really shows.
_SCORE_WEIGHT = 0.1


def match_nouns(
    one: str | Alternation,
    other: str | Alternation,
    count: int = 20,
    *,
    model: Model | StrPath | None = None,
    min_frequency: int = 50,
    homonyms: bool = False,
) -> Table:
    """`count` pairs of one-word common nouns that the inventory lists, one from each alternation.

    Nouns that have both alternations are left out, and without `homonyms` so are probable ones.

    >>> match_nouns("plant-food", "animal-human", 1).column("alternation")
    ['fod-plt', 'anm-hum']
    """
    model = as_model(model)
    pairs = [model.senses.alternation(each) for each in (one, other)]
    if pairs[0] == pairs[1]:
        raise PolysemeError(f"Both are {pairs[0]}; give two different alternations")
    listed = [rank(pair, model=model, show="listed", min_frequency=min_frequency) for pair in pairs]
    in_both = set(listed[0].column("word")) & set(listed[1].column("word"))
    unwanted = (ONE_SENSE,) if homonyms else (ONE_SENSE, HOMONYM)
    groups: list[list[Row]] = [
        [
            row | {"alternation": str(pair)}
            for row in table
            if is_one_word(row["word"])
            and model.common[model.row[row["word"]]]
            and row["word"] not in in_both
            and row["link"] not in unwanted
        ]
        for pair, table in zip(pairs, listed, strict=True)
    ]
    for pair, group in zip(pairs, groups, strict=True):
        if len(group) < count:
            raise PolysemeError(
                f"{pair} has only {len(group)} suitable nouns of its own. "
                "Ask for fewer, lower --min-frequency or allow --homonyms "
                "(in Python, min_frequency= and homonyms=)."
            )
    traits = [
        np.array([(np.log(row["frequency"]), row["length"]) for row in group]) for group in groups
    ]
    spread = np.maximum(np.vstack(traits).std(axis=0), 1e-9)
    doubts = [-np.log([row["score"] + 1e-4 for row in group]) for group in groups]
    cost = cdist(traits[0] / spread, traits[1] / spread) + _SCORE_WEIGHT * np.add.outer(*doubts)
    rows = [
        {name: (group[place] | {"pair": number})[name] for name in _COLUMNS}
        for number, places in enumerate(_cheapest_pairs(cost, count), 1)
        for group, place in zip(groups, places, strict=True)
    ]
    return Table(_COLUMNS, rows)


def _cheapest_pairs(cost: np.ndarray, count: int) -> list[tuple[int, int]]:
    """An assignment in which free spare columns absorb every row but `count`."""
    padded = np.pad(cost, ((0, 0), (0, len(cost) - count)), constant_values=-1)
    rows, columns = linear_sum_assignment(padded)
    assigned = zip(rows.tolist(), columns.tolist(), strict=True)
    return sorted((pair for pair in assigned if pair[1] < cost.shape[1]), key=cost.__getitem__)

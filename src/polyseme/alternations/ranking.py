"""Nouns ranked for an alternation."""

import logging
from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np

from polyseme.alternations.entries import link_of
from polyseme.alternations.model import Model, ScorerName, as_model
from polyseme.alternations.scorers.learned import probability
from polyseme.errors import PolysemeError, StrPath
from polyseme.lexicon.lemmas import find_listed
from polyseme.lexicon.meta_senses import Alternation
from polyseme.tables import Table

Listing = Literal["all", "new", "listed"]
_COLUMNS = {
    "word": str, "score": float, "listed": bool, "link": str, "frequency": int, "length": int,
    "p_first": float, "p_second": float, "relation": str,
}  # fmt: skip

log = logging.getLogger(__name__)


def rank(
    alternation: str | Alternation,
    *,
    model: Model | StrPath | None = None,
    words: str | Sequence[str] | None = None,
    scorer: ScorerName = "learned",
    only: bool = False,
    show: Listing = "all",
    min_frequency: int = 0,
    top: int | None = None,
) -> Table:
    """Nouns that have both meta senses, best first; with `only`, those two and no other.

    `listed` says whether the inventory gives the noun both; `link` and `relation`, how they are
    tied there. `p_first` and `p_second` are the senses' probabilities, in the order of their
    codes. Any of `words` that the model lacks comes last, with no score.

    >>> rank("animal-food", words=["idea", "lamb"]).column("word")
    ['lamb', 'idea']
    """
    if show not in get_args(Listing):
        raise PolysemeError(f"`show` is one of {', '.join(get_args(Listing))}, not {show!r}.")
    if top is not None and top < 0:
        raise PolysemeError(f"`top` is 0 or more, not {top}.")
    if only and scorer != "learned":
        log.warning(
            f"The {scorer} scorer knows nothing of third senses, so `only` changes nothing."
        )
    model = as_model(model)
    pair = model.senses.alternation(alternation)
    columns = list(model.senses.columns(pair))
    scores = model.scorer(scorer, only=only).score(pair)
    # A plural that passed for a noun is listed as its singular is.
    entry, plurals = np.arange(len(scores)), list(model.plural_rows)
    entry[plurals] = list(model.plural_rows.values())
    listed = model.known[entry, columns[0]] & model.known[entry, columns[1]]
    kept = model.frequency >= min_frequency
    if show != "all":
        kept &= listed == (show == "listed")
        kept[plurals] = False
    names, rows, absent = model.nouns, np.arange(len(scores)), []
    if words is not None:
        fit = model.scorer().score(pair)
        found = find_listed(words, model, lambda noun: fit[model.row[noun]])
        absent = [word for word, noun in found.items() if noun is None]
        asked = {_label(word, noun): model.row[noun] for word, noun in found.items() if noun}
        names, rows = list(asked), np.array(list(asked.values()), int)
    places = np.flatnonzero(kept[rows])
    places = places[np.argsort(-scores[rows[places]], kind="stable")][:top]
    names, rows = [names[place] for place in places.tolist()], rows[places]
    links = [link_of(model, entry[row], pair) if listed[row] else None for row in rows.tolist()]
    values = zip(
        names,
        scores[rows].tolist(),
        listed[rows].tolist(),
        [link and link.link for link in links],
        model.frequency[rows].tolist(),
        map(len, names),
        *probability(model.logits[rows][:, columns]).round(4).T.tolist(),
        [link and link.relation for link in links],
        strict=True,
    )
    ranked = [dict(zip(_COLUMNS, row, strict=True)) for row in values]
    unscored = [dict.fromkeys(_COLUMNS) | {"word": word, "length": len(word)} for word in absent]
    return Table(_COLUMNS, (ranked + unscored)[:top])


def _label(word: str, noun: str) -> str:
    """A listed word keeps a row under its own spelling, in the case of the noun that it found."""
    return noun if word.lower() == noun.lower() else word

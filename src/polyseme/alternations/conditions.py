"""The nouns that may stand for each condition of an experiment."""

from typing import NamedTuple

import numpy as np

from polyseme.alternations.entries import listed_senses
from polyseme.alternations.model import Model
from polyseme.alternations.regularity import Patterns
from polyseme.alternations.scorers.learned import probability
from polyseme.errors import PolysemeError
from polyseme.lexicon.inventory import load_inventory
from polyseme.lexicon.lemmas import is_one_word
from polyseme.lexicon.links import Link
from polyseme.lexicon.meta_senses import HOMONYM, METAPHOR, METONYMY, Alternation
from polyseme.space.weighting import Floats

HOMONYMS, ONE_SENSE_NOUNS = "homonyms", "one-sense"


class Candidate(NamedTuple):
    """`senses` are the one or two that matter. `typicality` is at most 1."""

    senses: tuple[str, ...]
    link: Link | None
    typicality: float


class Condition(NamedTuple):
    """`candidates` are by noun's row. `members` are all that no other condition may have."""

    name: str
    candidates: dict[int, Candidate]
    members: frozenset[int] = frozenset()


def read_condition(
    typed: str | Alternation, patterns: Patterns, min_frequency: int, homonyms: bool
) -> Condition:
    """Its one-word nouns that are frequent enough."""
    model = patterns.model
    usable = patterns.common & (model.frequency >= min_frequency)
    rows = {row for row in np.flatnonzero(usable).tolist() if is_one_word(model.nouns[row])}
    if typed in (HOMONYMS, HOMONYM):
        return Condition(HOMONYMS, _homonyms(patterns, rows))
    if typed == ONE_SENSE_NOUNS:
        return Condition(ONE_SENSE_NOUNS, _with_one_sense(patterns, rows))
    name, _, asked = typed.partition(":") if isinstance(typed, str) else (typed, "", "")
    if asked not in ("", METONYMY, METAPHOR):
        raise PolysemeError(f"After a colon comes {METONYMY} or {METAPHOR}, not {asked!r}.")
    pair = model.senses.alternation(name)
    links = patterns.members.get(pair, {})
    relation, base = patterns.usual_tie(pair)
    relation, base = (asked, None) if asked not in ("", relation) else (relation, base)

    def follows(link: Link) -> bool:
        """*Baby* goes from human to animal, against the pattern."""
        return link.relation == relation and (base is None or link.base in (base, None))

    kept = [
        row
        for row, link in links.items()
        if row in rows and (homonyms if link.link == HOMONYM else follows(link))
    ]
    typical = _central(model, kept, patterns.typicality(pair, kept)).tolist()
    candidates = {
        row: Candidate(pair, links[row], own) for row, own in zip(kept, typical, strict=True)
    }
    return Condition(
        f"{pair}:{asked}" if asked else str(pair), candidates, frozenset(() if asked else links)
    )


def _central(model: Model, rows: list[int], typicality: Floats) -> Floats:
    """Less for a noun that is unlike the most typical, as *whistle* is unlike *book*."""
    vectors = model.array("vectors")[rows].astype(float)
    likeness = (vectors @ (typicality**4 @ vectors)).clip(0)
    return typicality * (likeness / likeness.max(initial=1e-9)) ** 2


def _homonyms(patterns: Patterns, rows: set[int]) -> dict[int, Candidate]:
    """Nouns whose two main meta senses are unrelated."""
    model, found = patterns.model, {}
    for pair, links in patterns.members.items():
        kept = [row for row, link in links.items() if row in rows and link.link == HOMONYM]
        for row, typical in zip(kept, patterns.typicality(pair, kept).tolist(), strict=True):
            others = np.delete(model.logits[row], model.senses.columns(pair))
            listed = np.delete(model.known[row], model.senses.columns(pair))
            if (others[listed] <= model.logits[row, list(model.senses.columns(pair))].min()).all():
                found[row] = Candidate(pair, links[row], typical)
    return found


def _acronyms(model: Model) -> set[int]:
    """A corpus files *CEO* under *ceo*."""
    if not model.has_english_wordnet:
        return set()
    lemmas = set(load_inventory().lemmas())
    lower = {lemma.lower() for lemma in lemmas} - lemmas
    return {model.row[noun] for noun in lower if noun in model.row}


def _with_one_sense(patterns: Patterns, rows: set[int]) -> dict[int, Candidate]:
    """Nouns with one synset, and best those in which the corpus suspects no other sense."""
    model, found = patterns.model, {}
    for row in sorted(rows - _acronyms(model)):
        if model.known[row].sum() == 1 and len(listed_senses(model, row)) == 1:
            column, chances = model.known[row].argmax(), probability(model.logits[row])
            typical = float(chances[column] ** 2 / chances.sum())
            found[row] = Candidate((model.senses.codes[column],), None, typical)
    return found

"""A model's candidate gaps, in the order in which a lexicographer should see them."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from polyseme.alternations.entries import evidence_for
from polyseme.alternations.model import Model
from polyseme.alternations.regularity import Patterns
from polyseme.alternations.scorers.learned import probability
from polyseme.corpus.plurals import plurals
from polyseme.lexicon.meta_senses import METONYMY, UNKNOWN, Alternation

MISSING, FILED_NEARBY, ASSOCIATION = "missing", "filed nearby", "association"
UNATTESTED = "unattested"
# A remark is also an act, and a calamity also a state, but dictionaries give each one sense.
_FACETS = frozenset(("abs", "act", "atr", "com", "evt", "phm", "pro", "psy", "rel", "sta"))
_FACET_DISCOUNT, _ABSTRACT_DISCOUNT = 0.6, 0.85
# Verbs and surnames that a tagger takes for nouns mostly look like these.
_HUMAN, _NEAREST = "hum", 10
_OFTEN_NO_NOUNS = ("act", _HUMAN)
_RULE_WEIGHT, _SPREAD_COST = 0.35, 0.12
_LARGEST_PART = 0.25
# What a noun with no entry needs, and the score of one that is frequent and beyond doubt.
_SURE, _MIN_CONTEXTS, _WELL_ATTESTED, _NEW_ENTRY_SCORE = 0.5, 4, 100, 0.45


class Gap(NamedTuple):
    """`row` and `siblings` are nouns by number. A noun with no entry `has` no sense."""

    row: int
    has: str | None
    missing: str
    score: float
    verdict: str
    siblings: Sequence[int] = ()


def candidates(model: Model, rows: Collection[int] | None, every_verdict: bool) -> list[Gap]:
    """Best first: those of some nouns, or of all."""
    found = [*_lacking_a_sense(model, rows, every_verdict), *_lacking_an_entry(model, rows)]
    kept = (gap for gap in found if every_verdict or gap.verdict == MISSING)
    return sorted(kept, key=lambda gap: -gap.score)


def _lacking_a_sense(model: Model, rows: Collection[int] | None, every: bool) -> Iterator[Gap]:
    lines = (line for line in model.lines("gaps") if every or f'"{MISSING}"' in line)
    discount = cache(partial(_discount, Patterns(model)))
    listed = model.known.sum(axis=1).tolist()
    for gap in map(Gap._make, json.loads(f"[{','.join(lines)}]")):
        if gap.row not in model.plural_rows if rows is None else gap.row in rows:
            nearby = gap.missing in model.spellings.senses(model.nouns[gap.row])
            score = gap.score * discount(gap.has, gap.missing) * listed[gap.row] ** -_SPREAD_COST
            yield gap._replace(
                score=round(score, 4), verdict=FILED_NEARBY if nearby else gap.verdict
            )


def _discount(patterns: Patterns, has: str, missing: str) -> float:
    """How readily a pattern gives a sense of its own. A metaphor does not follow by rule."""
    links = patterns.members.get(Alternation.of(has, missing), {}).values()
    by_rule = sum(link.relation == METONYMY or link.link == UNKNOWN for link in links)
    facets = _FACET_DISCOUNT if has in _FACETS else _ABSTRACT_DISCOUNT
    return ((by_rule + 1) / (len(links) + 1)) ** _RULE_WEIGHT * (
        facets if missing in _FACETS else 1
    )


def _lacking_an_entry(model: Model, rows: Collection[int] | None) -> Iterator[Gap]:
    """Many unlisted nouns are a tagger's slips, so one that was not asked for must prove itself."""
    unlisted, is_like_names = model.known.sum(axis=1) == 0, _name_test(model)
    sure = model.common & (probability(model.logits.max(axis=1)) >= _SURE)
    for row in np.flatnonzero(unlisted & sure).tolist() if rows is None else rows:
        noun = model.nouns[row]
        if not unlisted[row] or (rows is None and not _is_surely_a_noun(model, noun)):
            continue
        chances = dict(
            zip(model.senses.codes, probability(model.logits[row]).tolist(), strict=True)
        )
        likeliest = sorted(chances, key=chances.__getitem__, reverse=True)[:3]
        contexts = {code: len(evidence_for(model, row, code)) for code in likeliest}
        code = max(likeliest, key=lambda own: chances[own] * (1 + contexts[own]))
        if rows is None and code == _HUMAN and is_like_names(row):
            continue
        attested = min(int(model.frequency[row]) / _WELL_ATTESTED, 1) ** 0.25
        doubtful = rows is None and contexts[code] < _MIN_CONTEXTS
        verdict = ASSOCIATION if doubtful else MISSING
        discount = _ABSTRACT_DISCOUNT if code in _OFTEN_NO_NOUNS else 1
        score = round(_NEW_ENTRY_SCORE * chances[code] * attested * discount, 4)
        yield Gap(row, None, code, score, FILED_NEARBY if model.spellings.senses(noun) else verdict)


def _name_test(model: Model) -> Callable[[int], bool]:
    """Whether the people nearest to a noun are mostly names, as to *dawkin*, from *Dawkins*."""

    @cache
    def people() -> tuple[np.ndarray, np.ndarray]:
        rows = model.logits[:, model.senses.column[_HUMAN]] > 0
        return model.array("vectors")[rows].astype(np.float32), ~model.common[rows]

    def is_like_names(row: int) -> bool:
        vectors, is_name = people()
        nearest = np.argsort(vectors @ model.array("vectors")[row])[-1 - _NEAREST :]
        return 2 * is_name[nearest].sum() > _NEAREST

    return is_like_names


def _is_surely_a_noun(model: Model, noun: str) -> bool:
    """It is no name in lower case. In English it has a plural, and is no particle or gerund."""
    if noun.title() in model.row or f"{noun.title()}s" in model.row:
        return False
    if model.language != "en":
        return True
    counted = any(noun in model.lemmas_of(form) for form in plurals(noun))
    return counted and noun.isalpha() and len(noun) > 3 and not noun.endswith("ing")


def varied(gaps: Iterable[Gap], is_kept: Callable[[Gap], bool]) -> Iterator[Gap]:
    """Best first, but a missing sense waits while it has a quarter of the list so far.

    So do the nouns with no entry, taken together. `is_kept` is asked only when a gap is due.
    """
    waiting: dict[tuple[str, ...], deque[Gap]] = defaultdict(deque)
    shown: Counter[str] = Counter()
    for gap in gaps:
        waiting[(gap.missing,) if gap.has else (gap.missing, "no entry")].append(gap)
    place = 1
    while left := [kinds for kinds, queue in waiting.items() if queue]:
        room = [own for own in left if all(shown[kind] < _LARGEST_PART * place for kind in own)]
        kinds = max(room or left, key=lambda own: waiting[own][0].score)
        if is_kept(gap := waiting[kinds].popleft()):
            shown.update(kinds)
            place += 1
            yield gap

"""A model's candidate gaps, in the order in which a lexicographer should see them."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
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
FEWEST_CITATIONS = 2
# The readings that show a noun with one meta sense in another.
READINGS = {
    ("anm", "fod"): ("animeat.metonymic",),
    ("art", "grs"): ("buildinst.metonymic",),
    ("art", "qui"): ("contcont.metonymic",),
    ("fod", "plt"): ("plantfood.literal",),
    ("grs", "art"): ("buildinst.literal",),
    ("log", "grs"): ("locorg.metonymic", "locpeople.metonymic"),
    ("plt", "fod"): ("plantfood.metonymic",),
    ("plt", "sub"): ("treewood.metonymic",),
    ("sub", "plt"): ("treewood.literal",),
}
# A remark is also an act, an insurer a person and cornstarch a food, but each has one sense.
_FACETS = frozenset(
    ("abs", "act", "atr", "com", "evt", "mea", "phm", "pos", "pro", "psy", "rel", "sta", "tme")
)
_REALMS = (_FACETS, {"grp", "grs", "hum"}, {"chm", "fod", "sub"}, {"loc", "log", "nat", "pho"})
_REALM_DISCOUNT, _ABSTRACT_DISCOUNT = 0.6, 0.85
# Verbs and surnames that a tagger takes for nouns mostly look like these.
_HUMAN, _NEAREST = "hum", 10
_OFTEN_NO_NOUNS = ("act", _HUMAN)
_NO_LEMMA = ("ing", "children", "people")
_RULE_WEIGHT, _SPREAD_COST = 0.35, 0.12
_LARGEST_PART, _NEW_ENTRIES_PART, _NEW_ENTRY = 0.25, 0.75, "attested, with no entry"
_UNCHECKED = 0.15  # the weight of a gap whose mentions a measured model did not read
_UNCOUNTED, _PHRASE_DISCOUNT = 0.85, 0.7
# What a noun with no entry needs, and the score of one that is frequent and beyond doubt.
_SURE, _MIN_CONTEXTS, _WELL_ATTESTED, _NEW_ENTRY_SCORE = 0.5, 4, 100, 0.45


class Attested(NamedTuple):
    """Of the mentions that were `read`, so many are `clear` cases. `weight` is at most 1."""

    missing: str
    read: int
    clear: int
    weight: float


class Gap(NamedTuple):
    """`row` and `siblings` are nouns by number. A noun with no entry `has` no sense."""

    row: int
    has: str | None
    missing: str
    score: float
    verdict: str
    siblings: Sequence[int] = ()


Checked = Mapping[int, Mapping[str, Attested]]


def checked_gaps(model: Model) -> Checked:
    """By noun's row and missing sense."""
    found: dict[int, dict[str, Attested]] = {}
    for row, *facts in model.records("attested") if model.has("attested") else ():
        found.setdefault(row, {})[facts[0]] = Attested(*facts)
    return found


def candidates(
    model: Model, checked: Checked, rows: Collection[int] | None, every_verdict: bool
) -> list[Gap]:
    """Best first: those of some nouns, or of all."""
    senses = _lacking_a_sense(model, rows, lambda gap: every_verdict or _is_open(gap))
    found = [_weighed(gap, checked) for gap in senses]
    found += _lacking_an_entry(model, checked, rows)
    kept = (gap for gap in found if every_verdict or gap.verdict == MISSING)
    return sorted(kept, key=lambda gap: -gap.score)


def worth_checking(model: Model) -> dict[int, set[str]]:
    """The senses that each noun may lack. Those of a dot type's pattern are oftenest real."""
    found: dict[int, set[str]] = {}
    for gap in sorted(
        filter(_is_open, _lacking_a_sense(model, None, _is_open)),
        key=lambda own: -own.score * (1 + ((own.has, own.missing) in READINGS)),
    ):
        found.setdefault(gap.row, set()).add(gap.missing)
    return found


def _is_open(gap: Gap) -> bool:
    """Readings can show a sense for which few contexts speak."""
    return gap.verdict == MISSING or (gap.verdict == ASSOCIATION and gap[1:3] in READINGS)


def _weighed(gap: Gap, checked: Checked) -> Gap:
    if (attested := checked.get(gap.row, {}).get(gap.missing)) is None:
        return gap._replace(score=round(gap.score * (_UNCHECKED if checked else 1), 4))
    verdict = MISSING if attested.clear >= FEWEST_CITATIONS else UNATTESTED
    score = round(gap.score * attested.weight, 4)
    return gap._replace(score=score, verdict=verdict if _is_open(gap) else gap.verdict)


def _lacking_a_sense(
    model: Model, rows: Collection[int] | None, is_wanted: Callable[[Gap], bool]
) -> Iterator[Gap]:
    discount = cache(partial(_discount, Patterns(model)))
    listed = model.known.sum(axis=1).tolist()
    for gap in filter(is_wanted, map(Gap._make, model.records("gaps"))):
        if gap.row not in model.plural_rows if rows is None else gap.row in rows:
            nearby = gap.missing in model.spellings.senses(model.nouns[gap.row])
            score = gap.score * discount(gap.has, gap.missing) * listed[gap.row] ** -_SPREAD_COST
            score *= _PHRASE_DISCOUNT if " " in model.nouns[gap.row] else 1
            yield gap._replace(score=score, verdict=FILED_NEARBY if nearby else gap.verdict)


def _discount(patterns: Patterns, has: str, missing: str) -> float:
    """How readily a pattern gives a sense of its own. A metaphor does not follow by rule."""
    links = patterns.members.get(Alternation.of(has, missing), {}).values()
    by_rule = sum(link.relation == METONYMY or link.link == UNKNOWN for link in links)
    alike = any({has, missing} <= realm for realm in _REALMS)
    distinct = _REALM_DISCOUNT if alike else _ABSTRACT_DISCOUNT if missing in _FACETS else 1
    return ((by_rule + 1) / (len(links) + 1)) ** _RULE_WEIGHT * distinct


def _lacking_an_entry(
    model: Model, checked: Checked, rows: Collection[int] | None
) -> Iterator[Gap]:
    """Many unlisted nouns are a tagger's slips, so one that was not asked for must prove itself."""
    unlisted, is_like_names = model.known.sum(axis=1) == 0, _name_test(model)
    sure = model.common & (probability(model.logits.max(axis=1)) >= _SURE)
    sure[list(checked)] = True
    for row in np.flatnonzero(unlisted & sure).tolist() if rows is None else rows:
        noun, asked = model.nouns[row], rows is not None
        if not unlisted[row]:
            continue
        if row in checked:
            [(code, read, clear, score)] = checked[row].values()
            score *= 1 if _is_counted(model, noun) else _UNCOUNTED
            verdict = MISSING if asked or 2 * clear > read else UNATTESTED
        elif asked or (_is_counted(model, noun) and may_be_a_new_noun(model, noun)):
            code, score, contexts = _by_contexts(model, row)
            score *= _UNCHECKED if checked else 1
            verdict = MISSING if asked or contexts >= _MIN_CONTEXTS else ASSOCIATION
            if not asked and code == _HUMAN and is_like_names(row):
                continue
        else:
            continue
        nearby = model.spellings.senses(noun) or _has_a_variant(model, noun, code)
        yield Gap(row, None, code, round(score, 4), FILED_NEARBY if nearby else verdict)


def _by_contexts(model: Model, row: int) -> tuple[str, float, int]:
    """An unlisted noun's likeliest meta sense, its score, and how many contexts speak for it."""
    chances = dict(zip(model.senses.codes, probability(model.logits[row]).tolist(), strict=True))
    likeliest = sorted(chances, key=chances.__getitem__, reverse=True)[:3]
    contexts = {code: len(evidence_for(model, row, code)) for code in likeliest}
    code = max(likeliest, key=lambda own: chances[own] * (1 + contexts[own]))
    attested = min(int(model.frequency[row]) / _WELL_ATTESTED, 1) ** 0.25
    discount = _ABSTRACT_DISCOUNT if code in _OFTEN_NO_NOUNS else 1
    return code, _NEW_ENTRY_SCORE * chances[code] * attested * discount, contexts[code]


def _has_a_variant(model: Model, noun: str, code: str) -> bool:
    """As *protestor* has in *protester*, and *councilor* in *councillor*."""
    variants = {noun[:-2] + "er", noun[:-2] + "or"} if noun.endswith(("er", "or")) else set()
    for found in re.finditer(r"([lmnprst])\1?", noun):
        other = found[1] * (3 - len(found[0]))
        variants.add(noun[: found.start()] + other + noun[found.end() :])
    return any(own in model.row and code in model.spellings.senses(own) for own in variants)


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


def may_be_a_new_noun(model: Model, noun: str) -> bool:
    """It is no name in lower case, nor listed in another form. In English it is no gerund."""
    if noun.title() in model.row or f"{noun.title()}s" in model.row:
        return False
    plain = noun.isascii() and noun.isalpha() and len(noun) > 3 and not noun.endswith(_NO_LEMMA)
    return (plain or model.language != "en") and not model.spellings.senses(noun)


def _is_counted(model: Model, noun: str) -> bool:
    return model.language != "en" or any(noun in model.lemmas_of(own) for own in plurals(noun))


def varied(
    gaps: Iterable[Gap], is_kept: Callable[[Gap], bool], checked: Collection[int] = ()
) -> Iterator[Gap]:
    """Best first, but a missing sense waits while it has a quarter of the list so far.

    So do the nouns with no entry, taken together, though those that were `checked` may have three
    quarters. `is_kept` is asked only when a gap is due.
    """
    parts = defaultdict(lambda: _LARGEST_PART, {_NEW_ENTRY: _NEW_ENTRIES_PART})
    waiting: dict[tuple[str, ...], deque[Gap]] = defaultdict(deque)
    shown: Counter[str] = Counter()
    for gap in gaps:
        entry = _NEW_ENTRY if gap.row in checked else "no entry"
        waiting[(gap.missing,) if gap.has else (gap.missing, entry)].append(gap)
    place = 1
    while left := [kinds for kinds, queue in waiting.items() if queue]:
        room = [own for own in left if all(shown[kind] < parts[kind] * place for kind in own)]
        kinds = max(room or left, key=lambda own: waiting[own][0].score)
        if is_kept(gap := waiting[kinds].popleft()):
            shown.update(kinds)
            place += 1
            yield gap

"""Stimuli for an experiment's conditions, matched in sets for frequency and length."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.optimize import linear_sum_assignment

from polyseme.alternations.citing import in_contexts, is_taggable, optional_index, usage_of
from polyseme.alternations.conditions import (
    HOMONYMS,
    ONE_SENSE_NOUNS,
    Candidate,
    Condition,
    read_condition,
)
from polyseme.alternations.entries import evidence_for, listed_senses
from polyseme.alternations.model import Model, as_model
from polyseme.alternations.regularity import Patterns
from polyseme.alternations.scorers.learned import probability
from polyseme.errors import PolysemeError, StrPath
from polyseme.lexicon.meta_senses import Alternation
from polyseme.space.weighting import Floats
from polyseme.tables import Row, Table

if TYPE_CHECKING:
    from polyseme.corpus.index import Index

_COLUMNS = {
    "pair": int, "alternation": str, "word": str, "frequency": int, "length": int, "score": float,
    "link": str, "relation": str, "base": str, "typicality": float, "share": float, "first": str,
    "second": str, "gloss_first": str, "gloss_second": str,
}  # fmt: skip
_SENTENCES = {"sentence_first": str, "sentence_second": str}
_BALANCE = {"alternation": str, "trait": str, "mean": float, "sd": float, "difference": float}
# What halving a noun's typicality costs, in standard deviations of a trait.
_TYPICALITY_WEIGHT = 0.35
# Less typical nouns are drawn on only to leave a choice of three for each place.
_TYPICAL, _PASSABLE, _LARGEST_POOL = 0.2, 0.1, 3000
# One noun in twenty is a prototype, which is kept though its partner be far off.
_PROTOTYPES, _PROTOTYPE_WORTH = 20, 10.0
_BALANCED, _BALANCING_STEPS = 0.1, 8


def match_nouns(
    one: str | Alternation,
    other: str | Alternation,
    count: int = 20,
    *,
    controls: str | Sequence[str] = (),
    model: Model | StrPath | None = None,
    min_frequency: int = 50,
    homonyms: bool = False,
    index: Index | StrPath | None = None,
    shares: bool = False,
) -> Table:
    """`count` matched sets of typical one-word nouns, with one noun for each condition.

    A condition is an alternation, perhaps with a relation (`art-com:metaphor`), or `homonyms` or
    `one-sense`. `homonyms` admits them to alternations. `index` adds a sentence for each sense.
    `shares` matches on the commoner sense's share too, which leaves the other traits less close.

    >>> match_nouns("plant-food", "animal-human", 1, controls="one-sense").column("alternation")
    ['fod-plt', 'anm-hum', 'one-sense']
    """
    model, index = as_model(model), optional_index(index)
    if count < 1:
        raise PolysemeError(f"`count` is 1 or more, not {count}.")
    typed, patterns = (
        [one, other, *([controls] if isinstance(controls, str) else controls)],
        Patterns(model),
    )
    conditions = _apart(
        [read_condition(own, patterns, min_frequency, homonyms) for own in typed], count
    )
    rows = [
        {"pair": number, "alternation": condition.name}
        | _row(model, row, condition.candidates[row])
        for number, nouns in enumerate(_matched(model, conditions, count, shares), 1)
        for condition, row in zip(conditions, nouns, strict=True)
    ]
    if index is None:
        return Table(_COLUMNS, rows)
    return Table(_COLUMNS | _SENTENCES, [row | _sentences(model, index, row) for row in rows])


def stimulus_balance(stimuli: Iterable[Row]) -> Table:
    """Each condition's mean and `sd` of a trait, and its `difference` from the first (Cohen's d).

    >>> stimulus_balance(match_nouns("plant-food", "animal-food", 5)).column("trait")[::2]
    ['log10 frequency', 'length', 'share']
    """
    traits: dict[str, dict[str, list[float]]] = {}
    for row in stimuli:
        values = {"log10 frequency": np.log10(row["frequency"]), "length": row["length"]}
        for trait, value in (values | {"share": row["share"]}).items():
            if value is not None:
                traits.setdefault(trait, {}).setdefault(row["alternation"], []).append(value)
    rows = []
    for trait, groups in traits.items():
        spread = {name: np.std(own, ddof=min(len(own) - 1, 1)) for name, own in groups.items()}
        first = next(iter(groups))
        for name, own in groups.items():
            pooled = np.hypot(spread[name], spread[first]) / 2**0.5
            gap = np.mean(own) - np.mean(groups[first])
            figures = (
                float(np.mean(own)),
                float(spread[name]),
                float(gap / pooled) if pooled else None,
            )
            rows.append(dict(zip(_BALANCE, (name, trait, *figures), strict=True)))
    return Table(_BALANCE, rows)


def _apart(conditions: Sequence[Condition], count: int) -> list[Condition]:
    """Each condition with just the nouns that belong to no other."""
    kept = []
    for condition in conditions:
        others = [own for own in conditions if own.name != condition.name]
        if len(others) < len(conditions) - 1:
            raise PolysemeError(f"Two conditions are {condition.name}; give different ones")
        taken = {row for own in others for row in (*own.members, *own.candidates)}
        own = [item for item in condition.candidates.items() if item[0] not in taken]
        if len(own) < count:
            raise PolysemeError(
                f"{condition.name} has only {len(own)} suitable nouns of its own. "
                "Ask for fewer, lower --min-frequency or allow --homonyms "
                "(in Python, min_frequency= and homonyms=)."
            )
        own.sort(key=lambda item: -item[1].typicality)
        typical = sum(candidate.typicality >= _TYPICAL for _, candidate in own)
        passable = sum(candidate.typicality >= _PASSABLE for _, candidate in own)
        size = max(min(typical, _LARGEST_POOL), min(3 * count, passable), count)
        kept.append(condition._replace(candidates=dict(own[:size])))
    return kept


def _matched(
    model: Model, conditions: Sequence[Condition], count: int, shares: bool
) -> list[list[int]]:
    """The first two conditions are paired, and each other is then matched to the pairs' means."""
    traits = [
        np.array([_traits(model, *item) for item in own.candidates.items()]) for own in conditions
    ]
    for own in () if shares else traits:
        own[:, -1] = np.nan
    spread = [
        np.std(own[~np.isnan(own)]) if (~np.isnan(own)).any() else 1 for own in np.vstack(traits).T
    ]
    traits = [own / np.maximum(spread, 1e-9) for own in traits]
    doubts = [_doubts(model, own, count) for own in conditions]
    places = _paired(traits[0], traits[1], np.add.outer(*doubts[:2]), count)
    centres = (traits[0][places[0]] + traits[1][places[1]]) / 2
    for own, doubt in zip(traits[2:], doubts[2:], strict=True):
        places.append(linear_sum_assignment(_distances(centres, own) + doubt)[1])
    rows = (np.array(list(own.candidates))[at] for own, at in zip(conditions, places, strict=True))
    return np.array(list(rows)).T.tolist()


def _doubts(model: Model, condition: Condition, count: int) -> Floats:
    """What each candidate costs. The prototypes are those that are both typical and familiar."""
    typical = np.array([own.typicality for own in condition.candidates.values()])
    doubts = -_TYPICALITY_WEIGHT * np.log2(typical + 1e-4)
    if condition.name not in (HOMONYMS, ONE_SENSE_NOUNS):
        standing = typical * np.log(model.frequency[list(condition.candidates)])
        doubts[np.argsort(-standing)[: count // _PROTOTYPES]] -= _PROTOTYPE_WORTH
    return doubts


def _paired(ones: Floats, others: Floats, doubts: Floats, count: int) -> list[np.ndarray]:
    """Close pairs may all lean one way, so a trait's lean is charged for until the means agree."""
    cost, prices, tried = _distances(ones, others) + doubts, np.zeros(ones.shape[1]), []
    for _ in range(_BALANCING_STEPS):
        charged = cost + np.subtract.outer(*(np.nan_to_num(own) @ prices for own in (ones, others)))
        places = list(np.array(_cheapest_pairs(charged - charged.min(), count)).T)
        lean = np.nan_to_num(ones[places[0]] - others[places[1]]).mean(axis=0)
        tried.append((np.abs(lean).max(), places))
        if tried[-1][0] < _BALANCED:
            break
        prices += 2 * lean
    return min(tried, key=lambda own: own[0])[1]


def _traits(model: Model, row: int, candidate: Candidate) -> tuple[float, ...]:
    share = _share(model, row, candidate)
    return np.log(model.frequency[row]), len(model.nouns[row]), np.nan if share is None else share


def _share(model: Model, row: int, candidate: Candidate) -> float | None:
    """The commoner sense's part of the tagged mentions that have either."""
    counts = [int(model.tagged[row, model.senses.column[code]]) for code in candidate.senses]
    return round(max(counts) / sum(counts), 4) if len(counts) == 2 and any(counts) else None


def _distances(ones: Floats, others: Floats) -> Floats:
    """A trait that either noun lacks does not count."""
    return np.nansum((ones[:, None] - others) ** 2, axis=2) ** 0.5


def _cheapest_pairs(cost: np.ndarray, count: int) -> list[tuple[int, int]]:
    """An assignment in which free spare columns absorb every row but `count`."""
    padded = np.pad(cost, ((0, 0), (0, len(cost) - count)), constant_values=-1)
    rows, columns = linear_sum_assignment(padded)
    assigned = zip(rows.tolist(), columns.tolist(), strict=True)
    return sorted((pair for pair in assigned if pair[1] < cost.shape[1]), key=cost.__getitem__)


def _row(model: Model, row: int, candidate: Candidate) -> Row:
    senses, link, typicality = candidate
    glosses = link.glosses if link else (listed_senses(model, row)[0].gloss, None)
    chances = probability(model.logits[row, [model.senses.column[code] for code in senses]])
    return {
        "word": model.nouns[row],
        "frequency": int(model.frequency[row]),
        "length": len(model.nouns[row]),
        "score": float(chances.prod()),
        **{name: link and getattr(link, name) for name in ("link", "relation", "base")},
        "typicality": round(typicality, 4),
        "share": _share(model, row, candidate),
        **dict(zip(("first", "second"), (*senses, None), strict=False)),
        **dict(zip(("gloss_first", "gloss_second"), glosses, strict=True)),
    }


def _sentences(model: Model, index: Index, stimulus: Row) -> Row:
    noun, codes = stimulus["word"], (stimulus["first"], stimulus["second"])
    if is_taggable(model, index):
        examples = usage_of(model, index, noun).examples
    else:
        evidence = {code: evidence_for(model, model.row[noun], code) for code in codes if code}
        examples = {
            code: in_contexts(index, noun, [item["context"] for item in own])
            for code, own in evidence.items()
        }
    texts = (next((line["text"] for line in examples.get(code, ())), None) for code in codes)
    return dict(zip(_SENTENCES, texts, strict=True))

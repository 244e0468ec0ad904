"""Scoring a tagger against labelled mentions."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.evaluation.agreement import v_measure
from polyseme.evaluation.gold import labelled_files, read_any_labelled
from polyseme.evaluation.significance import bootstrap_interval, mean_interval
from polyseme.lexicon.dot_types import LITERAL, METONYMIC, READINGS, UNDERSPECIFIED
from polyseme.readings.mentions.labelled import Labelled
from polyseme.readings.taggers.choosing import choose_tagger
from polyseme.readings.taggers.interface import Sentence, Span, Tagger
from polyseme.tables import Row, Table, tidy

log = logging.getLogger(__name__)

Rows = Literal["all", "even", "odd"]
Gold = StrPath | Labelled | Iterable[StrPath | Labelled]

ALL = "all"
MEAN = "mean of dot types"
CALIBRATION_BINS = 10
THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
COLUMNS = (
    *("set", "lemma", "mentions", "accuracy", "low", "high", "baseline_accuracy"),
    *("macro_f1", "baseline_macro_f1", "v_measure", "calibration_error", "brier", "baseline_brier"),
    *(f"recall_{reading}" for reading in READINGS),
    *("clear_accuracy", "expert_clear_accuracy", "underspecified_auc"),
)
MAIN_COLUMNS = (*COLUMNS[:8], "v_measure", "calibration_error")


@dataclass(frozen=True)
class _Outcomes:
    """One entry for each mention. `expert` is "" where there is no second judge."""

    lemma: np.ndarray
    truth: np.ndarray
    expert: np.ndarray
    verdict: np.ndarray
    confidence: np.ndarray
    squared_error: np.ndarray
    metonymic: np.ndarray
    underspecified: np.ndarray

    def where(self, rows: np.ndarray) -> "_Outcomes":
        return _Outcomes(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def right(self) -> np.ndarray:
        return self.truth == self.verdict


def evaluate_tagger(
    gold: Gold,
    dot_type: str | None = None,
    *,
    tagger: Tagger | StrPath | None = None,
    fast: bool = False,
    encoder: str | None = None,
    rows: Rows = "all",
    seed: int = 0,
) -> Table:
    """Scores for each labelled file, or each one in a folder: overall (lemma "all") and by lemma.

    The baseline always gives the file's most frequent reading. `low` and `high` bound the
    accuracy at 95%. Where a file has an expert's labels, `clear_accuracy` stands beside the
    expert's own on the rows that neither the expert nor the vote calls underspecified, and
    `underspecified_auc` says how well that probability finds the expert's underspecified rows.
    `rows` keeps the even or the odd data rows, counting from 0.
    """
    results: list[Row] = []
    with_expert = []
    choose = partial(choose_tagger, tagger=tagger, fast=fast, encoder=encoder)
    for name, outcomes in _tagged_sets(
        gold, rows, choose(dot_type), None if dot_type or tagger else choose
    ):
        results += _set_rows(name, outcomes, seed)
        if outcomes.expert[0]:
            with_expert.append(outcomes)
    if len(with_expert) > 1:
        results.append(_mean_row(with_expert, seed))
    return Table(COLUMNS, (dict.fromkeys(COLUMNS) | row for row in results))


def threshold_losses(
    gold: Gold,
    dot_type: str | None = None,
    *,
    tagger: Tagger | StrPath | None = None,
    fast: bool = False,
    encoder: str | None = None,
    rows: Rows = "all",
) -> Table:
    """What a filter loses if it drops the mentions whose chance of `metonymic` passes a threshold.

    For each labelled file and threshold: the part of each reading's mentions that is dropped.
    """
    results = []
    choose = partial(choose_tagger, tagger=tagger, fast=fast, encoder=encoder)
    for name, outcomes in _tagged_sets(
        gold, rows, choose(dot_type), None if dot_type or tagger else choose
    ):
        for threshold in THRESHOLDS:
            row: Row = {"set": name, "threshold": threshold}
            for reading in (LITERAL, UNDERSPECIFIED, METONYMIC):
                dropped = outcomes.metonymic[outcomes.truth == reading] > threshold
                row[f"{reading}_dropped"] = float(dropped.mean()) if len(dropped) else None
            results.append(row)
    return Table(list(results[0]), results)


def _tagged_sets(
    gold: Gold, rows: Rows, chosen: Tagger, for_type: Callable[[str], Tagger] | None
) -> Iterator[tuple[str, _Outcomes]]:
    """Unless the user chooses the tagger, a published set gets the one for its own dot type."""
    sets = list(_sets(gold, rows))
    if not sets:
        raise PolysemeError("Name at least one labelled file, or a folder of them.")
    for data in sets:
        log.info("Tagging the %d mentions of %s.", len(data.items), data.source)
        tagger = for_type(data.dot_type.name) if data.dot_type and for_type else chosen
        yield "/".join(Path(data.source).parts[-2:]), _outcomes(data, tagger)


def _sets(gold: Gold, rows: Rows) -> Iterator[Labelled]:
    kept = {"all": slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}[rows]
    for source in gold if isinstance(gold, Iterable) and not isinstance(gold, str) else [gold]:
        if isinstance(source, Labelled):
            found: Iterable[Labelled] = [source]
        else:
            found = map(read_any_labelled, labelled_files(source))
        yield from (replace(data, items=data.items[kept]) for data in found)


def _outcomes(data: Labelled, tagger: Tagger) -> _Outcomes:
    valid = dict.fromkeys([*READINGS, *tagger.readings])
    columns = []
    sentences = [Sentence(i.mention.text, [Span(*i.mention[1:], i.lemma)]) for i in data.items]
    for item, (verdict,) in zip(data.items, tagger.tag(sentences), strict=True):
        noun = item.mention.noun
        if verdict.dot_type is None and tidy(item.label).casefold() not in valid:
            cause = f"{noun!r} is in no built-in dot type; give --type or --tagger"
            raise InputError(data.source, cause, item.line)
        truth = data.reading(item, verdict.dot_type, valid)
        reading, chances = verdict.reading, dict(verdict.probabilities)
        own = chances.get(METONYMIC, 0), chances.get(UNDERSPECIFIED, 0)
        if data.binary and UNDERSPECIFIED in chances:
            chances[METONYMIC] = chances.get(METONYMIC, 0) + chances.pop(UNDERSPECIFIED)
            reading = METONYMIC if reading == UNDERSPECIFIED else reading
        error = sum(p**2 for p in chances.values()) - 2 * chances.get(truth, 0) + 1
        expert = item.expert or ""
        columns.append((verdict.lemma, truth, expert, reading, chances[reading], error, *own))
    return _Outcomes(*map(np.array, zip(*columns, strict=True)))


def _set_rows(name: str, outcomes: _Outcomes, seed: int) -> Iterator[Row]:
    low, high = mean_interval(outcomes.right, seed)
    prior = _prior(outcomes)
    yield {"set": name, "lemma": ALL, "low": low, "high": high} | _scores(outcomes, prior)
    lemmas, counts = np.unique(outcomes.lemma, return_counts=True)
    for lemma in lemmas[np.argsort(-counts, kind="stable")]:
        own = outcomes.where(outcomes.lemma == lemma)
        yield {"set": name, "lemma": str(lemma)} | _scores(own, prior)


def _mean_row(sets: list[_Outcomes], seed: int) -> Row:
    scores = [_scores(outcomes, _prior(outcomes)) for outcomes in sets]
    row: Row = {"set": MEAN, "lemma": ALL}
    for key in scores[0]:
        values = [own[key] for own in scores if own.get(key) is not None]
        row[key] = float(np.mean(values)) if len(values) == len(scores) else None
    right = np.concatenate([outcomes.right for outcomes in sets])
    weights = np.concatenate([np.full(len(own.right), 1 / len(own.right)) for own in sets])
    row["low"], row["high"] = bootstrap_interval(
        lambda drawn: np.average(right[drawn], weights=weights[drawn]), len(right), seed
    )
    return row | {"mentions": len(right)}


def _prior(outcomes: _Outcomes) -> dict[str, float]:
    readings, counts = np.unique(outcomes.truth, return_counts=True)
    return dict(zip(readings.tolist(), (counts / counts.sum()).tolist(), strict=True))


def _scores(outcomes: _Outcomes, prior: dict[str, float]) -> Row:
    truth, right = outcomes.truth, outcomes.right
    commonest = np.full(len(truth), max(prior, key=prior.__getitem__))
    expected = np.mean([prior[reading] for reading in truth])
    scores = {
        "mentions": len(truth),
        "accuracy": float(right.mean()),
        "baseline_accuracy": float((truth == commonest).mean()),
        "macro_f1": macro_f1(truth, outcomes.verdict),
        "baseline_macro_f1": macro_f1(truth, commonest),
        "v_measure": v_measure(truth, outcomes.verdict).v_measure if len(set(truth)) > 1 else None,
        "calibration_error": calibration_error(outcomes.confidence, right),
        "brier": float(outcomes.squared_error.mean()),
        "baseline_brier": float(sum(p**2 for p in prior.values()) - 2 * expected + 1),
    }
    recalls = {f"recall_{r}": float(right[truth == r].mean()) for r in READINGS if r in truth}
    return scores | recalls | (_against_expert(outcomes) if outcomes.expert[0] else {})


def _against_expert(outcomes: _Outcomes) -> Row:
    scores: Row = {}
    unclear = outcomes.expert == UNDERSPECIFIED
    clear = outcomes.where(~unclear & (outcomes.truth != UNDERSPECIFIED))
    if len(clear.truth):
        scores["clear_accuracy"] = float(clear.right.mean())
        scores["expert_clear_accuracy"] = float((clear.expert == clear.truth).mean())
    if unclear.any() and not unclear.all():
        scores["underspecified_auc"] = float(roc_auc_score(unclear, outcomes.underspecified))
    return scores


def macro_f1(truth: np.ndarray, verdicts: np.ndarray) -> float:
    """The mean F1 of the readings that occur in `truth`."""
    return float(f1_score(truth, verdicts, labels=np.unique(truth), average="macro"))


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """Expected calibration error: how far confidence is from accuracy, over bins of equal width."""
    bins = np.minimum((confidence * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))

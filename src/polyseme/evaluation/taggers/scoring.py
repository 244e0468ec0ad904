"""Scoring a tagger against labelled mentions."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

from polyseme.errors import InputError, StrPath
from polyseme.evaluation.agreement import v_measure
from polyseme.evaluation.all_words import AllWords
from polyseme.evaluation.significance import bootstrap_interval
from polyseme.evaluation.taggers.measures import accuracy, calibration_error
from polyseme.evaluation.taggers.senses import sense_rows
from polyseme.evaluation.taggers.sets import Gold, GoldSets, Rows, read_sets
from polyseme.lexicon.dot_types import LITERAL, METONYMIC, OTHER, READINGS, UNDERSPECIFIED, DotType
from polyseme.readings.languages import language_of
from polyseme.readings.mentions.labelled import SHORT_LABELS, Labelled
from polyseme.readings.taggers.choosing import choose_tagger
from polyseme.readings.taggers.interface import Sentence, Span, Tagger
from polyseme.tables import Row, Table, table_of, tidy

log = logging.getLogger(__name__)

ALL = "all"
MEAN = "mean of dot types"
THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
COLUMNS = (
    *("set", "lemma", "subset", "measure"),
    *("mentions", "accuracy", "low", "high", "baseline_accuracy"),
    *("macro_f1", "baseline_macro_f1", "v_measure", "calibration_error", "brier", "baseline_brier"),
    *(f"recall_{reading}" for reading in READINGS),
    *("clear_accuracy", "expert_clear_accuracy", "underspecified_auc", "metonymic_auc"),
)
MAIN_COLUMNS = (*COLUMNS[:10], "v_measure", "metonymic_auc", "calibration_error")


class _Outcomes(NamedTuple):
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
        return _Outcomes(*(column[rows] for column in self))

    @property
    def right(self) -> np.ndarray:
        return self.truth == self.verdict


def evaluate_tagger(
    gold: Gold | GoldSets,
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
    accuracy at 95%. `metonymic_auc` says how well that probability ranks the metonymic mentions
    above the literal. Where a file has an expert's labels, `clear_accuracy` stands beside the
    expert's own on the rows that neither the expert nor the vote calls underspecified, and
    `underspecified_auc` says how well that probability finds the expert's underspecified rows.
    `rows` keeps the even or the odd data rows, counting from 0.

    An all-words file has a row for each `measure` of senses and `subset` of its nouns, and its
    baseline is WordNet's first sense. `GoldSets(files, parts=["senseval3"])` chooses its parts.

    >>> from pathlib import Path
    >>> _ = Path("own.csv").write_text("reading,text\\nmeat,Serve the roast [lamb].")
    >>> evaluate_tagger("own.csv", fast=True)[0]["accuracy"]
    1.0
    """
    results: list[Row] = []
    with_expert = []
    sets = gold if isinstance(gold, GoldSets) else GoldSets(gold)
    choose = _chooser(dot_type, tagger, fast, encoder)
    for data in read_sets(sets, rows):
        name = _name(data.source)
        if isinstance(data, AllWords):
            results += ({"set": name, "lemma": ALL} | row for row in sense_rows(data, choose(None)))
            continue
        outcomes = _outcomes(data, choose(data.dot_type), sets.language)
        results += _set_rows(name, outcomes)
        if outcomes.expert[0]:
            with_expert.append(outcomes)
    if len(with_expert) > 1:
        results.append(_mean_row(with_expert, seed))
    return Table(COLUMNS, (dict.fromkeys(COLUMNS) | row for row in results))


def threshold_losses(
    gold: Gold | GoldSets,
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
    sets = gold if isinstance(gold, GoldSets) else GoldSets(gold)
    choose = _chooser(dot_type, tagger, fast, encoder)
    for data in read_sets(sets, rows):
        if isinstance(data, AllWords):
            raise InputError(data.source, "this file has senses; thresholds need readings")
        name, outcomes = _name(data.source), _outcomes(data, choose(data.dot_type), sets.language)
        for threshold in THRESHOLDS:
            row: Row = {"set": name, "threshold": threshold}
            for reading in (LITERAL, UNDERSPECIFIED, METONYMIC):
                dropped = outcomes.metonymic[outcomes.truth == reading] > threshold
                row[f"{reading}_dropped"] = float(dropped.mean()) if len(dropped) else None
            results.append(row)
    return table_of(results)


def _chooser(
    dot_type: str | None, tagger: Tagger | StrPath | None, fast: bool, encoder: str | None
) -> Callable[[DotType | None], Tagger]:
    """Unless the user chooses the tagger, a published set gets the one for its own dot type."""
    chosen = choose_tagger(dot_type, tagger, fast=fast, encoder=encoder)

    def choose(own: DotType | None) -> Tagger:
        if own is None or dot_type or tagger is not None:
            return chosen
        return choose_tagger(own.name, fast=fast, encoder=encoder)

    return choose


def _name(source: str) -> str:
    return "/".join(Path(source).parts[-2:])


def _outcomes(data: Labelled, tagger: Tagger, language: str | None) -> _Outcomes:
    if data.unchecked:
        cause = "every reading here is as a tagger gave it, so a score would say nothing"
        cure = "correct the wrong ones, or if there are none, delete the probabilities"
        raise InputError(data.source, f"{cause}; {cure}")
    language = language_of((mention.text for mention in data.mentions), language)
    tagger.require_language(language, data.source)
    log.info("Tagging the %d mentions of %s.", len(data.items), data.source)
    valid = dict.fromkeys([*READINGS, *tagger.readings])
    # A tagger that chooses by context may pass over the dot type that names the label.
    passed_over, columns = tagger.dot_types if tagger.gives_senses else (), []
    sentences = [Sentence(i.mention.text, [Span(*i.mention[1:], i.lemma)]) for i in data.items]
    for item, (verdict,) in zip(data.items, tagger.tag(sentences, language), strict=True):
        named = verdict.dot_type, data.dot_type, *passed_over
        naming = next((t for t in named if t and t.reading_named(item.label)), verdict.dot_type)
        if naming is None and tidy(item.label).casefold() not in (*valid, *SHORT_LABELS):
            cause = f"{item.mention.noun!r} is in no built-in dot type; give --type or --tagger"
            raise InputError(data.source, cause, item.line)
        truth = data.reading(item, naming, valid)
        reading, chances = verdict.reading, dict(verdict.probabilities)
        own = chances.get(METONYMIC, 0), chances.get(UNDERSPECIFIED, 0)
        if data.binary and UNDERSPECIFIED in chances:
            chances[METONYMIC] = chances.get(METONYMIC, 0) + chances.pop(UNDERSPECIFIED)
            reading = METONYMIC if reading == UNDERSPECIFIED else reading
        error = sum(p**2 for p in chances.values()) - 2 * chances.get(truth, 0) + 1
        confidence, expert = chances[reading], item.expert or ""
        if naming and verdict.dot_type and naming.name != verdict.dot_type.name:
            # A bottle's "content" is no "meat", though both are metonymic.
            reading = naming.includes.get(f"{verdict.dot_type.name}.{reading}", OTHER)
        columns.append((verdict.lemma, truth, expert, reading, confidence, error, *own))
    return _Outcomes(*map(np.array, zip(*columns, strict=True)))


def _set_rows(name: str, outcomes: _Outcomes) -> Iterator[Row]:
    prior = _prior(outcomes)
    yield {"set": name, "lemma": ALL} | accuracy(outcomes.right) | _scores(outcomes, prior)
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
    if METONYMIC in truth and LITERAL in truth:
        two = outcomes.where((truth == METONYMIC) | (truth == LITERAL))
        scores["metonymic_auc"] = float(roc_auc_score(two.truth == METONYMIC, two.metonymic))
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

"""Induced senses scored against Romeo et al.'s gold standard."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import fmean, pstdev
from typing import Any

import numpy as np

from polyseme.corpus.index import Index, as_index
from polyseme.corpus.languages import ENGLISH
from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.evaluation.agreement import (
    against_chance,
    krippendorff_alpha,
    observed_agreement,
    v_measure,
    v_measure_errors,
)
from polyseme.evaluation.gold import GoldMention, read_dot_type_gold
from polyseme.evaluation.romeo import paper
from polyseme.evaluation.romeo.runs import KS, Run, run_method
from polyseme.executor import Executor
from polyseme.lexicon.dot_types import LITERAL, METONYMIC, UNDERSPECIFIED
from polyseme.lexicon.lemmas import as_words
from polyseme.readings.induction.induce import as_class, check_encoder, check_sample
from polyseme.readings.induction.method import ClustererName, ContextsName, Method
from polyseme.tables import Row, Table, table_of

LABELS = (LITERAL, METONYMIC, UNDERSPECIFIED)
# The defaults of the methods other than the paper's were chosen on the even rows.
ROWS = {"all": slice(None), "odd": slice(1, None, 2)}
SIGNIFICANT = 0.05
_NOT_NEURAL: tuple[ContextsName, ...] = ("paper", "window", "syntax")
_RESAMPLES = 1000
_SETTING = ("rows", "method", "clusterer", "k")


@dataclass(frozen=True, eq=False, repr=False)
class SenseEvaluation:
    """Every clustering that `evaluate_senses` made, and the tables drawn from them."""

    gold: Mapping[str, Sequence[GoldMention]]
    runs: Sequence[Run]
    settings: Mapping[str, Any]

    def summary(self) -> Table:
        """Means over dot types and seeds, with 95% intervals that resample the gold mentions.

        `gain` is over the paper's method as replicated here, with the same clusterer and k.
        """
        rows = []
        for setting, own in _grouped(self.scores(), _SETTING).items():
            part, _, clusterer, k = setting
            score, errors = _mean(own, "v_measure"), self._errors[setting]
            by_seed = [_mean(seeded, "v_measure") for seeded in _grouped(own, ["seed"]).values()]
            row = {
                **dict(zip(_SETTING, setting, strict=True)),
                **_interval("v_measure", score, errors),
                "seed_sd": pstdev(by_seed),
                **{name: _mean(own, name) for name in ("chance", "adjusted")},
                "published": fmean(paper.SCORES[k, name][2] for name in self.gold)
                if setting[:3] == ("all", "paper", "kmeans")
                else None,
            }
            rows.append(
                row | self._difference("gain", "v_measure", setting, (part, "paper", clusterer, k))
            )
        return table_of(rows)

    def hypothesis(self) -> Table:
        """Whether more than two clusters fit better: the gain in adjusted V-measure over k = 2."""
        rows = []
        for setting in self._errors:
            if setting[0] == "all" and setting[3] > 2:
                row = dict(zip(_SETTING[1:], setting[1:], strict=True))
                row |= self._difference("gain", "adjusted", setting, (*setting[:3], 2))
                verdict = "better" if row["gain_low"] > 0 else "no clear difference"
                rows.append({**row, "fit": "worse" if row["gain_high"] < 0 else verdict})
        return table_of(rows)

    def scores(self) -> Table:
        """A row for each clustering, on all the gold mentions and on the odd rows."""
        return self._scores

    def by_dot_type(self) -> Table:
        """The paper's Table 2, as means over seeds, on all the gold mentions."""
        keys = (*_SETTING, "dot_type")
        means = ("homogeneity", "completeness", "v_measure", "chance", "adjusted")
        return table_of(
            {
                **dict(zip(keys[1:], key[1:], strict=True)),
                **{name: _mean(own, name) for name in means},
                "above_chance": f"{sum(row['p_value'] < SIGNIFICANT for row in own)} of {len(own)}",
            }
            for key, own in _grouped(self.scores(), keys).items()
            if key[0] == "all"
        )

    def agreement(self) -> Table:
        """The paper's Table 1, from the five crowd workers' labels."""
        return table_of(
            {
                "dot_type": name,
                "observed_agreement": observed_agreement([row.crowd for row in rows]),
                "published_agreement": paper.AGREEMENT[name][0],
                "alpha": krippendorff_alpha([row.crowd for row in rows]),
                "published_alpha": paper.AGREEMENT[name][1],
            }
            for name, rows in self.gold.items()
        )

    def confusion(self) -> Table:
        """The paper's Tables 3 and 4 for every clustering: each cluster's labels and contexts."""
        return table_of(
            {
                **_named(run),
                "cluster": cluster,
                **{label: counts[cluster, label] for label in LABELS},
                "frequent": frequent,
            }
            for run in self.runs
            for counts in [Counter(zip(run.clusters, self._labels[run.dot_type], strict=True))]
            for cluster, frequent in enumerate(run.frequent)
        )

    def underspecified(self) -> Table:
        """Where the underspecified mentions fall, over all seeds.

        The shares are of those mentions, by the commonest reading of the cluster that they are
        in. `expected_with_literal` is the first share if they fell as all mentions do.
        """
        keys, rows = ("method", "clusterer", "k", "dot_type"), []
        for key, clusters in _grouped(self.confusion(), keys).items():
            led: dict[str, list[Row]] = {label: [] for label in LABELS}
            for cluster in clusters:
                led[max(LABELS, key=cluster.__getitem__)].append(cluster)
            if total := _total(clusters, [UNDERSPECIFIED]):
                shares = {f"with_{x}": _total(led[x], [UNDERSPECIFIED]) / total for x in LABELS}
                expected = _total(led[LITERAL], LABELS) / _total(clusters, LABELS)
                named = dict(zip(keys, key, strict=True))
                rows.append({**named, **shares, "expected_with_literal": expected})
        return table_of(rows)

    def splits(self) -> Table:
        """How many gold mentions go from each cluster to each cluster of the next k."""
        found = {tuple(_named(run).values()): run for run in self.runs}
        following, rows = dict(pairwise(KS)), []
        for run in (run for run in self.runs if run.k in following):
            finer = found[run.method, run.clusterer, following[run.k], run.dot_type, run.seed]
            moves = Counter(zip(run.clusters.tolist(), finer.clusters.tolist(), strict=True))
            rows += [
                {**_named(run), "cluster": a, "next_k": finer.k, "next_cluster": b, "mentions": n}
                for (a, b), n in sorted(moves.items())
            ]
        return table_of(rows)

    def _repr_html_(self) -> str:
        return self.summary().to_html()

    @cached_property
    def _labels(self) -> dict[str, np.ndarray]:
        return {name: np.array([row.vote for row in rows]) for name, rows in self.gold.items()}

    @cached_property
    def _scores(self) -> Table:
        rows = []
        for name, part in ROWS.items():
            for run in self.runs:
                pair = self._labels[run.dot_type][part], run.clusters[part]
                baseline = against_chance(*pair, draws=1999, seed=run.seed)._asdict()
                rows.append({"rows": name, **_named(run), **v_measure(*pair)._asdict(), **baseline})
        return table_of(rows)

    @cached_property
    def _errors(self) -> dict[tuple, np.ndarray]:
        """Bootstrap errors of each setting's mean. All share the resamples, so they are paired."""
        random, errors = np.random.default_rng(self.settings["seeds"][0]), defaultdict(list)
        for name, part in ROWS.items():
            for dot_type, labels in self._labels.items():
                size = len(labels[part])
                weights = random.multinomial(size, [1 / size] * size, _RESAMPLES).astype(float)
                for run in (run for run in self.runs if run.dot_type == dot_type):
                    own = v_measure_errors(labels[part], run.clusters[part], weights)
                    errors[name, run.method, run.clusterer, run.k].append(own)
        return {setting: np.mean(own, axis=0) for setting, own in errors.items()}

    def _difference(self, name: str, score: str, setting: tuple, other: tuple) -> Row:
        if other == setting or other not in self._errors:
            return dict.fromkeys((name, f"{name}_low", f"{name}_high"))
        scores = _grouped(self.scores(), _SETTING)
        difference = _mean(scores[setting], score) - _mean(scores[other], score)
        return _interval(name, difference, self._errors[setting] - self._errors[other])


def evaluate_senses(
    index: Index | StrPath,
    gold: StrPath,
    *,
    methods: Sequence[ContextsName] | None = None,
    clusterers: Sequence[ClustererName] | None = None,
    seeds: int = 5,
    seed: int = 0,
    all_members: bool = False,
    sample: int | None = None,
    encoder: str | None = None,
    executor: Executor | None = None,
) -> SenseEvaluation:
    """Replicate Romeo et al. on an English index, with the gold files in the folder `gold`.

    `methods` are by default the paper's and the others that need no neural model. Each is run
    with k = 2, 3 and 6, and with `seeds` seeds from `seed` on.
    """
    if seeds < 1:
        raise PolysemeError("At least one seed is needed.")
    check_sample(sample, max(KS))
    labelled = read_dot_type_gold(gold)
    index = as_index(index)
    if index.language != ENGLISH:
        raise InputError(
            index.path, f"the corpus is in {index.language!r}, and the gold in English"
        )
    kinds: Sequence[Any] = as_words(methods or ()) or _NOT_NEURAL[: None if index.parsed else -1]
    check_encoder(encoder, kinds)
    used: list[Any] = list(dict.fromkeys(as_words(clusterers or ("kmeans", "spectral"))))
    executor, numbers = executor or Executor(), list(range(seed, seed + seeds))
    chosen = [Method(index, kind, encoder, executor=executor) for kind in dict.fromkeys(kinds)]
    runs = [
        run
        for method in chosen
        for name, rows in labelled.items()
        for dot_type in [as_class(name, all_members=all_members)]
        for run in run_method(method, dot_type, rows, used, numbers, sample)
    ]
    settings = {
        "index": {"name": index.path.name, "tokens": index.tokens},
        "methods": [method.contexts for method in chosen],
        "clusterers": used,
        "seeds": numbers,
        "all_members": all_members,
        "sample": sample,
        "encoder": encoder,
    }
    return SenseEvaluation(labelled, runs, settings)


def _named(run: Run) -> Row:
    return {key: getattr(run, key) for key in ("method", "clusterer", "k", "dot_type", "seed")}


def _grouped(rows: Iterable[Row], keys: Sequence[str]) -> dict[tuple, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys)].append(row)
    return groups


def _mean(rows: Iterable[Row], name: str) -> float:
    return fmean(row[name] for row in rows)


def _total(rows: Iterable[Row], names: Sequence[str]) -> int:
    return sum(row[name] for row in rows for name in names)


def _interval(name: str, value: float, errors: np.ndarray) -> Row:
    low, high = (value + np.percentile(errors, [2.5, 97.5])).tolist()
    return {name: value, f"{name}_low": low, f"{name}_high": high}

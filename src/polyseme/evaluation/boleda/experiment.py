"""The experiment of Boleda et al. (sections 4 and 5): 24 variants of CAM against the baselines."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.stats import ttest_ind

from polyseme.alternations.scorers.cam import Averaging, CentroidAttributeModel
from polyseme.alternations.scorers.framework import Baseline, Scorer
from polyseme.corpus.index import Index
from polyseme.evaluation.boleda.protocol import Protocol, Vocabulary, with_interval
from polyseme.evaluation.significance import bootstrap_p
from polyseme.executor import Executor
from polyseme.space.contexts import ContextKind, Contexts
from polyseme.space.counting import count_spaces
from polyseme.space.weighting import Floats, Weighting
from polyseme.tables import Table, table_of

SPACES: tuple[ContextKind, ...] = ("gram", "lex", "gramlex")
_WEIGHTINGS: tuple[Weighting, ...] = ("raw", "loglikelihood")
_AVERAGINGS: tuple[Averaging, ...] = ("micro", "macro")
_RANDOM_DRAWS = 40
_CONTRASTS = (
    ("space", "lex", "gram"),
    ("space", "gramlex", "gram"),
    ("space", "gramlex", "lex"),
    ("weighting", "loglikelihood", "raw"),
    ("meta_senses", "macro", "micro"),
    ("alternations", "macro", "micro"),
)


class Variant(NamedTuple):
    space: ContextKind
    weighting: Weighting
    meta_senses: Averaging
    alternations: Averaging


PAPERS_BEST = Variant("gramlex", "loglikelihood", "macro", "macro")


def papers_baselines(protocol: Protocol) -> dict[str, Scorer]:
    nouns, random = protocol.vocabulary.nouns, np.random.default_rng(protocol.seed)
    return {
        "random": Baseline(nouns, lambda pair: random.random(len(nouns))),
        "frequency": Baseline(nouns, lambda pair: protocol.vocabulary.frequency.astype(float)),
    }


def _one_sense(cam: CentroidAttributeModel, side: int) -> Scorer:
    """CAM with only one of the two meta senses: what mere similarity to one of them achieves."""
    centroids, columns = cam.centroids, cam.senses.columns
    return Baseline(cam.nouns, lambda pair: cam.compatibility(centroids[columns(pair)[side]]))


@dataclass(frozen=True)
class Replication:
    """`precision` and `baselines` hold an average precision for each alternation."""

    protocol: Protocol
    variants: Mapping[Variant, CentroidAttributeModel]
    precision: Mapping[Variant, Floats]
    baselines: Mapping[str, Floats]

    @property
    def best(self) -> Variant:
        return max(self.precision, key=lambda variant: self.precision[variant].mean())

    def variant_table(self) -> Table:
        rows = [
            {
                **variant._asdict(),
                **with_interval("map", values),
                **{
                    f"p_vs_{name}": bootstrap_p(values, self.baselines[name])
                    for name in ("random", "frequency")
                },
            }
            for variant, values in self.precision.items()
        ]
        return table_of(sorted(rows, key=lambda row: -row["map"]))

    def parameter_table(self) -> Table:
        """The paper's t-tests, in which each variant's MAP is one observation."""
        rows = []
        for parameter, *settings in _CONTRASTS:
            one, other = (self._maps_with(parameter, setting) for setting in settings)
            rows.append(
                {
                    "parameter": parameter,
                    "contrast": " vs ".join(settings),
                    "mean_map": [float(one.mean()), float(other.mean())],
                    "standard_deviation": [float(one.std(ddof=1)), float(other.std(ddof=1))],
                    "p": float(ttest_ind(one, other, equal_var=False).pvalue),
                }
            )
        return table_of(rows)

    def _maps_with(self, parameter: str, setting: str) -> Floats:
        chosen = [variant for variant in self.precision if getattr(variant, parameter) == setting]
        return np.array([self.precision[variant].mean() for variant in chosen])


def replicate(index: Index, protocol: Protocol, executor: Executor | None = None) -> Replication:
    variants = _fit_variants(index, protocol.require_items().vocabulary, executor)
    random, frequency = papers_baselines(protocol).values()
    one_sense = [protocol.precision(_one_sense(variants[PAPERS_BEST], side)) for side in (0, 1)]
    baselines = {
        "random": np.mean([protocol.precision(random) for _ in range(_RANDOM_DRAWS)], axis=0),
        "frequency": protocol.precision(frequency),
        "one sense": np.mean(one_sense, axis=0),
    }
    precision = {variant: protocol.precision(cam) for variant, cam in variants.items()}
    return Replication(protocol, variants, precision, baselines)


def _fit_variants(
    index: Index, vocabulary: Vocabulary, executor: Executor | None
) -> dict[Variant, CentroidAttributeModel]:
    variants = {}
    kinds = [Contexts(kind) for kind in SPACES]
    for space in count_spaces(index, kinds, vocabulary.nouns, executor=executor):
        for weighting in _WEIGHTINGS:
            weighted = space.weighted(weighting)
            for inner in _AVERAGINGS:
                cam = CentroidAttributeModel.fit(
                    weighted, vocabulary.known, vocabulary.senses, sense_averaging=inner
                )
                for outer in _AVERAGINGS:
                    variant = Variant(space.contexts.kind, weighting, inner, outer)
                    variants[variant] = replace(cam, averaging=outer)
    return variants

"""Romeo et al.'s experiment: cluster a corpus, then assign the gold mentions to the clusters."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from polyseme.corpus.languages import ENGLISH
from polyseme.evaluation.gold import GoldMention
from polyseme.lexicon.dot_types import DotType
from polyseme.readings.induction.clusterers import find_centres
from polyseme.readings.induction.induce import require_mentions
from polyseme.readings.induction.method import ClustererName, Method
from polyseme.readings.induction.representation import Embedded
from polyseme.readings.induction.vectors import cosines, dense, membership

KS = (2, 3, 6)
_FREQUENT = 10

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Run:
    """One clustering of one dot type."""

    method: str
    clusterer: str
    k: int
    dot_type: str
    seed: int
    clusters: np.ndarray  # the cluster of each gold mention
    frequent: list[list[str]]  # each cluster's commonest contexts in the corpus


def run_method(
    method: Method,
    dot_type: DotType,
    gold: Sequence[GoldMention],
    clusterers: Sequence[ClustererName],
    seeds: Sequence[int],
    size: int | None,
) -> Iterator[Run]:
    """Nothing is fitted on `gold`: its mentions are only assigned, as new text would be."""
    mentions = method.mentions(dot_type)
    logger.info(f"{method.contexts}, {dot_type.name}: {len(mentions):,} mentions in the corpus")
    require_mentions(dot_type, mentions, max(KS))
    for seed in seeds:
        # Encoding takes minutes, so with an encoder only the clusterer's seed varies.
        if seed == seeds[0] or method.contexts not in ("encoder", "masked"):
            embedded = method.embed(dot_type, method.sample(mentions, size, seed), seed)
            require_mentions(dot_type, embedded.sample, max(KS), " that can be clustered")
        if seed == seeds[0]:
            observed = embedded.representation.observe([row.mention for row in gold], ENGLISH)
        vectors = embedded.representation.vectors(observed)
        for clusterer, k in product(clusterers, KS):
            centres = find_centres(embedded.vectors, method.clusterer(clusterer, k, seed))
            clusters = cosines(vectors, centres).argmax(axis=1)
            frequent = _frequent(embedded, centres)
            yield Run(method.contexts, clusterer, k, dot_type.name, seed, clusters, frequent)


def _frequent(embedded: Embedded, centres: np.ndarray) -> list[list[str]]:
    labels = cosines(embedded.vectors, centres).argmax(axis=1)
    counts = dense(membership(labels, len(centres)) @ embedded.described.counts)
    commonest = np.argsort(-counts, axis=1, kind="stable")[:, :_FREQUENT]
    return [[embedded.described.contexts[column].lemma for column in own] for own in commonest]

"""Meta senses with no wordnet at all: the next step that Boleda et al. name."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import PolysemeError
from polyseme.lexicon.inventory import Inventory, inventory_of_pairs
from polyseme.space.vectors import unit
from polyseme.space.weighting import Floats

_CLUSTERED_NOUNS, _NOUNS_PER_SENSE, _NAMING_NOUNS = 10_000, 20, 3
_MIN_SHARE = 0.25
_DESCENT_SWEEPS = 20


def induce_inventory(
    nouns: Sequence[str], common: NDArray[np.bool_], vectors: Floats, senses: int, seed: int
) -> Inventory:
    """Cluster the frequent common nouns, then write each as a non-negative mix of the centroids.

    A noun has every meta sense that makes up a quarter of its mix. `nouns` are in order of
    frequency, and a meta sense is named by its most typical frequent ones.
    """
    from sklearn.cluster import KMeans

    rows = np.flatnonzero(common)[:_CLUSTERED_NOUNS]
    senses = min(senses, len(rows) // _NOUNS_PER_SENSE)
    if senses < 2:
        raise PolysemeError(f"{len(rows)} frequent nouns are too few to induce meta senses from")
    vectors = vectors[rows]
    clusters = KMeans(senses, n_init=3, random_state=seed).fit(vectors)
    centroids = unit(clusters.cluster_centers_)
    mix = _non_negative_mix(vectors, centroids)
    has = (mix >= _MIN_SHARE * mix.sum(axis=1, keepdims=True)) & (mix > 0)
    has[np.arange(len(rows)), clusters.labels_] = True
    typicality = (vectors * centroids[clusters.labels_]).sum(axis=1) - np.log1p(rows) / 20
    order = np.argsort(-typicality)
    names = [
        [nouns[row] for row in rows[order[clusters.labels_[order] == sense]][:_NAMING_NOUNS]]
        for sense in range(senses)
    ]
    pairs = [
        (nouns[rows[place]], names[sense][0]) for place, sense in np.argwhere(has) if names[sense]
    ]
    return inventory_of_pairs("induced", pairs, {own[0]: ", ".join(own) for own in names if own})


def _non_negative_mix(vectors: Floats, centroids: Floats) -> Floats:
    """Non-negative least squares for all nouns at once, by coordinate descent."""
    overlap, similarity = centroids @ centroids.T, vectors @ centroids.T
    mix = np.zeros_like(similarity)
    for _ in range(_DESCENT_SWEEPS):
        for sense in range(len(centroids)):
            mix[:, sense] = np.maximum(
                mix[:, sense] + similarity[:, sense] - mix @ overlap[sense], 0
            )
    return mix

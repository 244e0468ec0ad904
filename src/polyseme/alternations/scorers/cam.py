"""The Centroid Attribute Model (Boleda, Padó & Utt 2012, section 3).

(1) vec_L(l)        = ℭ{vec_I(i) | i is an instance of l}        `lemma_vectors`
(2) rep_M(m)        = ℭ{vec_L(l) | m is l's only meta sense}     `meta_sense_vectors`
(3) rep_A(m, m')    = ℭ{rep_M(m), rep_M(m')}                     `represent`
(4) comp(a, l)      = cos(a, vec_L(l))                           `compatibility`
(5) score(m, m', l) = comp(rep_A(m, m'), l)                      `Scorer.score`
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from polyseme.alternations.scorers.framework import Scorer
from polyseme.lexicon.meta_senses import Alternation, MetaSenses
from polyseme.space.vectors import Space, row_lengths, unit, unit_rows
from polyseme.space.weighting import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Averaging = Literal["micro", "macro"]


def centroid(vectors: Floats | csr_array, frequency: Floats, averaging: Averaging) -> Floats:
    """ℭ. A micro-average weights vectors by frequency; a macro-average gives each length one."""
    if averaging == "micro":
        return frequency @ vectors / max(frequency.sum(), 1)
    return (1 / row_lengths(vectors)) @ vectors / max(len(frequency), 1)


def monosemous_only(known: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """`known`, of shape (nouns, meta senses), with nothing left of the nouns that have several."""
    return known & (known.sum(axis=1) == 1)[:, None]


def lemma_vectors(space: Space) -> csr_array:
    """Equation 1: the centroid of a lemma's instances, whose sum the space holds."""
    return space.matrix.multiply(1 / np.maximum(space.frequency, 1)[:, None]).tocsr()


def meta_sense_vectors(space: Space, monosemous: NDArray[np.bool_], averaging: Averaging) -> Floats:
    """Equation 2: the centroid of the lemmas that have this meta sense and no other."""
    lemmas, frequency = lemma_vectors(space), space.frequency.astype(float)
    return np.array([centroid(lemmas[rows], frequency[rows], averaging) for rows in monosemous.T])


@dataclass(frozen=True)
class CentroidAttributeModel(Scorer):
    """Vectors are held in an orthonormal basis of the meta senses' span.

    Every alternation lies in that span, so the cosines are those of the full space.
    """

    nouns: Sequence[str]
    senses: MetaSenses
    lemmas: Floats  # (nouns, basis), of length one in the full space
    centroids: Floats  # (meta senses, basis)
    sense_frequency: Floats
    averaging: Averaging = "macro"  # of meta senses into an alternation

    @classmethod
    def fit(
        cls,
        space: Space,
        known: NDArray[np.bool_],
        senses: MetaSenses,
        *,
        sense_averaging: Averaging = "macro",
        averaging: Averaging = "macro",
    ) -> CentroidAttributeModel:
        """`known`, of shape (nouns, meta senses), says what the inventory lists."""
        monosemous = monosemous_only(known)
        basis, centroids = np.linalg.qr(meta_sense_vectors(space, monosemous, sense_averaging).T)
        lemmas = unit_rows(space.matrix) @ basis.astype(np.float32)
        frequency = space.frequency.astype(float) @ monosemous
        return cls(space.nouns, senses, lemmas, centroids.T, frequency, averaging)

    def represent(self, alternation: Alternation) -> Floats:
        """Equation 3: the centroid of the two meta senses."""
        pair = list(self.senses.columns(alternation))
        return centroid(self.centroids[pair], self.sense_frequency[pair], self.averaging)

    def compatibility(self, representation: Floats) -> Floats:
        """Equation 4: the cosine with each lemma. `score` then is equation 5."""
        return self.lemmas @ unit(representation)

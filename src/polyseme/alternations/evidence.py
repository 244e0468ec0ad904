"""The contexts that speak for each of a noun's meta senses."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from polyseme.space.occurrences import Integers
from polyseme.space.vectors import Space
from polyseme.space.weighting import Floats

CONTEXTS_PER_SENSE = 6
_SMOOTHING = 6.0
# A context speaks for a sense if this share of its nouns have it, and this many times chance.
_MIN_SHARE, _MIN_LIFT = 0.2, 2.5
# Company proves little: *venison* is listed with animals without being one.
_COORDINATION = ("conj", "appos")


class Evidence(NamedTuple):
    rows: NDArray[np.int32]  # (noun, meta sense, context, mentions), best first within a sense
    selected: Floats  # (nouns, meta senses): the share of a noun's contexts that speak for it


def find_evidence(space: Space, known: NDArray[np.bool_], wanted: NDArray[np.bool_]) -> Evidence:
    """Evidence for the `wanted` (noun, meta sense) cells, judged by the other nouns' entries."""
    counts = space.matrix
    votes = (known / np.maximum(known.sum(axis=1, keepdims=True), 1)).astype(np.float32)
    association = space.weighted("ppmi").matrix
    context_votes = association.sign().T @ votes
    usable = np.array([context.path[0][1:] not in _COORDINATION for context in space.columns])
    mentions = counts.multiply(association.sign()).tocsr()
    mentions.eliminate_zeros()
    return Evidence(
        *_best_contexts(
            association.indptr,
            association.indices,
            association.data * np.log1p(mentions.data) * usable[association.indices],
            mentions.data,
            context_votes,
            votes,
            (votes.sum(axis=0) + 1) / (votes.sum() + len(votes.T)),
            wanted,
        )
    )


@njit(cache=True, nogil=True)
def _best_contexts(
    starts: Integers,
    contexts: Integers,
    strength: Floats,
    mentions: Floats,
    context_votes: Floats,
    votes: Floats,
    chance: Floats,
    wanted: NDArray[np.bool_],
) -> tuple[NDArray[np.int32], Floats]:
    rows = np.empty((wanted.sum() * CONTEXTS_PER_SENSE, 4), np.int32)
    selected = np.zeros(wanted.shape, np.float32)
    voters = context_votes.sum(axis=1)
    used = 0
    for noun, sense in zip(*np.nonzero(wanted)):  # noqa: B905 (Numba has no `strict`)
        begin, listed = starts[noun], votes[noun].sum()
        merit = np.zeros(starts[noun + 1] - begin)
        for cell in range(len(merit)):
            context = contexts[begin + cell]
            others = context_votes[context, sense] - votes[noun, sense]
            share = (others + _SMOOTHING * chance[sense]) / (voters[context] - listed + _SMOOTHING)
            if share >= max(_MIN_SHARE, min(_MIN_LIFT * chance[sense], (1 + chance[sense]) / 2)):
                merit[cell] = strength[begin + cell] * share**2
        selected[noun, sense] = (merit > 0).sum() / (len(merit) + 1)
        for _ in range(min(CONTEXTS_PER_SENSE, (merit > 0).sum())):
            best = merit.argmax()
            rows[used] = noun, sense, np.int64(contexts[begin + best]), int(mentions[begin + best])
            merit[best], used = 0, used + 1
    return rows[:used], selected

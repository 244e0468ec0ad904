"""The contexts that speak for each of a noun's meta senses."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.compiled import compiled
from polyseme.space.occurrences import Integers
from polyseme.space.vectors import Space
from polyseme.space.weighting import Floats

CONTEXTS_PER_SENSE = 6
_SMOOTHING = 6.0
# A context speaks for the one of a noun's senses that most of its other nouns have, if at least
# this share of them do, and this many times more than chance.
_MIN_SHARE, _MIN_LIFT = 0.2, 2.5
# Company proves little: *venison* is listed with animals without being one.
_COORDINATION = ("conj", "appos")


class Evidence(NamedTuple):
    rows: NDArray[np.int32]  # (noun, meta sense, context, mentions), best first within a sense
    speaking: Integers  # (nouns, meta senses): how many of the noun's contexts speak for it


def find_evidence(space: Space, known: NDArray[np.bool_], wanted: NDArray[np.bool_]) -> Evidence:
    """Evidence for the `wanted` (noun, meta sense) cells, judged by the other nouns' entries."""
    counts = space.matrix
    votes = (known / np.maximum(known.sum(axis=1, keepdims=True), 1)).astype(np.float32)
    association = space.weighted("ppmi").matrix
    context_votes = association.sign().T @ votes
    usable = np.array(
        [path[0][1:] not in _COORDINATION and word[:1].isalpha() for path, word in space.columns]
    )
    mentions = counts.multiply(association.sign()).tocsr()
    mentions.eliminate_zeros()
    strength = association.data * np.log1p(mentions.data) * usable[association.indices]
    cells = association.indptr, association.indices, strength, mentions.data
    chance = (votes.sum(axis=0) + 1) / (votes.sum() + len(votes.T))
    return Evidence(*_best_contexts(cells, context_votes, votes, chance, wanted))


@compiled
def _best_contexts(
    cells: tuple[Integers, Integers, Floats, Floats],
    context_votes: Floats,
    votes: Floats,
    chance: Floats,
    wanted: NDArray[np.bool_],
) -> tuple[NDArray[np.int32], Integers]:
    starts, contexts, strength, mentions = cells
    rows = np.empty((wanted.sum() * CONTEXTS_PER_SENSE, 4), np.int32)
    speaking = np.zeros(wanted.shape, np.int64)
    voters = context_votes.sum(axis=1)
    used = 0
    needed = np.maximum(_MIN_SHARE, np.minimum(_MIN_LIFT * chance, (1 + chance) / 2))
    for noun in range(len(wanted)):
        begin, end, listed = starts[noun], starts[noun + 1], votes[noun].sum()
        senses = np.flatnonzero(wanted[noun])
        merit = np.zeros((len(senses), end - begin))
        for cell in range(end - begin):
            context, best_share, winner = contexts[begin + cell], 0.0, 0
            for place, sense in enumerate(senses):
                others = context_votes[context, sense] - votes[noun, sense]
                share = (others + _SMOOTHING * chance[sense]) / (
                    voters[context] - listed + _SMOOTHING
                )
                if share >= needed[sense] and share > best_share:
                    best_share, winner = share, place
            if best_share:
                merit[winner, cell] = strength[begin + cell] * best_share**2
        for place, sense in enumerate(senses):
            speaking[noun, sense] = (merit[place] > 0).sum()
            for _ in range(min(CONTEXTS_PER_SENSE, speaking[noun, sense])):
                best = merit[place].argmax()
                found = np.int64(contexts[begin + best])
                rows[used] = noun, sense, found, int(mentions[begin + best])
                merit[place, best], used = 0, used + 1
    return rows[:used], speaking

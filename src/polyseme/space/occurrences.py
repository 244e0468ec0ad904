"""Where given nouns occur in a shard, nouns of several words included."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from polyseme.corpus.index import Index, Shard

Integers = NDArray[np.int64]


class Hits(NamedTuple):
    """Mentions in the order of their last tokens: which noun, and its inclusive token span."""

    noun: Integers
    first: Integers
    last: Integers


class _Level(NamedTuple):
    """One step leftwards in a trie of the nouns, read from their last word."""

    keys: Integers  # ascending; a key's position is the state that it leads to
    nouns: Integers  # the noun that is complete at that state, or -1


@dataclass(frozen=True)
class NounFinder:
    """Finds a fixed list of nouns. Small enough to send to a worker with each shard."""

    levels: tuple[_Level, ...]
    modifiers: pl.Series  # the lower-cased words that stand before a last word

    def find(self, shard: Shard, *, longest: bool = True) -> Hits:
        """With `longest`, *sweet potato* is not also a mention of *potato*."""
        heads = self.levels[0]
        last = shard.positions(heads.keys).astype(np.int64)
        state_of_word = np.searchsorted(heads.keys, shard.word_lemma)
        state = state_of_word[shard.word[last]]
        found = [_complete(heads.nouns[state], last, 0)]
        if len(self.levels) > 1 and len(last):
            found += self._extend(shard, state, last)
        if len(found) == 1:
            return found[0]
        hits = Hits(*map(np.concatenate, zip(*found, strict=True)))
        order = np.lexsort((hits.first, hits.last))
        if longest:
            order = order[np.diff(hits.last[order], prepend=-1) > 0]
        return Hits(*(column[order] for column in hits))

    def _extend(self, shard: Shard, state: Integers, last: Integers) -> list[Hits]:
        modifier = _positions(shard.words["form"].str.to_lowercase(), self.modifiers)
        starts = shard.sentence_starts
        room = last - starts[np.searchsorted(starts, last, side="right") - 1]
        found = []
        for depth, level in enumerate(self.levels[1:], 1):
            word = modifier[shard.word[np.maximum(last - depth, 0)]]
            key = state * len(self.modifiers) + word
            state = np.searchsorted(level.keys, key).clip(max=len(level.keys) - 1)
            alive = (room >= depth) & (word >= 0) & (level.keys[state] == key)
            state, last, room = state[alive], last[alive], room[alive]
            found.append(_complete(level.nouns[state], last, depth))
        return found


def find_nouns(index: Index, nouns: Sequence[str]) -> NounFinder:
    """A finder for nouns spelled as the index spells lemmas: lower case, but for names.

    The last word of a phrase is matched by its lemma and the others by their form, in any case.
    """
    lemmas = index.lemmas["lemma"]
    spelled = pl.Series(nouns, dtype=pl.String)
    whole = _positions(spelled, lemmas)
    phrases = {
        number: nouns[number].split(" ")
        for number in np.flatnonzero(
            spelled.str.contains(" ", literal=True).to_numpy() & (whole < 0)
        ).tolist()
    }
    state = whole.copy()
    if phrases:
        last_words = pl.Series([words[-1] for words in phrases.values()])
        state[list(phrases)] = _positions(last_words, lemmas)
    modifiers = sorted({word.lower() for words in phrases.values() for word in words[:-1]})
    modifier_id = {word: number for number, word in enumerate(modifiers)}
    length = np.ones(len(nouns), np.int64)
    length[list(phrases)] = [len(words) for words in phrases.values()]

    levels: list[_Level] = []
    alive = np.flatnonzero(state >= 0)
    key = state[alive]
    while not levels or len(alive):
        keys, reached = np.unique(key, return_inverse=True)
        done = length[alive] == len(levels) + 1
        complete = np.full(len(keys), -1)
        complete[reached[done]] = alive[done]
        levels.append(_Level(keys, complete))
        alive = alive[~done]
        words = [modifier_id[phrases[noun][-1 - len(levels)].lower()] for noun in alive]
        key = reached[~done] * len(modifiers) + np.array(words, np.int64)
    return NounFinder(tuple(levels), pl.Series(modifiers, dtype=pl.String))


def as_indexed(index: Index, words: Sequence[str]) -> list[str]:
    """A list's words as the index spells them: in lower case, unless commoner as they stand."""
    typed = pl.Series(words, dtype=pl.String)
    counts = np.append(index.lemmas["noun_count"].to_numpy(), 0)
    lower = typed.str.to_lowercase()
    as_typed, lowered = (counts[_positions(each, index.lemmas["lemma"])] for each in (typed, lower))
    as_name = (as_typed > lowered) | ((lowered == 0) & typed.str.contains(" ").to_numpy())
    return typed.zip_with(pl.Series(as_name), lower).unique(maintain_order=True).to_list()


def _complete(noun: Integers, last: Integers, depth: int) -> Hits:
    keep = noun >= 0
    return Hits(noun[keep], last[keep] - depth, last[keep])


def _positions(strings: pl.Series, vocabulary: pl.Series) -> Integers:
    """Each string's position in a vocabulary of distinct strings, or -1."""
    known = (
        vocabulary.to_frame("text").with_row_index().filter(pl.col("text").is_in(strings.implode()))
    )
    joined = strings.to_frame("text").join(known, on="text", how="left", maintain_order="left")
    return joined["index"].cast(pl.Int64).fill_null(-1).to_numpy().copy()

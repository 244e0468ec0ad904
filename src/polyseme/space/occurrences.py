"""An index's nouns, and where they occur, nouns of several words included."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from polyseme.corpus.arrays import pick_strings
from polyseme.corpus.index import Index, Shard
from polyseme.corpus.plurals import plurals, singulars
from polyseme.corpus.shard import postings
from polyseme.errors import PolysemeError
from polyseme.lexicon.lemmas import find_lemmas, find_listed
from polyseme.lexicon.wordnets import BUNDLED_TABLE

Integers = NDArray[np.int64]

_KEPT_OPEN = 64  # each holds up to 7 MB
_UMLAUTS = {"ä": "a", "ö": "o", "ü": "u"}
_LONGEST_ENDING = 3  # letters, of a German plural or case


class Mentions(NamedTuple):
    """Every mention of one noun, in corpus order: its shard's number and its span of tokens."""

    shard: Integers
    first: Integers
    last: Integers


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
    modifiers: Mapping[str, int]  # the lower-cased words that stand before a last word

    def find(self, shard: Shard, *, longest: bool = True) -> Hits:
        """With `longest`, *sweet potato* is not also a mention of *potato*."""
        heads = self.levels[0]
        last, state = postings(shard, heads.keys)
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
        starts = shard.sentence_starts
        room = last - starts[np.searchsorted(starts, last, side="right") - 1]
        found = []
        for depth, level in enumerate(self.levels[1:], 1):
            word = _numbered(shard, np.maximum(last - depth, 0), self.modifiers)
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
    return NounFinder(tuple(levels), modifier_id)


class _OpenShard(Shard):
    """A shard that stays in memory, since one query passes over every shard several times."""

    def __init__(self, shard: Shard) -> None:
        self.arrays, self.lemma_ids = shard.arrays, shard.lemma_ids
        self.continued = shard.continued


kept_open = lru_cache(maxsize=_KEPT_OPEN)(_OpenShard)


@dataclass(frozen=True)
class IndexedNouns:
    """An index as a `Vocabulary`. It keeps capitals only on names."""

    index: Index

    @property
    def language(self) -> str:
        return self.index.language

    def counts(self, lower_case: Collection[str]) -> dict[str, int]:
        phrases = [key.rpartition(" ") for key in lower_case if " " in key]
        keys = [*lower_case, *(last for *_, last in phrases)]
        found = _with_lower_case(self.index).filter(pl.col("lower").is_in(keys))
        words = dict(found.select("lemma", "noun_count").rows())
        counts = {noun: count for noun, count in words.items() if noun.lower() in lower_case}
        # A phrase is a name if its last word is.
        spelled = [
            f"{before if head == last else before.title()} {head}"
            for before, _, last in phrases
            for head in words
            if head.lower() == last
        ]
        if spelled:
            finder, shards = find_nouns(self.index, spelled), map(kept_open, self.index.shards)
            hits = np.concatenate([finder.find(shard, longest=False).noun for shard in shards])
            counts |= {spelled[noun]: int(n) for noun, n in enumerate(np.bincount(hits)) if n}
        return counts

    def lemmas_of(self, form: str) -> Iterator[str]:
        cases = (re.escape(each.encode(errors="replace")) for each in (form, form.title()))
        pattern = b"\n(?:%b)(?=\n)" % b"|".join(cases)
        for shard in map(kept_open, self.index.shards):
            packed = b"\n" + shard.arrays["words.form"].tobytes()
            starts = [found.start() for found in re.finditer(pattern, packed)]
            words = np.searchsorted(shard.arrays["words.form.starts"], starts)
            ids = shard.lemma_ids[shard.arrays["word_lemma"][words]]
            yield from self.index.lemmas["lemma"].gather(ids)

    def is_listed(self, noun: str) -> bool:
        return self.language == "en" and _english_nouns().index_of(noun) is not None


def indexed_nouns(index: Index, word: str, exact: bool = False) -> list[str]:
    """The index's nouns that a typed word may be, the one that a person means first."""
    nouns = find_lemmas(word, IndexedNouns(index), exact=exact)
    if not nouns:
        raise PolysemeError(f"{word!r} does not occur as a noun in {index.path}")
    base = _german_lemma(word) if index.language == "de" and not exact else None
    if base and (nouns[0], word.lower()) in _misfiled_in_german(index, base):
        return list(dict.fromkeys([base, *nouns]))
    return nouns


def as_indexed(index: Index, words: str | Sequence[str]) -> list[str]:
    """A list's words as the index spells them. One that it lacks stays as it is."""
    found = find_listed(words, IndexedNouns(index))
    return list(dict.fromkeys(noun or word for word, noun in found.items()))


@lru_cache(maxsize=8)
def mentions_of(index: Index, noun: str) -> Mentions:
    """The mentions of a noun that is spelled as the index spells it; see `indexed_nouns`."""
    finding = {"en": _misfiled, "de": _misfiled_in_german}.get(index.language)
    misfiled = finding(index, noun) if finding and noun.islower() else {}
    lemmas = list(dict.fromkeys([noun, *(lemma for lemma, _ in misfiled)]))
    finder, found = find_nouns(index, lemmas), []
    for shard in map(kept_open, index.shards):
        hits = finder.find(shard)
        own = hits.noun == 0
        for (lemma, form), meant in misfiled.items():
            rows = np.flatnonzero(hits.noun == lemmas.index(lemma))
            own[rows[_numbered(shard, hits.last[rows], {form: 0}) == 0]] = meant == noun
        found.append((hits.first[own], hits.last[own]))
    first, last = map(np.concatenate, zip(*found, strict=True))
    return Mentions(np.repeat(np.arange(len(found)), [len(own) for own, _ in found]), first, last)


def _misfiled(index: Index, noun: str) -> dict[tuple[str, str], str]:
    """Lemmatisers leave an -s on, or take one off that belongs: *clams*, *specie*, *leave*.

    Gives the noun that is meant by each (lemma, form) that so concerns `noun`.
    """
    before, space, last = noun.rpartition(" ")
    pairs = [(noun[:-1], last)] * last.endswith("s")
    for plural in plurals(last):
        pairs += [(before + space + lemma, plural) for lemma in (plural, plural[:-1])]
    misfiled = {}
    for lemma, form in pairs:
        doubtful = lemma != noun or singulars(form)[0] != last
        if doubtful and index.lemmas["lemma"].index_of(lemma.rpartition(" ")[2]) is not None:
            found = (
                [noun] if form == last else find_lemmas(before + space + form, IndexedNouns(index))
            )
            if found and noun in (lemma, found[0]) and lemma != found[0]:
                misfiled[lemma, form] = found[0]
    return misfiled


def _misfiled_in_german(index: Index, noun: str) -> dict[tuple[str, str], str]:
    """The same where *Gläser* is left as it is, or *Glases* is cut to *Gla*."""
    lemma, stem = pl.col("lemma"), noun[: max(2, len(noun) - 2)].translate(str.maketrans(_UMLAUTS))
    alike = index.lemmas.with_row_index("id").filter(
        pl.col("noun_count") > 0,
        lemma.str.replace_many(_UMLAUTS).str.starts_with(stem),
        lemma.str.len_chars() <= len(noun) + _LONGEST_ENDING,
    )
    counts, misfiled = dict(alike["lemma", "noun_count"].rows()), {}
    for shard in map(kept_open, index.shards):
        ids = shard.lemma_ids[shard.arrays["word_lemma"]]
        words = np.flatnonzero(np.isin(ids, alike.filter(lemma != noun)["id"]))
        forms = pick_strings(shard.arrays["words.form"], shard.arrays["words.form.starts"], words)
        for filed, form in zip(index.lemmas["lemma"].gather(ids[words]), forms, strict=True):
            if _german_lemma(form) == noun:
                listed = _german_lemma(filed)
                # The dictionary has *Halle* as a form of *Hall*, but it is the commoner noun.
                if not listed or (listed != filed and counts[filed] < counts.get(noun, 0)):
                    misfiled[filed, form.lower()] = noun
    return misfiled


def _german_lemma(form: str) -> str | None:
    from simplemma import is_known, lemmatize

    return lemmatize(form.capitalize(), "de").lower() if is_known(form.capitalize(), "de") else None


@lru_cache(maxsize=2)
def _with_lower_case(index: Index) -> pl.DataFrame:
    nouns = index.lemmas.filter(pl.col("noun_count") > 0)
    return nouns.with_columns(lower=pl.col("lemma").str.to_lowercase())


@cache
def _english_nouns() -> pl.Series:
    return pl.read_parquet(BUNDLED_TABLE, columns=["lemma"])["lemma"]


def _numbered(shard: Shard, tokens: Integers, forms: Mapping[str, int]) -> Integers:
    """The number that `forms` gives each token's lower-cased form, or -1."""
    if not len(tokens):
        return tokens
    words, which = np.unique(shard.word[tokens], return_inverse=True)
    spelled = pick_strings(shard.arrays["words.form"], shard.arrays["words.form.starts"], words)
    return np.array([forms.get(form.lower(), -1) for form in spelled], np.int64)[which]


def _complete(noun: Integers, last: Integers, depth: int) -> Hits:
    keep = noun >= 0
    return Hits(noun[keep], last[keep] - depth, last[keep])


def _positions(strings: pl.Series, vocabulary: pl.Series) -> Integers:
    """Each string's position in a vocabulary of distinct strings, or -1."""
    rows = vocabulary.is_in(strings.implode()).arg_true()
    found = strings.replace_strict(vocabulary[rows], rows, default=-1, return_dtype=pl.Int64)
    return found.to_numpy(writable=True)

"""A noun's mentions in their sentences."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl

from polyseme.corpus.arrays import pick_strings
from polyseme.corpus.index import Index, Shard
from polyseme.errors import PolysemeError
from polyseme.space.contexts import Contexts, unpack
from polyseme.space.occurrences import Integers
from polyseme.tables import Row, Table, tidy

COLUMNS = ("text", "start", "end", "left", "word", "right", "source", "document")
_READABLE_LENGTH = 110
_CANDIDATES = 8
_KEPT_OPEN = 128  # each holds a file descriptor, and macOS allows 256


class _Mentions(NamedTuple):
    """Every mention of one noun: its shard's number and its span of tokens."""

    shard: Integers
    first: Integers
    last: Integers


class _OpenShard(Shard):
    """A shard that stays mapped. A sample takes a few sentences from every shard, and mapping
    them all again would cost several times as much as reading those."""

    def __init__(self, shard: Shard) -> None:
        self.arrays, self.lemma_ids = shard.arrays, shard.lemma_ids
        self.continued = shard.continued


_open = lru_cache(maxsize=_KEPT_OPEN)(_OpenShard)


def concordance(
    noun: str, index: Index, *, context: str | None = None, limit: int | None = 20, seed: int = 0
) -> Table:
    """A seeded sample of a noun's mentions, in corpus order; with no `limit`, all of them.

    `context` keeps those with one context, worded as `word` words it: "object of eat",
    "leg of ~", "modified by roast", "bare singular".
    """
    mentions, chosen = _matching(noun, index, context)
    if limit is not None and limit < len(chosen):
        chosen = np.sort(np.random.default_rng(seed).choice(chosen, limit, replace=False))
    return Table(COLUMNS, _rows(index, mentions, chosen))


def count_lines(noun: str, index: Index, *, context: str | None = None) -> int:
    """How many rows `concordance` has with no `limit`."""
    return len(_matching(noun, index, context)[1])


def illustrate(index: Index, noun: str, contexts: Sequence[str], limit: int) -> list[Row]:
    """One readable sentence for each of the first `limit` contexts that the index has."""
    found, examples = _by_context(index, noun), dict[str, Row]()
    for context in contexts:
        if len(examples) < limit and _plain(context) in found:
            rows = _rows(index, _mentions(index, noun), found[_plain(context)][:_CANDIDATES])
            best = min(rows, key=lambda row: abs(len(row["text"]) - _READABLE_LENGTH))
            examples.setdefault(best["text"], {**best, "context": context})
    return list(examples.values())


def _matching(word: str, index: Index, context: str | None) -> tuple[_Mentions, Integers]:
    noun = _as_indexed(index, word)
    mentions = _mentions(index, noun)
    if context is None:
        return mentions, np.arange(len(mentions.shard))
    found, wanted = _by_context(index, noun), _plain(context)
    if wanted not in found:
        common = Counter({text: len(rows) for text, rows in found.items()}).most_common(5)
        near = difflib.get_close_matches(wanted[:200], found, 3) + [text for text, _ in common]
        raise PolysemeError(
            f"{word!r} never has the context {context!r}. It has: {'; '.join(dict.fromkeys(near))}"
        )
    return mentions, found[wanted]


@lru_cache(maxsize=64)
def _as_indexed(index: Index, word: str) -> str:
    """A word as typed, unless its lower case or its singular is clearly the noun meant."""
    typed = tidy(word)
    spellings = dict.fromkeys((typed, typed.lower(), typed.title()))
    for noun in chain(spellings, _lemmas_of(index, list(spellings))):
        if len(_mentions(index, noun).shard):
            return noun
    raise PolysemeError(f"{word!r} does not occur as a noun in {index.path}")


def _lemmas_of(index: Index, forms: Sequence[str]) -> Iterator[str]:
    patterns = [re.escape(f"\n{form}".encode(errors="replace")) + b"(?=\n)" for form in forms]
    for shard in map(_open, index.shards):
        packed = b"\n" + shard.arrays["words.form"].tobytes()
        starts = [found.start() for pattern in patterns for found in re.finditer(pattern, packed)]
        words = np.searchsorted(shard.arrays["words.form.starts"], starts)
        yield from index.lemmas["lemma"].gather(shard.lemma_ids[shard.arrays["word_lemma"][words]])


@lru_cache(maxsize=8)
def _mentions(index: Index, noun: str) -> _Mentions:
    """What `find_nouns` finds, but without its passes over each shard's vocabulary."""
    lemmas, modifiers = index.lemmas["lemma"], []
    lemma = lemmas.index_of(noun)
    if lemma is None and " " in noun:
        *modifiers, head = noun.split(" ")
        lemma = lemmas.index_of(head)
    shards = [] if lemma is None else map(_open, index.shards)
    found = [_preceded(shard, shard.positions(np.array([lemma])), modifiers) for shard in shards]
    last = np.concatenate([np.empty(0, np.int64), *found])
    numbers = np.repeat(np.arange(len(found)), [len(own) for own in found])
    return _Mentions(numbers, last - len(modifiers), last)


def _preceded(shard: Shard, tokens: Integers, modifiers: Sequence[str]) -> Integers:
    """The tokens that follow these words, in any case, within a sentence."""
    if not modifiers:
        return tokens
    starts, forms = shard.sentence_starts, shard.arrays["words.form"]
    tokens = tokens[tokens - starts[np.searchsorted(starts, tokens, "right") - 1] >= len(modifiers)]
    for depth, modifier in enumerate(map(str.lower, reversed(modifiers)), 1):
        words, which = np.unique(shard.word[tokens - depth], return_inverse=True)
        before = pick_strings(forms, shard.arrays["words.form.starts"], words)
        tokens = tokens[np.array([form.lower() == modifier for form in before], bool)[which]]
    return tokens


@lru_cache(maxsize=8)
def _by_context(index: Index, noun: str) -> dict[str, Integers]:
    """The noun's mentions, by number, under each context that they have."""
    from polyseme.space.walks import index_relations, tokens_of, walk

    contexts = Contexts("syntax", max_path=1) if index.parsed else Contexts("position", window=2)
    mentions, relations = _mentions(index, noun), index_relations(index)
    walked = []
    for number, rows in _by_shard(mentions, np.arange(len(mentions.shard))):
        tokens = tokens_of(index.shards[number], relations)
        keys, sizes = walk(tokens, mentions.first[rows], mentions.last[rows], contexts)
        walked.append(pl.DataFrame({"key": keys, "mention": np.repeat(rows, sizes)}))
    found: dict[str, list[int]] = {}
    if walked:
        lemmas = index.lemmas["lemma"]
        for key, numbers in (
            pl.concat(walked).group_by("key", maintain_order=True).agg("mention").iter_rows()
        ):
            text = _plain(unpack(key, contexts.kind, relations, lemmas).describe())
            found.setdefault(text, []).extend(numbers)
    return {text: np.array(sorted(set(numbers))) for text, numbers in found.items()}


def _plain(context: str) -> str:
    """A final ~ may be left out: "leg of" is "leg of ~"."""
    return re.sub(r" ~$", "", tidy(context).lower())


def _by_shard(mentions: _Mentions, chosen: Integers) -> Iterator[tuple[int, Integers]]:
    """The ascending `chosen` mentions, split by their shard's number."""
    numbers, starts = np.unique(mentions.shard[chosen], return_index=True)
    return zip(numbers.tolist(), np.split(chosen, starts[1:]), strict=False)


def _rows(index: Index, mentions: _Mentions, chosen: Integers) -> list[Row]:
    values = (
        (text, start, end, text[:start], text[start:end], text[end:], source, document)
        for number, rows in _by_shard(mentions, chosen)
        for text, start, end, source, document in _open(index.shards[number]).passages(
            mentions.first[rows], mentions.last[rows]
        )
    )
    return [dict(zip(COLUMNS, row, strict=True)) for row in values]

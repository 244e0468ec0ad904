"""A noun's mentions in their sentences."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from polyseme.corpus.index import Index, Shard
from polyseme.errors import PolysemeError
from polyseme.space.contexts import Contexts, unpack
from polyseme.space.occurrences import Hits, Integers, find_nouns
from polyseme.tables import Row, Table, tidy

COLUMNS = ("text", "start", "end", "left", "word", "right", "source", "document")
_READABLE_LENGTH = 110
_CANDIDATES = 8


class _Mentions(NamedTuple):
    """Every mention of one noun: its shard's number and its span of tokens."""

    shard: Integers
    first: Integers
    last: Integers


def concordance(
    noun: str, index: Index, *, context: str | None = None, limit: int | None = 20, seed: int = 0
) -> Table:
    """A seeded sample of a noun's mentions, in corpus order; with no `limit`, all of them.

    `context` keeps those with one context, worded as `word` words it: "object of eat",
    "leg of ~", "modified by roast", "bare singular".
    """
    mentions = _mentions(index, _as_indexed(index, noun))
    chosen = np.arange(len(mentions.shard))
    if context is not None:
        found = _by_context(index, _as_indexed(index, noun))
        wanted = _plain(context)
        if wanted not in found:
            common = Counter({text: len(rows) for text, rows in found.items()}).most_common(5)
            near = difflib.get_close_matches(wanted[:200], found, 3) + [text for text, _ in common]
            raise PolysemeError(
                f"{noun!r} never has the context {context!r}. It has: {'; '.join(near)}"
            )
        chosen = found[wanted]
    if limit is not None and limit < len(chosen):
        chosen = np.sort(np.random.default_rng(seed).choice(chosen, limit, replace=False))
    return Table(COLUMNS, _rows(index, mentions, chosen))


def illustrate(index: Index, noun: str, contexts: Sequence[str], limit: int) -> list[Row]:
    """One readable sentence for each of the first `limit` contexts that the index has."""
    found, examples = _by_context(index, noun), dict[str, Row]()
    for context in contexts:
        if len(examples) < limit and _plain(context) in found:
            rows = _rows(index, _mentions(index, noun), found[_plain(context)][:_CANDIDATES])
            best = min(rows, key=lambda row: abs(len(row["text"]) - _READABLE_LENGTH))
            examples.setdefault(best["text"], {**best, "context": context})
    return list(examples.values())


@lru_cache(maxsize=64)
def _as_indexed(index: Index, word: str) -> str:
    """A word as typed, unless its lower case or its singular is clearly the noun meant."""
    typed = tidy(word)
    lower = typed.lower()
    for noun in (typed, lower, typed.title()):
        if len(_mentions(index, noun).shard):
            return noun
    for shard in index.shards:
        rows = np.flatnonzero(shard.words["form"].str.to_lowercase() == lower)
        for lemma in index.lemmas[shard.word_lemma[rows]].filter(pl.col("noun_count") > 0)["lemma"]:
            return lemma
    raise PolysemeError(f"{word!r} does not occur as a noun in {index.path}")


@lru_cache(maxsize=8)
def _mentions(index: Index, noun: str) -> _Mentions:
    finder = find_nouns(index, [noun])
    hits: list[Hits] = [finder.find(shard) for shard in index.shards]
    return _Mentions(
        np.repeat(np.arange(len(hits)), [len(found.last) for found in hits]),
        np.concatenate([found.first for found in hits]),
        np.concatenate([found.last for found in hits]),
    )


@lru_cache(maxsize=8)
def _by_context(index: Index, noun: str) -> dict[str, Integers]:
    """The noun's mentions, by number, under each context that they have."""
    from polyseme.space.walks import index_relations, tokens_of, walk

    contexts = Contexts("syntax", max_path=1) if index.parsed else Contexts("position", window=2)
    mentions, relations = _mentions(index, noun), index_relations(index)
    walked = []
    for shard, rows in _by_shard(index, mentions, np.arange(len(mentions.shard))):
        keys, sizes = walk(
            tokens_of(shard, relations), mentions.first[rows], mentions.last[rows], contexts
        )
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


def _by_shard(
    index: Index, mentions: _Mentions, chosen: Integers
) -> Iterator[tuple[Shard, Integers]]:
    for number in np.unique(mentions.shard[chosen]):
        yield index.shards[number], chosen[mentions.shard[chosen] == number]


def _rows(index: Index, mentions: _Mentions, chosen: Integers) -> list[Row]:
    values = (
        (text, start, end, text[:start], text[start:end], text[end:], source, document)
        for shard, rows in _by_shard(index, mentions, chosen)
        for text, start, end, source, document in shard.passages(
            mentions.first[rows], mentions.last[rows]
        )
    )
    return [dict(zip(COLUMNS, row, strict=True)) for row in values]

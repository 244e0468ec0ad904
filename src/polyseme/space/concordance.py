"""A noun's mentions in their sentences."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, reduce

import numpy as np
import polars as pl

from polyseme.corpus.groups import documents_with
from polyseme.corpus.index import Index, as_index
from polyseme.errors import PolysemeError, StrPath
from polyseme.space.contexts import Contexts, unpack
from polyseme.space.occurrences import Integers, Mentions, indexed_nouns, kept_open, mentions_of
from polyseme.space.wording import in_english, phrases
from polyseme.tables import Row, Table, tidy

COLUMNS = {
    "text": str, "start": int, "end": int, "left": str, "word": str, "right": str,
    "source": str, "document": str,
}  # fmt: skip
_READABLE_LENGTH = 110
_CANDIDATES = 8


def concordance(
    noun: str,
    index: Index | StrPath,
    *,
    context: str | None = None,
    fields: Mapping[str, object] | None = None,
    limit: int | None = 20,
    seed: int = 0,
    exact: bool = False,
) -> Table:
    """A seeded sample of a noun's mentions, in corpus order; with no `limit`, all of them.

    `context` keeps those with one context, worded as `word` words it ("to eat ~", "leg of ~") or
    by its role ("object of eat", "modified by roast"). `exact` takes the noun as it is spelled.
    `fields` keeps those in some documents, as in `{"genre": "news"}`.

    >>> concordance("lambs", "corpus.index", context="object of roast", limit=2).column("source")
    ['kitchen', 'kitchen']
    """
    index = as_index(index)
    if limit is not None and limit < 0:
        raise PolysemeError(f"A limit is 0 or more, not {limit}; None gives every mention.")
    mentions, chosen = matching(noun, index, context, exact)
    if fields:
        chosen = in_documents(index, mentions, chosen, documents_with(index, fields))
    if limit is not None and limit < len(chosen):
        chosen = np.sort(np.random.default_rng(seed).choice(chosen, limit, replace=False))
    return Table(COLUMNS, lines_of(index, mentions, chosen))


def count_lines(noun: str, index: Index, *, context: str | None = None, exact: bool = False) -> int:
    """How many rows `concordance` has with no `limit`."""
    return len(matching(noun, index, context, exact)[1])


def has_context(index: Index, noun: str, context: str) -> bool:
    return len(with_context(index, noun, context)) > 0


def with_context(index: Index, noun: str, context: str) -> Integers:
    """The numbers of the noun's mentions that have a context, given by its phrase or its label."""
    return _by_wording(index, noun).get(_plain(context), np.zeros(0, np.int64))


def in_documents(index: Index, mentions: Mentions, chosen: Integers, kept: np.ndarray) -> Integers:
    """Those of the `chosen` mentions whose documents' ids are true in `kept`."""
    parts = [chosen[:0]]
    for number, rows in _by_shard(mentions, chosen):
        shard = index.shards[number]
        parts.append(rows[kept[shard.document_of(shard.sentence_of(mentions.first[rows]))]])
    return np.concatenate(parts)


def illustrate(index: Index, noun: str, contexts: Sequence[str], limit: int) -> list[Row]:
    """One readable sentence for each of the first `limit` contexts that the index has."""
    found, examples = _by_wording(index, noun), dict[str, Row]()
    for context in contexts:
        if len(examples) < limit and _plain(context) in found:
            rows = lines_of(index, mentions_of(index, noun), found[_plain(context)][:_CANDIDATES])
            best = min(rows, key=lambda row: abs(len(row["text"]) - _READABLE_LENGTH))
            examples.setdefault(best["text"], {**best, "context": context})
    return list(examples.values())


def matching(
    word: str, index: Index, context: str | None, exact: bool
) -> tuple[Mentions, Integers]:
    noun = indexed_nouns(index, word, exact)[0]
    mentions = mentions_of(index, noun)
    if context is None:
        return mentions, np.arange(len(mentions.shard))
    if not has_context(index, noun, context):
        labels = _by_context(index, noun)
        common = phrases(sorted(labels, key=lambda own: -len(labels[own])), index.language)[:5]
        wordings = [*labels, *phrases(labels, index.language)]
        near = difflib.get_close_matches(tidy(context).lower()[:200], wordings, 3) + common
        raise PolysemeError(
            f"{word!r} never has the context {context!r}. It has: {'; '.join(dict.fromkeys(near))}"
        )
    return mentions, with_context(index, noun, context)


@lru_cache(maxsize=8)
def _by_wording(index: Index, noun: str) -> dict[str, Integers]:
    found: dict[str, list[Integers]] = {}
    for label, numbers in _by_context(index, noun).items():
        for wording in {label, in_english(label, index.language) or label}:
            found.setdefault(_plain(wording), []).append(numbers)
    return {wording: reduce(np.union1d, parts) for wording, parts in found.items()}


@lru_cache(maxsize=8)
def _by_context(index: Index, noun: str) -> dict[str, Integers]:
    """The noun's mentions, by number, under the label of each context that they have."""
    from polyseme.space.walks import index_relations, tokens_of, walk

    contexts = Contexts("syntax", max_path=1) if index.parsed else Contexts("position", window=2)
    mentions, relations = mentions_of(index, noun), index_relations(index)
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
            text = unpack(key, contexts.kind, relations, lemmas).describe()
            found.setdefault(text, []).extend(numbers)
    return {text: np.array(sorted(set(numbers))) for text, numbers in found.items()}


def _plain(context: str) -> str:
    """A final ~ may be left out: "leg of" is "leg of ~"."""
    return re.sub(r" ~$", "", tidy(context).lower())


def _by_shard(mentions: Mentions, chosen: Integers) -> Iterator[tuple[int, Integers]]:
    """The ascending `chosen` mentions, split by their shard's number."""
    numbers, starts = np.unique(mentions.shard[chosen], return_index=True)
    return zip(numbers.tolist(), np.split(chosen, starts[1:]), strict=False)


def lines_of(index: Index, mentions: Mentions, chosen: Integers) -> list[Row]:
    values = (
        (text, start, end, text[:start], text[start:end], text[end:], source, document)
        for number, rows in _by_shard(mentions, chosen)
        for text, start, end, source, document in kept_open(index.shards[number]).passages(
            mentions.first[rows], mentions.last[rows]
        )
    )
    return [dict(zip(COLUMNS, row, strict=True)) for row in values]

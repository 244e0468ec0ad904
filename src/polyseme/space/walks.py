"""The contexts of mentions, found by walking their sentences. Compiled with Numba."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from polyseme.corpus.compiled import compiled
from polyseme.corpus.index import Index, Shard
from polyseme.corpus.tags import POS
from polyseme.errors import InputError
from polyseme.space.contexts import (
    FIRST_PREPOSITION,
    FORM_LINK,
    LEMMA_BITS,
    LEMMA_MASK,
    MAX_CONTEXTS_PER_MENTION,
    MAX_PREPOSITION_ID,
    STEP_BITS,
    Contexts,
)
from polyseme.space.occurrences import Integers
from polyseme.space.parses import labels_of, parse_of

_PUNCT, _ADP, _DET = POS.index("PUNCT"), POS.index("ADP"), POS.index("DET")
# Bits, since a possessor is a determiner and may have a preposition too.
_PREPOSITIONAL_OBJECT, _CASE, _OBLIQUE, _DETERMINER = 1, 2, 4, 8
_ROLES = {
    "pobj": _PREPOSITIONAL_OBJECT,
    "case": _CASE,
    **dict.fromkeys(("obl", "nmod"), _OBLIQUE),
    **dict.fromkeys(("det", "nummod"), _DETERMINER),
    "nmod:poss": _OBLIQUE | _DETERMINER,
}
_NOWHERE = -1


class Tokens(NamedTuple):
    """A shard's columns as the compiled walks take them."""

    starts: NDArray[np.int32]
    word: NDArray[np.int32]
    lemma: NDArray[np.int32]
    pos: NDArray[np.uint8]
    plural: NDArray[np.bool_]
    head: NDArray[np.int16]
    relation: NDArray[np.uint16]
    link: Integers  # by the shard's relation id
    role: Integers


def index_relations(index: Index) -> list[str]:
    relations = sorted({label for shard in index.shards for label in labels_of(shard)})
    if len(relations) > FORM_LINK:
        cause = f"{len(relations)} relation labels, and the limit is {FORM_LINK}"
        raise InputError(index.path, f"{cause}; were its columns read in the right order?")
    return relations


def tokens_of(shard: Shard, relations: Sequence[str]) -> Tokens:
    labels, (head, relation) = labels_of(shard), parse_of(shard)
    roles = [_ROLES.get(label) or _ROLES.get(label.partition(":")[0], 0) for label in labels]
    return Tokens(
        starts=shard.sentence_starts,
        word=shard.word,
        lemma=shard.word_lemma,
        pos=shard.word_pos,
        plural=shard.word_plural,
        head=head,
        relation=relation,
        link=np.array([relations.index(label) for label in labels], np.int64),
        role=np.array(roles, np.int64),
    )


def walk(
    tokens: Tokens, first: Integers, last: Integers, contexts: Contexts
) -> tuple[Integers, Integers]:
    """Packed contexts of the mentions with these spans, and how many each mention has."""
    keys = np.empty(len(first) * MAX_CONTEXTS_PER_MENTION, np.int64)
    sizes = np.empty(len(first), np.int64)
    if contexts.needs_parse:
        used = _paths(
            tokens, first, last, contexts.max_path, contexts.kind == "syntax", keys, sizes
        )
    else:
        used = _neighbours(tokens, first, last, contexts.window, keys, sizes)
    return keys[:used], sizes


@compiled
def _neighbours(
    tokens: Tokens, first: Integers, last: Integers, window: int, keys: Integers, sizes: Integers
) -> int:
    starts, word, lemma, pos = tokens.starts, tokens.word, tokens.lemma, tokens.pos
    used = 0
    for mention in range(len(first)):
        sentence = np.searchsorted(starts, last[mention], side="right") - 1
        begin = used
        for right in range(2):
            direction = 2 * right - 1
            token, distance = (last[mention] if right else first[mention]) + direction, 1
            while distance <= window and starts[sentence] <= token < starts[sentence + 1]:
                if pos[word[token]] != _PUNCT and lemma[word[token]] <= LEMMA_MASK:
                    keys[used] = (2 * distance + 1 + right) << LEMMA_BITS | lemma[word[token]]
                    used += 1
                    distance += 1
                token += direction
        sizes[mention] = used - begin
    return used


@compiled
def _paths(
    tokens: Tokens,
    first: Integers,
    last: Integers,
    max_path: int,
    collapse: bool,
    keys: Integers,
    sizes: Integers,
) -> int:
    """Breadth first, so that a mention with too many contexts keeps the nearest."""
    starts = tokens.starts
    tree = np.empty((5, np.iinfo(np.int16).max + 1), np.int64)
    parent, link, lemma, child, sibling = tree[0], tree[1], tree[2], tree[3], tree[4]
    queue = np.empty((3, MAX_CONTEXTS_PER_MENTION + 1), np.int64)
    nodes, sources, paths = queue[0], queue[1], queue[2]
    used = start = end = sentence = 0
    for mention in range(len(first)):
        if not start <= last[mention] < end:
            sentence += 1
            if not (
                sentence < len(starts) - 1
                and starts[sentence] <= last[mention] < starts[sentence + 1]
            ):
                sentence = np.searchsorted(starts, last[mention], side="right") - 1
            start, end = starts[sentence], starts[sentence + 1]
            _link_sentence(tokens, start, end, collapse, tree)
        low, high = first[mention] - start, last[mention] - start
        noun = high
        while low <= parent[noun] <= high:
            noun = parent[noun]
        nodes[0], sources[0], paths[0] = noun, _NOWHERE, 0
        done, queued, limit = 0, 1, MAX_CONTEXTS_PER_MENTION + 1 - collapse
        for _ in range(max_path):
            level_end = queued
            for item in range(done, level_end):
                node, path = nodes[item], paths[item] << STEP_BITS
                if parent[node] != _NOWHERE and parent[node] != sources[item] and queued < limit:
                    nodes[queued], sources[queued] = parent[node], node
                    paths[queued] = path | 2 * link[node] + 1
                    queued += 1
                below = child[node]
                while below != _NOWHERE and queued < limit:
                    if below != sources[item] and not low <= below <= high:
                        nodes[queued], sources[queued] = below, node
                        paths[queued] = path | 2 * link[below] + 2
                        queued += 1
                    below = sibling[below]
            done = level_end
        for item in range(1, queued):
            keys[used] = paths[item] << LEMMA_BITS | lemma[nodes[item]]
            used += 1
        if collapse:
            keys[used] = (2 * FORM_LINK + 2) << LEMMA_BITS | _form(
                tokens, start, noun, child, sibling
            )
            used += 1
        sizes[mention] = queued - 1 + collapse
    return used


@njit(inline="always")
def _link_sentence(tokens: Tokens, start: int, end: int, collapse: bool, tree: Integers) -> None:
    """Fill `tree` with the sentence's edges, less punctuation, by position in the sentence."""
    size = end - start
    for node in range(size):
        word, offset = tokens.word[start + node], tokens.head[start + node]
        tree[0, node] = node + offset if offset else _NOWHERE
        tree[1, node] = tokens.link[tokens.relation[start + node]]
        usable = tokens.pos[word] != _PUNCT and tokens.lemma[word] <= LEMMA_MASK
        tree[2, node] = tokens.lemma[word] if usable else _NOWHERE
        tree[3, node] = _NOWHERE
    if collapse:
        _collapse_prepositions(tokens, start, size, tree[0], tree[1], tree[2])
    for node in range(size - 1, -1, -1):
        head = tree[0, node]
        if head == _NOWHERE or tree[2, node] == _NOWHERE or tree[2, head] == _NOWHERE:
            tree[0, node] = _NOWHERE
        else:
            tree[4, node], tree[3, head] = tree[3, head], node


@compiled
def _collapse_prepositions(
    tokens: Tokens, start: int, size: int, parent: Integers, link: Integers, lemma: Integers
) -> None:
    """Make *leg of lamb* one edge labelled *of*, whether the parse is UD's or spaCy's."""
    for node in range(size):
        head = parent[node]
        if head == _NOWHERE:
            continue
        role = tokens.role[tokens.relation[start + node]]
        if role == _PREPOSITIONAL_OBJECT:
            noun, preposition = node, head
        elif role == _CASE and tokens.role[tokens.relation[start + head]] & _OBLIQUE:
            noun, preposition = head, node
        else:
            continue
        word = tokens.word[start + preposition]
        if tokens.pos[word] == _ADP and tokens.lemma[word] <= MAX_PREPOSITION_ID:
            link[noun] = FIRST_PREPOSITION + tokens.lemma[word]
            lemma[preposition] = _NOWHERE
            if noun == node:
                parent[noun] = parent[preposition]


@compiled
def _form(tokens: Tokens, start: int, noun: int, child: Integers, sibling: Integers) -> int:
    """A position in `FORMS`. A bare singular is the mark of a mass reading."""
    below, determined = child[noun], False
    while below != _NOWHERE:
        determined |= tokens.role[tokens.relation[start + below]] & _DETERMINER != 0
        determined |= tokens.pos[tokens.word[start + below]] == _DET
        below = sibling[below]
    return 2 * determined + tokens.plural[tokens.word[start + noun]]

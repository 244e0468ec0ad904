"""What the learned scorer sees of a noun: blocks of features, none of them from the inventory."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from polyseme.corpus.index import Index
from polyseme.encoders.huggingface import Encoder
from polyseme.space.contexts import Contexts
from polyseme.space.vectors import Space, reduce, unit, unit_rows
from polyseme.space.weighting import Floats

Blocks = dict[str, Floats]

_PARSED = (Contexts("syntax", max_path=1, columns=60_000), Contexts("gramlex"))
_UNPARSED = (Contexts("position", window=2, columns=30_000), Contexts("window", columns=15_000))
# Dimensions kept of each space, and its weight among the blocks.
_REDUCTIONS = {
    "syntax": (300, 1.0),
    "gramlex": (150, 0.8),
    "position": (150, 0.7),
    "window": (150, 0.7),
}
_COMMON_CONTEXTS, _ENDINGS, _LONGEST_ENDING, _TOKEN_DIMENSIONS = 100, 300, 5, 500

SENTENCE_ENCODERS = ("sentence-transformers/all-mpnet-base-v2", "intfloat/e5-base-v2")
TOKEN_EMBEDDINGS = ("FacebookAI/roberta-large", "answerdotai/ModernBERT-large")


def contexts_for(index: Index) -> tuple[Contexts, ...]:
    """The spaces to count. The first is the most readable, and supplies the evidence."""
    return _PARSED + _UNPARSED if index.parsed else _UNPARSED


def corpus_features(spaces: Sequence[Space], seed: int) -> Blocks:
    blocks: Blocks = {}
    for space in spaces:
        dimensions, weight = _REDUCTIONS[space.contexts.kind]
        weighted = unit_rows(space.weighted("ppmi").matrix)
        reduced = reduce(weighted, min(dimensions, len(space.nouns) // 4 + 1), seed=seed, power=0.5)
        blocks[space.contexts.kind] = _block(unit(reduced), weight)
    mentions = np.maximum(spaces[0].frequency, 1)
    # PPMI flattens the commonest contexts, whose rates tell count from mass and more.
    rates = spaces[0].matrix[:, :_COMMON_CONTEXTS].toarray() / mentions[:, None]
    blocks["rates"] = _block(np.sqrt(rates), 0.5)
    blocks["frequency"] = _block(np.log(mentions)[:, None], 0.2)
    return blocks


def spelling_features(nouns: Sequence[str]) -> Blocks:
    endings = [
        [noun[-size:] for size in range(1, min(_LONGEST_ENDING + 1, len(noun) - 1))]
        for noun in nouns
    ]
    common = Counter(ending for own in endings for ending in own).most_common(_ENDINGS)
    column = {ending: number for number, (ending, _) in enumerate(common, 1)}
    marks = np.zeros((len(nouns), len(column) + 1), np.float32)
    for row, (noun, own) in enumerate(zip(nouns, endings, strict=True)):
        marks[row, [column[ending] for ending in own if ending in column]] = 1
        marks[row, 0] = noun != noun.lower()
    return {"spelling": _block(marks, 0.6)}


def pretrained_features(
    nouns: Sequence[str], encoders: Sequence[str], token_embeddings: Sequence[str]
) -> Blocks:
    """The bare noun as sentence encoders embed it, and in language models' input embeddings."""
    blocks = {name: _block(Encoder(name).text_vectors(nouns), 1.2) for name in encoders}
    for name in token_embeddings:
        vectors = _block(unit(Encoder(name).token_vectors([f" {noun}" for noun in nouns])), 1)
        axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_TOKEN_DIMENSIONS:]
        blocks[f"{name} tokens"] = _block(vectors @ axes, 1)
    return blocks


def joined(blocks: Blocks) -> Floats:
    """One vector of length one for each noun."""
    return unit(np.hstack(list(blocks.values())))


def _block(values: Floats, weight: float) -> Floats:
    """Centred, and scaled so that a typical row has length `weight`."""
    centred = (values - values.mean(axis=0)).astype(np.float32)
    return centred * np.float32(weight / max(np.sqrt((centred**2).sum(axis=1).mean()), 1e-9))

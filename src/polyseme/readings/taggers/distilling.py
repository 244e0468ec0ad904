"""Teaching a fast tagger with another tagger's verdicts on a corpus."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from sklearn.preprocessing import normalize

from polyseme.corpus.index import Index, as_index
from polyseme.encoders.huggingface import load_encoder
from polyseme.encoders.senses import softmax
from polyseme.errors import PolysemeError, StrPath
from polyseme.lexicon.dot_types import built_in_names
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.spelling import MentionFinder
from polyseme.readings.taggers.choosing import as_tagger
from polyseme.readings.taggers.fast import FastTagger
from polyseme.readings.taggers.interface import Tagger, tag_mentions
from polyseme.readings.taggers.loading import bundled_tagger, bundled_words
from polyseme.readings.taggers.surface import VECTOR_SCALE, WordVectors, look_up, numbered, surface

log = logging.getLogger(__name__)

MENTIONS = 6000
MIN_MENTIONS = 50
EXAMPLE_WEIGHT = 6  # examples show uses, such as "book a flight", that a corpus hardly has
PENALTY = 3.0
WORDS, DIMENSIONS = 16_000, 64
_SHORTEST_SENTENCE = 25  # characters; headings and table cells teach nothing


def distill(
    teacher: Tagger | StrPath,
    index: Index | StrPath,
    *,
    mentions: int = MENTIONS,
    examples: Sequence[Mention] = (),
    words: WordVectors | None = None,
    seed: int = 0,
) -> FastTagger:
    """A fast tagger that imitates `teacher` on a sample of the index, and on any `examples`.

    The teacher may be a built-in dot type's name, which stands for the default tagger.
    The word vectors come from the teacher's encoder. If it has none, they are the bundled ones.
    """
    if str(teacher) in built_in_names() and not Path(str(teacher)).is_dir():
        teacher = bundled_tagger(str(teacher))
    teacher, index = as_tagger(teacher), as_index(index)
    teacher.require_language(index.language, index.path)
    if len(teacher.dot_types) != 1:
        raise PolysemeError(
            "A fast tagger learns one dot type, so its teacher must have only one. "
            "For the default tagger, give a dot type's name, such as animeat."
        )
    (dot_type,) = teacher.dot_types
    sample = sample_by_spelling(index, MentionFinder(dot_type.members), mentions, seed)
    if len(sample) < MIN_MENTIONS:
        raise PolysemeError(
            f"The index has {len(sample)} mentions of {dot_type.name}, "
            f"and at least {MIN_MENTIONS} are needed."
        )
    log.info("Tagging %d mentions of %s to learn from.", len(sample), dot_type.name)
    lessons = [*sample, *list(examples) * EXAMPLE_WEIGHT]
    words = words or (word_vectors(index, teacher.encoder) if teacher.encoder else bundled_words())
    tags = tag_mentions(teacher, lessons, index.language)
    targets = np.array([[tag.probabilities[name] for name in teacher.readings] for tag in tags])
    names, weights = fit(lessons, targets, words)
    training = {"mentions": len(sample), "sources": index.sources, "seed": seed}
    languages = (index.language,) if teacher.languages else ()
    return FastTagger(dot_type, names, words, weights, training, teacher.readings, languages)


def sample_by_spelling(index: Index, finder: MentionFinder, size: int, seed: int) -> list[Mention]:
    """Mentions as running text yields them, verbs and all, so that `other` is learned too.

    A word is drawn in proportion to the square root of its frequency, or "can" would be most of
    the sample.
    """
    words = pl.Series(finder.first_words)
    numbers = pl.Series(np.arange(len(words)))
    found = []
    for number, shard in enumerate(index.shards):
        forms = shard.words["form"].str.to_lowercase()
        word = forms.replace_strict(words, numbers, default=-1).to_numpy()[shard.word]
        tokens = np.flatnonzero(word >= 0)
        found.append(np.stack([np.full(len(tokens), number), tokens, word[tokens]]))
    shards, tokens, word = np.hstack(found)
    random = np.random.default_rng(seed)
    # Many tokens only begin like a member ("New", "sweet"), so more are drawn than are needed.
    order = np.argsort(random.exponential(size=len(word)) * np.sqrt(np.bincount(word))[word])
    order = order[: 4 * size]
    ranked = []
    for number in np.unique(shards[order]):
        ranks = np.flatnonzero(shards[order] == number)
        drawn = tokens[order[ranks]]
        for rank, passage in zip(ranks, index.shards[number].passages(drawn, drawn), strict=True):
            end = dict(finder.spans(passage.text)).get(passage.start)
            if end and len(passage.text) >= _SHORTEST_SENTENCE:
                ranked.append((rank, Mention(passage.text, passage.start, end)))
    return list(dict.fromkeys(mention for _, mention in sorted(ranked)))[:size]


def word_vectors(index: Index, encoder: str) -> WordVectors:
    """The main components of the encoder's input embeddings, for the index's commonest words."""
    counts = pl.DataFrame(schema={"form": pl.String, "count": pl.Int64})
    for shard in index.shards:
        own = shard.words.select(pl.col("form").str.to_lowercase())
        own = own.with_columns(count=np.bincount(shard.word, minlength=len(own)))
        counts = pl.concat([counts, own]).group_by("form").sum()
    words = counts.sort("count", "form", descending=[True, False])["form"][:WORDS].to_list()
    vectors = normalize(load_encoder(encoder).token_vectors([f" {word}" for word in words]))
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -DIMENSIONS:]
    return WordVectors(
        tuple(words), (normalize(vectors @ axes) * VECTOR_SCALE).round().astype("i1")
    )


def fit(
    mentions: Sequence[Mention], targets: NDArray[np.floating], words: WordVectors
) -> tuple[tuple[str, ...], NDArray[np.float16]]:
    """Logistic regression on whole probability vectors, which teach more than labels do."""
    surfaces = list(map(surface, mentions))
    counts = Counter(feature for seen in surfaces for feature in seen.features)
    names = tuple(sorted(feature for feature, count in counts.items() if count > 2))
    columns = look_up(numbered(names), [seen.features for seen in surfaces])
    rows = np.repeat(np.arange(len(columns)), columns.shape[1])
    present = sparse.csr_array((np.ones(len(rows)), (rows, columns.ravel())))[:, 1:]
    pooled = words.pooled(surfaces).astype(np.float64)

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights = flat.reshape(-1, targets.shape[1])
        slopes, bias = weights[:-1], weights[-1]
        predicted = softmax(present @ slopes[: len(names)] + pooled @ slopes[len(names) :] + bias)
        error = predicted - targets
        value = -(targets * np.log(predicted + 1e-300)).sum() + PENALTY * (slopes**2).sum() / 2
        gradient = np.vstack([present.T @ error, pooled.T @ error]) + PENALTY * slopes
        return value, np.vstack([gradient, error.sum(axis=0)]).ravel()

    start = np.zeros((len(names) + pooled.shape[1] + 1) * targets.shape[1])
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100}).x
    return names, best.reshape(-1, targets.shape[1]).astype(np.float16)

"""Fitting a tagger to a few written examples, or to a labelled set."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

from polyseme.encoders.huggingface import DEFAULT_ENCODER, View, load_encoder
from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.lexicon.dot_types import (
    COPREDICATION,
    LITERAL,
    METONYMIC,
    OTHER,
    READINGS,
    UNDERSPECIFIED,
    DotType,
    built_in_names,
    load_dot_type,
)
from polyseme.lexicon.lemmas import plurals
from polyseme.readings.languages import language_of
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.labelled import Labelled, read_labelled
from polyseme.readings.taggers.members import softmax
from polyseme.readings.taggers.neural import Encoding, NeuralTagger
from polyseme.tables import tidy

log = logging.getLogger(__name__)

# The mask asks what else could stand here; the noun beside it keeps what the word itself brings.
EXAMPLE_VIEW = View("{noun} (or even {mask})", window=16)
LABELLED_TEMPLATES = (EXAMPLE_VIEW.template, "{mask} ({noun})")
CLASSES = (*READINGS, COPREDICATION)
COLUMNS = (*READINGS, UNDERSPECIFIED)
# Real text has fewer underspecified mentions than written examples do, and subtler metonymies.
WRITTEN_LOG_PRIOR = (0.0, 0.3, -1.6, 0.0, -0.4)
MIN_CROSS_VALIDATED = 200
MAX_MENTIONS = 20_000
FOLDS = 5
STRENGTHS = (3.0, 10.0, 30.0, 100.0)
_JITTER = 1e-4  # keeps repeated examples from making their products singular
_ABSENT = -1e4  # the bias of a reading that has no example

Floats = NDArray[np.floating]


def train(
    data: Labelled | StrPath,
    dot_type: DotType | StrPath | None = None,
    *,
    literal: str | None = None,
    metonymic: str | None = None,
    encoder: StrPath = DEFAULT_ENCODER,
    language: str | None = None,
    seed: int = 0,
) -> NeuralTagger:
    """Fit a tagger to a dot type's examples (.toml) or to labelled mentions (table or JSONL).

    `dot_type` gives the members and the readings' names. Without it, the members are the marked
    nouns, and `literal` and `metonymic` say what the file calls its readings. With 200 labelled
    mentions or more, the settings are chosen by cross-validation, whose folds `seed` draws.
    The tagger takes text in `language`, by default that of the examples.
    """
    data = data if isinstance(data, Labelled) else read_labelled(data)
    if len(data.items) > MAX_MENTIONS:
        cause = f"{len(data.items):,} mentions, and at most {MAX_MENTIONS:,} can be used"
        raise InputError(data.source, f"{cause}; train on a random sample")
    named = _dot_type(data, dot_type, literal, metonymic)
    labels = _labels(data, named)
    named = replace(
        named, members=_as_written(named.members, data.mentions) or _members(data.mentions, labels)
    )
    encoder = str(Path(encoder).resolve() if Path(encoder).is_dir() else encoder)
    if data.written or len(labels) < MIN_CROSS_VALIDATED:
        encoding = Encoding(load_encoder(encoder).checkpoint, (EXAMPLE_VIEW,))
        settings: dict[str, Any] = {"strength": float(np.clip(1500 / len(labels), 5, 100))}
        vectors = encoding.vectors(data.mentions)
        with _threads_for(labels):
            weights = _Design(vectors).weights(labels, settings["strength"])
        weights[-1] += WRITTEN_LOG_PRIOR if data.written else 0
    else:
        encoding, weights, settings = _cross_validated(data.mentions, labels, encoder, seed)
    counts = Counter(CLASSES[label] for label in labels)
    training = {"source": Path(data.source).name, "mentions": dict(counts), "seed": seed}
    languages = (language_of((mention.text for mention in data.mentions), language),)
    weights = weights.astype(np.float32)
    return NeuralTagger(named, encoding, weights, training | settings, COLUMNS, languages)


class _Design:
    """Standardised vectors, in the span of the examples: far fewer dimensions, and the same fit."""

    def __init__(self, vectors: Floats) -> None:
        variance = vectors.var(axis=0)
        # A handful of examples gives a poor estimate of each dimension's spread.
        variance += np.median(variance) * 10 / len(vectors) + 1e-12
        self.centre, self.scale = vectors.mean(axis=0), np.sqrt(variance * vectors.shape[1])
        self.points = (vectors - self.centre) / self.scale
        self.standardised = None
        if len(vectors) < vectors.shape[1]:
            self.standardised = self.points
            products = self.points @ self.points.T + _JITTER * np.eye(len(vectors))
            self.points = np.linalg.cholesky(products)

    def weights(self, labels: NDArray[np.int64], strength: float) -> Floats:
        """Shape (dimensions + 1, readings), for the vectors as the encoder gives them."""
        slopes, bias = _fit(self.points, labels, strength)
        if self.standardised is not None:
            slopes = self.standardised.T @ solve_triangular(self.points.T, slopes)
        slopes /= self.scale[:, None]
        return np.vstack([slopes, bias - self.centre @ slopes])

    def held_out(self, labels: NDArray[np.int64], strength: float, seed: int) -> Floats:
        """Each mention's probabilities under a model that was fitted without it."""
        scores = np.empty((len(labels), len(CLASSES)))
        for seen, unseen in KFold(FOLDS, shuffle=True, random_state=seed).split(labels):
            slopes, bias = _fit(self.points[seen], labels[seen], strength)
            scores[unseen] = self.points[unseen] @ slopes + bias
        return softmax(scores)


def _threads_for(labels: NDArray[np.int64]) -> threadpool_limits:
    """On small matrices, BLAS's threads cost far more than they give."""
    return threadpool_limits(1 if len(labels) < 4000 else None)


def _fit(points: Floats, labels: NDArray[np.int64], strength: float) -> tuple[Floats, Floats]:
    slopes, bias = np.zeros((points.shape[1], len(CLASSES))), np.full(len(CLASSES), _ABSENT)
    present = np.unique(labels)
    bias[present] = 0
    if len(present) > 1:
        model = LogisticRegression(C=strength, max_iter=1000).fit(points, labels)
        columns = present[-len(model.intercept_) :]
        slopes[:, columns], bias[columns] = model.coef_.T, model.intercept_
    return slopes, bias


def _cross_validated(
    mentions: Sequence[Mention], labels: NDArray[np.int64], encoder: str, seed: int
) -> tuple[Encoding, Floats, dict[str, Any]]:
    """The slots and the strength of fit that give held-out mentions the highest likelihood."""
    model = load_encoder(encoder)
    layers = tuple(sorted({model.depth * sixths // 6 for sixths in (3, 4, 5, 6)}))
    encoding = Encoding(
        model.checkpoint, tuple(View(text, layers, 32) for text in LABELLED_TEMPLATES)
    )
    log.info("Encoding %d mentions, and choosing settings by cross-validation.", len(labels))
    vectors = encoding.vectors(mentions)
    slots = np.repeat([s for view in encoding.views for s in view.slots * len(layers)], model.width)
    # The noun's own vector helps where nouns differ in their habits, and misleads where they don't.
    used = {"noun and mask": slots != "", "mask": slots == "{mask}"}
    rows, weights = np.arange(len(labels)), np.zeros((len(slots) + 1, len(CLASSES)))
    with _threads_for(labels):
        designs = {name: _Design(vectors[:, columns]) for name, columns in used.items()}
        trials = {
            (name, strength): designs[name].held_out(labels, strength, seed)
            for name, strength in product(designs, STRENGTHS)
        }
        name, strength = max(trials, key=lambda key: np.log(trials[key][rows, labels] + 1e-6).sum())
        weights[np.append(used[name], True)] = designs[name].weights(labels, strength)
    accuracy = round(float((trials[name, strength].argmax(axis=1) == labels).mean()), 4)
    settings = {"slots": name, "strength": strength, "cross_validated_accuracy": accuracy}
    return encoding, weights, settings


def _dot_type(
    data: Labelled, given: DotType | StrPath | None, literal: str | None, metonymic: str | None
) -> DotType:
    named = load_dot_type(given) if given else data.dot_type
    if named is None:
        labels = {tidy(item.label).casefold() for item in data.items}
        known = (load_dot_type(name) for name in built_in_names())
        alike = next((t for t in known if {t.literal, t.metonymic} <= labels), None)
        names = (alike.literal, alike.metonymic) if alike else (LITERAL, METONYMIC)
        named = DotType(Path(data.source).stem, (), *names)
    named = replace(
        named, literal=tidy(literal or named.literal), metonymic=tidy(metonymic or named.metonymic)
    )
    if not named.names_are_distinct:
        raise PolysemeError("Each reading needs a name of its own.")
    return named


def _labels(data: Labelled, dot_type: DotType) -> NDArray[np.int64]:
    valid = CLASSES if data.written else READINGS
    try:
        labels = np.array([valid.index(data.reading(i, dot_type, valid)) for i in data.items])
    except InputError as error:
        cause = f"{error.cause}. Give your own names with --literal and --metonymic"
        raise InputError(error.path, cause, error.line) from None
    for reading in (LITERAL, METONYMIC):
        if READINGS.index(reading) not in labels:
            cause = f"no example of the reading {dot_type.name_of(reading)}; about ten are enough"
            raise InputError(data.source, cause)
    return labels


def _members(mentions: Sequence[Mention], labels: NDArray[np.int64]) -> tuple[str, ...]:
    """The marked nouns, less plurals of others and the capitals that only open a sentence."""
    kept = [m for m, label in zip(mentions, labels, strict=True) if CLASSES[label] != OTHER]
    inner = [mention.noun[0].isupper() for mention in kept if mention.start]
    names = 2 * sum(inner) >= len(inner)
    nouns = dict.fromkeys(tidy(m.noun if names or m.start else m.noun.lower()) for m in kept)
    inflected = {form for noun in nouns for form in plurals(noun)}
    return tuple(noun for noun in nouns if noun not in inflected)


def _as_written(members: tuple[str, ...], mentions: Sequence[Mention]) -> tuple[str, ...]:
    """A list's capitals mean nothing where the examples write its words in lower case."""
    marked = {tidy(mention.noun) for mention in mentions}
    lowered = [m for m in members if not m.islower() and marked & {m.lower(), *plurals(m.lower())}]
    inner = {tidy(mention.noun) for mention in mentions if mention.start}
    if len(lowered) > len(inner.intersection(members)) and not any(map(str.islower, members)):
        lowered = [member for member in members if member not in inner]
    return tuple(
        dict.fromkeys(m.lower() if m in lowered and m not in inner else m for m in members)
    )

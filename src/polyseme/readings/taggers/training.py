"""Fitting a tagger to a few written examples, or to a labelled set."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.plurals import plurals
from polyseme.encoders.huggingface import DEFAULT_ENCODER, View, load_encoder
from polyseme.encoders.senses import bundled_encoder
from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.lexicon.dot_types import (
    LITERAL,
    METONYMIC,
    OTHER,
    READINGS,
    UNDERSPECIFIED,
    DotType,
    built_in_names,
    load_dot_type,
)
from polyseme.readings.languages import language_of
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.labelled import Labelled, read_labelled
from polyseme.readings.taggers.fitting import (
    CLASSES,
    Design,
    Fit,
    Floats,
    cross_validated,
    threads_for,
)
from polyseme.readings.taggers.neural import Encoding, NeuralTagger
from polyseme.readings.taggers.sense import SenseTagger
from polyseme.readings.taggers.spans import BUNDLED_ENCODER, SpanEncoding, shortened
from polyseme.tables import tidy

log = logging.getLogger(__name__)

DEFAULT_WITH_PYTORCH = DEFAULT_ENCODER  # for English; otherwise it is the bundled one
# The mask asks what else could stand here; the noun beside it keeps what the word itself brings.
EXAMPLE_VIEW = View("{noun} (or even {mask})", window=16)
LABELLED_TEMPLATES = (EXAMPLE_VIEW.template, "{mask} ({noun})")
COLUMNS = (*READINGS, UNDERSPECIFIED)
# Real text has fewer underspecified mentions than written examples do, and subtler metonymies.
WRITTEN_LOG_PRIOR = (0.0, 0.3, -1.6, 0.0, -0.4)
MIN_CROSS_VALIDATED = 200
MAX_MENTIONS = 20_000
STRENGTHS = (3.0, 10.0, 30.0, 100.0)
BUNDLED_STRENGTHS = (1.0, 3.0, 10.0, 30.0)


def train(
    data: Labelled | StrPath,
    dot_type: DotType | StrPath | None = None,
    *,
    literal: str | None = None,
    metonymic: str | None = None,
    encoder: StrPath | None = None,
    language: str | None = None,
    seed: int = 0,
) -> NeuralTagger:
    """Fit a tagger to a dot type's examples (.toml) or to labelled mentions (table or JSONL).

    `dot_type` gives the members and the readings' names. Without it, the members are the marked
    nouns, and `literal` and `metonymic` say what the file calls its readings. With 200 labelled
    mentions or more, the settings are chosen by cross-validation, whose folds `seed` draws.
    The tagger takes text in `language`, by default that of the examples.

    `encoder` is a masked language model's name or folder, or "bundled", which needs no PyTorch.
    A tagger on the bundled one keeps its mentions, to be fitted again when that encoder changes.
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
    language = language_of((mention.text for mention in data.mentions), language)
    encoder = _default_encoder(language) if encoder is None else encoder
    counts = Counter(CLASSES[label] for label in labels)
    training = {"source": Path(data.source).name, "mentions": dict(counts), "seed": seed}
    training["written"] = data.written
    encoding: Encoding | SpanEncoding
    if str(encoder) == BUNDLED_ENCODER:
        SenseTagger().require_language(language, data.source)
        lessons = zip(map(shortened, data.mentions), (CLASSES[n] for n in labels), strict=True)
        encoding, weights, settings = _on_bundled(tuple(lessons), data.written, seed)
    else:
        encoder = str(Path(encoder).resolve() if Path(encoder).is_dir() else encoder)
        if data.written or len(labels) < MIN_CROSS_VALIDATED:
            encoding = Encoding(load_encoder(encoder).checkpoint, (EXAMPLE_VIEW,))
            weights, settings = _on_few(encoding.vectors(data.mentions), labels, data.written)
        else:
            encoding, weights, settings = _on_many(data.mentions, labels, encoder, seed)
    weights = weights.astype(np.float32)
    return NeuralTagger(named, encoding, weights, training | settings, COLUMNS, (language,))


def refitted(tagger: NeuralTagger, lessons: tuple[tuple[Mention, str], ...]) -> NeuralTagger:
    """The same tagger on today's bundled encoder."""
    past = tagger.training
    encoding, weights, settings = _on_bundled(lessons, past["written"], past["seed"])
    return replace(
        tagger, encoding=encoding, weights=weights.astype(np.float32), training={**past, **settings}
    )


def _default_encoder(language: str) -> str:
    has_pytorch = find_spec("torch") and find_spec("transformers")
    return DEFAULT_WITH_PYTORCH if has_pytorch and language == "en" else BUNDLED_ENCODER


def _on_few(vectors: Floats, labels: NDArray[np.int64], written: bool) -> Fit:
    strength = float(np.clip(1500 / len(labels), 5, 100))
    with threads_for(labels):
        weights = Design(vectors).weights(labels, strength)
    weights[-1] += WRITTEN_LOG_PRIOR if written else 0
    return weights, {"strength": strength}


def _on_bundled(
    lessons: tuple[tuple[Mention, str], ...], written: bool, seed: int
) -> tuple[SpanEncoding, Floats, dict[str, Any]]:
    encoding = SpanEncoding(bundled_encoder().fingerprint, lessons)
    vectors = encoding.vectors([mention for mention, _ in lessons])
    labels = np.array([CLASSES.index(label) for _, label in lessons])
    if written or len(labels) < MIN_CROSS_VALIDATED:
        return encoding, *_on_few(vectors, labels, written)
    slots = np.repeat(["noun", "context"], vectors.shape[1] // 2)
    used = {"noun and context": slots != "", "noun": slots == "noun"}
    return encoding, *cross_validated(vectors, labels, used, BUNDLED_STRENGTHS, seed)


def _on_many(
    mentions: Sequence[Mention], labels: NDArray[np.int64], encoder: str, seed: int
) -> tuple[Encoding, Floats, dict[str, Any]]:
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
    return encoding, *cross_validated(vectors, labels, used, STRENGTHS, seed)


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

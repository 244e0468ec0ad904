"""Remakes the `--fast` taggers from the default: `python -m training.fast [--sentences N]`.

The default tagger reads a sample of the corpus once. Each dot type's list of members grows by the
nouns that it gives that type, and a linear model learns its verdicts and our own labels.
"""

import argparse
import logging
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from polyseme.encoders.senses import bundled_encoder
from polyseme.encoders.words import NEITHER, find_words
from polyseme.executor import Executor
from polyseme.lexicon.dot_types import (
    COPREDICATION,
    READINGS,
    UNDERSPECIFIED,
    DotType,
    built_in_names,
    load_dot_type,
)
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.labelled import examples_of
from polyseme.readings.mentions.spelling import MentionFinder
from polyseme.readings.taggers.distilling import fit
from polyseme.readings.taggers.fast import FastTagger
from polyseme.readings.taggers.interface import Sentence
from polyseme.readings.taggers.labels import Labels
from polyseme.readings.taggers.loading import (
    BUNDLED_WORDS,
    bundled_folder,
    bundled_words,
    load_tagger,
)
from polyseme.readings.taggers.sense import SenseTagger
from polyseme.storage import replacing
from training import corpus, schema, sources, wordnet
from training.examples import Example, outside_gold
from training.paths import WORK

log = logging.getLogger(__name__)

SENTENCES = 7000  # for each of these dot types, and an eighth as many for the rest
STUDIED = ("animeat", "artinfo", "contcont", "locorg", "procres")
SHORTEST, LONGEST = 6, 24  # tokens
FEWEST_USES = 3  # of a new member, which must have the type in half of its mentions
MOST_LESSONS = 12_000  # of each kind for a dot type
RELATED_LESSONS = 800
# On each reading, tuned on the even gold rows: a linear model hedges more than people do.
ODDS = (1, 1.15, 0.5, 0.7)
# The lessons are rich in places that act, and running text is not. Tuned on the train files.
PLACE_ODDS = (1, 0.55, 0.5, 0.7)
EXAMPLE_WEIGHT = 20
# These keep weights that roberta-base taught, which do better on the even gold rows.
KEPT = ("animeat", "artinfo", "contcont", "procres")
DOT_TYPES = tuple(map(load_dot_type, built_in_names()))


class Lesson(NamedTuple):
    """A span, its probability of each of the encoder's labels, and that of being no noun."""

    mention: Mention
    labels: np.ndarray
    no_noun: float = 0


def sample(size: int) -> list[str]:
    """Short sentences for each dot type. A word is drawn by the square root of its frequency."""
    words = MentionFinder(member for own in DOT_TYPES for member in own.members).first_words
    tables = []
    for source in corpus.sources():
        table = corpus.tokens(source).select("sentence", word=pl.col("form").str.to_lowercase())
        short = table.filter(pl.len().over("sentence").is_between(SHORTEST, LONGEST))
        tables.append(short.filter(pl.col("word").is_in(words)).with_columns(source=pl.lit(source)))
    uses = pl.concat(tables)
    waits = np.random.default_rng(0).exponential(size=len(uses))
    ordered = uses.sort(pl.len().over("word").sqrt() * waits)
    drawn = pl.concat(
        ordered.filter(pl.col("word").is_in(MentionFinder(own.members).first_words)).head(
            size if own.name in STUDIED else size // 8
        )
        for own in DOT_TYPES
    )
    texts = {
        text
        for (source,), own in drawn.group_by("source")
        for text in corpus.texts(source, own["sentence"].to_list()).values()
    }
    return [example.text for example in outside_gold(map(Example, sorted(texts)))]


def tagged(size: int) -> pl.DataFrame:
    """The sample's words, members and nouns, with the encoder's labels. Nouns have a `lemma`."""
    network, tagger = bundled_encoder(), SenseTagger()
    file = WORK / f"fast-{size}-{network.version}.parquet"
    if file.exists():
        return pl.read_parquet(file)
    finder = MentionFinder(member for own in DOT_TYPES for member in own.members)
    texts = sample(size)
    log.info("Tagging %d sentences.", len(texts))

    def read(text: str) -> tuple[list[tuple], np.ndarray]:
        encoded = network.sentences.encode(text)
        lemmas = {tag[:2]: tag.lemma for tag in tagger.tags_of(Sentence(text), encoded)}
        spans = sorted({*lemmas, *find_words(text), *finder.spans(text)})
        roles, labels = network.readings(encoded.means(spans))
        rows = zip(spans, roles[:, NEITHER].tolist(), strict=True)
        return [(text, *span, lemmas.get(span), p) for span, p in rows], labels.astype(np.float32)

    rows, labels = zip(*Executor().map(read, texts, description="Tagging"), strict=True)
    columns = {"text": str, "start": int, "end": int, "lemma": str, "no_noun": float}
    table = pl.DataFrame([row for own in rows for row in own], columns, orient="row")
    table = table.with_columns(labels=np.vstack(labels))
    with replacing(file) as draft:
        table.write_parquet(draft)
    return table


def grown(table: pl.DataFrame) -> list[DotType]:
    """Each dot type with the nouns that the default mostly gives it, if WordNet agrees."""
    nouns, labels = table.drop_nulls("lemma"), Labels(bundled_encoder().labels)
    uses, typed = Counter(nouns["lemma"]), defaultdict(Counter)
    for lemma, chances in zip(nouns["lemma"], nouns["labels"].to_numpy(), strict=True):
        if dot_type := labels.of_found(chances)[0]:
            typed[dot_type.name][lemma] += 1
    forms = {text[start:end] for text, start, end in table["text", "start", "end"].iter_rows()}
    result = []
    for own in DOT_TYPES:
        known = MentionFinder(own.members)
        new = [
            lemma
            for lemma, count in sorted(typed[own.name].items())
            if count >= max(FEWEST_USES, uses[lemma] / 2) and len(lemma) > 2
        ]
        # A capital that only opens sentences makes no name.
        new = [n for n in new if not known.members(n) and (n.islower() or n.lower() not in forms)]
        [(usual, _)] = Counter(s for n in own.members for s in _supersenses(n)).most_common(1)
        new = [n for n in new if not n.islower() or usual in _supersenses(n)]
        result.append(replace(own, members=own.members + tuple(new)))
    return result


def _supersenses(noun: str) -> list[str]:
    return [wordnet.synsets()[name].supersense for name in wordnet.senses().get(noun.lower(), ())]


def taught(table: pl.DataFrame, finder: MentionFinder) -> Iterator[Lesson]:
    """The default's verdicts on members as running text yields them, verbs and all."""
    labels, spans, last = table["labels"].to_numpy(), set(), None
    for row, (text, start, end, _, no_noun) in enumerate(table.drop("labels").iter_rows()):
        if text != last:
            spans, last = set(finder.spans(text)), text
        if (start, end) in spans:
            yield Lesson(Mention(text, start, end), labels[row], no_noun)


def labelled() -> Iterator[Lesson]:
    """The model-labelled mentions that the encoder itself learned from."""
    for name in ("strata", "places", "written", "prose"):
        for example in sources.source(name):
            for target in example.targets if example.language == "en" else ():
                if target.reading:
                    mention = Mention(example.text, target.start, target.end)
                    yield Lesson(mention, schema.reading_shares(target.reading))


def by_type(lessons: Iterable[Lesson], dot_types: Sequence[DotType]) -> dict[str, list[Lesson]]:
    """A lesson serves the types that list its noun, and the one that it is labelled with."""
    owners = defaultdict(set)
    for own in dot_types:
        for member in own.members:
            owners[member].add(own.name)
    finder, result = MentionFinder(owners), defaultdict(list)
    named = [label.partition(".")[0] for label in bundled_encoder().labels]
    for lesson in lessons:
        listed = (owners[member] for member in finder.members(lesson.mention.noun))
        for name in {named[lesson.labels.argmax()]}.union(*listed):
            result[name].append(lesson)
    return result


def some(lessons: list[Lesson], most: int) -> list[Lesson]:
    return random.Random(0).sample(lessons, min(len(lessons), most))


def fitted(dot_type: DotType, lessons: list[Lesson]) -> FastTagger:
    labels = Labels(bundled_encoder().labels, [dot_type])
    mentions = [lesson.mention for lesson in lessons]
    targets = [list(labels.of_marked(*lesson[1:])[1].values()) for lesson in lessons]
    for item in examples_of(dot_type).items * EXAMPLE_WEIGHT:
        reading = UNDERSPECIFIED if item.label == COPREDICATION else item.label
        mentions.append(item.mention)
        # Written examples overstate how plain a vague mention is.
        grade = {"literal": "1", UNDERSPECIFIED: "3", "metonymic": "5"}.get(reading)
        targets.append([*schema.GRADES[grade], 0] if grade else np.eye(len(READINGS))[-1])
    features, weights = fit(mentions, np.array(targets), bundled_words())
    weights[-1] += np.log(PLACE_ODDS if dot_type.name == "locorg" else ODDS)
    training = {
        "mentions": len(lessons),
        "sources": corpus.sources(),
        "teacher": bundled_encoder().fingerprint,
    }
    return FastTagger(dot_type, features, bundled_words(), weights, training, READINGS, ("en",))


def remake(size: int, folder: Path) -> None:
    table = tagged(size)
    dot_types = grown(table)
    finder = MentionFinder(member for own in dot_types for member in own.members)
    read, known = (by_type(lessons, dot_types) for lessons in (taught(table, finder), labelled()))

    def lessons_of(own: DotType) -> list[Lesson]:
        # A rare type has few lessons on what it is not, as in "Vietnam signed".
        kin = sorted({label.partition(".")[0] for label in own.includes})
        related = some([lesson for name in kin for lesson in known[name]], RELATED_LESSONS)
        return some(read[own.name], MOST_LESSONS) + some(known[own.name], MOST_LESSONS) + related

    def remade(own: DotType) -> FastTagger:
        if own.name in KEPT:
            return replace(load_tagger(bundled_folder(own.name)), dot_type=own)
        return fitted(own, lessons_of(own))

    for tagger in Executor().map(remade, dot_types):
        own, count = tagger.dot_type, tagger.training["mentions"]
        tagger.save(folder / own.name, overwrite=True, words=False)
        log.info("%s: %d members, %d mentions.", own.name, len(own.members), count)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=SENTENCES)
    parser.add_argument("--output", type=Path, default=BUNDLED_WORDS.parent)
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X", level=logging.INFO)
    with threadpool_limits(1):
        remake(arguments.sentences, arguments.output)

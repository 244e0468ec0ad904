"""Induce the senses of a class of nouns from an index."""

import logging
import os
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np

from polyseme.corpus.index import Index, as_index
from polyseme.corpus.plurals import singulars
from polyseme.errors import PolysemeError, StrPath
from polyseme.executor import Executor
from polyseme.lexicon.dot_types import DotType, built_in_names, load_dot_type
from polyseme.lexicon.lemmas import as_words, find_lemmas
from polyseme.readings.induction.clusterers import Clusterer, best_centres
from polyseme.readings.induction.evidence import Evidence
from polyseme.readings.induction.induced import InducedTagger
from polyseme.readings.induction.method import (
    ENCODER_LANGUAGES,
    ClustererName,
    ContextsName,
    Method,
)
from polyseme.readings.induction.vectors import cosines
from polyseme.readings.mentions.indexed import Sample
from polyseme.space.occurrences import IndexedNouns
from polyseme.tables import some_of

MAX_K = 100
AUTO_K = range(2, 9)
MAX_SAMPLE = 1_000_000
_MEDIAN_ODDS = 9  # of the nearest centre against the next, for the median mention

logger = logging.getLogger(__name__)


def induce(
    dot_type: DotType | StrPath | Iterable[str],
    index: Index | StrPath,
    k: int | Literal["auto"] = 3,
    *,
    contexts: Literal["window", "syntax", "encoder", "masked"] | None = None,
    clusterer: ClustererName | Clusterer = "kmeans",
    paper: bool = False,
    all_members: bool = False,
    sample: int | None = None,
    encoder: str | None = None,
    pipeline: str | None = None,
    seed: int = 0,
    executor: Executor | None = None,
) -> InducedTagger:
    """Cluster the mentions of a class of nouns into `k` senses, named c0, c1, ... by size.

    `dot_type` is a built-in name, a file, or the member nouns. The paper's five types have the
    paper's members, unless `all_members` asks for their broad lists. `paper` is Romeo et al.'s
    set-up; otherwise `contexts` are the bundled encoder's for one noun, and syntax for a class.
    `k="auto"` chooses the number. `clusterer` may be any object with scikit-learn's `fit_predict`,
    which then decides it. `sample` is the most mentions to cluster. `encoder` is the masked
    language model, and `pipeline` the spaCy pipeline that will read new text, by default the
    index's language's.

    >>> induce(["lamb", "duck", "rabbit"], "corpus.index").summary().column("mentions")
    [90, 60, 40]
    """
    _check(k, paper, contexts, encoder)
    index = as_index(index)
    dot_type = _singular(as_class(dot_type, all_members=all_members), index)
    kind = "paper" if paper else contexts or _usual_contexts(dot_type, index)
    fewest = 2 if k == "auto" else k
    check_sample(sample, fewest)
    method = Method(index, kind, encoder, pipeline, executor or Executor())
    choices = AUTO_K if k == "auto" else [k]
    named = isinstance(clusterer, str)
    groupers = [
        method.clusterer(clusterer, n, seed) if isinstance(clusterer, str) else clusterer
        for n in choices
    ]

    mentions = method.mentions(dot_type)
    require_mentions(dot_type, mentions, fewest)
    drawn = method.sample(mentions, sample, seed)
    _report(mentions, drawn, seed, evenly=not paper)
    embedded = method.embed(dot_type, drawn, seed)
    if len(embedded.sample) < len(drawn):
        usable = "in sentences of five words or more" if paper else "with any known context"
        logger.info(f"Keeping the {len(embedded.sample):,} {usable}.")
        require_mentions(dot_type, embedded.sample, fewest, f" {usable}")

    centres = best_centres(
        embedded.vectors, groupers[: len(embedded.sample) - 1 if named else 1], seed
    )
    if named and k == "auto":
        logger.info(f"Chose k = {len(centres)}, whose clusters stand furthest apart.")
    elif named and len(centres) < fewest:
        logger.warning(f"The contexts tell apart only {len(centres)} of the {k} senses asked for.")
    similarities = cosines(embedded.vectors, centres)
    settings = {
        "contexts": kind,
        "clusterer": clusterer if isinstance(clusterer, str) else type(clusterer).__name__,
        "k": len(centres) if k == "auto" else k,
        "seed": seed,
        "mentions": len(mentions),
        "clustered": len(embedded.sample),
        "index": {"name": index.path.name, "tokens": index.tokens},
    }
    return InducedTagger(
        dot_type,
        embedded.representation,
        centres,
        tuple(f"c{number}" for number in range(len(centres))),
        _sharpness(similarities),
        Evidence.gather(embedded, similarities, seed),
        settings,
        (index.language,),
    )


def as_class(
    source: DotType | StrPath | Iterable[str], *, all_members: bool = False, encoding: str = "utf-8"
) -> DotType:
    """The name and members of a class. Text that names no type or file is nouns, with commas."""
    if isinstance(source, str) and not _is_stored(source):
        source = source.split(",")
    if not isinstance(source, DotType | str | PathLike):
        listed = DotType.of_words(as_words(source))
        return replace(listed, name=listed.members[0]) if len(listed.members) == 1 else listed
    found = load_dot_type(source, encoding=encoding)
    members = found.members if all_members else found.paper_members or found.members
    return DotType.of_words(members, found.name)


def require_mentions(dot_type: DotType, mentions: Sample, k: int, where: str = "") -> None:
    place = f"in {mentions.index.path}{where}"
    if not len(mentions):
        raise PolysemeError(
            f"There are no mentions of {some_of(dot_type.members)} {place}. "
            f"The built-in dot types are {', '.join(built_in_names())}."
        )
    if len(mentions) < k:
        raise PolysemeError(
            f"{dot_type.name} has only {len(mentions)} mention{'s' * (len(mentions) > 1)} {place}, "
            f"fewer than the {k} senses asked for. Lower -k, or add members or text."
        )


def check_sample(sample: int | None, k: int) -> None:
    if sample is not None and not k <= sample <= MAX_SAMPLE:
        raise PolysemeError(f"The sample must have from k = {k} to {MAX_SAMPLE:,} mentions.")


def check_encoder(encoder: str | None, contexts: Iterable[str | None]) -> None:
    if encoder and "masked" not in contexts:
        raise PolysemeError("--encoder is for --contexts masked.")


def _usual_contexts(dot_type: DotType, index: Index) -> ContextsName:
    """Counted contexts split one noun by its grammar: *a chair*, *the chair*, *his chair*."""
    if len(dot_type.members) == 1 and index.language in ENCODER_LANGUAGES:
        return "encoder"
    return "syntax" if index.parsed else "window"


def _check(k: int | str, paper: bool, contexts: str | None, encoder: str | None) -> None:
    if k not in ("auto", *range(2, MAX_K + 1)):
        raise PolysemeError(f"k must be from 2 to {MAX_K}, or auto, not {k}.")
    if paper and contexts not in (None, "window"):
        raise PolysemeError(f"--paper uses a window, so it does not go with {contexts} contexts.")
    check_encoder(encoder, [contexts])


def _is_stored(name: str) -> bool:
    """Whether this is a built-in type or a file, or is written as the name of a file is."""
    looks_like_file = Path(name).suffix.lower() in (".txt", ".csv", ".tsv", ".toml") or "/" in name
    return name.lower() in built_in_names() or looks_like_file or os.path.isfile(name)  # noqa: PTH113


def _singular(dot_type: DotType, index: Index) -> DotType:
    """The class with any member that was typed as a plural in its dictionary form."""

    def meant(member: str) -> str:
        found = find_lemmas(member, IndexedNouns(index)) if singulars(member.lower()) else []
        return found[0] if found and found[0].lower() != member.lower() else member

    return DotType.of_words(map(meant, dot_type.members), dot_type.name)


def _report(mentions: Sample, drawn: Sample, seed: int, *, evenly: bool) -> None:
    absent = [name for name, n in zip(mentions.members, mentions.totals, strict=True) if not n]
    present = len(mentions.members) - len(absent)
    logger.info(f"Found {len(mentions):,} mentions of {present} noun{'s' * (present > 1)}.")
    if absent:
        logger.warning(f"Not in the index as nouns: {some_of(absent)}.")
    if len(drawn) < len(mentions):
        how = "evenly over the nouns" if evenly and present > 1 else "at random"
        logger.info(f"Clustering a sample of {len(drawn):,}, drawn {how} with seed {seed}.")


def _sharpness(similarities: np.ndarray) -> float:
    nearest = np.sort(similarities, axis=1)[:, -2:]
    return float(np.log(_MEDIAN_ODDS) / max(np.median(np.ptp(nearest, axis=1)), 1e-3))

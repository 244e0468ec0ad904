"""Opening a saved tagger of any kind, the bundled ones included."""

import logging
from functools import cache
from pathlib import Path

from polyseme.encoders.senses import bundled_encoder
from polyseme.errors import InputError, StrPath, as_path
from polyseme.lexicon.dot_types import built_in_names, dot_types_named
from polyseme.readings.taggers.fast import WORDS_FILE, FastTagger
from polyseme.readings.taggers.interface import Tagger, digest
from polyseme.readings.taggers.members import MemberTagger, MemberTaggers
from polyseme.readings.taggers.neural import NeuralTagger
from polyseme.readings.taggers.sense import SenseTagger
from polyseme.readings.taggers.spans import BUNDLED_ENCODER, SpanEncoding
from polyseme.readings.taggers.surface import WordVectors
from polyseme.storage import BUNDLED, MANIFEST, read_manifest

log = logging.getLogger(__name__)

BUNDLED_WORDS = BUNDLED / "taggers" / "fast" / WORDS_FILE


def load_tagger(folder: StrPath) -> MemberTagger:
    """Open a folder made by `polyseme train`, `distill` or `induce`."""
    tagger = _opened(as_path(folder))
    # It is no field, so a changed copy does not inherit it.
    vars(tagger)["fingerprint"] = digest((as_path(folder) / MANIFEST).read_bytes())
    return tagger


def _opened(folder: Path) -> MemberTagger:
    manifest = read_manifest(folder, "tagger")
    method = manifest.get("method")
    if method == "induced":
        from polyseme.readings.induction.induced import InducedTagger

        return InducedTagger.load(folder, manifest)
    if method not in ("neural", BUNDLED_ENCODER, "fast"):
        raise InputError(folder, f"unknown tagging method {method!r}; try a newer polyseme")
    try:
        if method != "fast":
            return _up_to_date(NeuralTagger.load(folder, manifest), folder)
        own = WORDS_FILE in manifest["files"]
        words = WordVectors.load(folder / WORDS_FILE) if own else bundled_words()
        return FastTagger.load(folder, manifest, words)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(folder / MANIFEST, f"damaged manifest ({error!r})") from error


def _up_to_date(tagger: NeuralTagger, folder: Path) -> NeuralTagger:
    own = tagger.encoding
    if not isinstance(own, SpanEncoding) or own.fingerprint == bundled_encoder().fingerprint:
        return tagger
    from polyseme.readings.taggers.training import refitted

    log.warning(
        "%s was trained on another release's bundled encoder, so it is fitted again to the %d "
        "mentions that it keeps. Its probabilities may differ. To spare this wait, train it "
        "again, or in Python save what load_tagger() gives.",
        *(folder, len(own.lessons)),
    )
    return refitted(tagger, own.lessons)


def bundled_folder(name: str) -> Path:
    return BUNDLED_WORDS.with_name(name)


@cache
def bundled_words() -> WordVectors:
    return WordVectors.load(BUNDLED_WORDS)


@cache
def bundled_tagger(dot_type: str | None = None, fast: bool = False) -> Tagger:
    """The tagger that `tag` uses by default, or the `fast` one.

    `dot_type` narrows it to one built-in type, or to those of an alternation.

    >>> bundled_tagger("animeat", fast=True).languages
    ('en',)
    """
    only = () if dot_type is None else dot_types_named(dot_type)
    if not fast:
        return SenseTagger(only)
    names = [own.name for own in only] or built_in_names()
    taggers = [_fast(name) for name in names]
    return taggers[0] if len(taggers) == 1 else MemberTaggers(taggers)


@cache
def _fast(name: str) -> MemberTagger:
    return load_tagger(bundled_folder(name))

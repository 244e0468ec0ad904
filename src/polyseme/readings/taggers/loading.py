"""Opening a saved tagger of any kind, the bundled ones included."""

from functools import cache
from pathlib import Path

from polyseme.errors import InputError, StrPath
from polyseme.readings.taggers.fast import WORDS_FILE, FastTagger
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.taggers.neural import NeuralTagger
from polyseme.readings.taggers.surface import WordVectors
from polyseme.storage import BUNDLED, MANIFEST, read_manifest

BUNDLED_WORDS = BUNDLED / "taggers" / "fast" / WORDS_FILE


def load_tagger(folder: StrPath) -> Tagger:
    """Open a folder made by `polyseme train`, `distill` or `induce`."""
    folder, manifest = Path(folder), read_manifest(folder, "tagger")
    method = manifest.get("method")
    if method == "induced":
        from polyseme.readings.induction.induced import InducedTagger

        return InducedTagger.load(folder, manifest)
    if method not in ("neural", "fast"):
        raise InputError(folder, f"unknown tagging method {method!r}; try a newer polyseme")
    try:
        if method == "neural":
            return NeuralTagger.load(folder, manifest)
        own = WORDS_FILE in manifest["files"]
        words = WordVectors.load(folder / WORDS_FILE) if own else bundled_words()
        return FastTagger.load(folder, manifest, words)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(folder / MANIFEST, f"damaged manifest ({error!r})") from error


def bundled_folder(name: str, fast: bool) -> Path:
    return BUNDLED / "taggers" / ("fast" if fast else "neural") / name


@cache
def bundled_words() -> WordVectors:
    return WordVectors.load(BUNDLED_WORDS)


@cache
def bundled_tagger(name: str, fast: bool) -> Tagger:
    return load_tagger(bundled_folder(name, fast))

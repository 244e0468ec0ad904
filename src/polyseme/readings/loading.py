"""Opening a saved tagger of any kind, the bundled ones included."""

from functools import cache
from pathlib import Path

from polyseme.errors import InputError, StrPath
from polyseme.readings.fast import FastTagger
from polyseme.readings.neural import NeuralTagger
from polyseme.readings.tagger import Tagger
from polyseme.storage import BUNDLED, MANIFEST, read_manifest


def load_tagger(folder: StrPath) -> Tagger:
    """Open a folder made by `polyseme train`, `distill` or `induce`."""
    folder, manifest = Path(folder), read_manifest(folder, "tagger")
    method = manifest.get("method")
    if method == "induced":
        from polyseme.readings.induction.tagger import InducedTagger

        return InducedTagger.load(folder, manifest)
    if method not in ("neural", "fast"):
        raise InputError(folder, f"unknown tagging method {method!r}; try a newer polyseme")
    try:
        return (NeuralTagger if method == "neural" else FastTagger).load(folder, manifest)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(folder / MANIFEST, f"damaged manifest ({error!r})") from error


def bundled_folder(name: str, fast: bool) -> Path:
    return BUNDLED / "taggers" / ("fast" if fast else "neural") / name


@cache
def bundled_tagger(name: str, fast: bool) -> Tagger:
    return load_tagger(bundled_folder(name, fast))

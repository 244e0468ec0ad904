"""Opening a saved tagger of any kind."""

from pathlib import Path

from polyseme.errors import InputError, StrPath
from polyseme.readings.tagger import Tagger
from polyseme.storage import read_manifest


def load_tagger(folder: StrPath) -> Tagger:
    """Open a folder made by `polyseme train` or `polyseme induce`."""
    manifest = read_manifest(folder, "tagger")
    if manifest.get("method") == "induced":
        from polyseme.readings.induction.tagger import InducedTagger

        return InducedTagger.load(Path(folder), manifest)
    raise InputError(folder, f"unknown tagging method {manifest.get('method')!r}")

"""The language of what is tagged or trained on."""

import re
from collections.abc import Iterable

from polyseme.corpus.languages import SAMPLE_CHARACTERS, detect_language
from polyseme.errors import PolysemeError


def language_of(texts: Iterable[str], given: str | None = None) -> str:
    """The `given` code, less any region, or else the one detected in the first texts."""
    if given is not None:
        if code := re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)?", str(given).strip().lower()):
            return code[1]
        raise PolysemeError(f"{given!r} is no language code, such as en, de, es or fr.")
    sample = ""
    for text in texts:
        sample += f"{text[:SAMPLE_CHARACTERS]}\n"
        if len(sample) > SAMPLE_CHARACTERS:
            break
    return detect_language(sample)

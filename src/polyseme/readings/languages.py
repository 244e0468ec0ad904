"""The language of what is tagged, and whether a tagger knows it."""

import re
from collections.abc import Iterable

from polyseme.corpus.languages import SAMPLE_CHARACTERS, detect_language
from polyseme.errors import PolysemeError
from polyseme.readings.taggers.interface import Tagger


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


def knows(tagger: Tagger, language: str) -> bool:
    return not tagger.languages or language in tagger.languages


def check_language(tagger: Tagger, language: str, what: str = "The text") -> None:
    if not knows(tagger, language):
        raise PolysemeError(
            f"{what} is in the language {language!r}, and this tagger knows only "
            f"{', '.join(tagger.languages)}. If that is not its language, name the right one with "
            "--language (in Python, language=). Otherwise `polyseme train` with a multilingual "
            "--encoder makes a tagger for it."
        )

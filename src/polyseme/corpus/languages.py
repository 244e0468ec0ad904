"""Which language a text is in."""

import pycld2

ENGLISH = "en"
SAMPLE_CHARACTERS = 20_000
_WORDS_FOR_A_GUESS = 5  # on fewer, a guess takes English names for other languages


def detect_language(text: str) -> str:
    """The ISO 639-1 code of a text's language. A few words that could be English are.

    >>> detect_language("Wir essen Brot und Käse."), detect_language("Roast lamb")
    ('de', 'en')
    """
    # CLD2 refuses control characters.
    sample = "".join(c if c.isprintable() else " " for c in text[:SAMPLE_CHARACTERS])
    guess = len(sample.split()) >= _WORDS_FOR_A_GUESS
    _, _, found = pycld2.detect(sample, isPlainText=True, bestEffort=guess, hintLanguage=ENGLISH)
    code = found[0][1].partition("-")[0]
    return ENGLISH if code == "un" else code

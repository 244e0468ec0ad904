"""German, French and Spanish write one noun with hyphens where English writes several."""

import re
from collections.abc import Sequence

from polyseme.encoders.words import Offsets

_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_FIRST, _PART = rf"(?<!{_LETTER}){_LETTER}++", rf"(?:[dl]['’])?{_LETTER}++"
_CLITIC = rf"(?:t|ci|là|la\u0300|ce|je|tu|ils?|elles?|on|[nv]ous|[mt]oi|lui|mêmes?)(?!{_LETTER})"
# A German noun ends in a part with a capital: "CDU-nahe" is an adjective.
_WHOLE = {
    "de": re.compile(rf"{_FIRST}(?:[-‐‑]{_PART}){{0,7}}[-‐‑][A-ZÄÖÜ]{_LETTER}*"),
    "es": re.compile(rf"([A-Z])\1\. ?([A-Z])\2\b\.?|{_FIRST}(?:[-‐‑]{_PART}){{1,8}}"),
    "fr": re.compile(rf"{_FIRST}(?:[-‐‑](?!{_CLITIC}){_PART}){{1,8}}"),
}


def whole_words(text: str, nouns: Sequence[Offsets], language: str) -> list[Offsets]:
    """The nouns, each grown to the hyphenated word that it is a part of.

    >>> whole_words("Die U-Bahn hält.", [(4, 5), (6, 10)], "de")
    [(4, 10)]
    """
    words = [word.span() for word in _WHOLE[language].finditer(text)] if language in _WHOLE else []
    grown: list[Offsets] = []
    for start, end in nouns:
        for left, right in words:
            if left < end and start < right:
                start, end = min(start, left), max(end, right)
        if grown and start < grown[-1][1]:
            start, before = grown.pop()
            end = max(end, before)
        grown.append((start, end))
    return grown

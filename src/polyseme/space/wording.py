"""Contexts as phrases that people read: "modified by chop" is "chopped ~".

Models and taggers store a context as the label that `Context.describe` gives it.
"""

import gzip
import re
from collections.abc import Iterable
from functools import cache

from polyseme.space.contexts import FORMS
from polyseme.space.relations import ROLES
from polyseme.storage import BUNDLED

ENGLISH_FORMS = BUNDLED / "inventory" / "context-forms.txt.gz"
# A label's role, then its phrase and the slot whose usual form the word takes in it.
_PHRASES = {
    "modified by": ("{} ~", "modifier"),
    "modifier of": ("~ {}", ""),
    "object of": ("to {} ~", None),
    "indirect object of": ("to {} ~ something", None),
    "subject of": ("~ {}", "finite"),
    "passive subject of": ("~ is {}", "participle"),
    "oprd of": ("is {} ~", "participle"),
    "possessor of": ("~'s {}", ""),
    "with possessor": ("{}'s ~", ""),
    "with clause": ("~ {}", "clause"),
    "with relative clause": ("~ that {}", "finite"),
    "adverbial of": ("~-{}", "modifier"),
    "with determiner": ("{} ~", ""),
    "with number": ("{} ~", ""),
}
_LABEL = re.compile(rf"({'|'.join(_PHRASES)}) (.+)")
_NAMED_ROLE = re.compile(
    r"modified by .+|({0}) of .+|with ({0}) .+".format("|".join(ROLES.values()))
)
_ABOVE, _BELOW = re.compile(r"(\w\S*) (\w+) ~"), re.compile(r"~ (\w+) (\w\S*)")
# They say nothing of a noun's sense, and stand beside it mostly through a parser's slip.
_EMPTY = re.compile(
    "i|you|he|she|it|we|they|one|this|that|which|who|what|.*self|.*selves|be|have|et|al|v\\."
    "|about|as|at|by|due|for|from|in|of|on|out|to|until|up|with"
)


def in_english(label: str, language: str | None = "en") -> str | None:
    """A context's phrase, or None if it has none worth reading. Other languages keep the label.

    >>> [in_english(label) for label in ("modified by chop", "oprd of elect", "~ against he")]
    ['chopped ~', 'is elected ~', None]
    """
    if label in FORMS:
        return label
    if language != "en":
        return label if "~" in label or _NAMED_ROLE.fullmatch(label) else None
    if found := _ABOVE.fullmatch(label):
        word, link = found.groups()
        phrase = _filled(f"{{}} {link} ~", {"and": "", "of": "whole"}.get(link, "governor"), word)
        return (
            phrase.replace(f"{word}s as ", f"{word}s such as ")
            if phrase and link != "due"
            else None
        )
    if found := _BELOW.fullmatch(label):
        return _filled(f"~ {found[1]} {{}}", "" if found[1] == "and" else "governed", found[2])
    if "~" in label:
        return label if re.search(r"\w", label) and not label.startswith("~ and ") else None
    found = _LABEL.fullmatch(label)
    return _filled(*_PHRASES[found[1]], found[2]) if found else None


def phrases(labels: Iterable[str], language: str | None = "en") -> list[str]:
    """The phrases of those contexts that have one, each once."""
    return list(dict.fromkeys(filter(None, (in_english(label, language) for label in labels))))


def _filled(phrase: str, slot: str | None, lemma: str) -> str | None:
    if _EMPTY.fullmatch(lemma) or not lemma[0].isalnum():
        return None
    if slot is None:
        return phrase.format(lemma)
    form = _forms().get(f"{slot} {lemma}") or _forms().get(f"any {lemma}", lemma)
    return phrase.format(f"to {form}" if slot == "clause" and form == lemma else form)


@cache
def _forms() -> dict[str, str]:
    lines = gzip.decompress(ENGLISH_FORMS.read_bytes()).decode().splitlines()
    return {key: form for key, _, form in (line.partition("\t") for line in lines)}

"""English compounds, whose first word says little about the thing that is meant."""

import re
from functools import cache, lru_cache

from polyseme.corpus.plurals import plurals
from polyseme.encoders.entries import FOLDER, Entries, entry_key, load_entries

_NEXT_WORDS = re.compile(r"(?:\s+[^\W_]+){1,3}")
# In "cup of tea" the first word is the head.
_HEAD_FIRST = re.compile(" (of|in|on|at|for|to|by|and|de|the) ")


def begins_compound(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` is only the first part of one of WordNet's nouns."""
    following = _NEXT_WORDS.match(text, end)
    phrase = " ".join(text[start:end].split())
    forms = _compounds(entry_key(phrase)) if following else ()
    for word in following[0].split() if following and forms else ():
        phrase += f" {word}"
        if phrase in forms or phrase.lower() in forms:
            return True
    return False


@lru_cache(maxsize=20_000)
def _compounds(key: str) -> frozenset[str]:
    """Those that begin with a noun, but for its synonyms such as *tuna fish*."""
    entries = _entries()
    own = {entries.synsets[row] for row in entries.rows(key)}
    rows = entries.beginning(key)
    kept = {entries.lemmas[row] for row in rows}
    kept -= {entries.lemmas[row] for row in rows if entries.synsets[row] in own}
    kept = {lemma for lemma in kept if not _HEAD_FIRST.match(lemma, len(key))}
    return frozenset(kept.union(*map(plurals, kept)))


@cache
def _entries() -> Entries:
    return load_entries(FOLDER)

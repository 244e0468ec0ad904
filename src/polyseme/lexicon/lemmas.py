"""English plurals, and the one way from a word as it is typed to the noun that is meant."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Protocol

from polyseme.errors import PolysemeError
from polyseme.tables import some_of, tidy

_IRREGULAR = {
    "calf": "calves", "child": "children", "elf": "elves", "foot": "feet", "goose": "geese",
    "half": "halves", "hoof": "hooves", "knife": "knives", "leaf": "leaves", "life": "lives",
    "loaf": "loaves", "louse": "lice", "man": "men", "mouse": "mice", "octopus": "octopi",
    "ox": "oxen", "scarf": "scarves", "shelf": "shelves", "thief": "thieves", "tooth": "teeth",
    "wife": "wives", "wolf": "wolves", "woman": "women",
}  # fmt: skip
_SINGULAR = {plural: singular for singular, plural in _IRREGULAR.items()}
_NO_PLURAL = re.compile(r".*(ics|ss|us|is)|means|news|riches|series|species")
# A spelling that is this many times rarer than another is a slip of the writer or the tagger.
_STRAY = 100

log = logging.getLogger(__name__)


class Vocabulary(Protocol):
    """The nouns of a model, an index or an inventory."""

    @property
    def language(self) -> str | None: ...

    def counts(self, lower_case: Collection[str]) -> Mapping[str, int]:
        """How common each noun is that, in lower case, is one of these."""

    def lemmas_of(self, form: str) -> Iterable[str]:
        """The lemmas that the corpus gives a lower-case word."""

    def is_listed(self, noun: str) -> bool:
        """Whether a lexicographer vouches for the noun."""


def plurals(noun: str) -> set[str]:
    """The plurals that an English noun may have.

    >>> sorted(plurals("sweet potato"))
    ['sweet potatoes', 'sweet potatos']
    """
    before, space, last = noun.rpartition(" ")
    if last.endswith("sis"):
        forms = [last[:-2] + "es"]
    elif re.search(r"(s|x|z|ch|sh)$", last):
        forms = [last + "es"]
    elif re.search(r"[^aeiou]y$", last) and last.islower():
        forms = [last[:-1] + "ies"]
    else:
        forms = [last + "s", last + "es"] if last.endswith("o") else [last + "s"]
    return {before + space + form for form in (*forms, _IRREGULAR.get(last, forms[0]))}


def singulars(word: str) -> list[str]:
    """What an English word may be the plural of, an irregular noun first.

    >>> singulars("leaves")
    ['leaf', 'leave']
    """
    before, space, last = word.rpartition(" ")
    guesses = (_SINGULAR.get(last), last[:-1], last[:-2], last[:-3] + "y", last[:-2] + "is")
    return [before + space + guess for guess in guesses if guess and last in plurals(guess)]


def as_words(words: str | Iterable[str]) -> list[str]:
    """One string is one word."""
    several = isinstance(words, Iterable) and not isinstance(words, str | bytes)
    listed = list(words) if several else [words]
    for word in listed:
        if not isinstance(word, str):
            raise PolysemeError(
                f"A word is a string, not {word!r:.60}. A file of words is read by read_words()."
            )
    return [tidy(str(word)) for word in listed]


def find_lemmas(word: str, nouns: Vocabulary) -> list[str]:
    """The nouns that a word in any case or number may be, the one that a person means first."""
    [word] = as_words([word])
    return _ranked(word, nouns, nouns.counts(_keys(word)))


def find_listed(
    words: str | Iterable[str], nouns: Vocabulary, fit: Callable[[str], float] = lambda noun: 1
) -> dict[str, str | None]:
    """The noun for each word of a list.

    In a list that capitalises common nouns, capitals say nothing. A word that could be a name
    or not is then whichever has more mentions, weighted by how well it would `fit`.
    """
    typed = as_words(words)
    counts = nouns.counts({key for word in typed for key in _keys(word)})
    by_key: dict[str, dict[str, int]] = {}
    for noun, count in counts.items():
        by_key.setdefault(noun.lower(), {})[noun] = count

    def ranked(word: str) -> list[str]:
        own = {noun: n for key in _keys(word) for noun, n in by_key.get(key, {}).items()}
        return _ranked(word, nouns, own)

    found = {word: ranked(word)[:1] for word in typed}
    if all(word[:1] == word[:1].upper() for word in typed):
        cases = {word: {*found[word], *ranked(word.lower())[:1]} for word in typed}
        usual = [max(sorted(own), key=lambda n: counts.get(n, 0)) for own in cases.values() if own]
        if 2 * sum(noun == noun.lower() for noun in usual) >= len(usual):
            for word, own in cases.items():
                found[word] = sorted(own, key=lambda n: (-counts.get(n, 0) * fit(n), n))
    if either := [own[0] for own in found.values() if len(own) > 1]:
        log.warning(
            f"Could be names or common nouns, and are taken as: {some_of(either)}. "
            "To choose, write the list's common nouns in lower case."
        )
    return {word: next(iter(own), None) for word, own in found.items()}


def _spellings(word: str) -> list[str]:
    return list(
        dict.fromkeys((word, word.replace("_", " ").replace("’", "'"), word.replace(".", "")))
    )


def _keys(word: str) -> list[str]:
    spellings = _spellings(word.lower())
    return spellings + [singular for each in spellings for singular in singulars(each)]


def _ranked(word: str, nouns: Vocabulary, counts: Mapping[str, int]) -> list[str]:
    english, spellings = nouns.language in ("en", None), _spellings(word)
    lower = [spelling.lower() for spelling in spellings]
    own = [noun for noun in counts if noun.lower() in lower]
    most = max(map(counts.__getitem__, own), default=0)

    def standing(noun: str) -> tuple[bool, ...]:
        stray = counts[noun] * _STRAY < most and not nouns.is_listed(noun)
        return not stray, noun == word, noun in spellings, noun == noun.lower()

    own.sort(key=lambda noun: (standing(noun), counts[noun], noun), reverse=True)
    bases = [noun for noun in counts if noun not in own] if english or not own else []
    if not own and not (english and bases):
        before, space, last = word.lower().replace("_", " ").rpartition(" ")
        attested = {before + space + lemma.lower() for lemma in nouns.lemmas_of(last)}
        if found := nouns.counts(attested):
            counts, bases = found, list(found)
    if english and word.istitle():
        # *Bruges* is no plural, whatever a lemmatiser made of it.
        bases = [n for n in bases if n != n.lower() or word[-1] != "s" or nouns.is_listed(n)]
    irregular = _SINGULAR.get(word.lower().rpartition(" ")[2])
    bases.sort(key=lambda n: (n != n.lower(), n.rpartition(" ")[2] != irregular, -counts[n], n))
    if own and bases and _is_plural_of(own[0], bases[0], nouns, counts):
        return [bases[0], *own]
    return own or bases


def _is_plural_of(noun: str, base: str, nouns: Vocabulary, counts: Mapping[str, int]) -> bool:
    """Wordnets list *eggs* and *men*, and lemmatisers miss a few, which then pass for nouns."""
    return (
        noun.islower()
        and base.islower()
        and counts[base] > counts[noun]
        and not _NO_PLURAL.fullmatch(noun)
        and (nouns.is_listed(base) or not nouns.is_listed(noun))
    )

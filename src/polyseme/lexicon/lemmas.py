"""The one way from a word as it is typed to the noun that is meant."""

import logging
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Protocol

from polyseme.corpus.plurals import NO_PLURAL, SINGULAR, singulars
from polyseme.errors import PolysemeError
from polyseme.tables import some_of, tidy

# A spelling that is this many times rarer than another is a slip of the writer or the tagger.
_STRAY = 20
# It takes more to overrule the capital that someone typed.
_STRAY_NAME = 100
_ELIDED = re.compile(r"^[ld]'(?=\w)")
_LIGATURES = (("œ", "oe"), ("ß", "ss"))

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


def is_one_word(noun: str) -> bool:
    """Of letters only, with the vowel signs that some scripts join to them."""
    return noun.isalpha() or all(unicodedata.category(part)[0] in "LM" for part in noun)


def has_capitals(noun: str) -> bool:
    """Whether its script could mark it as a name."""
    return noun.lower() != noun.upper()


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


def find_lemmas(word: str, nouns: Vocabulary, *, exact: bool = False) -> list[str]:
    """The nouns that a word in any case or number may be, the one that a person means first.

    With `exact`, only the noun that is spelled just so.
    """
    [word] = as_words([word])
    counts = nouns.counts(_keys(word))
    return [word] * (word in counts) if exact else _ranked(word, nouns, counts)


def pointer(word: str, found: Sequence[str], language: str | None = None) -> str | None:
    """What to tell someone whose word may not be the first of the nouns that were found."""
    noun, *others = found
    if others:
        flag = " (--exact keeps a spelling)" * (word in others)
        taken = f"{word!r} is taken as {noun!r}. " * (word != noun)
        return f"{taken}See also {some_of(others)}{flag}."
    if word.istitle() and noun.islower() and language != "de":  # where every noun has a capital
        return f"There is no name {word!r} here, so it is taken as the common noun {noun!r}."
    return None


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
    dotted = [word.upper(), word.replace(".", "").upper()] * ("." in word[:-1])
    plain = word.replace("_", " ").replace("’", "'").rstrip(".")
    # Some tokenisers make a word of a hyphen.
    hyphened, bare = plain.replace("-", " - "), _ELIDED.sub("", plain)
    ligatures = (bare.replace(*pair) for own in _LIGATURES for pair in (own, own[::-1]))
    return list(dict.fromkeys((word, *dotted, plain, hyphened, bare, *ligatures)))


def _keys(word: str) -> list[str]:
    spellings = [spelling.lower() for spelling in _spellings(word)]
    return spellings + [singular for each in spellings for singular in singulars(each)]


def _ranked(word: str, nouns: Vocabulary, counts: Mapping[str, int]) -> list[str]:
    own = _by_case(word, nouns, counts)
    english = nouns.language in ("en", None)
    bases = {noun: count for noun, count in counts.items() if noun not in own}
    doubtful = not own or (own[0] != word or (word.islower() and not nouns.is_listed(word)))
    if (doubtful and not bases) if english else not own:
        before, space, last = word.lower().replace("_", " ").rpartition(" ")
        lemmas = [*nouns.lemmas_of(last)] or _in_dictionary(last, nouns.language)
        attested = {before + space + lemma.lower() for lemma in lemmas}
        bases = dict(nouns.counts(attested - {noun.lower() for noun in own})) or bases
    counts = {**counts, **bases}
    found = _by_number(word, nouns, bases) if english or not own else []
    found[1:] = [noun for noun in found[1:] if noun == noun.lower()]
    if found and word == f"{found[0].upper()}s":
        found += own
    elif own and found and _is_plural_of(own[0], found[0], nouns, counts):
        name = own[0] == word != word.lower() and counts[word] * 10 > counts[found[0]]
        found = [*own, found[0]] if name else [found[0], *own, *found[1:]]
    else:
        found = own or found
    return [
        noun
        for noun in found
        if noun == word or counts[noun] * _STRAY > counts[found[0]] or _is_word(noun, nouns)
    ]


def _in_dictionary(form: str, language: str | None) -> list[str]:
    """For a form that the corpus happens to lack."""
    if not form or language not in ("de", "es", "fr"):
        return []
    from simplemma import lemmatize

    return [lemmatize(form.capitalize() if language == "de" else form, language)]


def _by_case(word: str, nouns: Vocabulary, counts: Mapping[str, int]) -> list[str]:
    """The nouns that differ from the word in case or dots at most, best first."""
    spellings = _spellings(word)
    own = [noun for noun in counts if noun.lower() in map(str.lower, spellings)]
    most = max(map(counts.__getitem__, own), default=0)

    def standing(noun: str) -> tuple[bool, ...]:
        rare = counts[noun] * (_STRAY_NAME if noun.istitle() else _STRAY) < most
        stray = rare and not (noun in (*spellings, noun.lower()) and nouns.is_listed(noun))
        return not stray, noun == word, noun in spellings, noun == noun.lower()

    return sorted(own, key=lambda noun: (standing(noun), counts[noun], noun), reverse=True)


def _by_number(word: str, nouns: Vocabulary, counts: Mapping[str, int]) -> list[str]:
    """The nouns that the word may be a form of, best first."""
    bases = list(counts)
    if nouns.language == "en" and word.istitle() and word.endswith("s"):
        # *Bruges* is no plural, whatever a lemmatiser made of it.
        bases = [noun for noun in bases if not noun.islower() or nouns.is_listed(noun)]
    irregular = SINGULAR.get(word.lower().rpartition(" ")[2])

    def standing(noun: str) -> tuple[bool, ...]:
        rare = counts[noun] * _STRAY < max(counts.values())
        usual = noun.rpartition(" ")[2] == irregular
        return usual, not rare, noun == word[:-1] and word[:-1].isupper(), noun == noun.lower()

    return sorted(bases, key=lambda noun: (standing(noun), counts[noun], noun), reverse=True)


def _is_plural_of(noun: str, base: str, nouns: Vocabulary, counts: Mapping[str, int]) -> bool:
    """Wordnets list *eggs* and *men*, and lemmatisers miss a few, which then pass for nouns."""
    return (
        base.islower()
        and len(base) > 2
        and counts[base] > counts[noun]
        and not (noun.islower() and NO_PLURAL.fullmatch(noun))
        and (nouns.is_listed(base) or not nouns.is_listed(noun))
    )


def _is_word(noun: str, nouns: Vocabulary) -> bool:
    return noun.islower() and nouns.is_listed(noun)

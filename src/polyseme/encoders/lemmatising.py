"""The dictionary form of a noun or name that the sense encoder has found."""

import re

from polyseme.corpus.plurals import plurals, singulars
from polyseme.encoders.entries import Entries

_SINGULAR_ENDING = re.compile(r"(ics|ss|us|is)$")
_INFINITIVE = re.compile(r"(ar|er|ir|re)$")
_SHORTEST_HEAD, _SHORTEST_GERMAN_PART = 3, 4  # characters
# What shows that a word outside the dictionary is a plural. It lacks "temps" and "pays" too.
_PLURAL_ENDING = {
    "es": re.compile(r"[aeogknrt]s$"),
    "fr": re.compile(r"(es|eurs|oirs|ons|iens|[ae]nts|ats|els|ifs)$"),
}
_SPANISH_ES = re.compile(r"([aeiou])([dlnry])es$")
_STRESSED = str.maketrans("aeiou", "áéíóú")


def english_lemma(noun: str, listed: str | None, is_name: bool, entries: Entries) -> str:
    """`listed` is WordNet's lemma for the noun's likeliest sense. A name stays as it is written."""
    if re.fullmatch(r"[A-Z]{2,}s", noun):
        return noun[:-1]
    if noun.isupper():
        return listed or noun
    if is_name and noun.split()[-1][0].isupper():
        return listed if listed and noun in plurals(listed) else noun
    if listed:
        return listed
    word = noun.lower() if noun[1:].islower() else noun
    if _SINGULAR_ENDING.search(word):
        return word

    def listed_ending(singular: str) -> int:
        sizes = range(_SHORTEST_HEAD, len(singular) + 1)
        return max((size for size in sizes if entries.rows(singular[-size:].lower())), default=0)

    # "Smartwatches" ends as "watch" does, and not as "ache".
    return max(singulars(word), key=listed_ending, default=word)


def foreign_lemma(noun: str, is_name: bool, language: str) -> str:
    """In German, French or Spanish. simplemma knows no parts of speech, so verbs are ruled out.

    >>> foreign_lemma("U-Bahnhöfen", False, "de"), foreign_lemma("grands-mères", False, "fr")
    ('U-Bahnhof', 'grand-mère')
    """
    if noun.isupper():
        return noun
    if language == "de":
        cut = max(noun.rfind(" "), noun.rfind("-")) + 1
        lemma = noun[:cut] + _german(noun[cut:], compound=not is_name)
        return lemma if not is_name or noun == f"{lemma}s" else noun
    if is_name and not noun.islower():
        return noun
    first, *rest = noun.split()
    return " ".join([_singular(first.lower(), language), *rest])


def _german(word: str, compound: bool) -> str:
    """A compound that no dictionary has inflects as its last part does."""
    from simplemma import is_known, lemmatize

    parts = range(_SHORTEST_HEAD, len(word) - _SHORTEST_GERMAN_PART + 1) if compound else ()
    for cut in (0, *parts) if word else ():
        head = word[cut:].capitalize() if cut else word
        if is_known(head, "de"):
            lemma = lemmatize(head, "de")
            # It has "Halle" as an old dative of "Hall", but "Hallen" shows that it is a noun too.
            if head.endswith("e") and lemmatize(f"{head}n", "de") == head:
                return word
            return word if lemma.islower() else word[:cut] + (lemma.lower() if cut else lemma)
    return word


def _singular(word: str, language: str) -> str:
    from simplemma import is_known, lemmatize

    if "-" in word.strip("-"):
        if is_known(word, language):
            whole = lemmatize(word, language)
            return whole if "s-" in word or word.endswith(("s", "x")) else word
        return "-".join(_singular(part, language) for part in word.split("-"))
    if not word.endswith(("s", "x")) or len(word) < _SHORTEST_HEAD:
        return word
    if "œ" in word and is_known(word.replace("œ", "oe"), language):
        return _singular(word.replace("œ", "oe"), language).replace("oe", "œ")
    lemma, known = lemmatize(word, language), is_known(word, language)
    if lemma == word and (known or not _PLURAL_ENDING[language].search(word)):
        return word
    verb = _INFINITIVE.search(lemma) and not word.startswith(lemma)
    if word.endswith("x"):
        return word if verb else lemma
    if language == "es" and word.endswith("es"):
        if not verb and len(lemma) < len(word) - 1:
            return lemma
        if end := _SPANISH_ES.search(word):
            stressed = word[: end.start()] + end[1].translate(_STRESSED) + end[2]
            for singular in (stressed, word[:-2]):
                if is_known(singular, language):
                    return singular
    # Here simplemma gives a verb, nothing, or the masculine "hijo" for "hijas".
    return word[:-1]

"""The dictionary form of a noun or name that the sense encoder has found."""

import re

from polyseme.corpus.plurals import plurals, singulars
from polyseme.encoders.entries import Entries

_SINGULAR_ENDING = re.compile(r"(ics|ss|us|is)$")
_INFINITIVE = re.compile(r"(ar|er|ir|re)$")
_SHORTEST_HEAD = 3  # characters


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
    """In German, French or Spanish. simplemma knows no parts of speech, so verbs are ruled out."""
    from simplemma import lemmatize

    words = noun.split()
    if language == "de":
        lemma = " ".join([*words[:-1], lemmatize(words[-1], language)])
        if is_name:
            return lemma if noun == f"{lemma}s" else noun
        return noun if lemma.split()[-1].islower() or noun.isupper() else lemma
    if (is_name and not noun.islower()) or noun.isupper():
        return noun
    return " ".join([_singular(words[0].lower(), language), *words[1:]])


def _singular(word: str, language: str) -> str:
    from simplemma import is_known, lemmatize

    if not word.endswith(("s", "x")) or (lemma := lemmatize(word, language)) == word:
        return word
    verb = _INFINITIVE.search(lemma) and not word.startswith(lemma)
    if word.endswith("x"):
        return word if verb else lemma
    if language == "es" and not verb and len(lemma) < len(word) - 1:
        return lemma
    if language == "es" and re.search("[aeiou][dlnr]es$", word) and is_known(word[:-2], language):
        return word[:-2]
    # Here simplemma gives a verb, or the masculine "hijo" for "hijas".
    return word[:-1]

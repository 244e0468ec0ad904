"""The plurals of English nouns."""

import re

_IRREGULAR = {
    "calf": "calves", "child": "children", "elf": "elves", "foot": "feet", "goose": "geese",
    "half": "halves", "hoof": "hooves", "knife": "knives", "leaf": "leaves", "life": "lives",
    "loaf": "loaves", "louse": "lice", "man": "men", "mouse": "mice", "octopus": "octopi",
    "ox": "oxen", "scarf": "scarves", "shelf": "shelves", "thief": "thieves", "tooth": "teeth",
    "wife": "wives", "wolf": "wolves", "woman": "women",
}  # fmt: skip
SINGULAR = {plural: singular for singular, plural in _IRREGULAR.items()}
_HARD_CH = re.compile(r"(stomach|(mon|olig|atri)arch|epoch|loch|tech|eunuch)$")
NO_PLURAL = re.compile(r".*(ics|ss|us|is)|means|news|riches|series|species")


def plurals(noun: str) -> set[str]:
    """The plurals that an English noun may have.

    >>> sorted(plurals("sweet potato"))
    ['sweet potatoes', 'sweet potatos']
    """
    before, space, last = noun.rpartition(" ")
    if last.endswith("sis"):
        forms = [last[:-2] + "es"]
    elif re.fullmatch(r"[a-z-]{4,}man", last):
        forms = [last[:-2] + "en", last + "s"]
    elif re.search(r"(s|x|z|ch|sh)$", last) and not _HARD_CH.search(last):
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
    stems = (last[:-1], last[:-2], last[:-3] + "y", last[:-2] + "is", last[:-2] + "an")
    guesses = (SINGULAR.get(last), *stems)
    return [before + space + guess for guess in guesses if guess and last in plurals(guess)]

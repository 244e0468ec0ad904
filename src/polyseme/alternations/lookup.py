"""From a word as it is typed to a model's noun."""

import difflib
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from polyseme.alternations.model import Model
from polyseme.errors import PolysemeError
from polyseme.tables import tidy


class UnknownNoun(PolysemeError):
    """The model lacks a noun. `suggestions` are the nearest that it has."""

    def __init__(self, word: str, suggestions: Sequence[str]) -> None:
        super().__init__(word, suggestions)
        self.word, self.suggestions = word, suggestions

    def __str__(self) -> str:
        hint = f" Did you mean: {', '.join(self.suggestions)}?" if self.suggestions else ""
        return f"{self.word!r} is not among the model's nouns: it is too rare in the corpus.{hint}"


def find_noun(model: Model, word: str) -> str | None:
    """The noun for a word in any case or number. *Turkey* and *turkey* each find their own."""
    return next((noun for noun in _spellings(model, tidy(word)) if noun in model.row), None)


def require_noun(model: Model, word: str) -> str:
    if noun := find_noun(model, word):
        return noun
    raise UnknownNoun(word, difflib.get_close_matches(word.lower()[:100], model.nouns, 5, 0.75))


def find_listed(model: Model, words: Sequence[str]) -> list[str | None]:
    """Like `find_noun`, but in a list that capitalises common nouns, capitals mean nothing."""
    found = [find_noun(model, word) for word in words]
    common = [noun.islower() for noun in found if noun]
    if all(word[:1] == word[:1].upper() for word in words) and 2 * sum(common) >= len(common):
        return [find_noun(model, word.lower()) for word in words]
    return found


def complete_noun(model: Model, start: str, limit: int = 10) -> list[str]:
    """The most frequent nouns that begin with `start`, an exact match first."""
    start = tidy(start).lower()
    matches = [noun for noun in model.nouns if noun.lower().startswith(start)]
    return sorted(matches, key=lambda noun: noun.lower() != start)[:limit]


def _spellings(model: Model, word: str) -> Iterator[str]:
    lower = word.lower().replace("_", " ")
    yield from (word, lower)
    *modifiers, head = lower.split(" ")
    forms = model.lines("forms")
    nearest = forms[bisect_left(forms, f"{head}\t") :][:1]
    attested = [line.split("\t")[1] for line in nearest if line.startswith(f"{head}\t")]
    yield from (" ".join([*modifiers, singular]) for singular in attested)
    yield model.by_lower_case.get(lower, lower)
    # Plurals that the corpus happens to lack.
    for ending, singular in (("ies", "y"), ("s", ""), ("es", "")):
        if lower.endswith(ending):
            yield lower.removesuffix(ending) + singular

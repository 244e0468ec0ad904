"""From a word as it is typed to a model's noun."""

import difflib
from collections.abc import Sequence

from polyseme.alternations.model import Model
from polyseme.errors import PolysemeError
from polyseme.lexicon.lemmas import as_words, find_lemmas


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
    return next(iter(find_lemmas(word, model)), None)


def require_noun(model: Model, word: str, *, exact: bool = False) -> str:
    if nouns := find_lemmas(word, model, exact=exact):
        return nouns[0]
    raise UnknownNoun(word, difflib.get_close_matches(word.lower()[:100], model.nouns, 5, 0.75))


def complete_noun(model: Model, start: str, limit: int = 10) -> list[str]:
    """The most frequent nouns that begin with `start`, an exact match first."""
    start = as_words([start])[0].lower()
    matches = [noun for noun in model.nouns if noun.lower().startswith(start)]
    return sorted(matches, key=lambda noun: noun.lower() != start)[:limit]

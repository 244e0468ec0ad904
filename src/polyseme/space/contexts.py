"""Kinds of context, how one is packed into an integer, and how it is read out in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from polyseme.errors import PolysemeError
from polyseme.space.relations import ROLES

if TYPE_CHECKING:
    import polars as pl

ContextKind = Literal["gram", "lex", "gramlex", "window", "syntax", "position"]

# A context is up to three steps from the noun, then the lemma reached. Step 0 is no step; an odd
# step leads up to a head and an even one down to a dependent, along link (step - 1) // 2.
LEMMA_BITS, STEP_BITS = 24, 13
LEMMA_MASK = (1 << LEMMA_BITS) - 1
# Links 0 to 509 are relations and word positions, 510 is the noun's own form, and from 511 on
# they are prepositions, by lemma id.
FORM_LINK, FIRST_PREPOSITION = 510, 511
MAX_PREPOSITION_ID = (1 << (STEP_BITS - 1)) - FIRST_PREPOSITION - 2
FORMS = ("bare singular", "bare plural", "singular with a determiner", "plural with a determiner")
MAX_PATH, MAX_WINDOW = 3, 50
MAX_CONTEXTS_PER_MENTION = 256


@dataclass(frozen=True)
class Contexts:
    """What the columns of a space are.

    `gram`, `lex` and `gramlex` are the paper's: dependency paths, the words at their ends, or
    both. `syntax` is `gramlex` with prepositions as relations, plus the noun's number and
    determination. `window` is the words nearby, and `position` keeps their offsets too.
    """

    kind: ContextKind = "gramlex"
    max_path: int = MAX_PATH
    window: int = 5
    columns: int = 10_000

    def __post_init__(self) -> None:
        if self.kind not in get_args(ContextKind):
            raise PolysemeError(f"Contexts are one of {', '.join(get_args(ContextKind))}")
        if not (1 <= self.max_path <= MAX_PATH and 1 <= self.window <= MAX_WINDOW):
            raise PolysemeError(
                f"Paths have 1 to {MAX_PATH} edges, windows 1 to {MAX_WINDOW} words"
            )

    @property
    def needs_parse(self) -> bool:
        return self.kind not in ("window", "position")

    @property
    def mask(self) -> int:
        """The bits of a packed context that this kind tells apart."""
        return {"gram": ~LEMMA_MASK, "lex": LEMMA_MASK, "window": LEMMA_MASK}.get(self.kind, -1)


class Context(NamedTuple):
    """A path such as ("↑obj", "↓nsubj"), and the lemma at its end. Either may be empty."""

    path: tuple[str, ...]
    lemma: str

    def __str__(self) -> str:
        return " ".join(filter(None, ("".join(self.path), self.lemma)))

    def describe(self) -> str:
        """Its label, as models store it: "object of eat", "leg of ~"."""
        if len(self.path) != 1 or not self.lemma:
            return str(self)
        direction, link, word = self.path[0][0], self.path[0][1:], self.lemma
        if direction in "←→":
            gap = " " if link == "1" else " … "
            return f"{word}{gap}~" if direction == "←" else f"~{gap}{word}"
        if link == "form":
            return word
        if link.startswith("prep:"):
            preposition = link.removeprefix("prep:")
            return f"{word} {preposition} ~" if direction == "↑" else f"~ {preposition} {word}"
        if link.partition(":")[0] == "conj":
            return f"{word} and ~" if direction == "↑" else f"~ and {word}"
        if direction == "↓" and link in ("amod", "compound", "nmod"):
            return f"modified by {word}"
        role = ROLES.get(link) or ROLES.get(link.split(":")[0], link)
        return f"{role} of {word}" if direction == "↑" else f"with {role} {word}"


def unpack(
    key: int, kind: ContextKind, relations: Sequence[str], lemmas: "Sequence[str] | pl.Series"
) -> Context:
    lemma_id, steps = key & LEMMA_MASK, key >> LEMMA_BITS
    path: list[str] = []
    while steps:
        link, down = divmod((steps & ((1 << STEP_BITS) - 1)) - 1, 2)
        steps >>= STEP_BITS
        if link == FORM_LINK:
            return Context(("↓form",), FORMS[lemma_id])
        if kind == "position":
            path.insert(0, f"{'←→'[down]}{link}")
        elif link >= FIRST_PREPOSITION:
            path.insert(0, f"{'↑↓'[down]}prep:{lemmas[link - FIRST_PREPOSITION]}")
        else:
            path.insert(0, "↑↓"[down] + relations[link])
    return Context(tuple(path), "" if kind == "gram" else lemmas[lemma_id])

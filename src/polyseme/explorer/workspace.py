"""What one explorer shows: a model, and perhaps an index and the user's taggers."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from os import PathLike

from polyseme.alternations.audit.decisions import Decisions
from polyseme.alternations.audit.gaps import find_gaps
from polyseme.alternations.model import Model, as_model
from polyseme.alternations.regularity import list_alternations
from polyseme.corpus.groups import SOURCE, fields_of
from polyseme.corpus.index import Index, as_index
from polyseme.errors import PolysemeError, StrPath, as_path
from polyseme.explorer.remembering import RememberingTagger
from polyseme.readings.induction.induced import InducedTagger
from polyseme.readings.taggers.choosing import choose_tagger
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.taggers.loading import load_tagger
from polyseme.readings.taggers.sense import SenseTagger
from polyseme.tables import Table

log = logging.getLogger(__name__)

FAST, NEURAL = "fast", "neural"
# Fewer than the server has threads, so that some are always free for other pages.
SLOW_JOBS = 4
_MOST_GROUPS = 200


class Busy(PolysemeError):
    """Too many slow jobs are running."""


@dataclass(frozen=True)
class Choice:
    """An entry in the menu of taggers: the bundled fast or neural ones, or the user's `own`."""

    key: str
    own: Tagger | None = None
    encoder: str | None = None

    @property
    def label(self) -> str:
        return f"your tagger {self.key}" if self.own else f"the {self.key} tagger"

    def tagger(self, dot_type: str | None = None) -> Tagger:
        return _tagger(self, dot_type)


@lru_cache(maxsize=64)
def _tagger(choice: Choice, dot_type: str | None) -> Tagger:
    chosen = choose_tagger(dot_type, choice.own, fast=choice.key == FAST, encoder=choice.encoder)
    return RememberingTagger(chosen.only) if isinstance(chosen, SenseTagger) else chosen


@dataclass(eq=False)
class Workspace:
    model: Model
    index: Index | None
    choices: dict[str, Choice]
    decisions: Decisions
    _slots: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(SLOW_JOBS))

    def __post_init__(self) -> None:
        self.gaps = lru_cache(maxsize=16)(partial(find_gaps, model=self.model))

    @classmethod
    def open(
        cls,
        model: Model | StrPath | None,
        index: Index | StrPath | None,
        taggers: StrPath | Sequence[StrPath],
        decisions: StrPath,
        *,
        fast: bool = False,
        encoder: str | None = None,
    ) -> "Workspace":
        choices = {key: Choice(key) for key in ([FAST] if fast else [FAST, NEURAL])}
        for folder in [taggers] if isinstance(taggers, str | PathLike) else taggers:
            key = as_path(folder).resolve().name
            while key in choices or key == NEURAL:
                key += "+"
            own = load_tagger(folder)
            choices[key] = Choice(key, own, encoder if own.encoder else None)
        if encoder and not any(choice.encoder for choice in choices.values()):
            log.warning("None of these taggers needs an encoder, so %s is not used.", encoder)
        corpus = None if index is None else as_index(index)
        return cls(as_model(model), corpus, choices, Decisions(decisions))

    @property
    def induced(self) -> dict[str, InducedTagger]:
        return {k: c.own for k, c in self.choices.items() if isinstance(c.own, InducedTagger)}

    @cached_property
    def alternations(self) -> Table:
        return list_alternations(model=self.model)

    @cached_property
    def fields(self) -> list[str]:
        """What the index's documents can be grouped by, in few enough groups to draw."""
        if not self.index:
            return []
        table = self.index.document_table
        few = [own for own in fields_of(self.index) if table[own].n_unique() <= _MOST_GROUPS]
        return list(dict.fromkeys([SOURCE, *few]))

    @property
    def gives_senses(self) -> bool:
        """Whether the index's mentions can be given their senses."""
        tagger = self.best_choice().tagger()
        return bool(self.index and tagger.gives_senses and tagger.knows(self.index.language))

    def choice_for_text(self) -> Choice:
        """The user's first tagger, or else the best bundled one."""
        return next((choice for choice in self.choices.values() if choice.own), self.best_choice())

    def best_choice(self) -> Choice:
        return self.choices.get(NEURAL) or self.choices[FAST]

    def choice_for_noun(self, noun: str) -> Choice:
        """The user's tagger for the noun's class, or else the one that makes no page wait."""
        for choice in self.choices.values():
            if choice.own and any(noun in own.members for own in choice.own.dot_types):
                return choice
        knows = not self.index or self.choices[FAST].tagger().knows(self.index.language)
        return self.choices[FAST] if knows else self.best_choice()

    @contextmanager
    def slow_job(self) -> Iterator[None]:
        if not self._slots.acquire(blocking=False):
            raise Busy(f"{SLOW_JOBS} other pages are being tagged. Try again in a moment.")
        try:
            yield
        finally:
            self._slots.release()

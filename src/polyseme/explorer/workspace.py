"""What one explorer shows: a model, and perhaps an index and the user's taggers."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from importlib.util import find_spec
from pathlib import Path

from polyseme.alternations.audit.decisions import Decisions
from polyseme.alternations.audit.gaps import find_gaps
from polyseme.alternations.model import Model
from polyseme.alternations.regularity import list_alternations
from polyseme.corpus.index import Index, as_index
from polyseme.errors import PolysemeError, StrPath
from polyseme.readings.induction.induced import InducedTagger
from polyseme.readings.taggers.choosing import Taggers, choose_taggers
from polyseme.readings.taggers.fast import FastTagger
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.taggers.loading import load_tagger
from polyseme.readings.taggers.neural import NeuralTagger
from polyseme.tables import Table

FAST, NEURAL = "fast", "neural"
# Fewer than the server has threads, so that some are always free for other pages.
SLOW_JOBS = 4
_choose_once: Callable[..., Taggers] = lru_cache(maxsize=64)(choose_taggers)


class Busy(PolysemeError):
    """Too many slow jobs are running."""


@dataclass(frozen=True)
class Choice:
    """An entry in the menu of taggers: the bundled fast or neural ones, or the user's `own`."""

    key: str
    own: Tagger | None = None
    encoder: str | None = None

    @property
    def fast(self) -> bool:
        return self.key == FAST or isinstance(self.own, FastTagger)

    @property
    def label(self) -> str:
        return f"your tagger {self.key}" if self.own else f"the {self.key} tagger"

    def taggers(self, dot_type: str | None = None) -> Taggers:
        return _choose_once(
            None if self.own else dot_type, self.own, fast=self.fast, encoder=self.encoder
        )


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
        taggers: Sequence[StrPath],
        decisions: StrPath,
        *,
        fast: bool = False,
        encoder: str | None = None,
    ) -> "Workspace":
        choices = {FAST: Choice(FAST)}
        if not fast and find_spec("torch") and find_spec("transformers"):
            choices[NEURAL] = Choice(NEURAL, encoder=encoder)
        for folder in taggers:
            key = Path(folder).resolve().name
            while key in choices or key == NEURAL:
                key += "+"
            choices[key] = Choice(key, load_tagger(folder))
        return cls(
            model if isinstance(model, Model) else Model.open(model),
            None if index is None else as_index(index),
            choices,
            Decisions(decisions),
        )

    @cached_property
    def alternations(self) -> Table:
        return list_alternations(model=self.model)

    @property
    def induced(self) -> dict[str, InducedTagger]:
        return {key: c.own for key, c in self.choices.items() if isinstance(c.own, InducedTagger)}

    def choice_for_text(self) -> Choice:
        """The user's first tagger, or else the best one that needs no download."""
        if own := [choice for choice in self.choices.values() if choice.own]:
            return own[0]
        neural = self.choices.get(NEURAL)
        if neural and (neural.encoder or _downloaded(neural.taggers().taggers[0])):
            return neural
        return self.choices[FAST]

    def choice_for_noun(self, noun: str) -> Choice:
        """The user's tagger for the noun's class, or else the one that makes no page wait."""
        fitting = (c for c in self.choices.values() if c.own and noun in c.own.dot_type.members)
        return next(fitting, self.choices[FAST])

    @contextmanager
    def slow_job(self) -> Iterator[None]:
        if not self._slots.acquire(blocking=False):
            raise Busy(f"{SLOW_JOBS} other pages are being tagged. Try again in a moment.")
        try:
            yield
        finally:
            self._slots.release()


def _downloaded(tagger: Tagger) -> bool:
    from huggingface_hub import try_to_load_from_cache

    assert isinstance(tagger, NeuralTagger)
    return isinstance(try_to_load_from_cache(tagger.encoding.encoder, "model.safetensors"), str)

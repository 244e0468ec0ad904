"""From a class of nouns to its mentions' vectors, by the paper's set-up or a better one."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

from polyseme.corpus.index import Index
from polyseme.corpus.languages import ENGLISH
from polyseme.encoders.checkpoints import DEFAULT_ENCODER
from polyseme.encoders.huggingface import load_encoder
from polyseme.errors import InputError, PolysemeError
from polyseme.executor import Executor
from polyseme.lexicon.dot_types import DotType
from polyseme.readings.induction.clusterers import Clusterer, KMeans
from polyseme.readings.induction.encoded import Encoded
from polyseme.readings.induction.masked import ENGLISH_TEMPLATES, Slots
from polyseme.readings.induction.preferences import DEPENDENCIES, POSITIONS, CorpusPreferences
from polyseme.readings.induction.random_indexing import RandomIndexing
from polyseme.readings.induction.representation import Embedded, sample_bags
from polyseme.readings.induction.spectral import Spectral, conductance, normalised_cut
from polyseme.readings.mentions.indexed import Sample, find_mentions
from polyseme.readings.taggers.sense import SenseTagger

ContextsName = Literal["paper", "window", "syntax", "encoder", "masked"]
ClustererName = Literal["kmeans", "spectral"]

SAMPLE_SIZES = {"paper": 100_000, "window": 5000, "syntax": 5000, "encoder": 2000, "masked": 2000}
ENCODER_LANGUAGES = SenseTagger.languages


@dataclass(frozen=True, eq=False)
class Method:
    """One kind of contexts over one index. It keeps what serves every class and seed."""

    index: Index
    contexts: ContextsName
    encoder: str | None = None
    pipeline: str | None = None
    executor: Executor = field(default_factory=Executor)

    def __post_init__(self) -> None:
        if self.contexts not in get_args(ContextsName):
            raise PolysemeError(
                f"Contexts are window, syntax, encoder or masked, not {self.contexts!r}."
            )
        if self.contexts == "syntax" and not self.index.parsed:
            raise InputError(self.index.path, "the corpus is not parsed; use --contexts window")
        if self.contexts == "masked" and not self.encoder and self.index.language != ENGLISH:
            cause = "the corpus is not English; name a model for its language with --encoder"
            raise InputError(self.index.path, f"{cause}, such as FacebookAI/xlm-roberta-base")
        if self.contexts == "encoder" and self.index.language not in ENCODER_LANGUAGES:
            cause = f"the bundled encoder does not know the language {self.index.language!r}"
            raise InputError(self.index.path, f"{cause}; use other --contexts")

    def mentions(self, dot_type: DotType) -> Sample:
        lower_cased = self.contexts == "paper"
        return find_mentions(self.index, dot_type.members, self.executor, any_case=lower_cased)

    def sample(self, mentions: Sample, size: int | None, seed: int) -> Sample:
        """The paper takes mentions as they come. Otherwise no one member decides the senses."""
        size = size or SAMPLE_SIZES[self.contexts]
        return mentions.at_most(size, evenly=self.contexts != "paper", seed=seed)

    def embed(self, dot_type: DotType, sample: Sample, seed: int) -> Embedded:
        if self.contexts == "paper":
            placeholder = f"{dot_type.name.lower()}dot"
            paper = RandomIndexing(placeholder, dot_type.members, self._pipeline, seed)
            return paper.embed(sample, self.executor)
        kind = DEPENDENCIES if self.index.parsed else POSITIONS
        if self.contexts == "encoder":
            return Encoded.embed(sample, sample_bags(sample, kind, self.executor), self.executor)
        if self.contexts == "masked":
            templates = ENGLISH_TEMPLATES if self.index.language == ENGLISH else ("{mask}",)
            encoder = load_encoder(_findable(self.encoder or DEFAULT_ENCODER))
            slots = Slots(encoder.checkpoint, templates)
            return slots.embed(sample, sample_bags(sample, kind, self.executor))
        return self._preferences.embed(sample, self._pipeline, self.executor)

    def clusterer(self, name: ClustererName, k: int, seed: int) -> Clusterer:
        if name not in get_args(ClustererName):
            raise PolysemeError(f"The clusterers are kmeans and spectral, not {name!r}.")
        if name == "kmeans":
            return KMeans(k, seed)
        return Spectral(k, seed, conductance if self.contexts == "paper" else normalised_cut)

    @cached_property
    def _preferences(self) -> CorpusPreferences:
        kinds = [DEPENDENCIES, POSITIONS] if self.contexts == "syntax" else [POSITIONS]
        return CorpusPreferences.learn(self.index, kinds, self.executor)

    @property
    def _pipeline(self) -> str | None:
        return self.pipeline and _findable(self.pipeline)


def _findable(name: str) -> str:
    """A model's name or, for a folder, a path that holds from any working directory."""
    return str(Path(name).resolve()) if Path(name).is_dir() else name

"""Romeo et al.'s vectors: Random Indexing over five words on either side (their section 3)."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from hashlib import shake_128
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from polyseme.executor import Executor
from polyseme.readings.induction.representation import Bags, Embedded, parsed_bags, sample_bags
from polyseme.readings.induction.vectors import Vectors
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.indexed import Sample
from polyseme.space.contexts import Context, Contexts

WINDOW = Contexts("window", window=5)
MIN_SENTENCE_WORDS = 5


@dataclass(frozen=True)
class RandomIndexing:
    """A mention's vector is the sum of the index vectors of the words in its window."""

    placeholder: str
    members: Sequence[str]
    pipeline: str | None
    seed: int = 0
    dimensions: int = 4000
    non_zeros: int = 4

    def embed(self, sample: Sample, executor: Executor) -> Embedded:
        """The vectors of the sample's mentions, less those in short sentences."""
        bags = sample_bags(sample, WINDOW, executor)
        # A sentence that is too short lies wholly within the window.
        kept = np.flatnonzero(bags.counts.sum(axis=1) + 1 >= MIN_SENTENCE_WORDS)
        words = self._with_placeholder(bags.take(kept))
        return Embedded(sample.take(kept), self, self.vectors(words), words)

    def observe(self, mentions: Sequence[Mention], language: str | None) -> Bags:
        return self._with_placeholder(parsed_bags(mentions, [WINDOW], self.pipeline, language)[0])

    def vectors(self, words: Bags) -> Vectors:
        return words.counts @ self.index_vectors([word.lemma for word in words.contexts])

    def index_vectors(self, words: Sequence[str]) -> Vectors:
        """Drawn from a hash of the seed and the word, so that no table of them is needed.

        Each non-zero falls in its own stretch of the dimensions, so none cancels another.
        """
        digests = (shake_128(f"{self.seed} {w}".encode()).digest(4 * self.non_zeros) for w in words)
        draws = np.frombuffer(b"".join(digests), "<u4").reshape(-1, self.non_zeros)
        stretch = self.dimensions // self.non_zeros
        columns = (draws >> 1) % stretch + stretch * np.arange(self.non_zeros)
        signs = 1 - 2 * (draws & 1).astype(np.float32)
        starts = self.non_zeros * np.arange(len(words) + 1, dtype=np.int32)
        cells = signs.ravel(), columns.ravel().astype(np.int32), starts
        return sparse.csr_array(cells, (len(words), self.dimensions))

    def save(self, folder: Path) -> dict[str, Any]:
        return {"name": "random_indexing", **asdict(self)}

    @classmethod
    def load(cls, folder: Path, settings: dict[str, Any]) -> "RandomIndexing":
        return cls(**settings)

    def _with_placeholder(self, bags: Bags) -> Bags:
        placeholders = dict.fromkeys(map(str.lower, self.members), self.placeholder)

        def replaced(context: Context) -> list[Context]:
            word = context.lemma.lower()
            return [Context((), placeholders.get(word, word))]

        return bags.mapped(replaced)

"""Vectors from the bundled sense encoder, which has been taught to tell senses apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.encoders.senses import bundled_encoder
from polyseme.errors import PolysemeError
from polyseme.executor import Executor
from polyseme.readings.induction.representation import Bags, Embedded
from polyseme.readings.induction.vectors import centroids, unit
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.indexed import Sample
from polyseme.readings.taggers.spans import span_vectors

DIMENSIONS = 32


@dataclass(frozen=True, eq=False)
class Encoded:
    """A mention's vector along the axes on which the mentions of one noun differ most.

    Those leave out much of what tells the members apart, so that a class shares its senses.
    """

    fingerprint: str
    centre: np.ndarray
    projection: np.ndarray  # (width, dimensions)

    @classmethod
    def embed(cls, sample: Sample, shown: Bags, executor: Executor) -> Embedded:
        observed = span_vectors(sample.marked(), executor)[:, 0]
        members = np.unique(sample.member, return_inverse=True)[1]
        within = observed - centroids(observed, members)[members]
        axes = np.linalg.eigh(within.T @ within)[1][:, ::-1][:, :DIMENSIONS]
        fitted = cls(bundled_encoder().fingerprint, observed.mean(axis=0), axes)
        return Embedded(sample, fitted, fitted.vectors(observed), shown)

    def observe(self, mentions: Sequence[Mention], language: str | None) -> np.ndarray:
        if self.fingerprint != bundled_encoder().fingerprint:
            raise PolysemeError(
                "These senses were induced with another release's encoder, so they can be read "
                "but not applied to text. Run `polyseme induce` again."
            )
        return span_vectors(mentions, Executor())[:, 0]

    def vectors(self, observed: np.ndarray) -> np.ndarray:
        return unit((observed - self.centre) @ self.projection)

    def save(self, folder: Path) -> dict[str, Any]:
        np.save(folder / "centre.npy", self.centre)
        np.save(folder / "projection.npy", self.projection)
        return {"name": "encoder", "fingerprint": self.fingerprint}

    @classmethod
    def load(cls, folder: Path, settings: dict[str, Any]) -> "Encoded":
        arrays = (np.load(folder / f"{name}.npy") for name in ("centre", "projection"))
        return cls(settings["fingerprint"], *arrays)

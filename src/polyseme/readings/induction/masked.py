"""Vectors from a masked language model: what it expects in the mention's place.

The mask is Romeo et al.'s placeholder in modern form. It hides the lemma, so that the members of
a class share their senses.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.encoders.checkpoints import Checkpoint
from polyseme.encoders.huggingface import View, load_encoder
from polyseme.executor import progress
from polyseme.readings.induction.representation import Bags, Embedded
from polyseme.readings.induction.vectors import unit
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.indexed import Sample

# In the second, the model names something like the noun in the sense that it has here.
ENGLISH_TEMPLATES = ("{mask}", "{noun} (or even {mask})")
LAYERS, WINDOW, DIMENSIONS = 4, 20, 64
_MENTIONS_AT_ONCE = 1000


@dataclass(frozen=True)
class Slots:
    """How mentions are shown to an encoder: in each template, with `window` tokens around."""

    encoder: Checkpoint
    templates: Sequence[str]
    layers: int = LAYERS
    window: int = WINDOW

    def observe(self, mentions: Sequence[Mention]) -> np.ndarray:
        """Shape (mentions, templates, width): the mask's vector, averaged over the top layers."""
        encoder = load_encoder(self.encoder)
        layers = tuple(range(-min(self.layers, encoder.depth), 0))
        observed = np.empty((len(mentions), len(self.templates), encoder.width), np.float32)
        long = len(mentions) > _MENTIONS_AT_ONCE
        with progress("Encoding" if long else None, observed[..., 0].size) as advance:
            for begin in range(0, len(mentions), _MENTIONS_AT_ONCE):
                rows = slice(begin, begin + _MENTIONS_AT_ONCE)
                for number, template in enumerate(self.templates):
                    slots = encoder.vectors(mentions[rows], View(template, layers, self.window))
                    # A template's mask is its last slot.
                    masks = slots.reshape(len(slots), len(layers), -1, encoder.width)[:, :, -1]
                    observed[rows, number] = masks.mean(axis=1)
                    advance(len(slots))
        return observed

    def embed(self, sample: Sample, shown: Bags) -> Embedded:
        observed = self.observe(sample.marked())
        fitted = Masked.fit(self, observed)
        return Embedded(sample, fitted, fitted.vectors(observed), shown)


@dataclass(frozen=True, eq=False)
class Masked:
    """The templates' vectors, standardised on the class, summed and reduced by PCA."""

    slots: Slots
    centre: np.ndarray  # (templates, width)
    projection: np.ndarray  # (templates, width, dimensions)

    @classmethod
    def fit(cls, slots: Slots, observed: np.ndarray) -> "Masked":
        # A few of an encoder's dimensions are far larger than the rest, and say little of sense.
        centre, scale = observed.mean(axis=0), observed.std(axis=0) + 1e-6
        summed = ((observed - centre) / scale).sum(axis=1)
        axes = np.linalg.eigh(summed.T @ summed)[1][:, ::-1][:, :DIMENSIONS]
        return cls(slots, centre, axes / scale[..., None])

    def observe(self, mentions: Sequence[Mention], language: str | None) -> np.ndarray:
        return self.slots.observe(mentions)

    def vectors(self, observed: np.ndarray) -> np.ndarray:
        return unit(np.tensordot(observed - self.centre, self.projection, 2))

    def save(self, folder: Path) -> dict[str, Any]:
        np.save(folder / "centre.npy", self.centre)
        np.save(folder / "projection.npy", self.projection)
        return {"name": "masked", **vars(self.slots), **self.slots.encoder.fields()}

    @classmethod
    def load(cls, folder: Path, settings: dict[str, Any]) -> "Masked":
        arrays = (np.load(folder / f"{name}.npy") for name in ("centre", "projection"))
        view = (settings[key] for key in ("templates", "layers", "window"))
        return cls(Slots(Checkpoint.stated(settings), *view), *arrays)

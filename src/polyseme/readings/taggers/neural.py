"""A trained tagger: a linear layer on a frozen encoder's vectors for the mention."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from polyseme.encoders.checkpoints import DEFAULT_ENCODER, Checkpoint
from polyseme.encoders.huggingface import View, load_encoder
from polyseme.encoders.senses import softmax
from polyseme.errors import PolysemeError, StrPath
from polyseme.lexicon.dot_types import DotType
from polyseme.readings.mentions import Mention
from polyseme.readings.taggers.members import MemberTagger, describe, described
from polyseme.readings.taggers.spans import BUNDLED_ENCODER, SpanEncoding
from polyseme.storage import saving
from polyseme.tables import Table, table_of


class Encoding(NamedTuple):
    """How mentions become a Hugging Face encoder's vectors."""

    encoder: Checkpoint
    views: tuple[View, ...]

    def vectors(self, mentions: Sequence[Mention]) -> NDArray[np.float32]:
        encoder = load_encoder(self.encoder)
        return np.hstack([encoder.vectors(mentions, view) for view in self.views])

    @property
    def name(self) -> str:
        return self.encoder.name

    def at(self, place: str) -> Self:
        return self._replace(encoder=self.encoder.at(place))

    def fields(self) -> dict[str, Any]:
        views = [asdict(view) for view in self.views]
        return {"method": "neural", **self.encoder.fields(), "views": views}

    def files(self) -> dict[str, str]:
        return {}

    @classmethod
    def stated(cls, folder: Path, manifest: Mapping[str, Any]) -> "Encoding":
        views = (View(v["template"], tuple(v["layers"]), v["window"]) for v in manifest["views"])
        return cls(Checkpoint.stated(manifest), tuple(views))


@dataclass(frozen=True, eq=False, repr=False)
class NeuralTagger(MemberTagger):
    """What `train` gives.

    `weights` has the bias as its last row. `columns` names the reading of each of its columns, and
    a reading that has several gets the sum of their probabilities.
    """

    dot_type: DotType
    encoding: Encoding | SpanEncoding
    weights: NDArray[np.float32]
    training: Mapping[str, Any]
    columns: tuple[str, ...]
    languages: tuple[str, ...] = ()

    @cached_property
    def readings(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(dict.fromkeys(self.columns))

    def probabilities(self, mentions: Sequence[Mention]) -> NDArray[np.float64]:
        """Shape (mentions, readings)."""
        vectors = self.encoding.vectors(mentions)
        if vectors.shape[1] != len(self.weights) - 1:
            raise PolysemeError(
                f"The {self.dot_type.name} tagger was not trained on {self.encoder}: "
                "their vectors differ in size."
            )
        scores = vectors @ self.weights[:-1].astype(np.float64) + self.weights[-1]
        return softmax(scores) @ (np.array(self.columns)[:, None] == np.array(self.readings))

    @property
    def encoder(self) -> str | None:
        return self.encoding.name

    def with_encoder(self, encoder: str) -> Self:
        return replace(self, encoding=self.encoding.at(encoder))

    def summary(self) -> Table:
        """One row: what it was trained on, and its held-out accuracy if that was measured."""
        row = {
            "dot_type": self.dot_type.name,
            "members": len(self.dot_type.members),
            "mentions": self.training["mentions"],
            "cross_validated_accuracy": self.training.get("cross_validated_accuracy"),
        }
        return table_of([row])

    def save(self, folder: StrPath, *, overwrite: bool = False) -> None:
        manifest = {
            **self.encoding.fields(),
            **describe(self),
            "columns": self.columns,
            "training": self.training,
        }
        with saving(folder, "tagger", manifest, overwrite=overwrite) as draft:
            np.save(draft / "weights.npy", self.weights)
            for name, text in self.encoding.files().items():
                (draft / name).write_text(text, "utf-8")

    @classmethod
    def load(cls, folder: Path, manifest: Mapping[str, Any]) -> "NeuralTagger":
        kind = SpanEncoding if manifest["method"] == BUNDLED_ENCODER else Encoding
        return cls(
            described(manifest["dot_type"]),
            kind.stated(folder, manifest),
            np.load(folder / "weights.npy"),
            manifest["training"],
            tuple(manifest["columns"]),
            tuple(manifest.get("languages", ["en"] * (manifest.get("encoder") == DEFAULT_ENCODER))),
        )

    def __repr__(self) -> str:
        return f"<NeuralTagger for {self.dot_type.name} on {self.encoder or BUNDLED_ENCODER}>"

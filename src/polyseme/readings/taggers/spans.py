"""Mentions as the bundled encoder's vectors, for taggers that are trained without PyTorch."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from polyseme.encoders.senses import bundled_encoder
from polyseme.errors import PolysemeError
from polyseme.executor import Executor
from polyseme.readings.mentions import Mention

BUNDLED_ENCODER = "bundled"
LESSONS_FILE = "lessons.json"
_REACH = 250  # characters on either side
_RUN = 16  # mentions that a thread takes at a time
_LONG_WAIT = 1000  # mentions


class SpanEncoding(NamedTuple):
    """A mention's vector, and then the mean of its context.

    A later release may bundle other weights than those of this `fingerprint`. So it keeps the
    `lessons`, labelled mentions from which the tagger can then be fitted again.
    """

    fingerprint: str
    lessons: tuple[tuple[Mention, str], ...]

    @property
    def name(self) -> None:
        """It needs no Hugging Face model."""

    def vectors(self, mentions: Sequence[Mention]) -> NDArray[np.float32]:
        return span_vectors(mentions, Executor()).reshape(len(mentions), -1)

    def at(self, place: str) -> Self:
        raise PolysemeError("This tagger uses the bundled encoder, so --encoder does not apply.")

    def fields(self) -> dict[str, Any]:
        return {"method": BUNDLED_ENCODER, "fingerprint": self.fingerprint}

    def files(self) -> dict[str, str]:
        rows = [{**mention._asdict(), "label": label} for mention, label in self.lessons]
        return {LESSONS_FILE: json.dumps(rows)}

    @classmethod
    def stated(cls, folder: Path, manifest: Mapping[str, Any]) -> "SpanEncoding":
        rows = json.loads((folder / LESSONS_FILE).read_bytes())
        lessons = ((Mention(row["text"], row["start"], row["end"]), row["label"]) for row in rows)
        return cls(manifest["fingerprint"], tuple(lessons))


def shortened(mention: Mention) -> Mention:
    """As much of its text as is read."""
    return Mention.between(*mention.parts(_REACH))


def span_vectors(mentions: Sequence[Mention], executor: Executor) -> NDArray[np.float32]:
    """Shape (mentions, 2, width): each mention's own vector, and the mean of its context."""
    bundled_encoder()  # opened once, before any thread asks for it
    runs = [mentions[first : first + _RUN] for first in range(0, len(mentions), _RUN)]
    shown = "Encoding" if len(mentions) > _LONG_WAIT else None
    parts = executor.map(_vectors, runs, description=shown) if runs[1:] else map(_vectors, runs)
    return np.concatenate(list(parts))


def _vectors(mentions: Sequence[Mention]) -> NDArray[np.float32]:
    rows = []
    for text, start, end in map(shortened, mentions):
        encoded = bundled_encoder().sentences.encode(text)
        rows.append((encoded.means([(start, end)])[0], encoded.vectors.mean(axis=0)))
    return np.array(rows)

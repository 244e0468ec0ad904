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
        encoder = bundled_encoder().sentences

        def run(first: int) -> list[NDArray[np.float32]]:
            rows = []
            for text, start, end in map(shortened, mentions[first : first + _RUN]):
                encoded = encoder.encode(text)
                rows.append(np.append(encoded.means([(start, end)]), encoded.vectors.mean(axis=0)))
            return rows

        spread = Executor().map if len(mentions) > _RUN else map
        return np.vstack(
            [row for rows in spread(run, range(0, len(mentions), _RUN)) for row in rows]
        )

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

"""Induced senses: what they are like, and which one a new mention has."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from polyseme.corpus.index import Index, as_index
from polyseme.encoders.senses import softmax
from polyseme.errors import InputError, PolysemeError, StrPath
from polyseme.executor import Executor
from polyseme.lexicon.dot_types import DotType
from polyseme.lexicon.lemmas import as_words
from polyseme.readings.induction.encoded import Encoded
from polyseme.readings.induction.evidence import Evidence
from polyseme.readings.induction.listing import indexed_vectors
from polyseme.readings.induction.masked import Masked
from polyseme.readings.induction.preferences import Preferences
from polyseme.readings.induction.random_indexing import RandomIndexing
from polyseme.readings.induction.representation import Representation
from polyseme.readings.induction.vectors import cosines
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.indexed import find_mentions
from polyseme.readings.taggers.members import MemberTagger
from polyseme.space.weighting import log_likelihood
from polyseme.space.wording import phrases
from polyseme.storage import read_manifest, saving
from polyseme.tables import Row, Table, table_of, tidy

_LOADERS: dict[str, Callable[[Path, dict[str, Any]], Representation]] = {
    "random_indexing": RandomIndexing.load,
    "preferences": Preferences.load,
    "encoder": Encoded.load,
    "masked": Masked.load,
}
_MENTION_COLUMNS = {
    "sense": str, "member": str, "text": str, "start": int, "end": int, "source": str,
    "similarity": float,
}  # fmt: skip
_SHORTEST_TYPICAL = 40  # characters; headings and table cells are close to anything


@dataclass(frozen=True, eq=False, repr=False)
class InducedTagger(MemberTagger):
    """The senses that `induce` found. `rename` and `merge` give a new tagger.

    Each row of `centres` is a cluster, and `names` gives its sense. Merged clusters keep their
    centres and share a name.
    """

    dot_type: DotType
    representation: Representation
    centres: np.ndarray
    names: tuple[str, ...]
    sharpness: float
    evidence: Evidence
    settings: Mapping[str, Any]
    languages: tuple[str, ...] = ()

    @cached_property
    def readings(self) -> tuple[str, ...]:  # type: ignore[override]
        """The names of the senses."""
        return tuple(dict.fromkeys(self.names))

    def probabilities(self, mentions: Sequence[Mention]) -> np.ndarray:
        """Shape (mentions, senses): a softmax of cosines, which no labels have calibrated."""
        if not mentions:
            return np.empty((0, len(self.readings)))
        observed = self.representation.observe(mentions, next(iter(self.languages), None))
        vectors = self.representation.vectors(observed)
        near = cosines(vectors, self.centres).astype(float)
        nearest = np.column_stack([near[:, own].max(axis=1) for own in self._clusters.T])
        return softmax(self.sharpness * nearest)

    @property
    def encoder(self) -> str | None:
        own = self.representation
        return own.slots.encoder.name if isinstance(own, Masked) else None

    def with_encoder(self, encoder: str) -> Self:
        own = self.representation
        if not isinstance(own, Masked):
            return super().with_encoder(encoder)
        slots = replace(own.slots, encoder=own.slots.encoder.at(encoder))
        return replace(self, representation=replace(own, slots=slots))

    def summary(self, top: int = 10) -> Table:
        """A row for each sense. `share` estimates its part of the class's mentions in the index."""
        sampled = self._by_sense(self.evidence.members)
        rates = sampled / np.maximum(sampled.sum(axis=1, keepdims=True), 1)
        estimated = np.array(list(self.evidence.totals.values())) @ rates
        contexts, examples = self.contexts(), self.examples(1)
        rows = []
        for number, sense in enumerate(self.readings):
            own = [row for row in contexts if row["sense"] == sense]
            frequent = sorted(own, key=lambda row: -row["mentions"])
            rows.append(
                {
                    "sense": sense,
                    "mentions": int(sampled[:, number].sum()),
                    "share": float(estimated[number] / estimated.sum()),
                    "distinctive": [row["context"] for row in own[:top] if row["keyness"] > 0],
                    "frequent": [row["context"] for row in frequent[:top]],
                    "example": examples[number]["text"],
                }
            )
        return table_of(rows)

    def contexts(self, top: int | None = None) -> Table:
        """Each sense's contexts, most distinctive first.

        `keyness` is Dunning's G² against the other senses, negative if the context is rarer here.
        """
        counts, names = self._by_sense(self.evidence.contexts), list(self.evidence.contexts)
        sizes = self._by_sense(self.evidence.members).sum(axis=0)
        overall = counts.sum(axis=1, keepdims=True)
        keyness = log_likelihood(counts, overall, sizes, sizes.sum())
        keyness *= np.sign(counts * sizes.sum() - overall * sizes)
        rows = [
            {
                "sense": sense,
                "context": names[row],
                "mentions": int(counts[row, number]),
                "keyness": float(keyness[row, number]),
            }
            for number, sense in enumerate(self.readings)
            for row in np.argsort(-keyness[:, number], kind="stable")[:top]
            if counts[row, number]
        ]
        return Table({"sense": str, "context": str, "mentions": int, "keyness": float}, rows)

    def members(self) -> Table:
        """Each sense's `share` of each member noun's clustered mentions."""
        counts = self._by_sense(self.evidence.members)
        rows = [
            {"member": member, "sense": sense, "mentions": int(n), "share": float(n / own.sum())}
            for member, own in zip(self.evidence.members, counts, strict=True)
            if own.any()
            for sense, n in zip(self.readings, own, strict=True)
        ]
        return Table(("member", "sense", "mentions", "share"), rows)

    def examples(self, top: int = 5) -> Table:
        """Sentences close to each sense's centre, with different members where there are any."""
        mentions = self._named(self.evidence.typical)
        rows = [
            row
            for sense in self.readings
            for row in _varied(row for row in mentions if row["sense"] == sense)[:top]
        ]
        return Table(_MENTION_COLUMNS, rows)

    def mentions(self, index: Index | StrPath, *, executor: Executor | None = None) -> Table:
        """Every mention of the members in an index, clustered or not, with its sense.

        As in `induce`, those that have no usable context are left out.
        """
        index, executor = as_index(index), executor or Executor()
        self.require_language(index.language, index.path)
        paper = self.settings.get("contexts") == "paper"
        found = find_mentions(index, self.dot_type.members, executor, any_case=paper)
        rows = []
        for batch, vectors in indexed_vectors(self.representation, found, executor):
            near = cosines(vectors, self.centres)
            for passage, member, own in zip(batch.passages(), batch.member, near, strict=True):
                named = {"sense": self.names[own.argmax()], "member": batch.members[member]}
                rows.append(named | passage._asdict() | {"similarity": round(float(own.max()), 4)})
        return Table(_MENTION_COLUMNS | {"document": str}, rows)

    def worded(self, contexts: Sequence[str]) -> list[str]:
        """Contexts as people read them. The paper's are bare words, which stay as they are."""
        return phrases(contexts, next(iter(self.languages), "en")) or list(contexts)

    def points(self) -> Table:
        """A random sample of the mentions, with their places on the map."""
        return Table(_MENTION_COLUMNS | {"x": float, "y": float}, self._named(self.evidence.points))

    def rename(self, names: Mapping[str, str]) -> "InducedTagger":
        """The tagger with new names for some senses, given by their present names."""
        renamed = self._renamed(names)
        if len(renamed.readings) < len(self.readings):
            raise PolysemeError("Two senses would have the same name; to join them, merge them.")
        return renamed

    def merge(self, senses: Sequence[str], name: str | None = None) -> "InducedTagger":
        """The tagger with these senses as one, named `name` or as the first of them is."""
        senses = as_words(senses)
        if len(set(senses)) < 2:
            raise PolysemeError("Name at least two senses to merge.")
        merged = self._renamed(dict.fromkeys(senses, senses[0]))
        return merged if name is None else merged.rename({senses[0]: name})

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write a folder that `load_tagger` and `polyseme tag --tagger` open."""
        manifest = {
            "method": "induced",
            "settings": dict(self.settings),
            "languages": self.languages,
        }
        with saving(path, "tagger", manifest, overwrite=overwrite) as folder:
            np.save(folder / "centres.npy", self.centres)
            senses = {
                "dot_type": {"name": self.dot_type.name, "members": self.dot_type.members},
                "names": self.names,
                "sharpness": self.sharpness,
                "representation": self.representation.save(folder),
            }
            for name, content in (("senses", senses), ("evidence", vars(self.evidence))):
                text = json.dumps(content, ensure_ascii=False)
                (folder / f"{name}.json").write_text(text, "utf-8")

    @classmethod
    def load(cls, folder: StrPath, manifest: Mapping[str, Any] | None = None) -> "InducedTagger":
        """Open a folder made by `polyseme induce`."""
        folder, manifest = Path(folder), manifest or read_manifest(folder, "tagger")
        if manifest.get("method") != "induced":
            raise InputError(folder, "this tagger was trained, not induced, so it has no clusters")
        senses = json.loads((folder / "senses.json").read_bytes())
        settings = senses["representation"]
        return cls(
            DotType.of_words(senses["dot_type"]["members"], senses["dot_type"]["name"]),
            _LOADERS[settings.pop("name")](folder, settings),
            np.load(folder / "centres.npy"),
            tuple(senses["names"]),
            senses["sharpness"],
            Evidence(**json.loads((folder / "evidence.json").read_bytes())),
            manifest["settings"],
            tuple(manifest.get("languages", ())),
        )

    def __repr__(self) -> str:
        return f"<Induced senses of {self.dot_type.name}: {', '.join(self.readings)}>"

    def _repr_html_(self) -> str:
        return self.summary().to_html()

    @property
    def _clusters(self) -> np.ndarray:
        """Shape (clusters, senses), true where a cluster is part of a sense."""
        return np.array(self.names)[:, None] == np.array(self.readings)

    def _by_sense(self, counts: Mapping[str, list[int]]) -> np.ndarray:
        return np.array(list(counts.values()), float).reshape(-1, len(self.names)) @ self._clusters

    def _named(self, mentions: Iterable[Row]) -> list[Row]:
        return [
            {"sense": self.names[row["cluster"]], **{k: row[k] for k in row if k != "cluster"}}
            for row in mentions
        ]

    def _renamed(self, names: Mapping[str, str]) -> "InducedTagger":
        new = {tidy(old): tidy(name) for old, name in names.items()}
        if unknown := [old for old in new if old not in self.readings]:
            senses = ", ".join(self.readings)
            raise PolysemeError(f"There is no sense {unknown[0]!r}; the senses are {senses}.")
        if not all(new.values()):
            raise PolysemeError("A sense's name cannot be empty.")
        return replace(self, names=tuple(new.get(name, name) for name in self.names))


def _varied(mentions: Iterable[Row]) -> list[Row]:
    """Distinct sentences, closest first, but full sentences and new members before the rest."""
    closest = sorted(mentions, key=lambda row: -row["similarity"])
    seen: Counter[tuple[bool, str]] = Counter()
    ranks = {}
    for row in closest:
        if row["text"] not in ranks:
            group = len(row["text"]) < _SHORTEST_TYPICAL, row["member"]
            ranks[row["text"]] = (group[0], seen[group]), row
            seen[group] += 1
    return [row for _, row in sorted(ranks.values(), key=lambda pair: pair[0])]

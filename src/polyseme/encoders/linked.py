"""Another wordnet's nouns, as senses of WordNet 3.0 that the encoder can choose among."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from polyseme.encoders.entries import Entries, entry_key
from polyseme.encoders.senses import SenseEncoder
from polyseme.errors import PolysemeError
from polyseme.lexicon.meta_senses import Sense
from polyseme.tables import tidy

if TYPE_CHECKING:
    from polyseme.lexicon.inventory import Inventory


@dataclass(frozen=True, eq=False)
class LinkedWordnet:
    """`own` has the wordnet's name and gloss, or else the English one, by synset of WordNet 3.0."""

    entries: Entries
    own: dict[str, tuple[str, str]]

    @classmethod
    def of(cls, inventory: "Inventory", encoder: SenseEncoder) -> "LinkedWordnet":
        rows = {line.partition("\t")[0]: row for row, line in enumerate(encoder.synsets)}
        table = inventory.table.select("lemma", "princeton", "synset", "gloss")
        senses = [sense for sense in table.iter_rows() if sense[0] and sense[1] in rows]
        if not senses:
            raise PolysemeError(
                f"{inventory.name} gives no synsets to choose from: none of its nouns is linked "
                "to WordNet 3.0 by offset, sense key or interlingual index."
            )
        # How often English uses a synset is the best guess at how common it is elsewhere.
        counts = np.zeros((len(rows), encoder.entries.counts.shape[1]), np.float32)
        np.add.at(counts, encoder.entries.synsets, encoder.entries.counts)
        totals = counts.sum(axis=1).tolist()
        senses.sort(key=lambda sense: (entry_key(sense[0]), -totals[rows[sense[1]]]))
        synsets = np.array([rows[sense[1]] for sense in senses], np.int32)
        entries = Entries([tidy(sense[0]) for sense in senses], synsets, counts[synsets], {})
        own = {
            twin: (name, gloss or encoder.synsets[rows[twin]].partition("\t")[2])
            for _, twin, name, gloss in senses
        }
        return cls(entries, own)

    @cached_property
    def glosses(self) -> dict[str, str]:
        return dict(self.own.values())

    def renamed(self, sense: Sense) -> Sense:
        if not sense.synset:
            return sense
        name, gloss = self.own[sense.synset]
        return sense._replace(synset=name, gloss=gloss)

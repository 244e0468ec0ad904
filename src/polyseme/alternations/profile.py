"""All that a model knows about one noun."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from polyseme.alternations.lookup import find_noun, require_noun
from polyseme.alternations.model import Model, as_model
from polyseme.alternations.scorers.learned import probability
from polyseme.errors import PolysemeError, StrPath
from polyseme.lexicon.lemmas import find_lemmas
from polyseme.lexicon.meta_senses import LINKS, Alternation
from polyseme.space.wording import in_english
from polyseme.tables import Row, Table

if TYPE_CHECKING:
    from polyseme.corpus.index import Index

LIKELY = 0.1
FEW_MENTIONS = 20
_BUNDLED_INVENTORY = "WordNet 3.0 (corelex)"
_ALTERNATIONS, _NEIGHBOURS, _EXAMPLES = 5, 10, 2

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Profile:
    """`known` is what the inventory lists, and `predicted` what the corpus alone suggests.

    `senses` has a row for each that is known or likely: its `code`, `name`, `probability`,
    whether it is `known`, its `synsets`, its `evidence` and any `examples`. `homographs` are
    the other nouns that the word may be. `bundled` is the bundled model's `predicted`.
    """

    word: str
    frequency: int
    known: list[str]
    predicted: dict[str, float]
    alternations: list[Row]
    senses: list[Row]
    similar: list[str]
    homographs: list[str]
    bundled: dict[str, float] | None = None

    def to_dict(self) -> Row:
        return asdict(self)

    def to_table(self) -> Table:
        """The rows of `senses`, flat enough for a spreadsheet."""
        rows = [
            {
                "word": self.word,
                **sense,
                "synsets": [synset["gloss"] for synset in sense["synsets"]],
                "evidence": [item["context"] for item in sense["evidence"]],
                "examples": [example["text"] for example in sense["examples"]],
            }
            for sense in self.senses
        ]
        return Table(list(rows[0]), rows)

    def _repr_html_(self) -> str:
        return self.to_table().to_html()


def profile(
    word: str,
    *,
    model: Model | StrPath | None = None,
    index: Index | StrPath | None = None,
    compare: bool = False,
    exact: bool = False,
) -> Profile:
    """A noun's profile. `index` adds example sentences, and `compare` the bundled model's view.

    A plural finds its singular, even where it has an entry of its own. `exact` takes that entry.

    >>> lamb = profile("Lambs")
    >>> lamb.word, lamb.predicted["fod"] > 0.5
    ('lamb', True)
    """
    model, index = as_model(model), optional_index(index)
    noun = require_noun(model, word, exact=exact)
    row, codes = model.row[noun], model.senses.codes
    predicted = _predicted(model, noun)
    known = [codes[column] for column in np.flatnonzero(model.known[row]).tolist()]
    name, synsets = noun, synsets_of(model, row)
    if acronym := _acronym_synsets(model, word, noun):
        name, synsets = noun.upper(), acronym
        known = sorted({code for synset in synsets for code in synset["types"]})
    bundled = _as_bundled(model, noun) if compare else None
    shown = [
        code
        for place, (code, p) in enumerate(predicted.items())
        if not place or max(p, (bundled or {}).get(code, 0)) >= LIKELY or code in known
    ]
    senses: list[Row] = [
        {
            "code": code,
            "name": model.senses.names[code],
            "probability": predicted[code],
            "known": code in known,
            "synsets": [synset for synset in synsets if code in synset["types"]],
            "evidence": (evidence := evidence_for(model, row, code)),
            "examples": citations(index, noun, evidence),
        }
        for code in shown
    ]
    if compare:
        senses = [sense | {"bundled": bundled and bundled[sense["code"]]} for sense in senses]
    if index and not any(sense["examples"] for sense in senses):
        log.info(f"No examples: {_why_no_examples(model, index, noun)}.")
    cased = dict.fromkeys((noun.lower(), noun.title(), noun.upper(), *find_lemmas(word, model)))
    homographs = [other for other in cased if other != name and other in model.row]
    return Profile(
        word=name,
        frequency=int(model.frequency[row]),
        known=known,
        predicted=predicted,
        alternations=_best_alternations(model, row, predicted, known),
        senses=senses,
        similar=_similar(model, row),
        homographs=homographs,
        bundled=bundled,
    )


def optional_index(index: Index | StrPath | None) -> Index | None:
    if index is None:
        return None
    from polyseme.corpus.index import as_index

    return as_index(index)


def _acronym_synsets(model: Model, word: str, noun: str) -> list[Row]:
    """A corpus files *CD* under *cd*, which WordNet has only as the candela."""
    own = synsets_of(model, model.row[noun])
    typed = noun != noun.upper() == word.strip().removesuffix("s")
    if not typed or len(own) > 1 or model.manifest["inputs"]["inventory"] != _BUNDLED_INVENTORY:
        return []
    from polyseme.lexicon.inventory import load_inventory

    entries = load_inventory().entries([noun.upper()]).select("synset", "types", "gloss")
    return entries.to_dicts() if len(entries) > len(own) else []


def _why_no_examples(model: Model, index: Index, noun: str) -> str:
    if index.parsed != model.manifest["settings"]["parsed"]:
        return f"only one of {index.path} and the model's corpus is parsed"
    return f"{index.path} never has {noun!r} in the contexts shown"


def synsets_of(model: Model, row: int) -> list[Row]:
    keys = ("synset", "types", "gloss")
    return [dict(zip(keys, synset, strict=True)) for synset in model.record("synsets", row)]


def evidence_for(model: Model, row: int, code: str) -> list[Row]:
    """The contexts that speak for one of a noun's meta senses, best first."""
    starts = model.array("evidence_starts")
    senses, contexts, mentions = model.array("evidence")[:, starts[row] : starts[row + 1]].tolist()
    found: Counter[str | None] = Counter()
    for sense, context, count in zip(senses, contexts, mentions, strict=True):
        if sense == model.senses.column[code]:
            found[in_english(model.lines("contexts")[context], model.language)] += count
    return [{"context": phrase, "mentions": count} for phrase, count in found.items() if phrase]


def citations(index: Index | None, noun: str, evidence: Sequence[Row]) -> list[Row]:
    """Sentences in which the noun has the best of these contexts."""
    if index is None or not evidence:
        return []
    from polyseme.space.concordance import illustrate

    return illustrate(index, noun, [item["context"] for item in evidence], _EXAMPLES)


def _predicted(model: Model, noun: str) -> dict[str, float]:
    probabilities = probability(model.logits[model.row[noun]]).round(4).tolist()
    return dict(
        sorted(zip(model.senses.codes, probabilities, strict=True), key=lambda item: -item[1])
    )


def _as_bundled(model: Model, noun: str) -> dict[str, float] | None:
    bundled = Model.open()
    if bundled.senses != model.senses:
        raise PolysemeError("Only a model with CoreLex's meta senses compares with the bundled one")
    return _predicted(bundled, found) if (found := find_noun(bundled, noun)) else None


def _best_alternations(
    model: Model, row: int, predicted: dict[str, float], known: Sequence[str]
) -> list[Row]:
    links, codes = model.array("links"), model.senses.codes
    own = links[links[:, 0] == row].tolist()
    link = {(codes[first], codes[second]): LINKS[kind] for _, first, second, kind in own}
    pairs = [
        Alternation.of(*pair) for pair in combinations(list(predicted)[: _ALTERNATIONS + 1], 2)
    ]
    rows: list[Row] = [
        {
            "alternation": str(pair),
            "name": model.senses.describe(pair),
            "score": round(predicted[pair.first] * predicted[pair.second], 4),
            "listed": pair.first in known and pair.second in known,
            "link": link.get(pair),
        }
        for pair in pairs
    ]
    return sorted(rows, key=lambda row: -row["score"])[:_ALTERNATIONS]


def _similar(model: Model, row: int) -> list[str]:
    vectors = model.array("vectors")
    similarity = np.einsum("ij,j->i", vectors, vectors[row].astype(np.float32))
    nearest = np.argsort(-similarity, kind="stable")[: _NEIGHBOURS + 1].tolist()
    return [model.nouns[other] for other in nearest if other != row][:_NEIGHBOURS]

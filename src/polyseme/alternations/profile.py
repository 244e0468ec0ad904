"""All that a model knows about one noun."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from polyseme.alternations.citing import Usage, in_contexts, is_taggable, optional_index, usage_of
from polyseme.alternations.entries import (
    as_row,
    evidence_for,
    listed_senses,
    similar_nouns,
)
from polyseme.alternations.lookup import UnknownNoun, find_noun, require_noun
from polyseme.alternations.model import BUNDLED_INVENTORY, Model, as_model
from polyseme.alternations.scorers.learned import probability
from polyseme.errors import PolysemeError, StrPath
from polyseme.lexicon.lemmas import as_words, find_lemmas
from polyseme.lexicon.links import find_links, senses_of
from polyseme.lexicon.meta_senses import Alternation
from polyseme.lexicon.ties import ListedSense
from polyseme.tables import Row, Table, table_of

if TYPE_CHECKING:
    from polyseme.corpus.index import Index

LIKELY = 0.1
FEW_MENTIONS = 20
_UNLISTED_ALTERNATIONS = 3
# One mention in an unlisted sense is as likely the tagger's mistake.
_STRAY_MENTIONS = 1
# Some contexts speak for any sense. *Chair* is "settled in", and no place.
_LIKELY_UNSEEN = 0.25

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Profile:
    """`known` is what the inventory lists, and `predicted` what the corpus alone suggests.

    Each of `senses` has its `code`, `name`, `share` of the `sampled` mentions (None if there are
    none), `probability`, `known`, `synsets`, `evidence` and `examples`. `homographs` are the
    other nouns that the word may be. `bundled` is the bundled model's `predicted`.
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
    sampled: int = 0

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
        return table_of(rows)

    def _repr_html_(self) -> str:
        return self.to_table().to_html()


class _Entry(NamedTuple):
    """`noun` is as a corpus files it, and `name` as the wordnet does. The model may lack it."""

    noun: str
    name: str
    row: int | None
    listed: Sequence[ListedSense]

    @property
    def known(self) -> list[str]:
        return sorted({code for sense in self.listed for code in sense.types})


def profile(
    word: str,
    *,
    model: Model | StrPath | None = None,
    index: Index | StrPath | None = None,
    compare: bool = False,
    exact: bool = False,
) -> Profile:
    """A noun's profile. `index` gives shares and examples, `compare` the bundled model's view.

    A plural finds its singular, even where it has an entry of its own. `exact` takes that entry.

    >>> lamb = profile("Lambs")
    >>> lamb.word, lamb.predicted["fod"] > 0.5
    ('lamb', True)
    """
    model, index = as_model(model), optional_index(index)
    entry = _entry(model, word, exact)
    noun, name, row, _ = entry
    predicted = {} if row is None else _predicted(model, row)
    usage = usage_of(model, index, noun)
    bundled = _as_bundled(model, noun) if compare else None
    likely = [c for c, p in predicted.items() if max(p, (bundled or {}).get(c, 0)) >= LIKELY]
    codes = dict.fromkeys([*likely, *entry.known, *usage.senses, *list(predicted)[:1]])
    senses = [_sense(model, entry, usage, code, predicted.get(code)) for code in codes]
    senses.sort(key=lambda sense: (-(sense["share"] or 0), -(sense["probability"] or 0)))
    if compare:
        senses = [sense | {"bundled": bundled and bundled[sense["code"]]} for sense in senses]
    else:
        senses = [sense for sense in senses if _is_attested(sense, usage)] or senses[:1]
    if index and not is_taggable(model, index):
        _cite_contexts(senses, model, index, noun)
    elif index and not usage.examples:
        log.info(f"No examples: {index.path} never has {noun!r}.")
    cased = dict.fromkeys((noun.lower(), noun.title(), noun.upper(), *find_lemmas(word, model)))
    others = (own for own in cased if own in model.row or model.sample_of(own))
    return Profile(
        word=name,
        frequency=_mentions(model, entry),
        known=entry.known,
        predicted=predicted,
        alternations=_alternations(model, entry, [own["code"] for own in senses], predicted),
        senses=senses,
        similar=[] if row is None else similar_nouns(model, row),
        homographs=[other for other in others if other != name],
        bundled=bundled,
        sampled=usage.senses.total(),
    )


def _entry(model: Model, word: str, exact: bool) -> _Entry:
    [typed] = as_words([word])
    if typed not in model.row and model.sample_of(typed):
        return _Entry(typed, typed, None, [])
    try:
        noun = require_noun(model, word, exact=exact)
    except UnknownNoun:
        if found := _in_wordnet(model, word, exact):
            return found
        raise
    entry = _Entry(noun, noun, model.row[noun], listed_senses(model, model.row[noun]))
    # A corpus files *CD* under *cd*, which WordNet has only as the candela.
    if noun != noun.upper() == word.strip().removesuffix("s") and len(entry.listed) < 2:
        acronym = _in_wordnet(model, noun.upper(), exact=True)
        if acronym and len(acronym.listed) > len(entry.listed):
            return entry._replace(name=acronym.name, listed=acronym.listed)
    return entry


def _mentions(model: Model, entry: _Entry) -> int:
    if entry.row is not None:
        return int(model.frequency[entry.row])
    sampled = model.sample_of(entry.noun)
    return sampled.mentions if sampled else 0


def _in_wordnet(model: Model, word: str, exact: bool) -> _Entry | None:
    """Of a model's inventory only the bundled one is at hand beyond the model's own nouns."""
    if model.manifest["inputs"]["inventory"] != BUNDLED_INVENTORY:
        return None
    from polyseme.lexicon.inventory import load_inventory

    wordnet = load_inventory()
    found = find_lemmas(word, wordnet, exact=exact)[:1]
    return _Entry(found[0], found[0], None, senses_of(wordnet, found)[0]) if found else None


def _sense(model: Model, entry: _Entry, usage: Usage, code: str, chance: float | None) -> Row:
    synsets = (sense for sense in entry.listed if sense.synset and code in sense.types)
    return {
        "code": code,
        "name": model.senses.names[code],
        "probability": chance,
        "known": code in entry.known,
        "synsets": list(map(as_row, sorted(synsets, key=lambda own: -usage.glosses[own.gloss]))),
        "evidence": [] if entry.row is None else evidence_for(model, entry.row, code),
        "examples": usage.examples.get(code, []),
        "share": round(usage.senses[code] / usage.senses.total(), 4) if usage.senses else None,
    }


def _is_attested(sense: Row, usage: Usage) -> bool:
    suspected = sense["evidence"] and sense["probability"] >= _LIKELY_UNSEEN
    return bool(sense["known"] or suspected or usage.senses[sense["code"]] > _STRAY_MENTIONS)


def _cite_contexts(senses: Sequence[Row], model: Model, index: Index, noun: str) -> None:
    for sense in senses:
        sense["examples"] = in_contexts(index, noun, [own["context"] for own in sense["evidence"]])
    if any(sense["examples"] for sense in senses):
        return
    if index.parsed != model.manifest["settings"]["parsed"]:
        log.info(f"No examples: only one of {index.path} and the model's corpus is parsed.")
    else:
        log.info(f"No examples: {index.path} never has {noun!r} in the contexts shown.")


def _predicted(model: Model, row: int) -> dict[str, float]:
    probabilities = probability(model.logits[row]).round(4).tolist()
    return dict(
        sorted(zip(model.senses.codes, probabilities, strict=True), key=lambda item: -item[1])
    )


def _as_bundled(model: Model, noun: str) -> dict[str, float] | None:
    if model.language not in ("en", None):
        raise PolysemeError(
            "The bundled model is English, so only an English model compares with it. "
            "Rank the same alternation in both."
        )
    bundled = Model.open()
    if bundled.senses != model.senses:
        raise PolysemeError("Only a model with CoreLex's meta senses compares with the bundled one")
    return _predicted(bundled, bundled.row[found]) if (found := find_noun(bundled, noun)) else None


def _alternations(
    model: Model, entry: _Entry, codes: Sequence[str], predicted: Mapping[str, float]
) -> list[Row]:
    """Every listed pair of these meta senses, and the likeliest few of the others."""
    links = find_links(entry.name, entry.listed)
    scores = {
        Alternation.of(a, b): round(predicted[a] * predicted[b], 4) if predicted else None
        for a, b in combinations(codes, 2)
    }
    pairs = sorted(scores, key=lambda pair: -(scores[pair] or 0))
    unlisted = [pair for pair in pairs if pair not in links][:_UNLISTED_ALTERNATIONS]
    return [
        {
            "alternation": str(pair),
            "name": model.senses.describe(pair),
            "score": scores[pair],
            "listed": link is not None,
            "link": link and link.link,
            "relation": link and link.relation,
            "base": link and link.base,
        }
        for pair in pairs
        if (link := links.get(pair)) or pair in unlisted
    ]

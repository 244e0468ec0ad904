"""The audit's findings: senses that the corpus supports and the inventory lacks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from polyseme.alternations.model import Model, as_model
from polyseme.alternations.profile import citations, evidence_for, optional_index, synsets_of
from polyseme.alternations.scorers.learned import probability
from polyseme.errors import StrPath
from polyseme.lexicon.meta_senses import Alternation
from polyseme.tables import Row, Table

if TYPE_CHECKING:
    from polyseme.corpus.index import Index

MISSING, FILED_NEARBY, ASSOCIATION = "missing", "filed nearby", "association"
_COLUMNS = {
    "word": str, "missing": str, "alternation": str, "name": str, "score": float, "verdict": str,
    "probability": float, "frequency": int,
    **dict.fromkeys(("known", "synsets", "evidence", "siblings"), list[str]),
}  # fmt: skip


def find_gaps(
    *,
    model: Model | StrPath | None = None,
    has: str | None = None,
    missing: str | None = None,
    top: int | None = None,
    every_verdict: bool = False,
    index: Index | StrPath | None = None,
) -> Table:
    """Nouns that probably lack a regular sense, the likeliest first.

    `has` and `missing` are meta senses, by code or name. `siblings` share a hypernym with the
    noun and do have the sense. With `every_verdict`, the candidates set aside come too: those
    whose sense seems to be `filed nearby`, under another type, and those that show only an
    `association` with it. `index` adds citations.

    >>> "chive" in find_gaps(has="plant", missing="food").column("word")
    True
    """
    model, index = as_model(model), optional_index(index)
    has, missing = (model.senses.code(sense) if sense else None for sense in (has, missing))
    best: dict[tuple[int, str], Row] = {}
    records = (model.record("gaps", number) for number in range(len(model.lines("gaps"))))
    for row, source, code, score, verdict, siblings in records:
        wanted = has in (None, source) and missing in (None, code) and row not in model.plural_rows
        if wanted and (every_verdict or verdict == MISSING) and (row, code) not in best:
            best[row, code] = _row(model, row, Alternation.of(source, code), code, score, verdict)
            best[row, code]["siblings"] = [model.nouns[sibling] for sibling in siblings]
        if len(best) == top:
            break
    if index is None:
        return Table(_COLUMNS, best.values())
    for (row, code), gap in best.items():
        examples = citations(index, gap["word"], evidence_for(model, row, code))
        gap["citations"] = [f"{example['text']} ({example['source']})" for example in examples]
    return Table(_COLUMNS | {"citations": list[str]}, best.values())


def _row(model: Model, row: int, pair: Alternation, code: str, score: float, verdict: str) -> Row:
    codes = model.senses.codes
    return {
        "word": model.nouns[row],
        "missing": code,
        "alternation": str(pair),
        "name": model.senses.describe(pair),
        "score": score,
        "verdict": verdict,
        "probability": round(float(probability(model.logits[row, model.senses.column[code]])), 4),
        "frequency": int(model.frequency[row]),
        "known": [codes[column] for column in model.known[row].nonzero()[0]],
        "synsets": [
            f"{synset['synset']} ({', '.join(synset['types'])}) {synset['gloss']}"
            for synset in synsets_of(model, row)
        ],
        "evidence": [item["context"] for item in evidence_for(model, row, code)],
    }

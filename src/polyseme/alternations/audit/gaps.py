"""The audit's findings: senses that the corpus supports and the inventory lacks."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from polyseme.alternations.audit.candidates import (
    FEWEST_CITATIONS,
    MISSING,
    UNATTESTED,
    Gap,
    candidates,
    checked_gaps,
    varied,
)
from polyseme.alternations.citing import EXAMPLES, in_contexts, is_taggable, optional_index
from polyseme.alternations.entries import evidence_for, known_senses, synsets_of
from polyseme.alternations.lookup import find_noun, require_noun
from polyseme.alternations.model import Model, as_model
from polyseme.alternations.scorers.learned import probability
from polyseme.errors import PolysemeError, StrPath
from polyseme.lexicon.lemmas import as_words
from polyseme.lexicon.meta_senses import Alternation
from polyseme.lexicon.spellings import Spellings
from polyseme.tables import Row, Table, some_of

if TYPE_CHECKING:
    from polyseme.corpus.index import Index
    from polyseme.lexicon.inventory import Inventory

ANY, NONE = "any", "none"
_COLUMNS = {
    "word": str, "missing": str, "alternation": str, "name": str, "score": float, "verdict": str,
    "probability": float, "frequency": int,
    **dict.fromkeys(("known", "synsets", "evidence", "siblings"), list[str]),
    "attested": int, "sampled": int,
}  # fmt: skip

log = logging.getLogger(__name__)


def find_gaps(
    nouns: str | Sequence[str] | None = None,
    *,
    model: Model | StrPath | None = None,
    has: str | None = None,
    missing: str | None = None,
    top: int | None = None,
    every_verdict: bool = False,
    index: Index | StrPath | None = None,
    against: Inventory | StrPath | None = None,
) -> Table:
    """Nouns that probably lack a regular sense or a whole entry, the likeliest first.

    `has` and `missing` are meta senses; `has` may also be `any`, or `none` for nouns with no
    entry. `every_verdict` adds the candidates that were set aside. `index` keeps gaps that its
    sentences support, and cites them. What the wordnet `against` already has is left out.

    >>> "sesame" in find_gaps(has="plant", missing="food").column("word")
    True
    """
    model, index = as_model(model), optional_index(index)
    if top is not None and top < 0:
        raise PolysemeError(f"`top` is 0 or more, not {top}.")
    sources, checked = _sources(model, has), checked_gaps(model)
    missing = model.senses.code(missing) if missing else None
    if is_taggable(model, index):  # its sentences may have what the model's sample lacked
        checked = {
            row: {code: own for code, own in codes.items() if own.clear >= FEWEST_CITATIONS}
            if model.known[row].any()
            else codes
            for row, codes in checked.items()
        }
    asked = None if nouns is None else _rows_of(model, as_words(nouns))
    found = _once_each(
        gap
        for gap in candidates(model, checked, asked, every_verdict)
        if gap.has in sources and missing in (None, gap.missing)
    )
    if against is not None:
        listed = Spellings.of_inventory(other_wordnet(model, against))
        found = (gap for gap in found if not _is_filled(gap, listed.senses(model.nouns[gap.row])))
    kept: dict[tuple[int, str], Row] = {}

    def is_kept(gap: Gap) -> bool:
        _, read, clear, _ = checked.get(gap.row, {}).get(gap.missing, (None,) * 4)
        row = _row(model, gap) | {"attested": clear, "sampled": read}
        if index:
            row = cited(row, model, index)
            if is_taggable(model, index) and len(row["citations"]) < FEWEST_CITATIONS:
                row["verdict"] = UNATTESTED if gap.verdict == MISSING else gap.verdict
        kept[gap.row, gap.missing] = row
        return every_verdict or row["verdict"] == MISSING

    rows = [kept[gap.row, gap.missing] for gap in islice(varied(found, is_kept, checked), top)]
    if clear := sorted({model.nouns[row] for row in asked or ()} - {row["word"] for row in rows}):
        log.info(f"No gap is shown for {some_of(clear)}.")
    return Table(_COLUMNS | ({"citations": list[str]} if index else {}), rows)


def cited(gap: Row, model: Model, index: Index) -> Row:
    if is_taggable(model, index):
        from polyseme.alternations.audit.attesting import citing_lines

        # A saved decision does not keep what the noun is listed with.
        row = model.row.get(gap["word"])
        known = [] if row is None else known_senses(model, row)
        examples = citing_lines(index, gap | {"known": known}, EXAMPLES)
    else:
        examples = in_contexts(index, gap["word"], gap["evidence"] or [])
    return gap | {"citations": [f"{own['text']} ({own['source']})" for own in examples]}


def other_wordnet(model: Model, wordnet: Inventory | StrPath) -> Inventory:
    """A wordnet, with its synsets grouped as the model's are."""
    from polyseme.lexicon.inventory import Inventory, load_inventory

    if not isinstance(wordnet, Inventory):
        by_files = model.manifest["inputs"]["inventory"].endswith("(lexnames)")
        wordnet = load_inventory(wordnet, classes="lexnames" if by_files else "corelex")
    if not set(wordnet.senses.codes) & set(model.senses.codes):
        raise PolysemeError(
            f"{wordnet.name} has none of the model's meta senses, so the two cannot be compared. "
            "In Python, pass load_inventory(path, classes=) with the model's classes."
        )
    return wordnet


def _sources(model: Model, has: str | None) -> set[str | None]:
    if not has:
        return {None, *model.senses.codes}
    if has in (ANY, NONE):
        return {*model.senses.codes} if has == ANY else {None}
    return {model.senses.code(has)}


def _rows_of(model: Model, words: Sequence[str]) -> list[int]:
    """One unknown word among several does not cost the rest their rows."""
    found = {word: find_noun(model, word) for word in words}
    if absent := [word for word, noun in found.items() if noun is None]:
        if len(absent) == len(found):
            require_noun(model, absent[0])
        log.warning(f"Too rare in the model's corpus to be audited: {some_of(absent)}.")
    return [model.row[noun] for noun in dict.fromkeys(found.values()) if noun]


def _once_each(gaps: Iterable[Gap]) -> Iterator[Gap]:
    """A sense may follow from several that the noun has."""
    best: dict[tuple[int, str], Gap] = {}
    return (gap for gap in gaps if best.setdefault((gap.row, gap.missing), gap) is gap)


def _is_filled(gap: Gap, listed: set[str]) -> bool:
    return gap.missing in listed if gap.has else bool(listed)


def _row(model: Model, gap: Gap) -> Row:
    row, code = gap.row, gap.missing
    pair = Alternation.of(gap.has, code) if gap.has else None
    return {
        "word": model.nouns[row],
        "missing": code,
        "alternation": pair and str(pair),
        "name": model.senses.describe(pair) if pair else "no entry",
        "score": gap.score,
        "verdict": gap.verdict,
        "probability": round(float(probability(model.logits[row, model.senses.column[code]])), 4),
        "frequency": int(model.frequency[row]),
        "known": known_senses(model, row),
        "synsets": [
            f"{synset['synset']} ({', '.join(synset['types'])}) {synset['gloss']}"
            for synset in synsets_of(model, row)
        ],
        "evidence": [item["context"] for item in evidence_for(model, row, code)],
        "siblings": [model.nouns[sibling] for sibling in gap.siblings],
    }

"""Accepted gaps as a file that a wordnet's maintainers can load."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import polars as pl

from polyseme.alternations.audit.gaps import other_wordnet
from polyseme.alternations.entries import similar_nouns
from polyseme.alternations.model import Model, as_model
from polyseme.errors import InputError, PolysemeError, StrPath, as_path
from polyseme.lexicon.extensions import Proposal, read_base, write_extension
from polyseme.lexicon.inventory import Inventory
from polyseme.lexicon.spellings import Spellings
from polyseme.storage import check_output
from polyseme.tables import Row, Table, some_of

_COLUMNS = dict.fromkeys(("word", "missing", "hypernym", "definition"), str) | {"citations": int}
_NEIGHBOURS = 30
_CITATION = re.compile(r"(.*?)(?: \(([^()]*)\))?", re.DOTALL)

log = logging.getLogger(__name__)


def export_gaps(
    gaps: Iterable[Row],
    output: StrPath,
    against: StrPath,
    *,
    model: Model | StrPath | None = None,
    overwrite: bool = False,
) -> Table:
    """Write rows of `find_gaps` or `Decisions.accepted` as an extension of a WN-LMF wordnet.

    Each gets a proposed hypernym and a definition to edit. What the wordnet has is left out.
    """
    check_output(output, None, overwrite=overwrite)
    model, path = as_model(model), as_path(against, "wordnet")
    rows = list({(gap["word"], model.senses.code(gap["missing"])): gap for gap in gaps}.items())
    if path.is_dir():
        raise InputError(path, "only a WN-LMF file can be extended, and this is a folder")
    base = read_base(path, {word for (word, _), _ in rows})
    wordnet = other_wordnet(model, path)
    listed = Spellings.of_inventory(wordnet)
    proposals = [
        _proposal(gap | {"missing": code}, wordnet, model)
        for (word, code), gap in rows
        if code not in listed.senses(word)
    ]
    if there := [word for (word, code), _ in rows if code in listed.senses(word)]:
        log.info(f"Left out, as {path.name} has the sense: {some_of(there)}.")
    if not proposals:
        raise PolysemeError(f"There is nothing to export: no gap was given that {path} lacks.")
    write_extension(as_path(output), base, proposals)
    values = ((*own[:3], own.definition, len(own.citations)) for own in proposals)
    return Table(_COLUMNS, (dict(zip(_COLUMNS, own, strict=True)) for own in values))


def _proposal(gap: Row, wordnet: Inventory, model: Model) -> Proposal:
    word, code, siblings = gap["word"], gap["missing"], gap.get("siblings") or []
    alike = similar_nouns(model, model.row[word], _NEIGHBOURS) if word in model.row else []
    hypernym = _hypernym(wordnet, code, siblings, alike)
    above = wordnet.table.filter(pl.col("synset") == hypernym).row(0, named=True)
    name = model.senses.names[code]
    grounds = {
        "Pattern": gap.get("alternation") and gap.get("name"),
        "Siblings with this sense": ", ".join(siblings),
        "Contexts": ", ".join(gap.get("evidence") or []),
        "Note": gap.get("note"),
    }
    cited = filter(None, map(_CITATION.fullmatch, gap.get("citations") or []))
    return Proposal(
        word=word,
        meta_sense=code,
        hypernym=hypernym,
        lexfile=above["lexfile"] if above["lexfile"] != "Tops" else None,
        definition=f"(draft) a kind of {above['lemma'] or name}: {word} as {name}",
        grounds="; ".join(f"{key}: {value}" for key, value in grounds.items() if value),
        citations=[(found[1], found[2] or "") for found in cited],
    )


def _hypernym(wordnet: Inventory, code: str, siblings: Sequence[str], alike: Sequence[str]) -> str:
    """What the siblings and similar nouns mostly stand under in this sense; else its top."""
    typed = pl.col("types").list.contains(code)
    own = wordnet.table.filter(typed).unique("synset", maintain_order=True)
    parents = dict(own.select("synset", "hypernyms").iter_rows())
    if not parents:
        raise InputError(wordnet.name, f"it has no synset of the type {code!r} to be a hypernym")
    votes: Counter[str] = Counter()
    for nouns, weight in ((siblings, 2), (alike, 1)):
        entries = wordnet.entries(list(nouns)).filter(typed).group_by("row", maintain_order=True)
        for above in entries.agg("hypernyms")["hypernyms"].to_list():
            distinct = dict.fromkeys(parent for each in above for parent in each)
            votes.update(dict.fromkeys(filter(parents.__contains__, distinct), weight))
    if votes:
        return votes.most_common(1)[0][0]
    tops = [synset for synset, above in parents.items() if not parents.keys() & set(above)]
    children = Counter(parent for above in parents.values() for parent in above)
    return max(tops or parents, key=children.__getitem__)

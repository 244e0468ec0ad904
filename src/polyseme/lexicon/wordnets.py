"""The nouns of a wordnet, from a database folder, WN-LMF or an Open Multilingual Wordnet file.

Every reader gives one row per sense, with the columns of `SCHEMA`.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, iterparse

import polars as pl

from polyseme.errors import InputError
from polyseme.storage import BUNDLED
from polyseme.tables import open_bytes, read_lines, tidy

BUNDLED_TABLE = BUNDLED / "inventory" / "wordnet-3.0.parquet"
SCHEMA = pl.Schema(
    dict[str, Any](
        {
            "lemma": pl.String,  # null for a synset that only holds the hierarchy together
            "sense_key": pl.String,
            "synset": pl.String,
            "hypernyms": pl.List(pl.String),
            "instance": pl.Boolean,
            "lexfile": pl.String,
            "gloss": pl.String,
            "princeton": pl.String,  # the same synset in WordNet 3.0, where that is known
        }
    )
)
# The noun files of lexnames(5), which are numbered from 3.
LEXICOGRAPHER_FILES = (
    "Tops", "act", "animal", "artifact", "attribute", "body", "cognition", "communication",
    "event", "feeling", "food", "group", "location", "motive", "object", "person",
    "phenomenon", "plant", "possession", "process", "quantity", "relation", "shape", "state",
    "substance", "time",
)  # fmt: skip
# The interlingual index numbers WordNet 3.0's noun synsets in order, from here.
_FIRST_NOUN_ILI = 35545
# MultiWordNet's marks for a concept that the language has no word for.
_NO_WORD = ("GAP!", "PSEUDOGAP!")


def bundled_wordnet() -> pl.DataFrame:
    return pl.read_parquet(BUNDLED_TABLE).select(SCHEMA.names()[:-1], princeton="synset")


def read_database(folder: Path, encoding: str = "utf-8") -> pl.DataFrame:
    """A folder in the format of wndb(5), of any edition."""
    path = folder / "dict" / "data.noun" if (folder / "dict").is_dir() else folder / "data.noun"
    if not path.is_file():
        raise InputError(folder, "not a WordNet database folder: it has no data.noun")
    rows: list[tuple[Any, ...]] = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip() and not line.startswith(" "):
            try:
                rows += _database_senses(line)
            except (ValueError, IndexError) as error:
                raise InputError(path, "not a noun synset of wndb(5)", number) from error
    return pl.DataFrame(rows, SCHEMA, orient="row")


def _database_senses(line: str) -> Iterator[tuple[Any, ...]]:
    record, _, gloss = line.partition(" | ")
    offset, lexfile, _, size, *fields = record.split()
    end = 2 * int(size, 16)
    pointers = fields[end + 1 : end + 1 + 4 * int(fields[end])]
    symbols = pointers[0::4]
    above = [f"{to}-n" for by, to in zip(symbols, pointers[1::4], strict=True) if by[0] == "@"]
    name = LEXICOGRAPHER_FILES[int(lexfile) - 3]
    for word, lex_id in zip(fields[0:end:2], fields[1:end:2], strict=True):
        key = f"{word.lower()}%1:{lexfile}:{int(lex_id, 16):02}::"
        lemma = word.replace("_", " ")
        yield lemma, key, f"{offset}-n", above, "@i" in symbols, name, _definition(gloss), None


def read_lmf(path: Path) -> pl.DataFrame:
    """Any version of WN-LMF. The file states its own encoding."""
    offsets = bundled_wordnet()["synset"].unique().sort()
    by_ili = {f"i{number}": synset for number, synset in enumerate(offsets, _FIRST_NOUN_ILI)}
    members: dict[str, list[tuple[str | None, str | None]]] = {}
    synsets = []
    try:
        with open_bytes(path) as stream:
            for _, element in iterparse(stream):
                if element.tag == "LexicalEntry":
                    for synset, lemma, key in _lmf_senses(element):
                        members.setdefault(synset, []).append((lemma, key))
                    element.clear()
                elif element.tag == "Synset":
                    synsets.append((element.get("partOfSpeech"), _lmf_synset(element, by_ili)))
                    element.clear()
    except (ParseError, ValueError, LookupError) as error:
        cause = f"an element lacks its {error}" if isinstance(error, KeyError) else error
        raise InputError(path, f"not valid WN-LMF ({cause})") from error
    if element.tag != "LexicalResource":
        raise InputError(path, f"not valid WN-LMF (its root is <{element.tag}>)")
    rows = [
        member + facts
        for part_of_speech, facts in synsets
        for member in members.get(facts[0], [(None, None)] * (part_of_speech == "n"))
    ]
    return pl.DataFrame(rows, SCHEMA, orient="row")


def _lmf_senses(entry: Element) -> Iterator[tuple[str, str, str]]:
    """A sense key is an attribute, or its numbers end the id as in Open English WordNet."""
    for form in entry.iterfind("Lemma[@partOfSpeech='n']"):
        lemma = tidy(form.attrib["writtenForm"])
        for sense in entry.iterfind("Sense") if lemma not in _NO_WORD else ():
            key = sense.attrib["id"]
            if numbers := re.search(r"__1\.(\d\d)\.(\d\d)\.\.$", key):
                key = f"{lemma.lower().replace(' ', '_')}%1:{numbers[1]}:{numbers[2]}::"
            yield sense.attrib["synset"], lemma, _dublin_core(sense, "identifier") or key


def _lmf_synset(synset: Element, by_ili: Mapping[str, str]) -> tuple[Any, ...]:
    links = [link.attrib for link in synset.iterfind("SynsetRelation")]
    above = [link for link in links if link["relType"] in ("hypernym", "instance_hypernym")]
    # Version 1.0 has no attribute of its own for the lexicographer file.
    lexfile = synset.get("lexfile") or _dublin_core(synset, "subject") or ""
    return (
        synset.attrib["id"],
        [link["target"] for link in above],
        any(link["relType"] == "instance_hypernym" for link in above),
        lexfile.removeprefix("noun.") or None,
        _definition(" ".join(synset.findtext("Definition", "").split())),
        by_ili.get(synset.get("ili", "")),
    )


def _dublin_core(element: Element, name: str) -> str | None:
    """Its namespace differs between versions."""
    return next((value for key, value in element.items() if key.endswith("}" + name)), None)


def read_omw(path: Path, encoding: str = "utf-8") -> pl.DataFrame:
    """Lemmas by WordNet 3.0 offset, which take their hierarchy and glosses from it."""
    rows = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        cells = [tidy(cell) for cell in line.split("\t")]
        if line.startswith("#") or not any(cells):
            continue
        if len(cells) < 3 or not re.fullmatch(r"\d{8}-[nvars]", cells[0]):
            cause = "expected an offset such as 02412440-n, 'lemma' and a word, split by tabs"
            raise InputError(path, cause, number)
        if cells[0].endswith("n") and cells[1].endswith("lemma") and cells[2] not in _NO_WORD:
            rows.append((cells[2].replace("_", " "), cells[0]))
    synsets = bundled_wordnet().drop("lemma", "sense_key").unique("synset")
    senses = pl.DataFrame(rows, {"lemma": pl.String, "synset": pl.String}, orient="row")
    joined = senses.join(synsets, on="synset", how="left", maintain_order="left")
    return joined.with_columns(
        pl.col("hypernyms").fill_null([]),
        pl.col("instance").fill_null(False),
        sense_key=pl.lit(None, pl.String),
    ).select(SCHEMA.names())


def _definition(gloss: str) -> str:
    return gloss.split('; "')[0].strip()

"""The nouns of a wordnet, from a database folder, WN-LMF or an Open Multilingual Wordnet file.

Every reader gives one row per sense, with the columns of `SCHEMA`.
"""

import gzip
import re
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import polars as pl

from polyseme.errors import InputError, require
from polyseme.storage import BUNDLED
from polyseme.tables import read_lines, tidy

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


def bundled_wordnet() -> pl.DataFrame:
    return pl.read_parquet(BUNDLED_TABLE).select(SCHEMA.names()[:-1], princeton="synset")


def read_database(folder: Path) -> pl.DataFrame:
    """A folder in the format of wndb(5), of any edition."""
    path = folder / "dict" / "data.noun" if (folder / "dict").is_dir() else folder / "data.noun"
    if not path.is_file():
        raise InputError(folder, "not a WordNet database folder: it has no data.noun")
    rows: list[tuple[Any, ...]] = []
    for number, line in enumerate(read_lines(path), 1):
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
    wn, lmf = require("wn", "wordnet"), require("wn.lmf", "wordnet")
    with tempfile.TemporaryDirectory() as scratch:
        try:
            resource = lmf.load(_unpacked(path, Path(scratch)), progress_handler=None)
        except (wn.Error, ExpatError, AssertionError, KeyError, ValueError) as error:
            cause = error.__cause__ or error
            raise InputError(path, f"not valid WN-LMF ({cause!r})") from error
    offsets = bundled_wordnet()["synset"].unique().sort()
    by_ili = {f"i{number}": synset for number, synset in enumerate(offsets, _FIRST_NOUN_ILI)}
    rows = [row for lexicon in resource["lexicons"] for row in _lmf_senses(lexicon, by_ili)]
    return pl.DataFrame(rows, SCHEMA, orient="row")


def _lmf_senses(lexicon: Mapping[str, Any], by_ili: Mapping[str, str]) -> Iterator[tuple[Any, ...]]:
    members: dict[str, list[tuple[str | None, str | None]]] = {}
    for entry in lexicon.get("entries", ()):
        if (entry.get("lemma") or {}).get("partOfSpeech") == "n":
            for sense in entry.get("senses", ()):
                member = tidy(entry["lemma"]["writtenForm"]), _lmf_sense_key(sense)
                members.setdefault(sense.get("synset"), []).append(member)
    for synset in lexicon.get("synsets", ()):
        if synset.get("partOfSpeech") != "n" and synset["id"] not in members:
            continue
        links = [
            link
            for link in synset.get("relations", ())
            if link["relType"] in ("hypernym", "instance_hypernym")
        ]
        facts = (
            synset["id"],
            [link["target"] for link in links],
            any(link["relType"] == "instance_hypernym" for link in links),
            (synset.get("lexfile") or "").removeprefix("noun.") or None,
            next((_definition(item["text"]) for item in synset.get("definitions", ())), ""),
            by_ili.get(synset.get("ili")),
        )
        yield from (member + facts for member in members.get(synset["id"], [(None, None)]))


def _lmf_sense_key(sense: Mapping[str, Any]) -> str:
    """The key is an attribute, or is spelled in the id as in Open English WordNet."""
    if key := (sense.get("meta") or {}).get("identifier"):
        return key
    spelled = re.fullmatch(r"[^-]+-(.+)__1\.(\d\d)\.(\d\d)\.\.", sense["id"])
    return "{}%1:{}:{}::".format(*spelled.groups()).lower() if spelled else sense["id"]


def read_omw(path: Path) -> pl.DataFrame:
    """Lemmas by WordNet 3.0 offset, which take their hierarchy and glosses from it."""
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for number, line in enumerate(read_lines(_unpacked(path, Path(scratch))), 1):
            cells = [tidy(cell) for cell in line.split("\t")]
            if line.startswith("#") or not any(cells):
                continue
            if len(cells) < 3 or not re.fullmatch(r"\d{8}-[nvars]", cells[0]):
                cause = "expected an offset such as 02412440-n, 'lemma' and a word, split by tabs"
                raise InputError(path, cause, number)
            if cells[0].endswith("n") and cells[1].endswith("lemma"):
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


def _unpacked(path: Path, scratch: Path) -> Path:
    if path.suffix != ".gz":
        return path
    plain = scratch / path.stem
    try:
        plain.write_bytes(gzip.decompress(path.read_bytes()))
    except (EOFError, gzip.BadGzipFile) as error:
        raise InputError(path, f"cannot be unpacked ({error})") from error
    return plain

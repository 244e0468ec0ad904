"""Readers for mentions that people have labelled, in the files as their makers publish them."""

import re
from dataclasses import dataclass
from pathlib import Path

from polyseme.errors import InputError, StrPath
from polyseme.lexicon.dot_types import LITERAL, METONYMIC, UNDERSPECIFIED
from polyseme.readings.mentions import Mention
from polyseme.tables import read_lines

GOLD_FILES = {
    "animeat": "ANIMEATannotated.csv",
    "artinfo": "ARTINFOannotated.csv",
    "contcont": "CONTannotated.csv",
    "locorg": "LOCORGannotated.csv",
    "procres": "PROCRESannotated.csv",
}
_LABELS = (
    dict.fromkeys(("ANIMAL", "ART", "CONTAINER", "LOC", "PROC"), LITERAL)
    | dict.fromkeys(("MEAT", "INFO", "CONTENT", "ORG", "RES"), METONYMIC)
    | {"DOT": UNDERSPECIFIED}
)
_JUDGES = ("vote", "gs_expert", "c1", "c2", "c3", "c4", "c5")
_COLUMNS = ("lemma", "leftcontext", "headword", "rightcontext", *_JUDGES)


@dataclass(frozen=True)
class GoldMention:
    """A row of Martínez Alonso, Pedersen and Bel's corpus. `row` counts data rows from 0."""

    mention: Mention
    lemma: str
    row: int
    vote: str
    expert: str
    crowd: tuple[str, ...]


def read_dot_type_gold(folder: StrPath) -> dict[str, list[GoldMention]]:
    """The rows of each of the five gold files that `folder` holds, by dot type."""
    for place in (Path(folder), Path(folder, "dot_types")):
        files = {name: place / file for name, file in GOLD_FILES.items()}
        if found := {name: read_gold_file(file) for name, file in files.items() if file.is_file()}:
            return found
    raise InputError(folder, f"none of the gold files is here: {', '.join(GOLD_FILES.values())}")


def read_gold_file(path: StrPath) -> list[GoldMention]:
    # Split by hand: the files have quotation marks, and no quoting.
    lines = (line.rstrip("\r\n").split("\t") for line in read_lines(path))
    header = [name.strip().lower() for name in next(lines, [])]
    if missing := [name for name in _COLUMNS if name not in header]:
        raise InputError(path, f"no tab-separated column named {missing[0]}", 1)
    rows: list[GoldMention] = []
    for line, cells in enumerate(lines, 2):
        if not "".join(cells).strip():
            continue
        if len(cells) != len(header):
            raise InputError(path, f"{len(cells)} cells where {len(header)} are expected", line)
        cell = dict(zip(header, cells, strict=True))
        labels = [cell[judge].strip().upper() for judge in _JUDGES]
        if unknown := [label for label in labels if label not in _LABELS]:
            raise InputError(path, f"unknown label {unknown[0]!r}", line)
        vote, expert, *crowd = (_LABELS[label] for label in labels)
        mention = _mention(cell["leftcontext"], cell["headword"], cell["rightcontext"])
        rows.append(GoldMention(mention, cell["lemma"], len(rows), vote, expert, tuple(crowd)))
    if not rows:
        raise InputError(path, "there are no rows in this file")
    return rows


def _mention(left: str, noun: str, right: str) -> Mention:
    def restored(text: str) -> str:
        # The files drop the space after an escaped comma, except that numbers never had one.
        text = re.sub(r"(?<=\d)&#44(?=\d{3})", ",", text)
        return " ".join(text.replace("&#44", ", ").replace("&#34", '"').split())

    left, right = restored(left), restored("" if right.strip() == "0" else right)
    return Mention.between(left and f"{left} ", noun.strip(), right and f" {right}")

"""Readers for mentions that people have labelled, in the files as their makers publish them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from xml.etree import ElementTree

from polyseme.errors import InputError, PolysemeError, StrPath, as_path
from polyseme.lexicon.dot_types import LITERAL, METONYMIC, UNDERSPECIFIED, DotType, load_dot_type
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.labelled import Item, Labelled, read_labelled
from polyseme.readings.mentions.rows import LAYOUTS
from polyseme.storage import MANIFEST
from polyseme.tables import open_bytes, read_lines, suffix_of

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
_GOLD_SUFFIXES = (*LAYOUTS, ".xml")
_HIPE_COLUMNS = ("TOKEN", "NE-COARSE-LIT", "NE-COARSE-METO", "MISC")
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


def labelled_files(path: StrPath) -> list[Path]:
    """The file itself, or every file under a folder whose name suggests labelled mentions."""
    if not as_path(path).is_dir():
        return [Path(path)]
    # Reports and taggers that were saved beside the labels, and Excel's lock files, are no labels.
    saved = {
        file.parent
        for file in Path(path).rglob(MANIFEST)
        if b'"format_version"' in file.read_bytes()
    }
    named = (file for file in Path(path).rglob("[!.~]*") if suffix_of(file) in _GOLD_SUFFIXES)
    files = sorted(file for file in named if file.is_file() and saved.isdisjoint(file.parents))
    if not files:
        raise InputError(path, f"there is no {', '.join(_GOLD_SUFFIXES)} file in this folder")
    return files


def read_any_labelled(path: StrPath, encoding: str = "utf-8") -> Labelled:
    """A published gold file of any of the four layouts, or else a user's own labelled file."""
    file, suffix = as_path(path), suffix_of(path)
    if suffix == ".xml":
        return _read_xml(file)
    readable = file.is_file() and suffix != ".parquet"
    opening = "".join(islice(read_lines(file, encoding), 1)) if readable else ""
    if opening.startswith("TOKEN\tNE-COARSE-LIT"):
        return _read_hipe(file)
    if "\tleftcontext\t" in opening.lower() and "\theadword\t" in opening.lower():
        return _read_dot_types(file)
    if suffix == ".json" and opening.lstrip().startswith("["):
        return _read_token_json(file)
    return read_labelled(path, encoding=encoding)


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


def _read_dot_types(path: Path) -> Labelled:
    rows = read_gold_file(path)
    items = tuple(Item(row.mention, row.vote, row.row + 2, row.lemma, row.expert) for row in rows)
    name = next((name for name, file in GOLD_FILES.items() if file == path.name), None)
    return Labelled(str(path), items, load_dot_type(name) if name else None)


def _read_token_json(path: Path) -> Labelled:
    """Li et al.'s lists of {"sentence": tokens, "pos": token span, "label": 0 or 1}."""
    items = []
    try:
        for row in json.loads("".join(read_lines(path))):
            tokens, (first, end) = row["sentence"], row["pos"]
            left, right = " ".join([*tokens[:first], ""]), " ".join(["", *tokens[end:]])
            mention = Mention.between(left, " ".join(tokens[first:end]), right)
            items.append(Item(mention.checked(), str(row["label"])))
    except (ValueError, KeyError, TypeError, RecursionError, PolysemeError) as error:
        cause = f'entry {len(items) + 1} is no "sentence" with its "pos" and "label" ({error})'
        raise InputError(path, cause) from error
    return _names(path, items, companies="compan" in path.name.lower())


def read_xml(path: Path) -> ElementTree.Element:
    try:
        with open_bytes(path) as file:
            return ElementTree.parse(file).getroot()
    except ElementTree.ParseError as error:
        raise InputError(path, f"not well-formed XML ({error})") from error


def _read_xml(path: Path) -> Labelled:
    """ReLocaR and SemEval 2007: each sample has one element with a `reading`."""
    root = read_xml(path)
    items, companies = [], False
    for number, sample in enumerate(root.iter("sample"), 1):
        name = sample.find(".//*[@reading]")
        if name is None or not (name.text or "").strip():
            raise InputError(path, f"sample {number} marks no name with a reading")
        # XML cannot hold this character, so it finds the name's place again.
        noun, name.text = " ".join(str(name.text).split()), "\0"
        text = " ".join("".join(next(sample.iter("par"), sample).itertext()).split())
        left, _, right = text.partition("\0")
        items.append(Item(Mention.between(left, noun, right), name.attrib["reading"]))
        companies = name.tag == "org"
    return _names(path, items, companies=companies)


def _read_hipe(path: Path) -> Labelled:
    """CLEF-HIPE: a `loc` span is metonymic if its NE-COARSE-METO is `org`."""
    items = []
    for _, document in groupby(_hipe_tokens(path), key=lambda token: token[0]):
        text, spans = "", []
        for _, line, word, entity, metonymy, misc in document:
            # A word that was broken at the end of a printed line is joined again.
            word = "" if word == "¬" else word
            if entity == "B-loc":
                label = METONYMIC if metonymy.endswith("-org") else LITERAL
                spans.append((len(text), len(text) + len(word), label, line))
            elif entity == "I-loc" and spans:
                spans[-1] = (spans[-1][0], len(text) + len(word), *spans[-1][2:])
            text += word if not word or "NoSpaceAfter" in misc else f"{word} "
        items += [Item(Mention(text, a, b), label, line) for a, b, label, line in spans if b > a]
    return Labelled(str(path), tuple(items), _without_members("locorg"), binary=True)


def _hipe_tokens(path: Path) -> Iterator[tuple[int, int, str, str, str, str]]:
    """Each token's document number and line, and then its cells in `_HIPE_COLUMNS`."""
    line, document, lines = 1, 0, read_lines(path)
    try:
        header = next(lines).rstrip("\r\n").split("\t")
        columns = [header.index(name) for name in _HIPE_COLUMNS]
        for line, text in enumerate(lines, 2):
            if text.startswith("# "):
                document += 1
            elif text.strip():
                cells = text.rstrip("\r\n").split("\t")
                word, entity, metonymy, misc = (cells[column] for column in columns)
                yield document, line, word, entity, metonymy, misc
    except (ValueError, IndexError) as error:
        raise InputError(path, f"not a whole HIPE file ({error})", line) from error


def _names(path: Path, items: list[Item], *, companies: bool) -> Labelled:
    dot_type = _without_members("makerprod") if companies else load_dot_type("locorg")
    return Labelled(str(path), tuple(items), dot_type, binary=True)


def _without_members(name: str) -> DotType:
    """A tagger that is trained on such a set then takes its members from the set."""
    built_in = load_dot_type(name)
    return DotType(name, (), built_in.literal, built_in.metonymic)

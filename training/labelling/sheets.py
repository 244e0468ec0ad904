"""Sheets for a labeller. `python -m training.labelling.sheets NAME...` checks and stores answers.

A sheet is `NAME.txt` in the work folder, and its answers are `NAME.answers`: on each line a
sentence's number or a lemma's, then a label for each of its marks.
"""

import json
import random
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby, starmap
from pathlib import Path

import polars as pl

from training import corpus, wordnet
from training.paths import LABELS, WORK

POSITION = ["source", "sentence", "start", "end"]
SHEETS = WORK / "sheets"
PASSAGE = 12  # sentences
DOT_TYPES = (
    *("animeat", "artinfo", "authwork", "buildinst", "contcont", "eventfood", "locevent"),
    *("locorg", "locpeople", "locprod", "makerprod", "objaper", "plantfood", "procres"),
    *("publorg", "seatinst", "sourcesound", "subportion", "thinguser", "treewood"),
)
SUPERSENSES = (
    "act animal artifact attribute body cognition communication event feeling food group location "
    "motive object person phenomenon plant possession process quantity relation shape state "
    "substance time"
)
READING_OF_GRADE = dict(zip("12345", (0, 0, 2, 1, 1), strict=True))  # its place in READINGS
_READING = f"(?:{'|'.join(DOT_TYPES)})[1-5]"
# "x" is no noun, and "-" is `other` or, among synsets, none of them.
_LABEL = re.compile(rf"x|-|\d+(/\d+)*|{_READING}|({SUPERSENSES.replace(' ', '|')})(/{_READING})?")
_SENSE_SHEET_CHARACTERS = 80_000
_REACH = 60
_LETTERS = "abcdefghijklmnopqrst"
SENSE_KINDS = ("senses", "synsets", "denser", "unsure")

Item = tuple[str, list[list]]  # what is shown, and the position of each of its marks


def stored(kind: str) -> list[Path]:
    """The sheets that are labelled already. New ones are numbered on from them."""
    return sorted((LABELS / kind).glob("*.tsv"))


def with_texts(marks: pl.DataFrame) -> pl.DataFrame:
    if "text" in marks:
        return marks
    parts = [
        own.with_columns(
            text=pl.col("sentence").replace_strict(corpus.texts(source, own["sentence"].to_list()))
        )
        for (source,), own in marks.group_by("source", maintain_order=True)
    ]
    return pl.concat(parts)


def write_sheets(kind: str, marks: pl.DataFrame, size: int, shuffled: bool = True) -> None:
    """Sentences with numbered marks."""
    items = []
    rows = with_texts(marks).sort(POSITION).select(*POSITION, "name", "text").iter_rows()
    for _, group in groupby(rows, key=lambda row: row[:2]):
        own = list(group)
        text = own[0][-1].translate(str.maketrans("[]\n", "() "))
        for number, (_, _, start, end, *_) in reversed(list(enumerate(own, 1))):
            text = f"{text[:start]}[{number} {text[start:end]}]{text[end:]}"
        items.append((text, [list(row[:-1]) for row in own]))
    if shuffled:
        random.Random(0).shuffle(items)
    for number, first in enumerate(range(0, len(items), size), len(stored(kind))):
        write_items(f"{kind}-{number:02}", items[first : first + size])


def write_sense_sheets(kind: str, marks: pl.DataFrame) -> None:
    """Each lemma with its numbered glosses, and then its lines."""
    sheets: list[list[Item]] = [[]]
    ordered = with_texts(marks).sort("rank", "lemma", "turn")
    for (lemma,), rows in ordered.group_by("lemma", maintain_order=True):
        for own in rows.iter_slices(len(_LETTERS)):
            lines = [str(lemma).upper(), *glosses(str(lemma))]
            shown = starmap(_line, own["text", "start", "end"].iter_rows())
            lines += [f" {letter}) {line}" for letter, line in zip(_LETTERS, shown, strict=False)]
            if sum(len(text) for text, _ in sheets[-1]) > _SENSE_SHEET_CHARACTERS:
                sheets.append([])
            sheets[-1].append(("\n".join(lines), list(map(list, own[*POSITION, "lemma"].rows()))))
    for number, items in enumerate(sheets, len(stored(kind))):
        write_items(f"{kind}-{number:02}", items)


def _line(text: str, start: int, end: int) -> str:
    left = text[:start] if start < _REACH else text[start - _REACH : start].partition(" ")[2]
    right = text[end:] if len(text) < end + _REACH else text[end : end + _REACH].rpartition(" ")[0]
    return f"{left}[{text[start:end]}]{right}"


def glosses(lemma: str) -> Iterator[str]:
    for number, name in enumerate(wordnet.senses()[lemma], 1):
        synset = wordnet.synsets()[name]
        others = ", ".join([word for word in synset.lemmas if word != lemma][:2])
        example = "".join(f' "{text[:60]}"' for text in wordnet.examples().get(name, [])[:1])
        yield f" {number}={synset.supersense} ({others}) {synset.gloss[:110]}{example}"


def write_items(name: str, items: Sequence[Item]) -> None:
    SHEETS.mkdir(parents=True, exist_ok=True)
    lines = (f"#{number} {text}\n" for number, (text, _) in enumerate(items, 1))
    (SHEETS / f"{name}.txt").write_text("".join(lines))
    (SHEETS / f"{name}.json").write_text(json.dumps([marks for _, marks in items]))


def store(name: str) -> list[str]:
    """Write a sheet's labels to `labels/`, and return its faults. A later line overrules."""
    items = json.loads((SHEETS / f"{name}.json").read_text())
    lines = map(str.split, (SHEETS / f"{name}.answers").read_text().splitlines())
    answers = {int(words[0].lstrip("#")): words[1:] for words in lines if words}
    faults, rows = [], []
    for number, marks in enumerate(items, 1):
        labels = answers.get(number, [])
        if len(labels) != len(marks):
            faults.append(f"#{number} has {len(marks)} marks and {len(labels)} labels")
        elif wrong := [label for label in labels if not _LABEL.fullmatch(label)]:
            faults.append(f"#{number}: {wrong[0]} is no label")
        else:
            rows += [[*mark, label] for mark, label in zip(marks, labels, strict=True)]
    kind = name.rpartition("-")[0]
    (LABELS / kind).mkdir(parents=True, exist_ok=True)
    columns = [*POSITION, "lemma" if kind in SENSE_KINDS else "name", "label"]
    table = pl.DataFrame(rows, columns, orient="row")
    table.write_csv(LABELS / kind / f"{name}.tsv", separator="\t")
    return faults


if __name__ == "__main__":
    for sheet in sys.argv[1:]:
        print(sheet, *(store(sheet) or ["is stored"]), sep="\n")

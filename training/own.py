"""Examples from our own model labels, which `labels/` stores by position."""

import re
from collections import defaultdict
from collections.abc import Iterator

import polars as pl

from polyseme.encoders.words import NAME, NOUN
from polyseme.lexicon.dot_types import built_in_names, load_dot_type
from polyseme.readings.mentions.labelled import read_labelled
from training import corpus, wordnet
from training.examples import Example, Target
from training.paths import LABELS

_MARK = re.compile(r"\[([^]|]+)\|([^]]+)\]")
_LANGUAGES = {source: language for language, source in corpus.NOVELS.items()}


def labelled(kind: str) -> Iterator[Example]:
    """Each labelled sentence, with its other nouns as the parser found them."""
    files = sorted((LABELS / kind).glob("*.tsv"))
    tables = [
        pl.read_csv(file, separator="\t", schema_overrides={"label": pl.String}) for file in files
    ]
    for (source,), labels in (
        pl.concat(tables).group_by("source", maintain_order=True) if tables else ()
    ):
        numbers = labels["sentence"].unique().to_list()
        marks: dict[int, dict[tuple[int, int], dict]] = defaultdict(dict)
        parsed = [] if source in _LANGUAGES else [corpus.mentions(corpus.tokens(source, numbers))]
        for table in (*parsed, labels):
            for row in table.iter_rows(named=True):
                marks[row["sentence"]].setdefault((row["start"], row["end"]), {}).update(row)
        for number, text in sorted(corpus.texts(source, numbers).items()):
            nouns = {span: row for span, row in marks[number].items() if row.get("label") != "x"}
            yield Example(
                text,
                [_target(kind, span, row) for span, row in nouns.items()],
                [(*span, NAME if row["name"] else NOUN) for span, row in nouns.items()],
                f"{source} {number}",
                _LANGUAGES.get(source, "en"),
            )


def _target(kind: str, span: tuple[int, int], row: dict) -> Target:
    # An unlabelled common noun still has one of its lemma's senses.
    target = Target(*span, "" if row["name"] else row.get("lemma", ""))
    if "label" not in row:
        return target
    if kind != "senses":
        _read_label(target, row["label"])
    elif row["label"] == "-":
        target.lemma, target.unlisted = "", True
    else:
        _read_senses(target, row["label"])
    return target


def _read_label(target: Target, label: str) -> None:
    *supersense, last = label.split("/")
    graded = last == "-" or last[-1].isdigit()
    target.reading = last if graded else "-"
    target.supersenses = tuple(supersense) if graded else (last,)


def _read_senses(target: Target, label: str) -> None:
    listed = wordnet.senses()[target.lemma]
    target.synsets = tuple(
        listed[n - 1] for n in map(int, label.split("/")) if 0 < n <= len(listed)
    )


def written() -> Iterator[Example]:
    """Clear cases, one a line, marked as in "The [Kremlin|group/seatinst5] replied."."""
    for file in sorted((LABELS / "written").glob("*.txt")):
        for line in file.read_text().splitlines():
            example = Example("", language=file.name[:2])
            before, *rest = _MARK.split(line)
            example.text = before
            for noun, label, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
                example.targets.append(Target(len(example.text), len(example.text) + len(noun)))
                _read_label(example.targets[-1], label)
                example.text += noun + after
            yield example


def written_senses() -> Iterator[Example]:
    """A phrase for each rare sense, as in "bishop 3 He castled and lost a [bishop]."."""
    for file in sorted((LABELS / "rare").glob("*.txt")):
        for line in file.read_text().splitlines():
            found = re.fullmatch(r"(\D+) (\d+) (.*)\[(.+)\](.*)", line)
            if found and found[1] in wordnet.senses():
                lemma, number, left, noun, right = found.groups()
                target = Target(len(left), len(left) + len(noun), lemma)
                _read_senses(target, number)
                yield Example(left + noun + right, [target])


def dot_type_examples() -> Iterator[Example]:
    """The examples of the dot types whose literal mentions are their own, and not another's."""
    grades = {"literal": "1", "metonymic": "5", "underspecified": "3", "copredication": "3"}
    periodicals = load_dot_type("publorg").members
    for name in sorted(set(built_in_names()) - {"locevent", "locpeople", "locprod"}):
        for (text, start, end), label, *_ in read_labelled(name).items:
            reading = name + grades[label] if label in grades else "-"
            if name != "makerprod" or text[start:end].removesuffix("s") not in periodicals:
                yield Example(text, [Target(start, end, reading=reading)])
